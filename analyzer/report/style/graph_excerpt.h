/* The part of a graph that is drawn when the whole is too large. */
#ifndef REPORT_STYLE_GRAPH_EXCERPT_H
#define REPORT_STYLE_GRAPH_EXCERPT_H

#include "report/report.h"

/* Keeps what lies nearest to the marks and the findings or, with none, to the heaviest edge. A node
 * that loses edges says so, and so does the chart's note. */
void graph_cut_to_excerpt(struct chart *chart, const struct report *report);

#endif
