/* profile.pop: the program tree, its exchanges, and its steps in pre-order. */
#include "ipu/read/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Where a program's type keeps the rest of it. The file's own pointer to that table is wrong for
 * StreamCopyMid, so types are identified by name. */
struct detail_table {
    const char *type, *table, *columns;
    void (*read)(struct profile *profile, struct query *row, struct ipu_program *program);
};

static void read_compute_set(struct profile *profile, struct query *row,
                             struct ipu_program *program)
{
    program->compute_set = row_ids_find(&profile->compute_sets, query_optional(row, 0));
}

static void read_repeat(struct profile *profile, struct query *row, struct ipu_program *program)
{
    uint64_t count = query_optional(row, 0);
    if (count != IPU_UNKNOWN)
        program->detail =
            ipu_keep_format(profile->model, "%" PRIu64 " time%s", count, plural(count));
}

static void read_call(struct profile *profile, struct query *row, struct ipu_program *program)
{
    program->detail =
        ipu_keep_format(profile->model, "calls function %" PRIu64, query_amount(row, 0));
}

static void read_sync(struct profile *profile, struct query *row, struct ipu_program *program)
{
    program->detail = ipu_keep(profile->model, query_name(row, 0));
}

static void read_bystanders(struct profile *profile, struct query *row, struct ipu_program *program)
{
    size_t count;
    free(query_numbers(row, 0, &count));
    program->detail = ipu_keep_format(profile->model, "%zu tile%s", count, plural(count));
}

#define EXCHANGE_COLUMNS                                                                    \
    "bytes_sent_by_tile_rle bytes_received_by_tile_rle code_bytes_by_tile_rle source_vars " \
    "destination_vars "
#define ESTIMATES "estimated_cycles_by_tile_ids estimated_cycles_by_tile_rle"

static void read_exchange(struct profile *profile, struct query *row, struct ipu_program *program)
{
    struct ipu_model *model = profile->model;
    program->exchange = model->exchange_count;
    *ARRAY_PUSH(model->exchanges, model->exchange_count) = (struct ipu_exchange){
        .type = program->type,
        .sent_bytes = profile_spread(profile, row, 0, INTEGERS_RUN_LENGTH),
        .received_bytes = profile_spread(profile, row, 1, INTEGERS_RUN_LENGTH),
        .code_bytes = profile_spread(profile, row, 2, INTEGERS_RUN_LENGTH),
        .from = ipu_keep(model, query_name(row, 3)),
        .to = ipu_keep(model, query_name(row, 4)),
        .estimated_cycles = profile_estimate(profile, row, 5),
    };
}

static const struct detail_table detail_tables[] = {
    {"OnTileExecute", "program_type_on_tile_execute", "compute_set", read_compute_set},
    {"Repeat", "program_type_repeat", "repeat_count", read_repeat},
    {"Call", "program_type_call", "function_id", read_call},
    {"Sync", "program_type_sync", "sync_type", read_sync},
    {"Sans", "program_type_sans", "tiles", read_bystanders},
    {"SyncAns", "program_type_sync_ans", "tiles", read_bystanders},
    {"DoExchange", "program_type_do_exchange",
     EXCHANGE_COLUMNS "cycles_by_tile_ids cycles_by_tile_rle", read_exchange},
    {"CodeCopy", "program_type_code_copy", EXCHANGE_COLUMNS "cycles_by_tile_ids cycles_by_tile_rle",
     read_exchange},
    {"GlobalExchange", "program_type_global_exchange", EXCHANGE_COLUMNS ESTIMATES, read_exchange},
    {"StreamCopyMid", "program_type_stream_copy_mid", EXCHANGE_COLUMNS ESTIMATES, read_exchange},
};

struct program_reader {
    struct profile *profile;
    char *stage; /* the clause that picks one compilation step */
    struct query type_names, details[COUNT_OF(detail_tables)];
    struct index stream_copies; /* their ids in the file */
    const char **stream_names;  /* for each of those */
};

/* Program ids are unique only within a compilation step. The finished program has none, or else
 * the last. */
static char *choose_stage(struct profile *profile)
{
    uint64_t stage = IPU_UNKNOWN;
    struct query query = query_table(profile->database, "programs", "compilation_step_id",
                                     "ORDER BY compilation_step_id IS NOT NULL, 1 DESC LIMIT 1");
    while (query_next(&query))
        stage = query_optional(&query, 0);
    return stage == IPU_UNKNOWN ? mem_strdup("WHERE compilation_step_id IS NULL")
                                : mem_format("WHERE compilation_step_id = %" PRIu64, stage);
}

/* A stream copy has no name but those of its streams. */
static void read_streams(struct program_reader *reader, const char *table, const char *direction)
{
    enum { LONGEST_NAME = 200 };
    struct ipu_model *model = reader->profile->model;
    struct query query =
        query_table(reader->profile->database, table, "stream_copy_mid_id stream", "GROUP BY 1, 2");
    while (query_next(&query)) {
        uint64_t id = query_amount(&query, 0);
        size_t count = reader->stream_copies.count;
        size_t copy = index_add_bytes(&reader->stream_copies, &id, sizeof id);
        if (copy == count)
            *ARRAY_PUSH(reader->stream_names, count) = "";
        const char *name = reader->stream_names[copy];
        if (query_name(&query, 1) && strlen(name) < LONGEST_NAME)
            reader->stream_names[copy] = ipu_keep_format(
                model, "%s%s%s %s", name, *name ? ", " : "", direction, query_text(&query, 1));
    }
}

