#include "report/plot/gnuplot_script.h"
#include "report/style/palette.h"

#include <stdlib.h>

enum { HEIGHT = 380, TICK_COLUMNS = 8 };

struct lines {
    const struct series **shown;
    size_t count;
    struct extent x, y;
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

static bool is_drawable(const struct chart_spec *spec, struct point point)
{
    return (!spec->log_x || point.x > 0) && (!spec->log_y || point.y > 0);
}

static struct lines choose_lines(const struct chart *chart, struct text *remark)
{
    struct lines lines = {.x.log = chart->spec.log_x, .y.log = chart->spec.log_y};
    size_t featured = chart_featured_count(chart), rank = 0;
    for (size_t i = 0; i < chart->series_count; i++) {
        const struct series *series = &chart->series[i];
        if (series->style == SERIES_LIMIT ? !limit_is_shown(chart, series, featured)
                                          : rank++ >= featured)
            continue;
        *ARRAY_PUSH(lines.shown, lines.count) = series;
        for (size_t at = 0; at < series->point_count; at++)
            if (spans_chart(series) || extent_add(&lines.x, series->points[at].x))
                extent_add(&lines.y, series->points[at].y);
    }
    gnuplot_remark_on_cut(remark, featured, rank, "series");
    if (lines.x.left_out || lines.y.left_out)
        text_append(remark, "A logarithmic axis leaves out values at or below 0.");
    extent_add(&lines.y, 0);
    if (!lines.x.log) /* so that the axis hides no peak at the very start */
        lines.x.low -= (lines.x.high - lines.x.low) / 100;
    return lines;
}

/* Returns the number of points that the axes can show. */
static size_t write_block(const struct gnuplot *plot, const struct series *series, size_t block)
{
    size_t drawable = 0;
    fprintf(plot->data, "\n\n# index %zu ", block);
    gnuplot_write_comment(plot->data, series->label);
    for (size_t i = 0; i < series->point_count; i++) {
        fprintf(plot->data, "%.15g %.15g\n", series->points[i].x, series->points[i].y);
        drawable += is_drawable(&plot->chart->spec, series->points[i]);
    }
    if (!series->point_count)
        fputs("NaN NaN\n",
              plot->data); /* gnuplot skips an empty block, which would shift the later indices. */
    return drawable;
}

static void write_style(FILE *script, const struct series *series, size_t points, size_t number)
{
    if (series->style == SERIES_LIMIT) {
        fputs("with lines dashtype 2 linewidth 1.5 linecolor '" PALETTE_ALERT "'", script);
        return;
    }
    if (series->style == SERIES_POINTS || points == 1)
        fprintf(script, "with points pointtype %zu pointsize %s", 7 + 2 * (number % 4),
                points > 50 ? "0.45" : "0.8");
    else
        fprintf(script, "with %s linewidth 1.6 dashtype %zu",
                series->style == SERIES_STEPS ? "steps" : "lines", 1 + number / PALETTE_SIZE % 5);
    fprintf(script, " linecolor '%s'", palette_colour(number).text);
}

void gnuplot_write_lines(const struct gnuplot *plot)
{
    const struct chart_spec *spec = &plot->chart->spec;
    struct text remark = {0};
    struct lines lines = choose_lines(plot->chart, &remark);
    struct gnuplot_frame frame = {MAX((size_t)HEIGHT, lines.count * GNUPLOT_LEGEND_ROW),
                                  TICK_COLUMNS, 0, text_string(&remark)};
    for (size_t i = 0; i < lines.count; i++)
        frame.right_columns = gnuplot_widen(frame.right_columns, lines.shown[i]->label);
    gnuplot_begin(plot, frame);
    gnuplot_set_axis(plot, "x", spec->x_label, lines.x, false);
    gnuplot_set_axis(plot, "y", spec->y_label, lines.y, true);
    fputs("set grid xtics ytics linestyle 100\n\nplot", plot->script);
    fputs("# A block a series. Columns: x, y\n", plot->data);
    for (size_t i = 0, number = 0; i < lines.count; i++) {
        const struct series *series = lines.shown[i];
        size_t points = write_block(plot, series, i);
        fputs(i ? ", \\\n     " : " ", plot->script);
        if (spans_chart(series))
            fprintf(plot->script, "%.15g ", series->points[0].y);
        else if (points)
            fprintf(plot->script, "data index %zu using 1:2 ", i);
        else
            fputs("NaN ", plot->script);
        write_style(plot->script, series, points, number);
        number += series->style != SERIES_LIMIT;
        fputs(" title ", plot->script);
        gnuplot_write_string(plot->script, series->label, GNUPLOT_NAME_COLUMNS);
    }
    fputc('\n', plot->script);
    free(lines.shown);
    text_free(&remark);
}
