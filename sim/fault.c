#include "fault.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void flowgauge_fault(const char *format, ...)
{
    static int entered;
    va_list args;
    va_start(args, format);
    fflush(stdout);
    fputs("flowgauge-error: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    if (entered++)
        _Exit(2); /* from the handler that saves the logs at exit */
    exit(2);
}

static void *checked(void *block)
{
    if (!block)
        flowgauge_fault("the simulation ran out of memory; send fewer words, or bound the FIFOs");
    return block;
}

void *flowgauge_alloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *flowgauge_resize(void *block, size_t count, size_t size)
{
    return checked(reallocarray(block, count, size));
}

char *flowgauge_strdup(const char *text)
{
    return checked(strdup(text));
}
