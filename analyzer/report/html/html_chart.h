/* A chart as a figure with its data in JSON, for the page's script to draw. */
#ifndef REPORT_HTML_HTML_CHART_H
#define REPORT_HTML_HTML_CHART_H

#include "report/style/key_colours.h"

#include <stdio.h>

/* `svg` is Graphviz's drawing of a graph, and otherwise NULL. */
void html_write_chart(FILE *out, const struct chart *chart, const struct key_colours *colours,
                      const char *stem, const char *svg);

#endif
