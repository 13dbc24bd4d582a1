#include "cli/fifo_baseline.h"

#include "fifo/load/discover.h"
#include "fifo/load/load.h"
#include "fifo/present/tables.h"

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
    strings_free(&paths);
    fifo_set_free(set);
    return ok;
}
