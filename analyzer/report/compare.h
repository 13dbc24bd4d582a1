/* What changed between two runs, for --baseline. */
#ifndef REPORT_COMPARE_H
#define REPORT_COMPARE_H

#include "report/report.h"

struct comparison {
    const char *name, *title;
    const char *const *keys;    /* the columns that identify a row; ends with NULL */
    const char *const *figures; /* the columns to compare, most important first; ends with NULL */
    size_t shown_figures;       /* how many of them the terminal shows */
};

/* Adds a table with the keys, `status` (changed, added, removed or same), and for each figure
 * `<figure>_baseline`, `<figure>` and `<figure>_change`. The largest changes in the first figure
 * come first. `current` must have every column named; those that `baseline` lacks are null. */
struct table *report_add_comparison(struct report *report, const struct comparison *comparison,
                                    const struct table *baseline, const struct table *current);

#endif
