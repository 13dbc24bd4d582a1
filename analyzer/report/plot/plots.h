/* Has gnuplot and Graphviz draw a report's charts. */
#ifndef REPORT_PLOT_PLOTS_H
#define REPORT_PLOT_PLOTS_H

#include "report/report.h"

enum plots_choice { PLOTS_ALL, PLOTS_GRAPHS };

/* Writes <stem>.svg for each chart that is not empty, with its .gp and .dat or its .dot. Where a
 * program is missing or fails, there is no .svg and the report gets a note. A failed write is an
 * error. A graph that is too large is cut to an excerpt, in the report too. */
bool plots_draw(struct report *report, enum plots_choice choice, const char *folder, size_t jobs,
                struct error *err);

/* The chart's name, made unique in the report and safe in a file name, a script or an id.
 * The caller frees it. */
char *plots_stem(const struct report *report, size_t chart) NEVER_NULL;

#endif
