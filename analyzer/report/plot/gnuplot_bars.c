#include "report/plot/gnuplot_script.h"
#include "report/style/palette.h"

#include <stdlib.h>

enum { ROW_PIXELS = 22, BAR_PIXELS = 9, LEAST_HEIGHT = 110, MOST_SIDE_BY_SIDE = 24 };
static const double ROW_FILL = 0.76;

struct bar {
    double from, to; /* NaN when there is none */
};

struct bars {
    const struct series **series;
    size_t series_count, rows;
    struct bar *cells; /* row by row */
    struct extent values;
};

static struct bar *bar_at(const struct bars *bars, size_t row, size_t series)
{
    return &bars->cells[row * bars->series_count + series];
}

static void stack_row(struct bars *bars, size_t row)
{
    double ends[2] = {0, 0}; /* of the positive and the negative values */
    for (size_t i = 0; i < bars->series_count; i++) {
        struct bar *bar = bar_at(bars, row, i);
        if (isnan(bar->to))
            continue;
        double *end = &ends[bar->to < 0];
        *bar = (struct bar){*end, *end + bar->to};
        *end = bar->to;
    }
}

static void measure_bars(struct bars *bars, bool stacked)
{
    size_t count = bars->rows * bars->series_count;
    bars->cells = mem_alloc(count, sizeof *bars->cells);
    for (size_t i = 0; i < count; i++)
        bars->cells[i].to = NAN;
    for (size_t i = 0; i < bars->series_count; i++) {
        for (size_t at = 0; at < bars->series[i]->point_count; at++) {
            struct point point = bars->series[i]->points[at];
            if (point.x >= 0 && point.x < (double)bars->rows)
                bar_at(bars, (size_t)point.x, i)->to = point.y;
        }
    }
    for (size_t row = 0; stacked && row < bars->rows; row++)
        stack_row(bars, row);
    for (size_t i = 0; i < count; i++)
        if (!isnan(bars->cells[i].to))
            extent_add(&bars->values, bars->cells[i].to);
}

static struct bars choose_bars(const struct chart *chart, struct text *remark)
{
    struct bars bars = {.rows = chart_featured_count(chart), .values.log = chart->spec.log_y};
    for (size_t i = 0; i < chart->series_count; i++) {
        const struct series *series = &chart->series[i];
        if (series->style != SERIES_LIMIT)
            *ARRAY_PUSH(bars.series, bars.series_count) = series;
        else if (series->point_count)
            extent_add(&bars.values, series->points[0].y);
    }
    gnuplot_remark_on_cut(remark, bars.rows, chart->category_count, "rows");
    if (!chart->spec.stacked && bars.series_count > MOST_SIDE_BY_SIDE) {
        gnuplot_remark_on_cut(remark, MOST_SIDE_BY_SIDE, bars.series_count, "series");
        bars.series_count = MOST_SIDE_BY_SIDE;
    }
    measure_bars(&bars, chart->spec.stacked);
    /* The shortest bar on a logarithmic axis needs a length too. */
    extent_add(&bars.values, bars.values.log ? bars.values.low * 0.99 : 0);
    return bars;
}

static void write_data(const struct gnuplot *plot, const struct bars *bars)
{
    fputs("# Columns: the row, then where its bar starts and ends for each series:\n", plot->data);
    for (size_t i = 0; i < bars->series_count; i++) {
        fprintf(plot->data, "#   %zu and %zu ", 2 * i + 2, 2 * i + 3);
        gnuplot_write_comment(plot->data, bars->series[i]->label);
    }
    for (size_t row = 0; row < bars->rows; row++) {
        fprintf(plot->data, "%zu ", row + 1);
        for (size_t i = 0; i < bars->series_count; i++) {
            const struct bar *bar = bar_at(bars, row, i);
            fprintf(plot->data, isnan(bar->to) ? "NaN NaN " : "%.15g %.15g ", bar->from, bar->to);
        }
        gnuplot_write_comment(plot->data, plot->chart->categories[row].label);
    }
}

static void write_limits(const struct gnuplot *plot)
{
    for (size_t i = 0; i < plot->chart->series_count; i++) {
        const struct series *series = &plot->chart->series[i];
        if (series->style != SERIES_LIMIT || !series->point_count)
            continue;
        fprintf(plot->script,
                ", \\\n     data every ::0::0 using (%.15g):(0.4):(0):(rows + 0.2) with vectors "
                "nohead dashtype 2 linewidth 1.5 linecolor '" PALETTE_ALERT "' title ",
                series->points[0].y);
        gnuplot_write_string(plot->script, series->label, GNUPLOT_NAME_COLUMNS);
    }
}

static void write_plot(const struct gnuplot *plot, const struct bars *bars, size_t abreast)
{
    FILE *script = plot->script;
    fputs("\nplot data using (NaN):1:ytic(name[int($1)]) notitle", script);
    for (size_t i = 0; i < bars->series_count; i++) {
        double thickness = ROW_FILL / (double)abreast;
        double top = thickness * (double)(i % abreast) - ROW_FILL / 2;
        fprintf(script,
                ", \\\n     data using %zu:1:(start($%zu)):%zu:($1%+.3f):($1%+.3f) with boxxyerror "
                "linecolor '%s' title ",
                2 * i + 3, 2 * i + 2, 2 * i + 3, top, top + thickness, palette_colour(i).text);
        gnuplot_write_string(script, plot->chart->series_count > 1 ? bars->series[i]->label : "",
                             GNUPLOT_NAME_COLUMNS);
    }
    if (bars->series_count == 1)
        fputs(", \\\n     data using ($3 > 0 ? $3 : start(0)):1:(figure($3)) with labels left "
              "offset 0.5,0 font ',11' textcolor '" PALETTE_MUTED "' notitle",
              script);
    write_limits(plot);
    fputc('\n', script);
}

void gnuplot_write_bars(const struct gnuplot *plot)
{
    const struct chart *chart = plot->chart;
    struct text remark = {0};
    struct bars bars = choose_bars(chart, &remark);
    size_t abreast = chart->spec.stacked ? 1 : MAX(bars.series_count, 1);
    size_t height = bars.rows * MAX((size_t)ROW_PIXELS, (abreast + 1) * BAR_PIXELS);
    height = MAX(height, (bars.series_count + 1) * GNUPLOT_LEGEND_ROW);
    struct gnuplot_frame frame = {MAX(height, (size_t)LEAST_HEIGHT), 0, 1, text_string(&remark)};
    for (size_t i = 0; i < bars.rows; i++)
        frame.left_columns = gnuplot_widen(frame.left_columns, chart->categories[i].label);
    for (size_t i = 0; chart->series_count > 1 && i < chart->series_count; i++)
        frame.right_columns = gnuplot_widen(frame.right_columns, chart->series[i].label);
    gnuplot_begin(plot, frame);
    gnuplot_set_axis(plot, "x", chart->spec.y_label, bars.values, true);
    gnuplot_set_rows(plot, chart->spec.x_label, bars.rows);
    fprintf(plot->script, "set yrange [rows + 0.6:0.4]\nstart(x) = x != 0 ? x : %.15g\n",
            bars.values.log ? pow(10, floor(log10(bars.values.count ? bars.values.low : 1))) : 0);
    fputs("figure(x) = sprintf(abs(x) >= 1000 ? '%.0f' : '%.4g', x)\n", plot->script);
    write_data(plot, &bars);
    write_plot(plot, &bars, abreast);
    free(bars.series);
    free(bars.cells);
    text_free(&remark);
}
