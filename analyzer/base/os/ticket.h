/* Lets threads do one step of their work in order, where that step is short. */
#ifndef BASE_OS_TICKET_H
#define BASE_OS_TICKET_H

#include <stdatomic.h>
#include <stdint.h>

/* Returns once `*turn` is `number`. Whoever has the turn passes it on with `++*turn`. */
void ticket_await(atomic_uint_least64_t *serving, uint64_t ticket);

#endif
