#include "report/folder.h"

#include "base/interrupt.h"
#include "base/output.h"
#include "base/path.h"
#include "report/csv.h"
#include "report/html.h"
#include "report/json.h"
#include "report/ledger.h"
#include "report/plots.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static bool move_file(const char *staging, const char *folder, const char *name, struct error *err)
{
    char *from = path_join(staging, name), *to = path_join(folder, name), *parent = path_folder(to);
    bool ok = path_make_folders(parent, err) &&
              (rename(from, to) == 0 || error_system(err, "write it", to, errno));
    free(from);
    free(to);
    free(parent);
    return ok;
}

static bool publish(const char *staging, const char *folder, const char *owner, struct error *err)
{
    struct strings paths = {0}, names = {0};
    struct ledger ledger;
    bool ok = ledger_load(&ledger, folder, err) && path_list_files(staging, &paths, err);
    for (size_t i = 0; ok && i < paths.count; i++) {
        strings_add(&names, paths.items[i] + strlen(staging) + 1);
        ok = ledger_claim(&ledger, names.items[i], owner, err);
    }
    /* Saved first, so that a file is never there without being listed. */
    ok = ok && ledger_save(&ledger, err);
    for (size_t i = 0; ok && i < names.count; i++)
        ok = move_file(staging, folder, names.items[i], err);
    ok = ok && ledger_remove_files(&ledger, owner, &names, err) && ledger_save(&ledger, err);
    ledger_free(&ledger);
    strings_free(&paths);
    strings_free(&names);
    return ok;
}

bool report_save(struct report *report, const char *folder, size_t jobs, struct error *err)
{
    int lock = path_make_folders(folder, err) ? path_lock_folder(folder, true, err) : -1;
    if (lock < 0)
        return false;
    char *staging = path_join(folder, ".flowgauge-staging");
    bool ok = path_remove_tree(staging, err) && path_make_folders(staging, err) &&
              stage_report(staging, report, jobs, err);
    if (ok && interrupt_signal())
        ok = error_at(err, folder, 0, "interrupted; the report there is unchanged");
    ok = ok && publish(staging, folder, report->command, err);
    struct error ignored;
    path_remove_tree(staging, &ignored); /* The next run removes what this one cannot. */
    free(staging);
    close(lock);
    return ok;
}
