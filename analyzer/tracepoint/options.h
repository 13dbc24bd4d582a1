/* What FLOWGAUGE_TRACE asks for, or where that is unset, libpvti's PVTI_OPTIONS. */
#ifndef TRACEPOINT_OPTIONS_H
#define TRACEPOINT_OPTIONS_H

#include <jansson.h>
#include <stdbool.h>

struct tracepoint_options {
    bool enable;
    char *directory;  /* absolute, so that a later chdir changes nothing */
    json_t *channels; /* an array of names, or NULL; empty means all */
};

/* The result lasts as long as the process. A mistake is reported, and its default used. */
struct tracepoint_options tracepoint_options_read(void);
bool tracepoint_options_allow(const struct tracepoint_options *options, const char *channel);

/* One line on standard error: the library has no caller to hand a failure to. */
void tracepoint_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
