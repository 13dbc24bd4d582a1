#include "ops/read/call_database.h"

#include "ops/read/export.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The counters are the pipes' ratios, then the cores' times in nanoseconds. */
enum { COUNTER_COUNT = PIPE_COUNT + SIDE_COUNT };

enum column {
    START,
    END,
    DEVICE,
    STREAM,
    BLOCKS,
    TASK_ID,
    LAUNCH,
    NAME,
    TYPE,
    CORE,
    INPUT_SHAPES,
    INPUT_TYPES,
    INPUT_FORMATS,
    OUTPUT_SHAPES,
    OUTPUT_FORMATS,
};

// clang-format off
#define CALLS_SQL \
    "SELECT startNs, endNs, deviceId, streamId, blockDim, t.globalTaskId," \
    " (SELECT value FROM launches WHERE key = connectionId)," \
    EXPORT_TEXT("name") "," EXPORT_TEXT("opType") "," EXPORT_TEXT("i.taskType") "," \
    EXPORT_TEXT("inputShapes") "," EXPORT_TEXT("inputDataTypes") "," \
    EXPORT_TEXT("inputFormats") "," EXPORT_TEXT("outputShapes") "," EXPORT_TEXT("outputFormats") \
    " FROM tasks t CROSS JOIN task_info i ON i.globalTaskId = t.globalTaskId" \
    " UNION ALL SELECT startNs, endNs, device," \
    " NULL, NULL, NULL, (SELECT value FROM launches WHERE key = connectionId)," \
    EXPORT_TEXT("opName") "," EXPORT_TEXT("opType") ", 'COMMUNICATION'," \
    " NULL, NULL, NULL, NULL, NULL FROM placed_collectives ORDER BY 1 LIMIT %" PRId64
// clang-format on

struct step_time {
    int64_t id, start, end;
};

struct reading {
    struct query calls, counters;
    struct step_time *steps; /* in order of start */
    size_t step_count;
    bool has_one_core;
    struct call_texts texts;
    char start[32];
};

static bool has_310_ratios(struct database *database)
{
    struct query query =
        query_sql(database, "TASK_PMU_INFO",
                  "SELECT 1 FROM texts WHERE value IN ('mac_ratio', 'mac_exe_ratio')");
    bool found = query_next(&query);
    query_close(&query);
    return found;
}

struct database *call_database_open(const char *path, struct call_columns *columns,
                                    struct error *err)
{
    struct database *database = export_open(path, err);
    if (database)
        *columns = (struct call_columns){
            .kind = HOLDS_CALLS,
            .type_heading = "opType",
            .has_shapes = database_has_column(database, "COMPUTE_TASK_INFO", "inputShapes"),
            .has_steps = database_has_rows(database, "STEP_TIME"),
            .has_310_ratios = has_310_ratios(database),
        };
    return database;
}

/* The table has a row for each task and counter, and no index. SQLite sorts it on disk. */
static struct query gather_counters(struct database *database)
{
    static const char *const core_times[SIDE_COUNT] = {"aic_total_time|aicore_time|total_time",
                                                       "aiv_total_time|aiv_time"};
    struct text means = {0};
    database_execute(database, "STRING_IDS",
                     "CREATE TEMP TABLE slots (key INTEGER PRIMARY KEY, slot)");
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        database_execute(database, "STRING_IDS",
                         "INSERT OR IGNORE INTO slots SELECT key, %zu FROM texts "
                         "WHERE instr('|%s|', '|' || value || '|')",
                         i, i < PIPE_COUNT ? pipe_kinds[i].names : core_times[i - PIPE_COUNT]);
        text_format(&means, ", avg(value) FILTER (WHERE slot = %zu)", i);
    }
    database_execute(
        database, "TASK_PMU_INFO",
        "CREATE TEMP TABLE means AS SELECT globalTaskId%s FROM counters CROSS JOIN slots "
        "ON key = name WHERE typeof(value) IN ('integer', 'real') GROUP BY 1; "
        "CREATE INDEX temp.means_by_task ON means (globalTaskId)",
        means.data);
    text_free(&means);
    return query_sql(database, "TASK_PMU_INFO", "SELECT * FROM means WHERE globalTaskId = ?");
}

