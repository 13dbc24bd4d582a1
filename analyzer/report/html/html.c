#include "report/html/html.h"

#include "base/input/input.h"
#include "base/os/path.h"
#include "base/utf8.h"
#include "page_assets.h"
#include "report/html/html_chart.h"
#include "report/html/html_table.h"
#include "report/plot/plots.h"
#include "report/style/markup.h"
#include "report/style/palette.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { OPEN_FINDINGS_OF_A_KIND = 3, LARGEST_DRAWING_BYTES = 256 << 20 };
enum { LONG_FACT_COLUMNS = 22, LONG_HEADLINE_COLUMNS = 160 };

static void write_head(FILE *out, const struct report *report)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
          "'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n",
          out);
    markup_write_between(out, "<title>", report->title, " · flowgauge</title>\n");
    fputs("<style>\n:root {", out);
    for (size_t i = 0; i < PALETTE_SIZE; i++)
        fprintf(out, " --series-%zu: %s;", i, palette_colour(i).text);
    for (int i = 0; i < PALETTE_RAMP_STOPS; i++)
        fprintf(out, " --ramp-%d: %s;", i, palette_ramp((double)i / (PALETTE_RAMP_STOPS - 1)).text);
    /* Set before the body is read, so that long tables are never laid out whole. */
    fprintf(out,
            " }\n%s</style>\n<script>document.documentElement.className = 'scripted';</script>\n"
            "</head>\n<body>\n",
            (const char *)PAGE_STYLE);
}

static void write_header(FILE *out, const struct report *report)
{
    const char *headline = report->headline ? report->headline : report->title;
    markup_write_between(out, "<header class=\"top\"><span class=\"brand\">flowgauge <span>",
                         report->command, "</span></span><nav></nav></header>\n");
    fputs("<main>\n<section id=\"summary\">\n", out);
    if (headline != report->title)
        markup_write_between(out, "<p class=\"subject\">", report->title, "</p>\n");
    markup_write_between(
        out, utf8_width(headline) > LONG_HEADLINE_COLUMNS ? "<h1 class=\"long\">" : "<h1>",
        headline, "</h1>\n");
}

static void write_finding(FILE *out, const struct finding *finding)
{
    const char *severity = severity_name(finding->severity);
    fprintf(out, "<li class=\"finding %s\"", severity);
    markup_write_attribute(out, "data-key", finding->key);
    fprintf(out, "><div><span class=\"severity\">%s</span>", severity);
    markup_write_between(out, " <strong>", finding->subject, "</strong>");
    markup_write_between(out, " <code>", finding->kind, "</code>");
    fputs("</div>", out);
    markup_write_between(out, "<p>", finding->message, "</p>");
    fputs("</li>\n", out);
}

/* Writes the first few of each kind, or else the rest. Returns how many it skipped. */
static size_t write_finding_list(FILE *out, const struct report *report, bool first_few)
{
    struct index kinds = {0};
    size_t *seen = mem_alloc(report->finding_count, sizeof *seen), passed = 0;
    fputs("<ul class=\"findings\">\n", out);
    for (size_t i = 0; i < report->finding_count; i++) {
        size_t place = seen[index_add(&kinds, report->findings[i].kind)]++;
        if ((place < OPEN_FINDINGS_OF_A_KIND) == first_few)
            write_finding(out, &report->findings[i]);
        else
            passed++;
    }
    fputs("</ul>\n", out);
    free(seen);
    index_free(&kinds);
    return passed;
}

static void write_findings(FILE *out, const struct report *report)
{
    size_t rest = report->finding_count ? write_finding_list(out, report, true) : 0;
    if (rest) {
        fprintf(out, "<details><summary>%zu more finding%s</summary>\n", rest, plural(rest));
        write_finding_list(out, report, false);
        fputs("</details>\n", out);
    }
}

static void write_diff(FILE *out, const struct report *report)
{
    struct strings lines = {0};
    strings_split(&lines, report->diff, "\n\r");
    markup_write_between(out, "<section class=\"card\" id=\"diff\"><header><h2>",
                         report->diff_title, "</h2></header>\n<pre class=\"diff\" tabindex=\"0\">");
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        bool is_file = string_starts_with(line, "--- ") || string_starts_with(line, "+++ ");
        fprintf(out, "<span class=\"%s\">",
                is_file          ? "file"
                : line[0] == '+' ? "added"
                : line[0] == '-' ? "removed"
                : line[0] == '@' ? "hunk"
                                 : "kept");
        markup_write_between(out, "", line, "\n</span>");
    }
    fputs("</pre></section>\n", out);
    strings_free(&lines);
}

