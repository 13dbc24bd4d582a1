/* How long work tells the user about itself without printing. NULL is a silent one. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include "base/memory.h"

struct progress {
    /* Both may be called from any thread, and often. */
    void (*show)(void *context, const char *activity, double fraction);
    void (*say)(void *context, const char *message);
    void *context;
};

/* A passing status; `fraction` is from 0 to 1, or negative when unknown. */
void progress_show(const struct progress *progress, const char *activity, double fraction);
/* A line that stays. */
void progress_say(const struct progress *progress, const char *format, ...) PRINTF_LIKE(2, 3);

/* Seconds on a clock that never goes back. */
double progress_clock(void);

#endif
