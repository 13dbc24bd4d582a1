/* Callbacks by which long work reports its progress without printing. NULL is silent. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include "base/memory.h"

struct progress {
    /* Both may be called from any thread, and often. */
    void (*show)(void *context, const char *activity, double fraction);
    void (*say)(void *context, const char *message);
    void *context;
};

/* A transient status; `fraction` is from 0 to 1, or negative when unknown. */
void progress_show(const struct progress *progress, const char *activity, double fraction);
/* A permanent line. */
void progress_say(const struct progress *progress, const char *format, ...) PRINTF_LIKE(2, 3);

/* Seconds on a clock that never goes back. */
double progress_clock(void);

#endif
