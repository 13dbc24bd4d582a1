/* A report as one page that works offline. Its style and scripts are the files in page/. */
#ifndef REPORT_HTML_HTML_H
#define REPORT_HTML_HTML_H

#include "report/report.h"

/* With every table, or with `only` that one. `plots` is the folder in which plots_draw() has
 * drawn the graphs; one that is not there is left out. */
bool html_write_report(FILE *out, const struct report *report, const struct table *only,
                       const char *plots, struct error *err);

/* The same, where nothing is drawn yet. A graph that cannot be drawn adds a note. */
bool html_draw_and_write_report(FILE *out, struct report *report, const struct table *only,
                                struct error *err);

#endif
