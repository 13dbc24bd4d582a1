#include "base/number.h"
#include "report/plot/gnuplot_script.h"
#include "report/style/palette.h"

#include <stdlib.h>

enum { ROW_PIXELS = 22, BAR_PIXELS = 9, LEAST_HEIGHT = 110, MOST_SIDE_BY_SIDE = 24 };
enum { MOST_ABREAST_WITH_FIGURES = 2, FIGURE_PIXELS = 12, MOST_ROW_PIXELS = 90 };
enum { FEW_PARTS = 6, NAME_COLUMN_PIXELS = 8, SHORTEST_NAME = 7 };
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
    extent_add(&bars.values, bars.values.log ? bars.values.low / 2 : 0);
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

static void write_colours(const struct gnuplot *plot, const struct bars *bars)
{
    if (plot->chart->series_count > 1)
        return;
    fputs("array colour[rows]\n", plot->script);
    for (size_t row = 0; row < bars->rows; row++) {
        size_t number = key_colours_of_bar(plot->colours, plot->chart, plot->chart->series, row);
        fprintf(plot->script, "colour[%zu] = 0x%s\n", row + 1, palette_colour(number).text + 1);
    }
}

/* From the row's middle to the top of that bar. */
static double top_of(size_t place, size_t abreast)
{
    return ROW_FILL * ((double)place / (double)abreast - 0.5);
}

/* Each bar's value at its end; of a stack, the sum. */
static void write_figures(const struct gnuplot *plot, const struct bars *bars, size_t abreast)
{
    for (size_t i = 0; abreast <= MOST_ABREAST_WITH_FIGURES && i < bars->rows * abreast; i++) {
        size_t row = i / abreast, place = i % abreast;
        double sum = NAN, end = 0;
        for (size_t series = place; series < bars->series_count; series += abreast) {
            const struct bar *bar = bar_at(bars, row, series);
            sum = isnan(bar->to) ? sum : (isnan(sum) ? 0 : sum) + bar->to - bar->from;
            end = fmax(end, bar->to);
        }
        if (isnan(sum))
            continue;
        if (fabs(sum) >= 1000)
            fprintf(plot->script, "set label '%s'", number_fixed(sum, 0).text);
        else
            fprintf(plot->script, "set label '%.4g'", sum);
        fprintf(plot->script,
                " at start(%.15g),%.3f offset 0.5,0 font ',11' textcolor '" PALETTE_MUTED "'\n",
                end, (double)row + 1 + (top_of(place, abreast) + top_of(place + 1, abreast)) / 2);
    }
}

/* In a stack of many parts the colours are hard to match, so each that has room bears its name. */
static void write_part_names(const struct gnuplot *plot, const struct bars *bars, double width)
{
    double per_pixel = (bars->values.high - bars->values.low) / width;
    for (size_t i = 0; i < bars->rows * bars->series_count; i++) {
        const struct series *series = bars->series[i % bars->series_count];
        const struct bar *bar = &bars->cells[i];
        double columns = fabs(bar->to - bar->from) / per_pixel / NAME_COLUMN_PIXELS - 1;
        if (!(columns >= SHORTEST_NAME))
            continue;
        fputs("set label ", plot->script);
        gnuplot_write_string(plot->script, series->label,
                             (size_t)fmin(columns, GNUPLOT_NAME_COLUMNS));
        fprintf(plot->script, " at %.15g,%zu center front font ',11' textcolor '%s'\n",
                (bar->from + bar->to) / 2, i / bars->series_count + 1,
                palette_ink_on(key_colours_of_series(plot->colours, plot->chart, series)));
    }
}

static void write_plot(const struct gnuplot *plot, const struct bars *bars, size_t abreast)
{
    FILE *script = plot->script;
    const struct chart *chart = plot->chart;
    if (chart->spec.stacked) /* parts neighbours of one colour */
        fputs("set style fill solid border linecolor '#ffffff'\n", script);
    fputs("\nplot data using (NaN):1:ytic(name[int($1)]) notitle", script);
    for (size_t i = 0; i < bars->series_count; i++) {
        fprintf(script,
                ", \\\n     data using %zu:1:(start($%zu)):(start($%zu)):($1%+.3f):($1%+.3f)",
                2 * i + 3, 2 * i + 2, 2 * i + 3, top_of(i % abreast, abreast),
                top_of(i % abreast + 1, abreast));
        if (chart->series_count == 1) {
            fputs(":(colour[int($1)]) with boxxyerror linecolor rgb variable notitle", script);
            continue;
        }
        fprintf(script, " with boxxyerror fillcolor '%s' title ",
                palette_colour(key_colours_of_series(plot->colours, chart, bars->series[i])).text);
        gnuplot_write_string(script, bars->series[i]->label, GNUPLOT_NAME_COLUMNS);
    }
    write_limits(plot);
    fputc('\n', script);
}

void gnuplot_write_bars(const struct gnuplot *plot)
{
    const struct chart *chart = plot->chart;
    struct text remark = {0};
    struct bars bars = choose_bars(chart, &remark);
    size_t abreast = chart->spec.stacked ? 1 : MAX(bars.series_count, 1);
    size_t bar_pixels = abreast <= MOST_ABREAST_WITH_FIGURES ? FIGURE_PIXELS : BAR_PIXELS;
    size_t row_pixels = MAX((size_t)ROW_PIXELS, (abreast + 1) * bar_pixels);
    size_t height = MAX(bars.rows * row_pixels, (bars.series_count + 1) * GNUPLOT_LEGEND_ROW);
    /* A long legend leaves room under a few rows, and does not swell them. */
    row_pixels = MAX(row_pixels, MIN(MAX(height, (size_t)LEAST_HEIGHT) / MAX(bars.rows, 1),
                                     (size_t)MOST_ROW_PIXELS));
    struct gnuplot_frame frame = {MAX(height, (size_t)LEAST_HEIGHT), 0, 1, text_string(&remark)};
    frame.left_columns = gnuplot_widen(0, chart->spec.x_label);
    for (size_t i = 0; i < bars.rows; i++)
        frame.left_columns = gnuplot_widen(frame.left_columns, chart->categories[i].label);
    for (size_t i = 0; chart->series_count > 1 && i < chart->series_count; i++)
        frame.right_columns = gnuplot_widen(frame.right_columns, chart->series[i].label);
    extent_pad(&bars.values, 0, bars.values.log ? 0 : 0.05); /* for the longest bar's figure */
    gnuplot_begin(plot, frame);
    gnuplot_set_axis(plot, "x", chart->spec.y_label, bars.values, true);
    gnuplot_set_rows(plot, chart->spec.x_label, bars.rows);
    fprintf(plot->script, "set yrange [%.15g:0.4]\nstart(x) = x != 0 ? x : %.15g\n",
            (double)frame.height / (double)row_pixels + 0.6,
            bars.values.log ? (bars.values.count ? bars.values.low : 1) : 0);
    write_colours(plot, &bars);
    write_figures(plot, &bars, abreast);
    if (chart->spec.stacked && !bars.values.log && bars.series_count > FEW_PARTS)
        write_part_names(plot, &bars, gnuplot_data_width(frame));
    write_data(plot, &bars);
    write_plot(plot, &bars, abreast);
    free(bars.series);
    free(bars.cells);
    text_free(&remark);
}
