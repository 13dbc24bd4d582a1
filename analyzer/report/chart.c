#include "report/chart.h"

#include "base/memory.h"

#include <stdlib.h>

enum { READABLE_LINES = 8, READABLE_BARS = 30, READABLE_TRACKS = 24 };
enum { READABLE_RATIO = 50 }; /* of the largest value to another, on a linear axis */
static const double MANY = 0.2, NEARLY_ALL = 0.8;

size_t chart_add_series(struct chart *chart, const char *label, const char *key,
                        enum series_style style)
{
    *ARRAY_PUSH(chart->series, chart->series_count) = (struct series){
        .label = string_pool_text(chart->pool, label),
        .key = string_pool_text(chart->pool, key),
        .style = style,
    };
    return chart->series_count - 1;
}

size_t chart_add_category(struct chart *chart, const char *label, const char *key)
{
    *ARRAY_PUSH(chart->categories, chart->category_count) =
        (struct category){string_pool_text(chart->pool, label), string_pool_text(chart->pool, key)};
    return chart->category_count - 1;
}

size_t chart_add_node(struct chart *chart, struct node node)
{
    node.label = string_pool_text(chart->pool, node.label);
    node.key = string_pool_text(chart->pool, node.key);
    node.detail = string_pool_text(chart->pool, node.detail);
    node.group = string_pool_text(chart->pool, node.group);
    node.mark = string_pool_text(chart->pool, node.mark);
    *ARRAY_PUSH(chart->nodes, chart->node_count) = node;
    return chart->node_count - 1;
}

void chart_add_keyed_point(struct chart *chart, size_t series, struct point point)
{
    struct series *to = &chart->series[series];
    point.key = string_pool_text(chart->pool, point.key);
    if (isfinite(point.x) && isfinite(point.y))
        *ARRAY_PUSH(to->points, to->point_count) = point;
}

void chart_add_point(struct chart *chart, size_t series, double x, double y)
{
    chart_add_keyed_point(chart, series, (struct point){x, y, NULL});
}

void chart_add_edge(struct chart *chart, struct edge edge)
{
    edge.label = string_pool_text(chart->pool, edge.label);
    edge.key = string_pool_text(chart->pool, edge.key);
    *ARRAY_PUSH(chart->edges, chart->edge_count) = edge;
}

void chart_add_span(struct chart *chart, struct span span)
{
    if (!isfinite(span.start + span.length))
        return;
    span.length = fmax(span.length, 0);
    span.label = string_pool_text(chart->pool, span.label);
    span.kind = string_pool_text(chart->pool, span.kind);
    span.detail = string_pool_text(chart->pool, span.detail);
    *ARRAY_PUSH(chart->spans, chart->span_count) = span;
}

void chart_set_note(struct chart *chart, const char *note)
{
    chart->spec.note = string_pool_text(chart->pool, note);
}

static double largest_of(const struct series *series, bool of_x)
{
    double largest = 0;
    for (size_t i = 0; i < series->point_count; i++)
        largest = fmax(largest, of_x ? series->points[i].x : series->points[i].y);
    return largest;
}

/* The share of the values that a linear axis would squeeze against 0, with each series counting
 * alike. It is 0 if a logarithmic axis could not show them all. */
static double squeezed_share(const struct chart *chart, const struct series *first, size_t count,
                             bool of_x)
{
    size_t most_points = chart->spec.kind == CHART_BARS ? chart_featured_count(chart) : SIZE_MAX;
    double largest = 0, squeezed = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, largest_of(&first[i], of_x));
    for (const struct series *series = first; series < first + count; series++) {
        size_t drawn = MIN(series->point_count, most_points);
        for (size_t at = 0; at < drawn; at++) {
            double value = of_x ? series->points[at].x : series->points[at].y;
            if (value < 0 || (value == 0 && chart->spec.kind != CHART_BARS))
                return 0;
            if (value > 0 && value * READABLE_RATIO < largest)
                squeezed += 1 / (double)(drawn * count);
        }
    }
    return squeezed;
}

bool chart_needs_log(const struct chart *chart, size_t first, size_t count, bool of_x)
{
    return count && squeezed_share(chart, &chart->series[first], count, of_x) > MANY;
}

bool chart_panel_is_log(const struct chart *chart, const struct series *series)
{
    return chart->spec.log_y || squeezed_share(chart, series, 1, false) > NEARLY_ALL;
}

bool chart_is_scatter(const struct chart *chart)
{
    for (size_t i = 0; i < chart->series_count; i++) {
        const struct series *series = &chart->series[i];
        if (series->style == SERIES_LINE || series->style == SERIES_STEPS ||
            series->slice_width > 0)
            return false;
    }
    return true;
}

size_t chart_featured_count(const struct chart *chart)
{
    size_t count = chart->category_count, readable = READABLE_TRACKS, series = 0;
    for (size_t i = 0; i < chart->series_count; i++)
        series += chart->series[i].style != SERIES_LIMIT;
    if (chart->spec.kind == CHART_LINES) {
        count = series;
        readable = READABLE_LINES;
    } else if (chart->spec.kind == CHART_BARS) {
        readable = chart->spec.stacked || series <= 2 ? READABLE_BARS : READABLE_BARS / 2;
    }
    return MIN(count, chart->spec.featured ? chart->spec.featured : readable);
}

size_t chart_heat_map_columns(const struct chart *chart)
{
    size_t cells = chart->series_count ? chart->series[0].point_count : 0;
    return chart->spec.columns ? chart->spec.columns : 1 + (size_t)sqrt(2 * (double)cells);
}

bool chart_is_empty(const struct chart *chart)
{
    for (size_t i = 0; i < chart->series_count; i++)
        if (chart->series[i].point_count && chart->series[i].style != SERIES_LIMIT)
            return false;
    return chart->node_count == 0 && chart->span_count == 0;
}

void chart_free(struct chart *chart)
{
    for (size_t i = 0; i < chart->series_count; i++)
        free(chart->series[i].points);
    free(chart->series);
    free(chart->categories);
    free(chart->nodes);
    free(chart->edges);
    free(chart->spans);
    free(chart);
}
