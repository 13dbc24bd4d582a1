#include "report/html/html_chart.h"

#include "report/style/graph_layout.h"
#include "report/style/markup.h"
#include "report/style/palette.h"
#include "report/style/timeline_layout.h"

#include <jansson.h>

enum { MOST_LANES = 200, SHOWN_DIGITS = 6, MOST_DIGITS = 15 };

static const char *const KINDS[] = {"lines", "bars", "heat-map", "graph", "timeline"};
static const char *const STYLES[] = {"line", "steps", "points", "limit"};

/* Inside a script element, "<" could end it. JSON has that character only in strings. */
static int write_without_tags(const char *json, size_t length, void *out)
{
    for (size_t i = 0; i < length; i++) {
        if (json[i] == '<')
            fputs("\\u003c", out);
        else
            putc_unlocked(json[i], out);
    }
    return 0;
}

static void write_json(FILE *out, const char *before, json_t *json, size_t flags)
{
    fputs(before, out);
    json_dump_callback(json, write_without_tags, out,
                       flags | JSON_COMPACT | JSON_REAL_PRECISION(MOST_DIGITS));
    json_decref(json);
}

/* Leaves the object open for more members. */
static void open_object(FILE *out, bool first, json_t *members)
{
    write_json(out, first ? "{" : ",\n{", members, JSON_EMBED);
}

static bool is_whole(double number)
{
    return number == floor(number) && fabs(number) < 1e15;
}

/* Enough digits to tell values apart, also when they vary little around a large one. */
static int digits_for(const struct series *series, bool of_x)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < series->point_count; i++) {
        double value = of_x ? series->points[i].x : series->points[i].y;
        low = fmin(low, value);
        high = fmax(high, value);
    }
    double more = high > low ? log10(fmax(fabs(low), fabs(high)) / (high - low)) : 0;
    return (int)fmin(SHOWN_DIGITS + fmax(more, 0), MOST_DIGITS);
}

/* As x, y, x, y... If every x is an integer, they are delta-coded to save space. */
static void write_points(FILE *out, const struct series *series)
{
    bool stepped = true;
    for (size_t i = 0; i < series->point_count; i++)
        stepped &= is_whole(series->points[i].x);
    int x_digits = stepped ? MOST_DIGITS + 1 : digits_for(series, true);
    int y_digits = digits_for(series, false);
    fprintf(out, ",\"stepped\":%s,\"points\":[", stepped ? "true" : "false");
    for (size_t i = 0; i < series->point_count; i++) {
        struct point point = series->points[i];
        fprintf(out, "%s%.*g,%.*g", i ? "," : "", x_digits,
                stepped && i ? point.x - series->points[i - 1].x : point.x,
                is_whole(point.y) ? MOST_DIGITS : y_digits, point.y);
    }
    fputc(']', out);
}

static void write_point_keys(FILE *out, const struct series *series)
{
    if (!series->point_count || !series->points[0].key)
        return;
    json_t *keys = json_array();
    for (size_t i = 0; i < series->point_count; i++)
        json_array_append_new(keys, json_pack("s?", series->points[i].key));
    write_json(out, ",\"pointKeys\":", keys, 0);
}

static void write_series(FILE *out, const struct chart *chart, const struct key_colours *colours)
{
    fputs(",\n\"series\":[", out);
    for (size_t i = 0; i < chart->series_count; i++) {
        const struct series *series = &chart->series[i];
        open_object(out, i == 0,
                    json_pack("{ss ss? ss sI sf sb}", "label", series->label ? series->label : "",
                              "key", series->key, "style", STYLES[series->style], "colour",
                              (json_int_t)key_colours_of_series(colours, chart, series),
                              "sliceWidth", series->slice_width, "logY",
                              chart_panel_is_log(chart, series)));
        write_points(out, series);
        write_point_keys(out, series);
        fputc('}', out);
    }
    fputc(']', out);
}

static void write_categories(FILE *out, const struct chart *chart,
                             const struct key_colours *colours)
{
    json_t *categories = json_array();
    for (size_t i = 0; i < chart->category_count; i++) {
        const struct category *category = &chart->categories[i];
        size_t colour =
            chart->series_count ? key_colours_of_bar(colours, chart, chart->series, i) : 0;
        json_array_append_new(categories, json_pack("{ss ss? sI}", "label",
                                                    category->label ? category->label : "", "key",
                                                    category->key, "colour", (json_int_t)colour));
    }
    write_json(out, ",\n\"categories\":", categories, 0);
}

