#include "cli/results.h"

#include "base/interrupt.h"
#include "base/output.h"
#include "report/csv.h"
#include "report/folder.h"
#include "report/html.h"
#include "report/json.h"
#include "report/text.h"
#include "report/text_table.h"

bool results_save(const struct invocation *invocation, struct report *report, struct error *err)
{
    if (!invocation->output_folder)
        return true;
    interrupt_catch(); /* so that no half-written file stays behind */
    progress_show(invocation->progress, "Writing the report", -1);
    return report_save(report, invocation->output_folder, invocation->jobs, err);
}

static bool refuse_table(const struct report *report, const char *name, struct error *err)
{
    struct strings names = {0};
    for (size_t i = 0; i < report->table_count; i++)
        strings_add(&names, report->tables[i]->name);
    refuse_choice("this report has no table", name, (const char *const *)names.items, err);
    strings_free(&names);
    return false;
}

bool results_print(const struct invocation *invocation, struct report *report, struct error *err)
{
    const char *name = option_text(&invocation->arguments, "--table");
    const struct table *table = name ? report_find_table(report, name) : NULL;
    if (name && !table)
        return refuse_table(report, name, err);
    FILE *out = invocation->terminal.out;
    switch (invocation->format) {
    case FORMAT_TEXT:
        if (table)
            text_write_table(&invocation->terminal, table, true);
        else
            text_write_report(&invocation->terminal, report);
        break;
    case FORMAT_JSON:
        json_write_report(out, report, table, invocation->ends_a_stream);
        break;
    case FORMAT_CSV:
        if (report->table_count)
            csv_write_table(out, table ? table : report->tables[0]);
        break;
    case FORMAT_HTML:
        if (!html_draw_and_write_report(out, report, table, err))
            return false;
        break;
    }
    return output_flush(out, "standard output", err);
}
