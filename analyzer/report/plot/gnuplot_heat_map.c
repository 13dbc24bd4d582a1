#include "report/plot/gnuplot_script.h"
#include "report/style/palette.h"

enum { LEAST_HEIGHT = 160, MOST_HEIGHT = 900, DATA_PIXELS = 850, MOST_ROW_TICKS = 16 };

void gnuplot_write_heat_map(const struct gnuplot *plot)
{
    const struct chart_spec *spec = &plot->chart->spec;
    const struct series *series = &plot->chart->series[0];
    struct extent cells = {0}, values = {0};
    fputs("# Columns: the cell's number, its value\n", plot->data);
    for (size_t i = 0; i < series->point_count; i++) {
        extent_add(&cells, series->points[i].x);
        extent_add(&values, series->points[i].y);
        fprintf(plot->data, "%.15g %.15g\n", series->points[i].x, series->points[i].y);
    }
    size_t columns = chart_heat_map_columns(plot->chart);
    size_t first = (size_t)fmax(cells.low, 0) / columns,
           last = (size_t)fmax(cells.high, 0) / columns;
    size_t rows = last - first + 1, height = MAX(rows * DATA_PIXELS / columns, LEAST_HEIGHT);
    gnuplot_begin(plot, (struct gnuplot_frame){MIN(height, MOST_HEIGHT), 6, 14, NULL});

    struct extent across = {.count = 1, .low = -0.5, .high = (double)columns - 0.5};
    struct extent down = {.count = 1, .low = (double)first - 0.5, .high = (double)last + 0.5};
    gnuplot_set_axis(plot, "x", NULL, across, false);
    gnuplot_set_axis(plot, "y", spec->y_label ? spec->y_label : spec->x_label, down, false);
    gnuplot_set_axis(plot, "cb", spec->scale_label, values, false);
    fprintf(plot->script, "set yrange [%.1f:%.1f]\nset palette defined (", down.high, down.low);
    for (int i = 0; i < PALETTE_RAMP_STOPS; i++)
        fprintf(plot->script, "%s%d '%s'", i ? ", " : "", i,
                palette_ramp((double)i / (PALETTE_RAMP_STOPS - 1)).text);
    fprintf(plot->script,
            ")\nset border 0\n\ncolumns = %zu\n"
            "# Each row is labelled with the number of its first cell.\n"
            "set format x '+%%g'\nset ytics ()\n"
            "set for [row = %zu:%zu:%zu] ytics add (sprintf('%%d', row * columns) row)\n"
            "plot data using (int($1) %% columns):(int($1) / columns):(0.47):(0.47):2 \\\n"
            "     with boxxyerror linecolor palette notitle\n",
            columns, first, last, (rows + MOST_ROW_TICKS - 1) / MOST_ROW_TICKS);
}
