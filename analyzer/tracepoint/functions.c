/* The hooks that -finstrument-functions calls: a span for each function, on channel "functions". */
#include "symbol.h"
#include "tracepoint.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

enum { BUCKETS = 8191 };

struct function {
    const void *address;
    char *name;
    struct function *next;
};

TRACEPOINT_API void on_entry(void *function, void *caller) __asm__("__cyg_profile_func_enter");
TRACEPOINT_API void on_return(void *function, void *caller) __asm__("__cyg_profile_func_exit");

/* Only ever added to, so it needs no lock. Two threads may both add a function, harmlessly. */
static _Atomic(struct function *) buckets[BUCKETS];
static _Atomic(struct tracepoint_channel *) functions_channel;
/* The hooks allocate, and the program's allocator may be instrumented too. */
static _Thread_local bool in_hook;

static const char *name_of(const void *address)
{
    _Atomic(struct function *) *bucket = &buckets[(uintptr_t)address % BUCKETS];
    for (const struct function *known = *bucket; known; known = known->next) {
        if (known->address == address)
            return known->name;
    }
    int host_errno = errno;
    struct function *function = malloc(sizeof *function);
    if (function) {
        *function = (struct function){address, tracepoint_symbol_name(address), *bucket};
        while (!atomic_compare_exchange_weak(bucket, &function->next, function)) {
        }
    }
    errno = host_errno;
    return function ? function->name : NULL;
}

void on_entry(void *function, void *caller)
{
    struct tracepoint_channel *channel = functions_channel;
    (void)caller;
    if ((channel && !tracepoint_is_live(channel)) || in_hook)
        return;
    in_hook = true;
    if (!channel)
        functions_channel = channel = tracepoint_channel_named("functions");
    tracepoint_begin(channel, tracepoint_enabled(channel) ? name_of(function) : NULL);
    in_hook = false;
}

void on_return(void *function, void *caller)
{
    struct tracepoint_channel *channel = functions_channel;
    (void)function;
    (void)caller;
    if (channel && tracepoint_is_live(channel) && !in_hook)
        tracepoint_record_end(channel);
}
