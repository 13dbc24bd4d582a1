/* `flowgauge trace`: from files to a report. */
#ifndef TRACE_ANALYSE_H
#define TRACE_ANALYSE_H

#include "base/progress.h"
#include "report/report.h"
#include "trace/analysis/filter.h"

struct trace_request {
    const struct strings *paths; /* files and folders */
    const char *baseline; /* a trace, a saved report.json, or the folder of either; or NULL */
    struct trace_filter filter;
    struct strings group_by; /* keys among the events' arguments */
    size_t top_n;            /* 0 if not given */
    bool wants_timeline, lists_launches;
    size_t jobs;
    const struct progress *progress;
};

extern const char *const trace_finding_kinds[];

bool trace_analyse(const struct trace_request *request, struct report *report, struct error *err);

#endif
