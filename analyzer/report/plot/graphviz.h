/* A graph in Graphviz's language. In the SVG, node 3 has the id "<stem>-node-3", and edge 3
 * "<stem>-edge-3". The second stub of an edge between two columns adds "-rest". */
#ifndef REPORT_PLOT_GRAPHVIZ_H
#define REPORT_PLOT_GRAPHVIZ_H

#include "report/chart.h"

#include <stdio.h>

/* The stem must need no quoting. */
void graphviz_write(FILE *out, const struct chart *chart, const char *stem);

#endif
