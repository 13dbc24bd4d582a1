#include "base/number.h"
#include "report/plot/gnuplot_script.h"
#include "report/style/palette.h"

#include <stdlib.h>

enum { HEIGHT = 380, TICK_COLUMNS = 8, MANY_POINTS = 50 };
enum { LEAST_PANEL_PIXELS = 92, HEADING_PIXELS = 30, PANEL_TICKS = 3, PANEL_NAME_COLUMNS = 100 };

struct lines {
    const struct gnuplot *plot;
    const struct series **shown; /* the nth is block n of the data file */
    size_t count, curves;        /* the rest are limits */
    struct extent x;
    bool drops_values;
};

/* A limit with a key goes with the series of that key. Keys are pooled, so pointers are
 * compared. */
static bool limit_is_shown(const struct chart *chart, const struct series *limit, size_t featured)
{
    for (size_t i = 0, rank = 0; limit->key && i < chart->series_count; i++) {
        if (chart->series[i].style == SERIES_LIMIT)
            continue;
        if (chart->series[i].key == limit->key)
            return rank < featured;
        rank++;
    }
    return true;
}

static bool spans_chart(const struct series *series)
{
    return series->style == SERIES_LIMIT && series->point_count == 1;
}

static size_t count_drawable(const struct chart_spec *spec, const struct series *series)
{
    size_t count = 0;
    for (size_t i = 0; i < series->point_count; i++)
        count += (!spec->log_x || series->points[i].x > 0 || spans_chart(series)) &&
                 (!spec->log_y || series->points[i].y > 0);
    return count;
}

static struct lines choose_lines(const struct gnuplot *plot, struct text *remark)
{
    const struct chart *chart = plot->chart;
    struct lines lines = {plot, .curves = chart_featured_count(chart), .x.log = chart->spec.log_x};
    size_t rank = 0;
    for (size_t i = 0; i < chart->series_count; i++) {
        const struct series *series = &chart->series[i];
        if (series->style == SERIES_LIMIT ? !limit_is_shown(chart, series, lines.curves)
                                          : rank++ >= lines.curves)
            continue;
        *ARRAY_PUSH(lines.shown, lines.count) = series;
        lines.drops_values |= count_drawable(&chart->spec, series) < series->point_count;
        for (size_t at = 0; at < series->point_count && !spans_chart(series); at++)
            extent_add(&lines.x, series->points[at].x);
    }
    gnuplot_remark_on_cut(remark, lines.curves, rank, "series");
    if (lines.drops_values)
        text_append(remark, "A logarithmic axis leaves out values at or below 0. ");
    extent_pad(&lines.x, 0.01, chart_is_scatter(chart) ? 0.01 : 0); /* or the axis hides a peak */
    return lines;
}

static void write_data(const struct lines *lines)
{
    FILE *data = lines->plot->data;
    fputs("# A block a series. Columns: x, y\n", data);
    for (size_t block = 0; block < lines->count; block++) {
        const struct series *series = lines->shown[block];
        fprintf(data, "\n\n# index %zu ", block);
        gnuplot_write_comment(data, series->label);
        for (size_t i = 0; i < series->point_count; i++)
            fprintf(data, "%.15g %.15g\n", series->points[i].x, series->points[i].y);
        /* gnuplot skips an empty block, which would shift the later indices. */
        if (!series->point_count)
            fputs("NaN NaN\n", data);
    }
}

/* A `panel` has its own curve and the limits that go with it. NULL is the whole chart. */
static bool belongs(const struct series *series, const struct series *panel)
{
    return !panel || series == panel ||
           (series->style == SERIES_LIMIT && (!series->key || series->key == panel->key));
}

static struct extent y_extent(const struct lines *lines, const struct series *panel)
{
    const struct chart *chart = lines->plot->chart;
    struct extent y = {.log = panel ? chart_panel_is_log(chart, panel) : chart->spec.log_y};
    for (size_t i = 0; i < lines->count; i++)
        for (size_t at = 0; belongs(lines->shown[i], panel) && at < lines->shown[i]->point_count;
             at++)
            extent_add(&y, lines->shown[i]->points[at].y);
    if (chart_is_scatter(chart))
        extent_pad(&y, 0.02, 0.02);
    else
        extent_add(&y, 0);
    return y;
}

static size_t colour_of(const struct lines *lines, const struct series *series)
{
    return key_colours_of_series(lines->plot->colours, lines->plot->chart, series);
}

static void write_curve(const struct lines *lines, size_t block, bool alone)
{
    FILE *script = lines->plot->script;
    const struct series *series = lines->shown[block];
    size_t points = count_drawable(&lines->plot->chart->spec, series), number = alone ? 0 : block;
    if (spans_chart(series))
        fprintf(script, "%.15g ", series->points[0].y);
    else if (points)
        fprintf(script, "data index %zu using 1:2 ", block);
    else
        fputs("NaN ", script);
    if (series->style == SERIES_LIMIT) {
        fputs("with lines dashtype 2 linewidth 1.5 linecolor '" PALETTE_ALERT "'", script);
        return;
    }
    if (series->style == SERIES_POINTS || points == 1)
        fprintf(script, "with points pointtype %zu pointsize %s", 7 + 2 * (number % 4),
                points > MANY_POINTS || series->slice_width > 0 ? "0.35" : "0.8");
    else
        fprintf(script, "with %s linewidth 1.6 dashtype %zu",
                series->style == SERIES_STEPS ? "steps" : "lines", 1 + number / PALETTE_SIZE % 5);
    fprintf(script, " linecolor '%s'", palette_colour(colour_of(lines, series)).text);
}

