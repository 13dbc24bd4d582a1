/* Streams the Trace Event JSON format, which Perfetto and chrome://tracing open. Times are in
 * microseconds. A failed write shows in the stream's error flag. */
#ifndef REPORT_DATA_TRACE_EVENTS_H
#define REPORT_DATA_TRACE_EVENTS_H

#include "report/value.h"

#include <stdio.h>

struct trace_events {
    FILE *out;
    bool any_written;
};

struct trace_events_arg {
    const char *name;
    struct value value;
};

/* Spans on one thread must nest or follow each other, or viewers drop them. */
struct trace_events_span {
    uint64_t process, thread;
    double start, length;
    const char *name;
    const char *category;                /* optional */
    const struct trace_events_arg *args; /* optional */
    size_t arg_count;
};

struct trace_events trace_events_begin(FILE *out);
void trace_events_end(struct trace_events *events);

void trace_events_name_process(struct trace_events *events, uint64_t process, const char *name);
void trace_events_name_thread(struct trace_events *events, uint64_t process, uint64_t thread,
                              const char *name);

/* An event with a number that is not finite is left out. */
void trace_events_add_span(struct trace_events *events, struct trace_events_span span);
/* Sets a counter from `time` on. Viewers call its track "<name> <unit>". */
void trace_events_add_counter(struct trace_events *events, uint64_t process, const char *name,
                              const char *unit, double time, double value);

#endif
