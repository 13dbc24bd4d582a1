#include "base/os/ticket.h"

#include <sched.h>
#include <unistd.h>

enum { EAGER_TRIES = 2000, NAP_MICROSECONDS = 200 };

/* A turn takes about as long as falling asleep does, so it is awaited awake at first. */
void turn_await(atomic_uint_least64_t *turn, uint64_t number)
{
    for (unsigned tries = 0; atomic_load_explicit(turn, memory_order_acquire) != number; tries++) {
        if (tries < EAGER_TRIES)
            sched_yield();
        else
            usleep(NAP_MICROSECONDS);
    }
}
