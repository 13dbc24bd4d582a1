#include "base/os/ticket.h"

#include <sched.h>
#include <unistd.h>

enum { EAGER_TRIES = 2000, NAP_MICROSECONDS = 200 };

/* A turn takes about as long as falling asleep does, so it is awaited awake at first. */
void ticket_await(atomic_uint_least64_t *serving, uint64_t ticket)
{
    for (unsigned tries = 0; atomic_load_explicit(serving, memory_order_acquire) != ticket;
         tries++) {
        if (tries < EAGER_TRIES)
            sched_yield();
        else
            usleep(NAP_MICROSECONDS);
    }
}
