#include "report/folder/folder.h"

#include "base/os/interrupt.h"
#include "base/os/output.h"
#include "base/os/path.h"
#include "report/data/csv.h"
#include "report/data/json.h"
#include "report/folder/publish.h"
#include "report/html/html.h"
#include "report/plot/plots.h"

#include <stdlib.h>

static bool write_json(void *context, const struct report *report, FILE *out, struct error *err)
{
    (void)context, (void)err;
    json_write_report(out, report, NULL, false);
    return true;
}

static bool write_html(void *plots, const struct report *report, FILE *out, struct error *err)
{
    return html_write_report(out, report, NULL, plots, err);
}

static bool write_csv(void *table, const struct report *report, FILE *out, struct error *err)
{
    (void)report, (void)err;
    csv_write_table(out, table);
    return true;
}

static bool stage_file(const char *staging, const struct report *report, struct attachment file,
                       struct error *err)
{
    char *path = path_join(staging, file.name);
    struct output output;
    bool opened = output_open(&output, path, err);
    free(path);
    if (!opened)
        return false;
    if (file.write(file.context, report, output.stream, err))
        return output_commit(&output, err);
    output_discard(&output);
    return false;
}

static bool stage_report(const char *staging, struct report *report, size_t jobs, struct error *err)
{
    char *plots = path_join(staging, "plots");
    bool ok = plots_draw(report, PLOTS_ALL, plots, jobs, err);
    for (size_t i = 0; ok && i < report->table_count; i++) {
        char *name = mem_format("%s.csv", report->tables[i]->name);
        ok = stage_file(staging, report,
                        (struct attachment){name, write_csv, report->tables[i], NULL}, err);
        free(name);
    }
    for (size_t i = 0; ok && i < report->attachment_count; i++)
        ok = stage_file(staging, report, report->attachments[i], err);
    ok = ok &&
         stage_file(staging, report, (struct attachment){"report.json", write_json, NULL, NULL},
                    err) &&
         stage_file(staging, report, (struct attachment){"report.html", write_html, plots, NULL},
                    err);
    free(plots);
    return ok;
}

bool report_save(struct report *report, const char *folder, size_t jobs, struct error *err)
{
    char *staging = path_join(folder, ".flowgauge-staging"), *new_files = path_join(staging, "new"),
         *old_files = path_join(staging, "old");
    bool ok = path_remove_tree(staging, err) && path_make_folders(new_files, err) &&
              stage_report(new_files, report, jobs, err);
    if (interrupt_signal())
        ok = error_at(err, folder, 0, "interrupted; the report there is unchanged");
    ok = ok &&
         publish_files(&(struct publication){folder, new_files, old_files, report->command}, err);
    struct error ignored;
    path_remove_tree(staging, &ignored); /* The next run removes what this one cannot. */
    free(staging);
    free(new_files);
    free(old_files);
    return ok;
}
