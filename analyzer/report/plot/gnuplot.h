/* A chart as a gnuplot script and its data, for people to read and edit. */
#ifndef REPORT_PLOT_GNUPLOT_H
#define REPORT_PLOT_GNUPLOT_H

#include "report/style/key_colours.h"

#include <stdio.h>

struct gnuplot {
    const struct chart *chart;
    const char *stem; /* the script reads <stem>.dat and writes <stem>.svg; it needs no quoting */
    FILE *script, *data;
    const struct key_colours *colours;
};

/* One for each kind of chart. The chart must not be empty. */
void gnuplot_write_lines(const struct gnuplot *plot);
void gnuplot_write_bars(const struct gnuplot *plot);
void gnuplot_write_heat_map(const struct gnuplot *plot);
void gnuplot_write_timeline(const struct gnuplot *plot);

#endif
