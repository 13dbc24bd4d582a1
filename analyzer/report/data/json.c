#include "report/data/json.h"

#include "base/input/input.h"

#include <stdlib.h>

enum { LARGEST_REPORT_BYTES = 256 << 20 };

json_t *json_of_value(struct value value)
{
    switch (value.kind) {
    case VALUE_BOOL:
        return json_boolean(value.truth);
    case VALUE_INT:
        return json_integer(value.integer);
    case VALUE_REAL:
        return json_real(value.real);
    case VALUE_TEXT:
        return json_string(value.text);
    default:
        return json_null();
    }
}

json_t *json_of_row(const struct column *columns, const struct value *cells, size_t count)
{
    json_t *row = json_object();
    for (size_t i = 0; i < count; i++)
        json_object_set_new(row, columns[i].name, json_of_value(cells[i]));
    return row;
}

void json_write_and_release(FILE *out, json_t *json)
{
    json_dumpf(json, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(json);
}

static json_t *json_of_facts(const struct report *report)
{
    json_t *facts = json_object();
    for (size_t i = 0; i < report->fact_count; i++)
        json_object_set_new(facts, report->facts[i].name, json_of_value(report->facts[i].value));
    if (report->headline)
        json_object_set_new(facts, "headline", json_string(report->headline));
    struct text notes = {0};
    for (size_t i = 0; i < report->note_count; i++)
        text_format(&notes, "%s%s", i ? "\n" : "", report->notes[i]);
    if (notes.length)
        json_object_set_new(facts, "notes", json_string(notes.data));
    text_free(&notes);
    return facts;
}

/* Row by row, so that a long table is not held a second time. */
static void write_table(FILE *out, const struct table *table, const char *row_break)
{
    json_write_and_release(out, json_string(table->name));
    fputs(": [", out);
    for (size_t i = 0; i < table->row_count; i++) {
        fprintf(out, "%s%s", i ? "," : "", row_break);
        json_write_and_release(
            out, json_of_row(table->columns, table->rows[i].cells, table->column_count));
    }
    fputc(']', out);
}

void json_write_report(FILE *out, const struct report *report, const struct table *only,
                       bool one_line)
{
    const char *part_break = one_line ? " " : "\n ", *table_break = one_line ? "" : "\n  ";
    const char *row_break = one_line ? "" : "\n   ";
    fprintf(out, "{\"format_version\": %d, \"command\": ", REPORT_FORMAT_VERSION);
    json_write_and_release(out, json_string(report->command));
    fprintf(out, ",%s\"facts\": ", part_break);
    json_write_and_release(out, json_of_facts(report));
    fprintf(out, ",%s\"tables\": {", part_break);
    for (size_t i = 0; i < (only ? 1 : report->table_count); i++) {
        fprintf(out, "%s%s", i ? "," : "", table_break);
        write_table(out, only ? only : report->tables[i], row_break);
    }
    fprintf(out, "},%s\"findings\": [", part_break);
    for (size_t i = 0; i < report->finding_count; i++) {
        const struct finding *finding = &report->findings[i];
        fprintf(out, "%s%s", i ? "," : "", table_break);
        json_write_and_release(out, json_pack("{ss ss ss? ss}", "kind", finding->kind, "severity",
                                              severity_name(finding->severity), "subject",
                                              finding->subject, "message", finding->message));
    }
    fputs("]}\n", out);
}

static struct value value_of_json(const json_t *json)
{
    if (json_is_boolean(json))
        return value_bool(json_is_true(json));
    if (json_is_integer(json))
        return value_int(json_integer_value(json));
    return json_is_real(json) ? value_real(json_real_value(json))
                              : value_text(json_string_value(json));
}

static struct table *table_of_json(json_t *rows, const char *name, struct report *into)
{
    struct table *table = report_add_table(into, name, name, NULL, 0);
    json_t *first = json_array_get(rows, 0);
    for (void *at = json_object_iter(first); at; at = json_object_iter_next(first, at))
        table_add_column(table, (struct column){.name = json_object_iter_key(at)});
    struct value *cells = mem_alloc(table->column_count, sizeof *cells);
    for (size_t row = 0; row < json_array_size(rows); row++) {
        for (size_t i = 0; i < table->column_count; i++)
            cells[i] =
                value_of_json(json_object_get(json_array_get(rows, row), table->columns[i].name));
        table_add_row(table, NULL, cells, table->column_count);
    }
    free(cells);
    return table;
}

struct table *json_read_table(const char *path, const char *name, struct report *into,
                              struct error *err)
{
    struct text content = {0};
    struct table *table = NULL;
    if (input_read_text_file(path, LARGEST_REPORT_BYTES, &content, err)) {
        json_error_t fault;
        json_t *root = json_loadb(text_string(&content), content.length, 0, &fault);
        json_t *rows = json_object_get(json_object_get(root, "tables"), name);
        if (!root)
            error_at(err, path, (uint64_t)MAX(fault.line, 0),
                     "this is not JSON (%s); give a report.json that flowgauge wrote", fault.text);
        else if (!json_is_array(rows))
            error_at(err, path, 0, "it has no table '%s'; give a report.json of the same command",
                     name);
        else
            table = table_of_json(rows, name, into);
        json_decref(root);
    }
    text_free(&content);
    return table;
}
