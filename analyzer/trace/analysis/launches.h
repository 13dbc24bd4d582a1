/* Follows the flows from host calls to the tasks that they start on a device. */
#ifndef TRACE_ANALYSIS_LAUNCHES_H
#define TRACE_ANALYSIS_LAUNCHES_H

#include "trace/model/trace.h"

/* A moment on a host thread, and the innermost span there, or NULL. */
struct trace_origin {
    const struct trace_thread *thread;
    const struct trace_span *call;
    int64_t time;
};

/* A span of a device's thread. Its pointers last until the trace is filtered. */
struct trace_task {
    const struct trace_thread *thread;
    const struct trace_span *span;
    /* Ascend joins a task both to the framework's operator and to the runtime's later call. The
     * first is the earliest flow that starts in a span; its thread is NULL if there is no flow. */
    struct trace_origin origin;
    /* When the latest flow starts, and when the host is done with it: the end of the call that
     * began just then, if there is one. */
    int64_t last_flow, handed_over;
};

/* Every task of a nested trace, by thread and start. The caller frees the result. It takes the
 * flows that it follows out of the trace's unused events. */
struct trace_task *trace_find_tasks(struct trace *trace, size_t *count);

/* Whether a device's span keeps it busy, unlike a wrapper or a wait. */
bool trace_span_is_work(const struct trace *trace, const struct trace_span *span);

/* How many of the thread's spans begin at or before the time. */
size_t trace_spans_until(const struct trace_thread *thread, int64_t time);

#endif
