#include "trace/read/ascend_export.h"

#include "base/hash_set.h"
#include "ops/read/export.h"
#include "trace/model/time.h"
#include "trace/read/arguments.h"
#include "trace/read/batch.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH_BYTES = 64 * 1024 };

/* A task is joined to the runtime's call and to the framework's operator, each by a connection. Any
 * further columns are the span's arguments. */
enum column {
    START,
    END,
    NAME,
    CATEGORY,
    PID,
    PROCESS,
    LABEL,
    TID,
    THREAD,
    RUNTIME_FLOW,
    FRAMEWORK_FLOW,
    FIRST_ARGUMENT,
};

// clang-format off
#define HOST_THREAD "'CPU', globalTid & 0xFFFFFFFF, 'Thread ' || (globalTid & 0xFFFFFFFF),"
#define IF_LAUNCHES(id) "(SELECT key FROM launched WHERE key = " id ")"
#define FLOW_ENDS \
    "(SELECT key FROM runtime_launches WHERE key = connectionId)," \
    "(SELECT key FROM framework_launches WHERE key = connectionId)"

static const struct {
    const char *table;
    enum event_kind flow;
    const char *sql;
} span_tables[] = {
    {"PYTORCH_API", EVENT_FLOW_START,
     "SELECT startNs, endNs," EXPORT_TEXT("name") ","
     " CASE type WHEN 50002 THEN 'queue' WHEN 50003 THEN 'python_function' ELSE 'cpu_op' END,"
     " globalTid >> 32, 'Python'," HOST_THREAD " NULL,"
     IF_LAUNCHES("(SELECT value FROM connections WHERE key = connectionId)") ","
     EXPORT_TEXT("inputShapes") " AS 'Input Dims' FROM framework_calls"},
    {"CANN_API", EVENT_FLOW_START,
     "SELECT startNs, endNs," EXPORT_TEXT("name") ", NULL,"
     " 'CANN ' || (globalTid >> 32), 'CANN'," HOST_THREAD IF_LAUNCHES("connectionId") ", NULL"
     " FROM host_calls"},
    {"TASK", EVENT_FLOW_END,
     "SELECT startNs, endNs," EXPORT_TEXT("coalesce(name, t.taskType)") ", NULL,"
     " 'NPU ' || ifnull(deviceId, 0), 'Ascend Hardware', 'NPU ' || ifnull(deviceId, 0),"
     " streamId, 'Stream ' || streamId," FLOW_ENDS ","
     EXPORT_TEXT("coalesce(i.taskType, t.taskType)") " AS 'Task Type',"
     EXPORT_TEXT("opType") " AS 'OP Type', trim(" EXPORT_TEXT("inputShapes") ", '\"') AS 'Input Shapes'"
     " FROM tasks t LEFT JOIN task_info i ON i.globalTaskId = t.globalTaskId"
     /* The profiler's own two marks would add its start-up to the device's idle time. */
     " WHERE ifnull(" EXPORT_TEXT("t.taskType") ", '') NOT GLOB 'PROFILING_*ABLE'"},
    {"COMMUNICATION_OP", EVENT_FLOW_END,
     "SELECT startNs, endNs," EXPORT_TEXT("opName") ", NULL,"
     " 'HCCL ' || ifnull(device, 0), 'HCCL', 'NPU ' || ifnull(device, 0),"
     " groupName, 'Group ' || " EXPORT_TEXT("groupName") "," FLOW_ENDS ","
     EXPORT_TEXT("opType") " AS 'OP Type' FROM placed_collectives"},
};
// clang-format on

struct reader {
    struct trace *trace;
    struct batch batch;
    struct hash_set named_threads;
    struct query query;
    uint64_t row;
};

/* Only a connection with both of its ends becomes a flow. */
static void find_connections(struct database *database)
{
    database_add_view(database, "framework_calls", "PYTORCH_API",
                      "startNs endNs globalTid connectionId name type inputShapes");
    database_add_view(database, "links", "CONNECTION_IDS", "id connectionId");
    export_add_lookup(database, "launched", "TASK",
                      "SELECT connectionId AS key, 1 AS value FROM tasks "
                      "UNION ALL SELECT connectionId, 1 FROM collectives");
    export_add_lookup(database, "connections", "CONNECTION_IDS",
                      "SELECT id AS key, connectionId AS value FROM links "
                      "WHERE connectionId IN (SELECT key FROM launched)");
    export_add_lookup(database, "runtime_launches", "CANN_API",
                      "SELECT connectionId AS key, 1 AS value FROM host_calls");
    export_add_lookup(database, "framework_launches", "CONNECTION_IDS",
                      "SELECT value AS key, 1 AS value FROM connections");
}

