/* `flowgauge ops`: which operators take the time, at which shapes, and what limits them. */
#ifndef OPS_OPS_H
#define OPS_OPS_H

#include "base/progress.h"
#include "report/report.h"

enum { OPS_TOP_N = 3, OPS_TOP_N_COMPUTE_BOUND = 5 };

struct ops_settings {
    const char *path;
    const char *baseline; /* or NULL */
    const char *steps;    /* as --steps takes them; NULL is all */
    uint64_t top_n;       /* 0 picks the default for the verdict */
    bool will_save;       /* the report will be saved, so attachments are needed */
    size_t jobs;
    const struct progress *progress;
};

bool ops_analyse(const struct ops_settings *settings, struct report *report, struct error *err);

#endif
