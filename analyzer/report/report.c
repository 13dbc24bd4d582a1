#include "report/report.h"

#include <stdlib.h>
#include <string.h>

enum { PREVIEW_ROWS = 20 };

/* Declares `text`: the calling function's formatted arguments, kept in the report. */
#define POOL_FORMATTED(text, report, format)                       \
    va_list args;                                                  \
    va_start(args, format);                                        \
    const char *const text = pool_formatted(report, format, args); \
    va_end(args)

PRINTF_LIKE(2, 0)
static const char *pool_formatted(struct report *report, const char *format, va_list args)
{
    char *formatted = mem_vformat(format, args);
    const char *pooled = string_pool_text(&report->pool, formatted);
    free(formatted);
    return pooled;
}

struct report *report_new(const char *command)
{
    struct report *report = mem_alloc(1, sizeof *report);
    report->title = report->command = string_pool_text(&report->pool, command);
    return report;
}

void report_free(struct report *report)
{
    if (!report)
        return;
    for (size_t i = 0; i < report->table_count; i++)
        table_free(report->tables[i]);
    for (size_t i = 0; i < report->chart_count; i++)
        chart_free(report->charts[i]);
    for (size_t i = 0; i < report->attachment_count; i++)
        if (report->attachments[i].release)
            report->attachments[i].release(report->attachments[i].context);
    free(report->facts);
    free(report->findings);
    free(report->blind_spots);
    free(report->notes);
    free(report->tables);
    free(report->charts);
    free(report->attachments);
    string_pool_free(&report->pool);
    free(report);
}

void report_set_title(struct report *report, const char *format, ...)
{
    POOL_FORMATTED(title, report, format);
    report->title = title;
}

void report_set_headline(struct report *report, const char *format, ...)
{
    POOL_FORMATTED(headline, report, format);
    report->headline = headline;
}

void report_set_diff(struct report *report, const char *title, const char *diff)
{
    report->diff_title = string_pool_text(&report->pool, title);
    report->diff = string_pool_text(&report->pool, diff);
}

static void add_note(struct report *report, struct note note)
{
    for (size_t i = 0; i < report->note_count; i++)
        if (report->notes[i].text == note.text)
            return;
    *ARRAY_PUSH(report->notes, report->note_count) = note;
}

void report_add_note(struct report *report, const char *format, ...)
{
    POOL_FORMATTED(text, report, format);
    add_note(report, (struct note){text, .needs_action = false});
}

void report_add_action(struct report *report, const char *format, ...)
{
    POOL_FORMATTED(text, report, format);
    add_note(report, (struct note){text, .needs_action = true});
}

void report_set_styled_fact(struct report *report, struct fact fact)
{
    fact.name = string_pool_text(&report->pool, fact.name);
    fact.label = string_pool_text(&report->pool, fact.label);
    fact.value = string_pool_value(&report->pool, fact.value);
    for (size_t i = 0; i < report->fact_count; i++) {
        if (report->facts[i].name == fact.name) {
            report->facts[i] = fact;
            return;
        }
    }
    *ARRAY_PUSH(report->facts, report->fact_count) = fact;
}

void report_set_fact(struct report *report, const char *name, const char *label, struct value value)
{
    report_set_styled_fact(report, (struct fact){name, label, value, STYLE_PLAIN});
}

struct finding *report_add_finding(struct report *report, const char *kind, enum severity severity,
                                   const char *subject, const char *format, ...)
{
    POOL_FORMATTED(message, report, format);
    subject = string_pool_text(&report->pool, subject);
    struct finding *place = ARRAY_PUSH(report->findings, report->finding_count);
    for (; place > report->findings && place[-1].severity < severity; place--)
        place[0] = place[-1];
    *place = (struct finding){string_pool_text(&report->pool, kind), severity, subject, message,
                              subject};
    return place;
}

struct table *report_add_table(struct report *report, const char *name, const char *title,
                               const struct column *columns, size_t column_count)
{
    struct table *table = mem_alloc(1, sizeof *table);
    table->pool = &report->pool;
    table->name = string_pool_text(table->pool, name);
    table->title = string_pool_text(table->pool, title);
    table->preview_rows = PREVIEW_ROWS;
    for (size_t i = 0; i < column_count; i++)
        table_add_column(table, columns[i]);
    *ARRAY_PUSH(report->tables, report->table_count) = table;
    return table;
}

struct chart *report_add_chart(struct report *report, struct chart_spec spec)
{
    struct chart *chart = mem_alloc(1, sizeof *chart);
    chart->pool = &report->pool;
    spec.name = string_pool_text(chart->pool, spec.name);
    spec.title = string_pool_text(chart->pool, spec.title);
    spec.x_label = string_pool_text(chart->pool, spec.x_label);
    spec.y_label = string_pool_text(chart->pool, spec.y_label);
    spec.scale_label = string_pool_text(chart->pool, spec.scale_label);
    spec.x_key = string_pool_text(chart->pool, spec.x_key);
    spec.length_label = string_pool_text(chart->pool, spec.length_label);
    spec.note = string_pool_text(chart->pool, spec.note);
    chart->spec = spec;
    *ARRAY_PUSH(report->charts, report->chart_count) = chart;
    return chart;
}

void report_add_blind_spot(struct report *report, const char *kind, const char *remedy)
{
    *ARRAY_PUSH(report->blind_spots, report->blind_spot_count) = (struct blind_spot){kind, remedy};
}

void report_attach(struct report *report, struct attachment attachment)
{
    attachment.name = string_pool_text(&report->pool, attachment.name);
    *ARRAY_PUSH(report->attachments, report->attachment_count) = attachment;
}

static bool write_attached_text(void *content, const struct report *report, FILE *out,
                                struct error *err)
{
    (void)report, (void)err;
    fputs(content, out);
    return true;
}

void report_attach_text(struct report *report, const char *name, const char *content)
{
    report_attach(report,
                  (struct attachment){name, write_attached_text, mem_strdup(content), free});
}

struct value report_fact(const struct report *report, const char *name)
{
    for (size_t i = 0; i < report->fact_count; i++)
        if (strcmp(report->facts[i].name, name) == 0)
            return report->facts[i].value;
    return value_null();
}

struct table *report_find_table(const struct report *report, const char *name)
{
    for (size_t i = 0; i < report->table_count; i++)
        if (strcmp(report->tables[i]->name, name) == 0)
            return report->tables[i];
    return NULL;
}

const struct finding *report_find_finding(const struct report *report, const char *kind)
{
    for (size_t i = 0; i < report->finding_count; i++)
        if (strcmp(report->findings[i].kind, kind) == 0)
            return &report->findings[i];
    return NULL;
}

const char *severity_name(enum severity severity)
{
    static const char *const names[] = {"info", "warning", "error"};
    return names[severity];
}
