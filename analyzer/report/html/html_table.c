#include "report/html/html_table.h"

#include "base/number.h"
#include "report/style/display.h"
#include "report/style/markup.h"
#include "report/style/table_order.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 5000, MOST_CELLS = 80000, MOST_COLUMNS_IN_FULL = 7 };

struct column_look {
    bool text;   /* aligned to the left */
    bool detail; /* hidden until the reader asks for all columns */
};

struct table_page {
    FILE *out;
    const struct table *table;
    struct column_look *looks;
};

const char *html_emphasis_class(enum emphasis emphasis)
{
    static const char *const classes[] = {"", "strong", "good", "bad"};
    return classes[emphasis];
}

void html_write_value(FILE *out, struct value value, enum number_style style, int decimals)
{
    struct text shown = {0};
    display_value(&shown, value, style, decimals);
    markup_write(out, text_string(&shown));
    text_free(&shown);
}

static struct column_look look_of(const struct table *table, size_t column)
{
    bool text = false, known = false, emphasised = false;
    for (size_t i = 0; i < table->row_count; i++) {
        struct value cell = table->rows[i].cells[column];
        text |= cell.kind == VALUE_TEXT;
        known |= cell.kind != VALUE_NULL;
        emphasised |= cell.emphasis != EMPHASIS_NONE;
    }
    bool minor = (table->columns[column].detail && !emphasised) || !known;
    bool is_brief = table->leads || table->column_count > MOST_COLUMNS_IN_FULL;
    return (struct column_look){text, column == table_find_column(table, table->group_by) ||
                                          (minor && is_brief)};
}

static void write_classes(FILE *out, struct column_look look, const char *more)
{
    const char *classes[] = {look.text ? "text" : "", look.detail ? "detail" : "", more};
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (*classes[i])
            fprintf(out, "%s%s", any ? " " : " class=\"", classes[i]);
        any |= *classes[i] != '\0';
    }
    fputs(any ? "\"" : "", out);
}

static void write_column_heads(const struct table_page *page)
{
    const struct table *table = page->table;
    fputs("<thead><tr>", page->out);
    for (size_t i = 0; i < table->column_count; i++) {
        fputs("<th", page->out);
        write_classes(page->out, page->looks[i], "");
        markup_write_attribute(page->out, "title", table->columns[i].help);
        markup_write_attribute(page->out, "data-name", table->columns[i].name);
        if (i == table_find_column(table, table->rank_by))
            fputs(" aria-sort=\"descending\"", page->out);
        fputc('>', page->out);
        markup_write(page->out, table->columns[i].heading);
        fputs("</th>", page->out);
    }
    fputs("</tr></thead>\n", page->out);
}

static void write_row(const struct table_page *page, const struct row *row)
{
    FILE *out = page->out;
    fputs("<tr", out);
    markup_write_attribute(out, "data-key", row->key);
    fputc('>', out);
    for (size_t i = 0; i < page->table->column_count; i++) {
        const struct column *column = &page->table->columns[i];
        struct value cell = row->cells[i];
        fputs("<td", out);
        write_classes(out, page->looks[i],
                      cell.kind == VALUE_NULL ? "null" : html_emphasis_class(cell.emphasis));
        if (page->table->leads)
            markup_write_attribute(out, "data-column", column->name);
        bool rounded = column->style == STYLE_BYTES || column->style == STYLE_PERCENT;
        if (cell.kind == VALUE_REAL || (cell.kind == VALUE_INT && rounded))
            fprintf(out, " data-value=\"%.15g\"", value_number(cell));
        fputc('>', out);
        if (cell.kind != VALUE_NULL)
            html_write_value(out, cell, column->style, column->decimals);
        fputs("</td>", out);
    }
    fputs("</tr>\n", out);
}