static void read_step_times(struct reading *reading, struct database *database)
{
    struct query query = query_sql(
        database, "STEP_TIME", "SELECT id, startNs, endNs FROM step_times ORDER BY startNs + 0");
    while (query_next(&query))
        *ARRAY_PUSH(reading->steps, reading->step_count) = (struct step_time){
            export_number(&query, 0), export_number(&query, 1), export_number(&query, 2)};
}

static int64_t step_at(const struct reading *reading, int64_t time)
{
    size_t low = 0, high = reading->step_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (reading->steps[middle].start <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return time >= 0 && low && time <= reading->steps[low - 1].end ? reading->steps[low - 1].id
                                                                   : ID_UNKNOWN;
}

static const char *cell(struct query *query, enum column column)
{
    const char *text = query_text(query, (int)column);
    return text ? text : "";
}

static int64_t id_in(struct query *query, enum column column)
{
    int64_t id = export_number(query, (int)column);
    return id <= INT32_MAX ? id : ID_UNKNOWN;
}

static void read_times(struct reading *reading, struct call *call)
{
    static const int64_t LONGEST_CALL = INT64_C(1000000000000000000);
    int64_t start = export_number(&reading->calls, START),
            end = export_number(&reading->calls, END);
    if (start < 0 || end < start || end - start > LONGEST_CALL) {
        call->left_out = "its start or end is missing or impossible";
        return;
    }
    snprintf(reading->start, sizeof reading->start, "%" PRId64 ".%03d", start / 1000,
             (int)(start % 1000));
    call->start = reading->start;
    call->shortest = call->longest = call->duration = (double)(end - start) / 1000;
    /* Steps are timed on the host, which may be a step ahead of the device. */
    call->step = step_at(reading, export_number(&reading->calls, LAUNCH));
    if (call->step == ID_UNKNOWN)
        call->step = step_at(reading, start);
}

static void read_counters(struct reading *reading, struct call *call)
{
    int64_t task = export_number(&reading->calls, TASK_ID);
    bool found = task >= 0 && query_find(&reading->counters, (uint64_t)task);
    for (int i = 0; i < COUNTER_COUNT; i++) {
        double counter = found ? query_real(&reading->counters, 1 + i) : (double)NAN;
        if (i < PIPE_COUNT)
            call->ratios[i] =
                call_check_counter(call, pipe_kinds[i].column, counter, 1, &reading->texts);
        else
            call->core_times[i - PIPE_COUNT] = counter / 1000;
    }
    call_check_core_times(call, reading->has_one_core, &reading->texts);
}

static void read_call(struct reading *reading, struct call *call)
{
    struct query *row = &reading->calls;
    struct call_labels labels = {
        .name = cell(row, NAME),
        .type = cell(row, TYPE),
        .core = cell(row, CORE),
        .inputs = {cell(row, INPUT_SHAPES), cell(row, INPUT_TYPES), cell(row, INPUT_FORMATS)},
        .outputs = {cell(row, OUTPUT_SHAPES), NULL, cell(row, OUTPUT_FORMATS)},
    };
    call_identify(call, labels, &reading->texts);
    call->device = id_in(row, DEVICE);
    call->stream = id_in(row, STREAM);
    call->blocks = id_in(row, BLOCKS);
    read_times(reading, call);
    read_counters(reading, call);
}

bool call_database_read(struct database *database, uint64_t most, bool needs_figures,
                        call_fn *on_call, void *context, struct error *err)
{
    struct reading reading = {.has_one_core = has_310_ratios(database)};
    bool ok = true;
    if (most == UINT64_MAX && needs_figures) {
        reading.counters = gather_counters(database);
        read_step_times(&reading, database);
    }
    export_add_lookup(database, "launches", "CANN_API",
                      reading.step_count
                          ? "SELECT connectionId AS key, startNs AS value FROM host_calls"
                          : "SELECT NULL AS key, NULL AS value");
    export_place_collectives(database);
    reading.calls = query_sql(database, "TASK", CALLS_SQL, (int64_t)MIN(most, INT64_MAX));
    for (uint64_t row = 1; ok && query_next(&reading.calls); row++) {
        struct call call = {.line = row, .count = 1};
        read_call(&reading, &call);
        ok = on_call(context, &call, err);
    }
    query_close(&reading.calls);
    query_close(&reading.counters);
    call_texts_free(&reading.texts);
    free(reading.steps);
    return ok && database_check(database, err);
}
