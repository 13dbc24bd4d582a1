/* Graphcore's compiler and execution reports, as a report of ours. */
#ifndef IPU_ANALYSE_H
#define IPU_ANALYSE_H

#include "base/progress.h"
#include "ipu/model/model.h"
#include "report/report.h"

enum ipu_view {
    IPU_VIEW_SUMMARY,
    IPU_VIEW_MEMORY,
    IPU_VIEW_LIVENESS,
    IPU_VIEW_PROGRAM,
    IPU_VIEW_EXECUTION,
    IPU_VIEW_ALL,
};

struct ipu_request {
    const struct strings *operands;
    const char *baseline; /* optional, as are the other strings */
    enum ipu_view view;   /* whose tables lead, and are previewed */
    bool adds_other_views;
    bool draws;               /* charts and exports are wanted */
    bool needs_fit;           /* a report that cannot tell whether it fits is a failure */
    uint64_t tile, ipu, step; /* IPU_UNKNOWN when not given */
    const char *search;
    struct strings variables; /* to show across the tiles */
    size_t top_n;
    const struct progress *progress;
};

bool ipu_analyse(const struct ipu_request *request, struct report *report, struct error *err);

#endif