static void write_together(const struct lines *lines, const char *remark)
{
    const struct gnuplot *plot = lines->plot;
    struct gnuplot_frame frame = {MAX((size_t)HEIGHT, lines->count * GNUPLOT_LEGEND_ROW),
                                  TICK_COLUMNS, 0, remark};
    for (size_t i = 0; i < lines->count; i++)
        frame.right_columns = gnuplot_widen(frame.right_columns, lines->shown[i]->label);
    gnuplot_begin(plot, frame);
    gnuplot_set_axis(plot, "x", plot->chart->spec.x_label, lines->x, false);
    gnuplot_set_axis(plot, "y", plot->chart->spec.y_label, y_extent(lines, NULL), true);
    fputs("set grid xtics ytics linestyle 100\n\nplot ", plot->script);
    for (size_t i = 0; i < lines->count; i++) {
        fputs(i ? ", \\\n     " : "", plot->script);
        write_curve(lines, i, false);
        fputs(" title ", plot->script);
        gnuplot_write_string(plot->script, lines->shown[i]->label, GNUPLOT_NAME_COLUMNS);
    }
    fputc('\n', plot->script);
}

static void write_heading(FILE *script, const struct series *series, struct extent y)
{
    fputs("set label 11 ", script);
    gnuplot_write_string(script, series->label, PANEL_NAME_COLUMNS);
    fputs(" at graph 0, graph 1 offset 0,0.6 textcolor '" PALETTE_INK "'\nset label 12 '", script);
    if (series->slice_width > 0)
        fprintf(script, "peak %s%s", number_fixed(y.high, 0).text, y.log ? ", " : "");
    fprintf(script,
            "%s' at graph 1, graph 1 right offset 0,0.6 font ',11' textcolor '" PALETTE_MUTED "'\n",
            y.log ? "logarithmic axis" : "");
}

/* The area under the curve, so that a few short bursts still have a shape. */
static void write_shade(const struct lines *lines, size_t block)
{
    const struct series *series = lines->shown[block];
    if (count_drawable(&lines->plot->chart->spec, series) < 2 ||
        (series->style != SERIES_STEPS && series->slice_width == 0))
        return;
    fprintf(lines->plot->script, "data index %zu using 1:2 with %s linecolor '%s', \\\n     ",
            block, series->style == SERIES_STEPS ? "fillsteps" : "impulses linewidth 3",
            palette_tint(colour_of(lines, series)).text);
}

static void write_panel(const struct lines *lines, size_t block)
{
    FILE *script = lines->plot->script;
    const struct series *series = lines->shown[block];
    struct extent y = y_extent(lines, series);
    y.most_ticks = lines->curves > 2 ? PANEL_TICKS : 0;
    write_heading(script, series, y);
    fputs("unset logscale y\nset ytics autofreq\n", script);
    gnuplot_set_axis(lines->plot, "y", NULL, y, true);
    fputs("plot ", script);
    write_shade(lines, block);
    write_curve(lines, block, true);
    for (size_t i = 0; i < lines->count; i++) {
        if (i != block && belongs(lines->shown[i], series)) {
            fputs(", \\\n     ", script);
            write_curve(lines, i, true);
        }
    }
    fputc('\n', script);
}

/* One above another, with one x axis. */
static void write_panels(const struct lines *lines, const char *remark)
{
    const struct gnuplot *plot = lines->plot;
    size_t each = MAX((size_t)LEAST_PANEL_PIXELS, HEIGHT / lines->curves);
    struct gnuplot_frame frame = {each * lines->curves, TICK_COLUMNS, 0, remark};
    gnuplot_begin(plot, frame);
    gnuplot_set_range(plot, "x", lines->x, false);
    gnuplot_set_side_label(plot, plot->chart->spec.y_label);
    fputs("set format x ''\nset title offset 0,1\nset ytics font ',11'\nunset key\n"
          "set grid xtics ytics linestyle 100\nset multiplot\n",
          plot->script);
    for (size_t block = 0, done = 0; block < lines->count; block++) {
        if (lines->shown[block]->style == SERIES_LIMIT)
            continue;
        fputs(done == 1 ? "\nunset title\nunset label\n" : "\n", plot->script);
        gnuplot_set_band(plot, frame, done * each + HEADING_PIXELS, (done + 1) * each);
        if (++done == lines->curves)
            gnuplot_label_axis(plot, "x", plot->chart->spec.x_label, lines->x);
        write_panel(lines, block);
    }
    fputs("unset multiplot\n", plot->script);
}

void gnuplot_write_lines(const struct gnuplot *plot)
{
    struct text remark = {0};
    struct lines lines = choose_lines(plot, &remark);
    write_data(&lines);
    if (plot->chart->spec.panels && lines.curves)
        write_panels(&lines, text_string(&remark));
    else
        write_together(&lines, text_string(&remark));
    free(lines.shown);
    text_free(&remark);
}