static void read_detail(struct program_reader *reader, struct ipu_program *program, uint64_t id)
{
    for (size_t i = 0; i < COUNT_OF(detail_tables); i++)
        if (strcmp(program->type, detail_tables[i].type) == 0 &&
            query_find(&reader->details[i], id))
            detail_tables[i].read(reader->profile, &reader->details[i], program);
    size_t copy = index_find_bytes(&reader->stream_copies, &id, sizeof id);
    if (!program->name && copy != INDEX_NONE && strcmp(program->type, "StreamCopyMid") == 0)
        program->name = reader->stream_names[copy];
}

static void read_program_rows(struct program_reader *reader)
{
    struct profile *profile = reader->profile;
    struct query query = query_table(
        profile->database, "programs",
        "id variant variant_index name debug_id control_code_bytes_by_tile compilation_step_id",
        "%s ORDER BY 1", reader->stage);
    while (query_next(&query)) {
        uint64_t id = row_ids_add(&profile->programs, &query);
        bool typed = query_find(&reader->type_names, query_amount(&query, 1));
        struct ipu_program *program =
            ipu_add_program(profile->model, id, typed ? query_name(&reader->type_names, 0) : NULL);
        uint64_t detail = query_optional(&query, 2), debug_id = query_optional(&query, 4);
        struct ipu_spread code = profile_spread(profile, &query, 5, INTEGERS_RUN_LENGTH);
        program->name = ipu_keep(profile->model, query_name(&query, 3));
        program->debug_id = debug_id == IPU_UNKNOWN ? 0 : debug_id;
        program->control_code_bytes = code.known ? code.sum : IPU_UNKNOWN;
        if (detail != IPU_UNKNOWN)
            read_detail(reader, program, detail);
    }
}

static void read_children(struct program_reader *reader)
{
    struct profile *profile = reader->profile;
    struct query query = query_table(profile->database, "programs",
                                     "id children compilation_step_id", "%s", reader->stage);
    while (query_next(&query)) {
        size_t count, place = row_ids_find(&profile->programs, query_amount(&query, 0));
        uint64_t *ids = query_numbers(&query, 1, &count);
        for (size_t i = 0; place != INDEX_NONE && i < count; i++) {
            struct ipu_program *parent = &profile->model->programs[place];
            size_t child = row_ids_find(&profile->programs, ids[i]);
            if (child == INDEX_NONE)
                query_refuse(&query, 1, "names a program that is not there");
            else
                *ARRAY_PUSH(parent->children, parent->child_count) = child;
        }
        free(ids);
    }
}

static void read_roots(struct program_reader *reader, const char *table, const char *role)
{
    struct profile *profile = reader->profile;
    struct query query = query_table(profile->database, table, "id program compilation_step_id",
                                     "%s", reader->stage);
    while (query_next(&query)) {
        size_t root = row_ids_find(&profile->programs, query_amount(&query, 1));
        if (root != INDEX_NONE)
            profile->model->programs[root].role =
                ipu_keep_format(profile->model, "%s %" PRIu64, role, query_amount(&query, 0));
    }
}

static void read_steps(struct profile *profile)
{
    struct ipu_model *model = profile->model;
    struct query query = query_table(profile->database, "depth_first_steps",
                                     "id program_id parent_step_id", "ORDER BY 1");
    while (query_next(&query)) {
        size_t parent = row_ids_find(&profile->steps, query_optional(&query, 2));
        struct ipu_step step = {
            .id = row_ids_add(&profile->steps, &query),
            .program = row_ids_find(&profile->programs, query_optional(&query, 1)),
            .depth = parent == INDEX_NONE ? 0 : model->steps[parent].depth + 1,
            .not_always_live_bytes = IPU_UNKNOWN,
        };
        *ARRAY_PUSH(model->steps, model->step_count) = step;
    }
}

void profile_read_programs(struct profile *profile)
{
    struct program_reader reader = {.profile = profile, .stage = choose_stage(profile)};
    reader.type_names = query_table(profile->database, "program_types", "name", "WHERE id = ?");
    for (size_t i = 0; i < COUNT_OF(detail_tables); i++)
        reader.details[i] = query_table(profile->database, detail_tables[i].table,
                                        detail_tables[i].columns, "WHERE id = ?");
    read_streams(&reader, "host_exchange_from_host", "read");
    read_streams(&reader, "host_exchange_to_host", "write");
    read_program_rows(&reader);
    read_children(&reader);
    read_roots(&reader, "control_programs", "control program");
    read_roots(&reader, "function_programs", "function");
    ipu_share_names(profile->model);
    read_steps(profile);
    profile->model->has_debug_ids = profile->model->program_count > 0;

    for (size_t i = 0; i < COUNT_OF(detail_tables); i++)
        query_close(&reader.details[i]);
    query_close(&reader.type_names);
    index_free(&reader.stream_copies);
    free(reader.stream_names);
    free(reader.stage);
}