static void write_graph(FILE *out, const struct chart *chart)
{
    struct weight_scale scale = weight_scale_of(chart);
    json_t *nodes = json_array(), *edges = json_array(), *legend = json_array();
    for (size_t i = 0; i < chart->node_count; i++) {
        const struct node *node = &chart->nodes[i];
        json_array_append_new(nodes,
                              json_pack("{ss? ss? ss? ss?}", "label", node->label, "key", node->key,
                                        "detail", node->detail, "mark", node->mark));
    }
    for (size_t i = 0; i < chart->edge_count; i++) {
        const struct edge *edge = &chart->edges[i];
        json_array_append_new(edges,
                              json_pack("{ss? ss? so? so? sb sb sI sI}", "label", edge->label,
                                        "key", edge->key, "weight", json_real(edge->weight),
                                        "share", json_real(weight_scale_share(scale, edge->weight)),
                                        "marked", edge->marked, "involved", edge->involved, "from",
                                        (json_int_t)edge->from, "to", (json_int_t)edge->to));
    }
    for (int i = 0; scale.known && i < PALETTE_RAMP_STOPS; i++)
        json_array_append_new(
            legend,
            json_string(weight_scale_label(scale, (double)i / (PALETTE_RAMP_STOPS - 1)).text));
    write_json(out, ",\n",
               json_pack("{so so so sb}", "nodes", nodes, "edges", edges, "legend", legend,
                         "logScale", scale.log),
               JSON_EMBED);
}

static json_t *json_of_index(const struct index *index)
{
    json_t *list = json_array();
    for (size_t i = 0; i < index->count; i++)
        json_array_append_new(list, json_string(index->keys[i].bytes));
    return list;
}

/* Each span is its start, length and colour, and the indices in `texts` of its label, kind and
 * detail. */
static void write_timeline(FILE *out, const struct chart *chart)
{
    struct timeline_layout layout = timeline_lay_out(chart, MOST_LANES);
    struct index texts = {0};
    fputs(",\n\"lanes\":[", out);
    for (size_t i = 0; i < layout.span_count; i++) {
        const struct placed_span *placed = &layout.spans[i];
        const struct span *span = placed->span;
        if (i && span->track == placed[-1].span->track && placed->lane == placed[-1].lane)
            fputc(',', out);
        else
            fprintf(out, "%s{\"track\":%zu,\"spans\":[", i ? "]},\n" : "", span->track);
        fprintf(out, "%.16g,%.12g,%zu", span->start, span->length, placed->colour);
        const char *parts[] = {span->label, span->kind, span->detail};
        for (size_t part = 0; part < COUNT_OF(parts); part++)
            fprintf(out, ",%zu", index_add(&texts, parts[part] ? parts[part] : ""));
    }
    fprintf(out, "]}],\n\"start\":%.17g,\"end\":%.17g,\"tooDeep\":%zu", layout.start, layout.end,
            layout.too_deep);
    write_json(out, ",\n\"texts\":", json_of_index(&texts), 0);
    write_json(out, ",\n\"kinds\":", json_of_index(&layout.kinds), 0);
    index_free(&texts);
    timeline_layout_free(&layout);
}

void html_write_chart(FILE *out, const struct chart *chart, const struct key_colours *colours,
                      const char *stem, const char *svg)
{
    const struct chart_spec *spec = &chart->spec;
    const char *title = spec->title ? spec->title : stem;
    fprintf(out, "<figure class=\"chart card %s\" id=\"chart-%s\"><header><h2>", KINDS[spec->kind],
            stem);
    markup_write(out, title);
    fprintf(out,
            "</h2></header>\n<div class=\"drawing\">%s</div>\n<script type=\"application/json\">",
            svg ? svg : "");
    open_object(out, true,
                json_pack("{ss ss ss ss? ss? ss? sb sb sb sI sI}", "kind", KINDS[spec->kind],
                          "stem", stem, "title", title, "xLabel", spec->x_label, "yLabel",
                          spec->y_label, "scaleLabel", spec->scale_label, "logX", spec->log_x,
                          "logY", spec->log_y, "stacked", spec->stacked, "featured",
                          (json_int_t)chart_featured_count(chart), "columns",
                          (json_int_t)chart_heat_map_columns(chart)));
    write_json(out, ",",
               json_pack("{sb sb ss? ss? ss?}", "panels", spec->panels, "scatter",
                         chart_is_scatter(chart), "xKey", spec->x_key, "lengthLabel",
                         spec->length_label, "note", spec->note),
               JSON_EMBED);
    write_series(out, chart, colours);
    write_categories(out, chart, colours);
    if (spec->kind == CHART_GRAPH)
        write_graph(out, chart);
    else if (spec->kind == CHART_TIMELINE)
        write_timeline(out, chart);
    fputs("}</script></figure>\n", out);
}