static uint32_t keep(struct reader *reader, const char *string)
{
    struct text *strings = &reader->batch.strings;
    if (!strings->length)
        text_append_bytes(strings, "", 1);
    uint32_t offset = string && string[0] ? (uint32_t)strings->length : 0;
    if (offset)
        text_append_bytes(strings, string, strlen(string) + 1);
    return offset;
}

static uint32_t keep_cell(struct reader *reader, enum column column)
{
    return keep(reader, query_text(&reader->query, (int)column));
}

static void add(struct reader *reader, struct event event)
{
    event.line = reader->row;
    *ARRAY_PUSH(reader->batch.events, reader->batch.event_count) = event;
}

static void name_thread(struct reader *reader, const struct event *span)
{
    const char *pid = reader->batch.strings.data + span->pid,
               *tid = reader->batch.strings.data + span->tid;
    if (!hash_set_add(&reader->named_threads,
                      hash_bytes(tid, strlen(tid), hash_bytes(pid, strlen(pid), 0))))
        return;
    static const struct {
        enum event_kind kind;
        enum column column;
    } names[] = {
        {EVENT_PROCESS_NAME, PROCESS}, {EVENT_PROCESS_LABEL, LABEL}, {EVENT_THREAD_NAME, THREAD}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add(reader, (struct event){.kind = names[i].kind,
                                   .pid = span->pid,
                                   .tid = span->tid,
                                   .name = keep_cell(reader, names[i].column)});
}

static void read_arguments(struct reader *reader, struct event *span)
{
    struct detail_policy policy = details_policy(&reader->trace->details);
    sqlite3_stmt *statement = reader->query.statement;
    bool wants_detail = span->length > policy.longer_than;
    if (!wants_detail && !policy.group_by)
        return;
    json_t *args = json_object();
    for (int i = FIRST_ARGUMENT; i < sqlite3_column_count(statement); i++)
        if (query_name(&reader->query, i))
            json_object_set_new(args, sqlite3_column_name(statement, i),
                                json_string(query_name(&reader->query, i)));
    char *detail = wants_detail ? trace_arguments_text(args) : NULL;
    char *group = policy.group_by ? trace_arguments_pick(args, policy.group_by) : NULL;
    span->detail = keep(reader, detail);
    span->group = keep(reader, group);
    free(detail);
    free(group);
    json_decref(args);
}

static void read_span(struct reader *reader, enum event_kind flow)
{
    int64_t start = export_number(&reader->query, START), end = export_number(&reader->query, END);
    if (start < 0 || end < start || end > TRACE_LATEST || end - start > TRACE_LONGEST) {
        char *why = mem_format("is a row of table %s with no start and end, or impossible ones",
                               reader->query.table);
        add(reader, (struct event){.kind = EVENT_SKIPPED, .detail = keep(reader, why)});
        free(why);
        return;
    }
    struct event span = {.kind = EVENT_COMPLETE, .time = start, .length = end - start};
    span.pid = keep_cell(reader, PID);
    span.tid = keep_cell(reader, TID);
    span.name = keep_cell(reader, NAME);
    span.category = keep_cell(reader, CATEGORY);
    name_thread(reader, &span);
    read_arguments(reader, &span);
    add(reader, span);
    for (int column = RUNTIME_FLOW; column <= FRAMEWORK_FLOW; column++) {
        int64_t connection = export_number(&reader->query, column);
        if (connection >= 0)
            add(reader, (struct event){.kind = flow,
                                       .pid = span.pid,
                                       .tid = span.tid,
                                       .time = start,
                                       .id = (uint64_t)connection << 1 | (column == RUNTIME_FLOW)});
    }
}

static bool hand_over(struct reader *reader, const char *path, struct error *err)
{
    bool ok = trace_add_batch(reader->trace, &reader->batch, path, err);
    batch_free(&reader->batch);
    return ok;
}

bool trace_read_ascend_export(struct trace *trace, const char *path,
                              const struct progress *progress, struct error *err)
{
    struct database *database = export_open(path, err);
    if (!database)
        return false;
    struct reader reader = {.trace = trace};
    bool ok = true;
    progress_show(progress, "Reading the trace", -1);
    trace_start_file(trace, path);
    find_connections(database);
    export_place_collectives(database);
    for (size_t i = 0; ok && i < COUNT_OF(span_tables); i++) {
        reader.query = query_sql(database, span_tables[i].table, "%s", span_tables[i].sql);
        for (reader.row = 1; ok && query_next(&reader.query); reader.row++) {
            read_span(&reader, span_tables[i].flow);
            ok = reader.batch.strings.length + reader.batch.event_count < BATCH_BYTES ||
                 hand_over(&reader, path, err);
        }
        query_close(&reader.query);
    }
    ok = ok && hand_over(&reader, path, err) && database_check(database, err);
    hash_set_free(&reader.named_threads);
    database_close(database);
    return ok;
}
