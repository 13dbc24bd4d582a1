/* The parts of a trace's report. Each takes a trace that is nested and filtered. */
#ifndef TRACE_SECTION_SECTIONS_H
#define TRACE_SECTION_SECTIONS_H

#include "base/number.h"
#include "report/report.h"
#include "trace/analysis/filter.h"

struct trace_view {
    const struct trace *trace;
    struct trace_window window;
    int64_t spanned; /* how much of it lies between the first span and the last, filtered or not */
    size_t *threads; /* those with something to show, grouped by process */
    size_t thread_count;
};

/* Table `events`, with the most self time first, and its chart. */
struct table *trace_report_events(struct report *report, const struct trace_view *view);
void trace_report_call_tree(struct report *report, const struct trace_view *view);
/* Tables `threads`, `processes` and `gaps`. */
void trace_report_activity(struct report *report, const struct trace_view *view);
void trace_report_instants(struct report *report, const struct trace_view *view);
void trace_report_counters(struct report *report, const struct trace_view *view);
void trace_report_timeline(struct report *report, const struct trace_view *view);
void trace_report_flaws(struct report *report, const struct trace *trace, const char *subject);

static inline struct value value_microseconds(double nanoseconds)
{
    return value_real(nanoseconds / 1000);
}

/* Microseconds since the trace's first event. */
static inline struct value value_moment(const struct trace *trace, int64_t time)
{
    return value_microseconds((double)(time - trace->first));
}

/* A pid or tid: a number where it is one. */
static inline struct value value_identifier(const struct trace *trace, uint32_t word)
{
    uint64_t number;
    const char *text = trace_word(trace, word);
    return number_parse_count(text, &number) ? value_count(number) : value_text(word ? text : NULL);
}

static inline struct value value_word(const struct trace *trace, uint32_t word)
{
    return value_text(word ? trace_word(trace, word) : NULL);
}

#endif
