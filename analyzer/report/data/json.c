#include "report/data/json.h"

#include "base/text.h"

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
        text_format(&notes, "%s%s", i ? "\n" : "", report->notes[i].text);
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