static void write_facts(FILE *out, const struct report *report)
{
    bool any = false;
    for (size_t i = 0; i < report->fact_count; i++) {
        const struct fact *fact = &report->facts[i];
        if (!fact->label || fact->value.kind == VALUE_NULL)
            continue;
        if (!any)
            fputs("<section id=\"facts\"><dl class=\"facts\">\n", out);
        any = true;
        bool is_long =
            fact->value.kind == VALUE_TEXT && utf8_width(fact->value.text) > LONG_FACT_COLUMNS;
        fputs(is_long ? "<div class=\"long\"><dt>" : "<div><dt>", out);
        markup_write(out, fact->label);
        fprintf(out, "</dt><dd class=\"%s\">", html_emphasis_class(fact->value.emphasis));
        html_write_value(out, fact->value, fact->style, 0);
        fputs("</dd></div>\n", out);
    }
    fputs(any ? "</dl></section>\n" : "", out);
}

static bool write_graph(FILE *out, const struct report *report, size_t number, const char *plots,
                        struct error *err)
{
    char *stem = plots_stem(report, number), *path = mem_format("%s/%s.svg", plots, stem);
    struct text drawing = {0};
    bool ok =
        !path_exists(path) || input_read_text_file(path, LARGEST_DRAWING_BYTES, &drawing, err);
    const char *svg = ok ? strstr(text_string(&drawing), "<svg") : NULL;
    if (svg) {
        fputs("<section>\n", out);
        html_write_chart(out, report->charts[number], &(struct key_colours){0}, stem, svg);
        fputs("</section>\n", out);
    }
    text_free(&drawing);
    free(path);
    free(stem);
    return ok;
}

static void write_charts(FILE *out, const struct report *report)
{
    struct key_colours colours = key_colours_of(report);
    bool any = false;
    for (size_t i = 0; i < report->chart_count; i++) {
        if (report->charts[i]->spec.kind == CHART_GRAPH || chart_is_empty(report->charts[i]))
            continue;
        if (!any)
            fputs("<section id=\"charts\">\n<noscript><p class=\"note\">The charts need "
                  "JavaScript. A saved report also has them in plots/.</p></noscript>\n",
                  out);
        any = true;
        char *stem = plots_stem(report, i);
        html_write_chart(out, report->charts[i], &colours, stem, NULL);
        free(stem);
    }
    fputs(any ? "</section>\n" : "", out);
    key_colours_free(&colours);
}

static void write_notes(FILE *out, const struct report *report, bool actions)
{
    bool any = false;
    for (size_t i = 0; i < report->note_count; i++) {
        if (report->notes[i].needs_action != actions)
            continue;
        if (!any)
            fputs(actions ? "<section id=\"actions\"><span class=\"severity\">Check</span>"
                          : "<section id=\"notes\"><h2>Notes</h2>",
                  out);
        fputs(any ? "" : "<ul class=\"notes\">\n", out);
        any = true;
        markup_write_between(out, "<li>", report->notes[i].text, "</li>\n");
    }
    fputs(any ? "</ul></section>\n" : "", out);
}

bool html_write_report(FILE *out, const struct report *report, const struct table *only,
                       const char *plots, struct error *err)
{
    write_head(out, report);
    write_header(out, report);
    write_findings(out, report);
    write_notes(out, report, true);
    fputs("</section>\n", out);
    if (report->diff && !only)
        write_diff(out, report);
    html_write_tables(out, report, only, true);
    for (size_t i = 0; i < report->chart_count; i++)
        if (report->charts[i]->spec.kind == CHART_GRAPH && !write_graph(out, report, i, plots, err))
            return false;
    write_facts(out, report);
    enum { MOST_TABLES_BEFORE_CHARTS = 5 }; /* or the charts would be out of sight */
    bool charts_lead = !only && report->table_count > MOST_TABLES_BEFORE_CHARTS;
    if (charts_lead)
        write_charts(out, report);
    html_write_tables(out, report, only, false);
    if (!charts_lead)
        write_charts(out, report);
    write_notes(out, report, false);
    fprintf(out,
            "<footer>flowgauge " FLOWGAUGE_VERSION "</footer>\n</main>\n"
            "<script>\n'use strict';\n%s</script>\n</body>\n</html>\n",
            (const char *)PAGE_SCRIPT);
    return true;
}

static bool has_graph(const struct report *report)
{
    for (size_t i = 0; i < report->chart_count; i++)
        if (report->charts[i]->node_count)
            return true;
    return false;
}

bool html_draw_and_write_report(FILE *out, struct report *report, const struct table *only,
                                struct error *err)
{
    const char *parent = getenv("TMPDIR");
    char *plots = path_join(parent && *parent ? parent : "/tmp", "flowgauge-XXXXXX");
    bool made = has_graph(report) && mkdtemp(plots);
    if (!made && has_graph(report))
        report_add_note(report,
                        "The graph is not drawn, because no temporary folder could be made (%s). "
                        "Set TMPDIR, or save the report with -o.",
                        strerror(errno));
    bool ok = (!made || plots_draw(report, PLOTS_GRAPHS, plots, 1, err)) &&
              html_write_report(out, report, only, plots, err);
    struct error ignored;
    if (made)
        path_remove_tree(plots, &ignored);
    free(plots);
    return ok;
}
