#include "ops/read/export.h"

#include "base/number.h"

#include <stdlib.h>

static const struct {
    const char *view, *table;
    const char *needed, *optional; /* columns */
} views[] = {
    {"strings", "STRING_IDS", "id value", ""},
    {"tasks", "TASK", "startNs endNs globalTaskId", "deviceId streamId connectionId taskType"},
    {"task_info", "COMPUTE_TASK_INFO", "globalTaskId name",
     "opType taskType blockDim|blockNum|block_dim inputShapes inputDataTypes inputFormats "
     "outputShapes outputFormats"},
    {"collectives", "COMMUNICATION_OP", "opName startNs endNs",
     "opType deviceId connectionId groupName"},
    {"counters", "TASK_PMU_INFO", "globalTaskId name value", ""},
    {"host_calls", "CANN_API", "", "startNs endNs connectionId globalTid name"},
    {"step_times", "STEP_TIME", "", "id startNs endNs"},
};

static bool add_view(struct database *database, size_t number, const char *path, struct error *err)
{
    const char *table = views[number].table;
    struct strings needed = {0};
    bool ok = true;
    strings_split(&needed, views[number].needed, " ");
    for (size_t i = 0; ok && i < needed.count && database_has_table(database, table); i++)
        ok = database_has_column(database, table, needed.items[i]) ||
             error_at(err, path, 0,
                      "its table %s has no column %s, so this version of the export is not known; "
                      "export the profile as CSV",
                      table, needed.items[i]);
    char *columns = mem_format("%s %s", views[number].needed, views[number].optional);
    database_add_view(database, views[number].view, table, columns);
    free(columns);
    strings_free(&needed);
    return ok;
}

void export_add_lookup(struct database *database, const char *name, const char *table,
                       const char *select)
{
    database_execute(database, table,
                     "CREATE TEMP TABLE %s (key INTEGER PRIMARY KEY, value); INSERT OR IGNORE INTO "
                     "%s SELECT key, value FROM (%s) WHERE typeof(key) = 'integer'",
                     name, name, select);
}

/* A collective of an older export has no device, but its tasks do. */
void export_place_collectives(struct database *database)
{
    export_add_lookup(database, "devices", "TASK",
                      "SELECT connectionId AS key, deviceId AS value FROM tasks "
                      "WHERE connectionId IN (SELECT connectionId FROM collectives)");
    database_execute(database, "COMMUNICATION_OP",
                     "CREATE TEMP VIEW placed_collectives AS SELECT *, coalesce(deviceId, "
                     "(SELECT value FROM devices WHERE key = connectionId), "
                     "(SELECT min(deviceId) FROM tasks)) AS device FROM collectives");
}

static bool check_origin(struct database *database, const char *path, struct error *err)
{
    if (database_has_table(database, "STRING_IDS"))
        return true;
    if (database_has_table(database, "StepTraceTime"))
        return error_at(err, path, 0,
                        "this is the profiler's analysis.db, which has steps but no calls; give "
                        "the ascend_pytorch_profiler.db beside it");
    return error_at(err, path, 0,
                    "this SQLite database is no export of the Ascend profiler, as it has no table "
                    "STRING_IDS; give an ascend_pytorch_profiler.db or msprof_<time>.db");
}

struct database *export_open(const char *path, struct error *err)
{
    struct database *database = database_open(path, path, err);
    bool ok = database && check_origin(database, path, err);
    for (size_t i = 0; ok && i < COUNT_OF(views); i++)
        ok = add_view(database, i, path, err);
    if (ok) {
        database_verify(database);
        export_add_lookup(database, "texts", "STRING_IDS", "SELECT id AS key, value FROM strings");
    }
    if (ok && database_check(database, err))
        return database;
    database_close(database);
    return NULL;
}

int64_t export_rank(const char *path)
{
    struct error ignored; /* It is reported when the calls are read. */
    struct database *database = database_open(path, path, &ignored);
    if (!database)
        return -1;
    int64_t rank = -1;
    struct query query = query_sql(database, "RANK_DEVICE_MAP",
                                   "SELECT min(rankId), max(rankId) FROM RANK_DEVICE_MAP");
    while (query_next(&query))
        rank = export_number(&query, 0) == export_number(&query, 1) ? export_number(&query, 0) : -1;
    database_close(database);
    return rank <= INT32_MAX ? rank : -1;
}

int64_t export_number(struct query *query, int column)
{
    int type = sqlite3_column_type(query->statement, column);
    uint64_t number;
    if (type == SQLITE_INTEGER)
        return MAX(sqlite3_column_int64(query->statement, column), -1);
    return type == SQLITE_TEXT && number_parse_count(query_text(query, column), &number)
               ? (int64_t)number
               : -1;
}
