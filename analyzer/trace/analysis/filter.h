/* The part of a trace that the user asked for. */
#ifndef TRACE_ANALYSIS_FILTER_H
#define TRACE_ANALYSIS_FILTER_H

#include "trace/model/trace.h"

enum filter_field { FILTER_NAME, FILTER_CATEGORY, FILTER_PROCESS, FILTER_THREAD, FILTER_FIELDS };

struct trace_filter {
    /* Exact texts or shell patterns. An event must match one of each list that is not empty. */
    struct strings patterns[FILTER_FIELDS];
    int64_t from, to; /* since the first event; `to` is INT64_MAX for the end */
};

struct trace_window {
    int64_t start, end;
};

struct trace_window trace_filter_window(const struct trace *trace,
                                        const struct trace_filter *filter);
/* Whether the patterns keep this span, whatever the window. */
bool trace_filter_matches(const struct trace *trace, const struct trace_filter *filter,
                          const struct trace_thread *thread, const struct trace_span *span);

/* Cuts the nested trace down, and sets self times. Those are taken before names and categories
 * are applied, so that hiding a child does not add to its parent. */
void trace_apply_filter(struct trace *trace, const struct trace_filter *filter);

bool trace_filter_is_set(const struct trace_filter *filter);
void trace_filter_free(struct trace_filter *filter);

#endif
