/* `flowgauge shapes`: the dimensions of each call of some operators. */
#ifndef OPS_SHAPES_SHAPES_H
#define OPS_SHAPES_SHAPES_H

#include "base/progress.h"
#include "base/text.h"
#include "report/report.h"

struct shapes_settings {
    const char *path;
    struct strings operators; /* families or types */
    struct strings patterns;
    const char *output, *html_file; /* or NULL */
    bool lists_calls;               /* in the report too, where they take memory */
    size_t jobs;
    const struct progress *progress;
};

bool shapes_analyse(const struct shapes_settings *settings, struct report *report,
                    struct error *err);

#endif