static void write_group(const struct table_page *page, size_t first, size_t count, size_t shown)
{
    const struct table *table = page->table;
    size_t by = table_find_column(table, table->group_by);
    fputs("<div class=\"group\">", page->out);
    if (by != INDEX_NONE) {
        fputs("<h3>", page->out);
        if (table->rows[first].cells[by].kind != VALUE_TEXT)
            markup_write_between(page->out, "", table->columns[by].name, " ");
        html_write_value(page->out, table->rows[first].cells[by], table->columns[by].style, 0);
        fputs("</h3>", page->out);
    }
    fputs("<div class=\"scroll\"><table>\n", page->out);
    write_column_heads(page);
    fputs("<tbody>\n", page->out);
    struct row_rank *ranks = table_rank_rows(table, first, count);
    for (size_t i = 0; i < shown; i++)
        write_row(page, ranks[i].row);
    free(ranks);
    fputs("</tbody></table></div></div>\n", page->out);
}

static size_t count_rows_within(const struct table *table, size_t most_of_a_group)
{
    size_t rows = 0;
    for (size_t first = 0, count; first < table->row_count; first += count) {
        count = table_group_length(table, first);
        rows += MIN(count, most_of_a_group);
    }
    return rows;
}

/* The longest groups are truncated first. Returns the number of rows written. */
static size_t write_groups(const struct table_page *page)
{
    const struct table *table = page->table;
    size_t room = MIN((size_t)MOST_ROWS, MOST_CELLS / MAX(table->column_count, 1));
    size_t most = room, written = 0;
    while (most > 1 && count_rows_within(table, most) > room)
        most = most * 3 / 4;
    for (size_t first = 0, count; first < table->row_count && written < room; first += count) {
        count = table_group_length(table, first);
        write_group(page, first, count, MIN(count, most));
        written += MIN(count, most);
    }
    return written;
}

static void write_column_help(FILE *out, const struct table *table)
{
    bool any = false;
    for (size_t i = 0; i < table->column_count; i++) {
        if (!table->columns[i].help)
            continue;
        if (!any)
            fputs("<details><summary>What the columns mean</summary><dl class=\"help\">\n", out);
        any = true;
        markup_write_between(out, "<dt>", table->columns[i].heading, "");
        if (strcmp(table->columns[i].heading, table->columns[i].name) != 0)
            markup_write_between(out, " (", table->columns[i].name, ")");
        fputs("</dt>", out);
        markup_write_between(out, "<dd>", table->columns[i].help, "</dd>\n");
    }
    fputs(any ? "</dl></details>\n" : "", out);
}

static void write_table(FILE *out, const struct table *table)
{
    struct table_page page = {out, table, mem_alloc(table->column_count, sizeof *page.looks)};
    for (size_t i = 0; i < table->column_count; i++)
        page.looks[i] = look_of(table, i);
    fprintf(out, "<section class=\"table card%s\"", table->leads ? " leads" : "");
    markup_write_between(out, " id=\"table-", table->name, "\"");
    fputs("><header><h2>", out);
    markup_write(out, table->title ? table->title : table->name);
    fputs("</h2></header>\n", out);
    size_t written = write_groups(&page);
    if (written < table->row_count) {
        fprintf(out,
                "<p class=\"note cut\">This page holds the leading %s of %s rows, and sorts and "
                "filters only those. ",
                number_grouped(written).text, number_grouped(table->row_count).text);
        markup_write_between(out, "", table->name, ".csv has them all.</p>\n");
    }
    markup_write_between(out, "<p class=\"note\">", table->note, "</p>\n");
    write_column_help(out, table);
    fputs("</section>\n", out);
    free(page.looks);
}

void html_write_tables(FILE *out, const struct report *report, const struct table *only,
                       bool leading)
{
    for (size_t i = 0; i < report->table_count; i++)
        if (report->tables[i]->leads == leading &&
            (only ? report->tables[i] == only : report->tables[i]->row_count > 0))
            write_table(out, report->tables[i]);
}
