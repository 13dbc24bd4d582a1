/* Saves a report that a test describes in JSON, so that the writers meet cases which no command
 * makes. Usage: report_from_json FOLDER <description; the folder - prints the page. The keys are
 * the structs' member names. */
#include "report/folder/folder.h"
#include "report/html/html.h"

#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define foreach(item, parent, name) \
    for (size_t at = 0; ((item) = json_array_get(json_object_get(parent, name), at)); at++)

static const char *text_of(const json_t *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}

static double real_of(const json_t *object, const char *name)
{
    const json_t *number = json_object_get(object, name);
    return json_is_number(number) ? json_number_value(number) : (double)NAN;
}

static size_t count_of(const json_t *object, const char *name)
{
    return (size_t)json_integer_value(json_object_get(object, name));
}

static bool flag_of(const json_t *object, const char *name)
{
    return json_is_true(json_object_get(object, name));
}

/* A plain value, or [value, emphasis]. */
static struct value cell_of(const json_t *cell)
{
    const json_t *json = json_is_array(cell) ? json_array_get(cell, 0) : cell;
    struct value value = json_is_integer(json) ? value_int(json_integer_value(json))
                         : json_is_real(json)  ? value_real(json_real_value(json))
                                               : value_text(json_string_value(json));
    return value_emphasised(value, (enum emphasis)json_integer_value(json_array_get(cell, 1)));
}

static void add_table(struct report *report, const json_t *json)
{
    struct table *table =
        report_add_table(report, text_of(json, "name"), text_of(json, "title"), NULL, 0);
    table->rank_by = text_of(json, "rank_by");
    table->group_by = text_of(json, "group_by");
    table->leads = flag_of(json, "leads");
    table_set_note(table, text_of(json, "note"));
    json_t *item;
    foreach(item, json, "columns")
        table_add_column(table, (struct column){.name = text_of(item, "name"),
                                                .heading = text_of(item, "heading"),
                                                .help = text_of(item, "help"),
                                                .style = (enum number_style)count_of(item, "style"),
                                                .detail = flag_of(item, "detail")});
    struct value *cells = mem_alloc(table->column_count, sizeof *cells);
    foreach(item, json, "rows")
    {
        for (size_t column = 0; column < table->column_count; column++)
            cells[column] = cell_of(json_array_get(json_object_get(item, "cells"), column));
        table_add_row(table, text_of(item, "key"), cells, table->column_count);
    }
    free(cells);
}

static void add_series(struct chart *chart, const json_t *json)
{
    size_t series = chart_add_series(chart, text_of(json, "label"), text_of(json, "key"),
                                     (enum series_style)count_of(json, "style"));
    json_t *point;
    if (json_object_get(json, "slice_width"))
        chart->series[series].slice_width = real_of(json, "slice_width");
    foreach(point, json, "points")
        chart_add_keyed_point(chart, series,
                              (struct point){json_number_value(json_array_get(point, 0)),
                                             json_number_value(json_array_get(point, 1)),
                                             json_string_value(json_array_get(point, 2))});
}

static void add_chart(struct report *report, const json_t *json)
{
    struct chart *chart = report_add_chart(
        report,
        (struct chart_spec){
            (enum chart_kind)count_of(json, "kind"), text_of(json, "name"), text_of(json, "title"),
            text_of(json, "x_label"), text_of(json, "y_label"), text_of(json, "scale_label"),
            flag_of(json, "log_x"), flag_of(json, "log_y"), flag_of(json, "stacked"),
            count_of(json, "columns"), count_of(json, "featured"), flag_of(json, "panels"),
            text_of(json, "x_key"), text_of(json, "length_label"), text_of(json, "note")});
    json_t *item;
    foreach(item, json, "series") add_series(chart, item);
    foreach(item, json, "categories")
        chart_add_category(chart, text_of(item, "label"), text_of(item, "key"));
    foreach(item, json, "nodes")
        chart_add_node(chart, (struct node){text_of(item, "label"), text_of(item, "key"),
                                            text_of(item, "detail"), text_of(item, "group"),
                                            text_of(item, "mark"), flag_of(item, "outside")});
    foreach(item, json, "edges") chart_add_edge(
        chart, (struct edge){count_of(item, "from"), count_of(item, "to"), text_of(item, "label"),
                             text_of(item, "key"), real_of(item, "weight"), flag_of(item, "marked"),
                             flag_of(item, "involved")});
    foreach(item, json, "spans")
        chart_add_span(chart, (struct span){count_of(item, "track"), real_of(item, "start"),
                                            real_of(item, "length"), text_of(item, "label"),
                                            text_of(item, "kind"), text_of(item, "detail")});
}

static void fill_report(struct report *report, const json_t *json)
{
    json_t *item;
    if (text_of(json, "headline")) {
        report_set_title(report, "%s", text_of(json, "headline"));
        report_set_headline(report, "%s", text_of(json, "headline"));
    }
    foreach(item, json, "facts")
        report_set_fact(report, text_of(item, "label"), text_of(item, "label"),
                        cell_of(json_object_get(item, "value")));
    foreach(item, json, "findings")
        report_add_finding(report, text_of(item, "kind"), (enum severity)count_of(item, "severity"),
                           text_of(item, "subject"), "%s", text_of(item, "message"));
    foreach(item, json, "actions") report_add_action(report, "%s", json_string_value(item));
    foreach(item, json, "notes") report_add_note(report, "%s", json_string_value(item));
    foreach(item, json, "tables") add_table(report, item);
    foreach(item, json, "charts") add_chart(report, item);
}

int main(int argc, char **argv)
{
    json_t *json = argc == 2 ? json_loadf(stdin, 0, NULL) : NULL;
    if (!json) {
        fputs("usage: report_from_json FOLDER <description\n", stderr);
        return 1;
    }
    signal(SIGXFSZ, SIG_IGN);
    struct report *report = report_new("test");
    struct error err;
    fill_report(report, json);
    bool ok = strcmp(argv[1], "-") == 0 ? html_draw_and_write_report(stdout, report, NULL, &err)
                                        : report_save(report, argv[1], 2, &err);
    if (!ok)
        fprintf(stderr, "%s\n", err.message);
    report_free(report);
    json_decref(json);
    return ok ? 0 : 2;
}
