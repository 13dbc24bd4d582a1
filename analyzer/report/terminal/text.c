#include "report/terminal/text.h"

#include "base/utf8.h"
#include "report/style/display.h"
#include "report/terminal/text_table.h"

#include <stdlib.h>

enum { FINDINGS_OF_A_KIND = 3, INDENT = 2 };

static void write_finding(const struct terminal *terminal, const struct finding *finding)
{
    static const enum ink inks[] = {INK_BLUE, INK_YELLOW, INK_RED};
    char *label = mem_format("%s [%s]", severity_name(finding->severity), finding->kind);
    terminal_print(terminal, inks[finding->severity], label);
    if (finding->subject && finding->subject[0]) {
        fputc(' ', terminal->out);
        terminal_wrap(terminal, INK_BOLD, utf8_width(label) + 1, INDENT, finding->subject);
    } else {
        fputc('\n', terminal->out);
    }
    fprintf(terminal->out, "%*s", INDENT, "");
    terminal_wrap(terminal, INK_PLAIN, INDENT, INDENT, finding->message);
    free(label);
}

/* A few of each kind, so that one repeated finding does not push the others off the screen. */
static void write_findings(const struct terminal *terminal, const struct report *report)
{
    struct index kinds = {0};
    size_t *seen = mem_alloc(report->finding_count, sizeof *seen);
    for (size_t i = 0; i < report->finding_count; i++)
        if (seen[index_add(&kinds, report->findings[i].kind)]++ < FINDINGS_OF_A_KIND)
            write_finding(terminal, &report->findings[i]);
    for (size_t i = 0; i < kinds.count; i++) {
        if (seen[i] <= FINDINGS_OF_A_KIND)
            continue;
        char *more = mem_format("... and %zu more [%s]; --format json and the page list all",
                                seen[i] - FINDINGS_OF_A_KIND, kinds.keys[i].bytes);
        terminal_wrap(terminal, INK_DIM, 0, 0, more);
        free(more);
    }
    free(seen);
    index_free(&kinds);
}

static void write_facts(const struct terminal *terminal, const struct report *report)
{
    size_t label_width = 0;
    for (size_t i = 0; i < report->fact_count; i++)
        if (report->facts[i].label)
            label_width = MAX(label_width, utf8_width(report->facts[i].label));
    if (label_width)
        fputc('\n', terminal->out);
    struct text shown = {0};
    for (size_t i = 0; i < report->fact_count; i++) {
        const struct fact *fact = &report->facts[i];
        if (!fact->label || fact->value.kind == VALUE_NULL)
            continue;
        text_clear(&shown);
        utf8_append_printable(&shown, fact->label);
        terminal_print(terminal, INK_DIM, text_string(&shown));
        fprintf(terminal->out, "%*s", (int)(label_width + INDENT - utf8_width(fact->label)), "");
        text_clear(&shown);
        display_value(&shown, fact->value, fact->style, 0);
        terminal_wrap(terminal, INK_PLAIN, label_width + INDENT, label_width + INDENT,
                      text_string(&shown));
    }
    text_free(&shown);
}

static void write_tables(const struct terminal *terminal, const struct report *report, bool leading)
{
    for (size_t i = 0; i < report->table_count; i++) {
        const struct table *table = report->tables[i];
        if (table->leads == leading && table->preview_rows && table->row_count) {
            fputc('\n', terminal->out);
            text_write_table(terminal, table, false);
        }
    }
}

static void write_notes(const struct terminal *terminal, const struct report *report, bool actions)
{
    const char *label = actions ? "check: " : "note: ", *gap = "\n";
    for (size_t i = 0; i < report->note_count; i++) {
        if (report->notes[i].needs_action != actions)
            continue;
        fputs(gap, terminal->out);
        terminal_print(terminal, actions ? INK_YELLOW : INK_DIM, label);
        terminal_wrap(terminal, INK_PLAIN, utf8_width(label), INDENT, report->notes[i].text);
        gap = "";
    }
}

void text_write_report(const struct terminal *terminal, const struct report *report)
{
    terminal_wrap(terminal, INK_BOLD, 0, 0, report->headline ? report->headline : report->title);
    if (report->finding_count) {
        fputc('\n', terminal->out);
        write_findings(terminal, report);
    }
    write_notes(terminal, report, true);
    write_tables(terminal, report, true);
    write_tables(terminal, report, false);
    write_facts(terminal, report);
    write_notes(terminal, report, false);
}
