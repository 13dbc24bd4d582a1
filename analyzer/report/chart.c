#include "report/chart.h"

#include "base/memory.h"

#include <stdlib.h>

enum { READABLE_LINES = 8, READABLE_BARS = 30, READABLE_TRACKS = 24 };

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

void chart_add_point(struct chart *chart, size_t series, double x, double y)
{
    struct series *to = &chart->series[series];
    if (isfinite(x) && isfinite(y))
        *ARRAY_PUSH(to->points, to->point_count) = (struct point){x, y};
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
