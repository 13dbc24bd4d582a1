/* `flowgauge trace`: from files to a report. */
#ifndef TRACE_ANALYSE_H
#define TRACE_ANALYSE_H

#include "base/progress.h"
#include "report/report.h"
#include "trace/analysis/filter.h"

struct trace_request {
    const struct strings *paths;
    const char *baseline; /* a trace, a saved report.json or its folder; or NULL */
    struct trace_filter filter;
    bool wants_timeline;
    size_t jobs;
    const struct progress *progress;
};

extern const char *const trace_finding_kinds[];

bool trace_analyse(const struct trace_request *request, struct report *report, struct error *err);

#endif
