#include "cli/fifo_baseline.h"

#include "base/os/path.h"
#include "fifo/latency/latency.h"
#include "fifo/load/discover.h"
#include "fifo/load/load.h"
#include "fifo/present/tables.h"

#include <stdlib.h>
#include <string.h>

/* A folder that cannot be listed counts too, so that reading its logs reports why. */
static bool has_logs(const char *folder, const void *context)
{
    struct strings logs = {0};
    struct error ignored;
    (void)context;
    bool found = !discover_log_files(folder, &logs, &ignored) || logs.count;
    strings_free(&logs);
    return found;
}

enum baseline_kind fifo_baseline_open(const char *path, const char *table, struct report *into,
                                      struct error *err)
{
    const char *const tables[] = {table, NULL};
    return baseline_open(path, (struct baseline_spec){BASELINE_INPUT_OTHER, has_logs, NULL, tables},
                         into, err);
}

/* A simulation times frames at the ports, and needs no verbose logs for it. So its own figures
 * replace those of its logs, where the folder has both. */
static void take_saved_facts(const char *folder, struct report *into)
{
    static const char *const tables[] = {"streams", "frames", NULL};
    char *path = path_join(folder, "report.json");
    struct error ignored; /* The logs are the baseline, and they were read. */
    if (path_is_file(path))
        baseline_open(path, (struct baseline_spec){.tables = tables}, into, &ignored);
    free(path);
}

bool fifo_baseline_load(const struct invocation *invocation, struct window window,
                        const struct signal_map *map, struct report *into, struct error *err)
{
    if (!invocation->baseline)
        return true;
    enum baseline_kind kind = fifo_baseline_open(invocation->baseline, "fifos", into, err);
    if (kind != BASELINE_RAW)
        return kind == BASELINE_SAVED;
    struct fifo_set *set = fifo_set_new(window);
    struct strings paths = {0};
    set->map = map;
    strings_add(&paths, invocation->baseline);
    bool ok = fifo_set_load(set, &paths, option_text(&invocation->arguments, "--graph"),
                            invocation->jobs, invocation->progress, err);
    if (ok)
        tables_add_fifos(set, into);
    ok = ok && latency_report(set, into, err);
    if (ok && strcmp(into->command, "sim") == 0)
        take_saved_facts(invocation->baseline, into);
    strings_free(&paths);
    fifo_set_free(set);
    return ok;
}
