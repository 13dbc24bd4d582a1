#include "base/progress.h"

#include <stdlib.h>
#include <time.h>

void progress_show(const struct progress *progress, const char *activity, double fraction)
{
    if (progress)
        progress->show(progress->context, activity, fraction);
}

void progress_say(const struct progress *progress, const char *format, ...)
{
    if (!progress)
        return;
    va_list args;
    va_start(args, format);
    char *message = mem_vformat(format, args);
    va_end(args);
    progress->say(progress->context, message);
    free(message);
}

double progress_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
