/* profile.pop: its identity and target, and the lists by tile that its other parts are made of. */
#include "ipu/read/profile.h"

#include "ipu/read/readers.h"

#include <inttypes.h>
#include <stdlib.h>

static bool covers_tiles(const struct profile *profile, struct integer_list list)
{
    size_t length = integer_list_length(list, profile->target_tiles);
    return length == profile->model->tiles || length == profile->target_tiles;
}

bool profile_tile_list(struct profile *profile, struct query *query, int column,
                       enum integer_encoding encoding, struct integer_list *list)
{
    if (!query_list(query, column, encoding, list) || !list->size)
        return false;
    if (covers_tiles(profile, *list))
        return true;
    query_refuse(query, column, "does not hold one number for each tile");
    return false;
}

struct ipu_spread profile_spread(struct profile *profile, struct query *query, int column,
                                 enum integer_encoding encoding)
{
    struct ipu_spread spread = {0};
    struct integer_list list;
    if (profile_tile_list(profile, query, column, encoding, &list))
        integer_list_spread(list, 0, profile->model->selection, &spread);
    return spread;
}

struct ipu_spread profile_sum(struct profile *profile, struct query *query, int first,
                              enum integer_encoding encoding)
{
    struct ipu_spread total = {0};
    for (int column = first; column < sqlite3_column_count(query->statement); column++) {
        struct ipu_spread part = profile_spread(profile, query, column, encoding);
        total.known |= part.known;
        total.sum += part.sum;
    }
    return total;
}

/* The encoding of these columns is inferred, so a mismatch need not mean corruption. */
static struct ipu_spread leave_out_cycles(struct profile *profile, const struct query *query)
{
    char *note =
        mem_format("The cycles in table %s have an encoding that is not known, and are left out.",
                   query->table);
    if (!strings_contain(&profile->model->notes, note))
        strings_add(&profile->model->notes, note);
    free(note);
    return (struct ipu_spread){0};
}

struct ipu_spread profile_cycles(struct profile *profile, struct query *query, int column,
                                 struct query *lists)
{
    const struct ipu_model *model = profile->model;
    struct ipu_spread spread = {0};
    struct integer_list list;
    if (!query_list(query, column, INTEGERS_PLAIN, &list))
        return spread;
    size_t ipus = integer_list_length(list, IPU_MOST_IPUS);
    if (ipus == INDEX_NONE)
        return leave_out_cycles(profile, query);
    uint64_t *ids = mem_alloc(ipus, sizeof *ids);
    integer_list_expand(list, ids, ipus);
    for (size_t ipu = 0; ipu < ipus; ipu++) {
        struct ipu_range tiles = ipu_tiles_of_ipu(model, ipu);
        if (tiles.end <= model->selection.first || tiles.first >= model->selection.end)
            continue;
        if (!query_find(lists, ids[ipu]) || !query_list(lists, 0, INTEGERS_RUN_LENGTH, &list) ||
            integer_list_length(list, model->tiles_per_ipu) != tiles.end - tiles.first) {
            spread = leave_out_cycles(profile, query);
            break;
        }
        integer_list_spread(list, tiles.first, model->selection, &spread);
    }
    free(ids);
    return spread;
}

struct ipu_spread profile_estimate(struct profile *profile, struct query *query, int column)
{
    struct ipu_spread spread = profile_cycles(profile, query, column, &profile->estimated_cycles);
    struct integer_list list;
    if (spread.known || !query_list(query, column + 1, INTEGERS_RUN_LENGTH, &list) || !list.size)
        return spread;
    if (!covers_tiles(profile, list))
        list.encoding = INTEGERS_PLAIN;
    if (!covers_tiles(profile, list))
        return leave_out_cycles(profile, query);
    integer_list_spread(list, 0, profile->model->selection, &spread);
    return spread;
}

static uint64_t count_profiled_tiles(struct profile *profile)
{
    uint64_t count = 0;
    struct query query =
        query_sql(profile->database, "memory_by_tile", "SELECT count(*) FROM memory_by_tile");
    while (query_next(&query))
        count = query_amount(&query, 0);
    return count;
}

static bool read_target(struct profile *profile, const char *file, struct error *err)
{
    struct ipu_model *model = profile->model;
    struct query query = query_table(profile->database, "target_info",
                                     "num_tiles tiles_per_ipu tiles_per_replica bytes_per_tile "
                                     "clock_frequency architecture type_ num_replicas",
                                     "LIMIT 1");
    if (!query_next(&query)) {
        database_refuse(profile->database, "table target_info is missing or empty");
        return database_check(profile->database, err);
    }
    uint64_t tiles = query_amount(&query, 0), per_ipu = query_amount(&query, 1);
    uint64_t per_replica = query_optional(&query, 2), profiled = count_profiled_tiles(profile);
    double clock_hz = query_real(&query, 4);
    model->bytes_per_tile = query_optional(&query, 3);
    if (clock_hz >= 1 && clock_hz <= (double)IPU_MOST_AMOUNT)
        model->clock_hz = (uint64_t)clock_hz;
    model->architecture = ipu_keep(model, query_name(&query, 5));
    ipu_add_property(model, "target", "type", query_text(&query, 6));
    ipu_add_property(model, "target", "replicas", query_text(&query, 7));
    query_close(&query);

    bool one_replica = profiled == per_replica && profiled && profiled < tiles;
    if (profiled && profiled != tiles && !one_replica)
        database_refuse(profile->database,
                        "table memory_by_tile has %" PRIu64 " row%s for %" PRIu64 " tile%s",
                        profiled, plural(profiled), tiles, plural(tiles));
    if (one_replica)
        strings_add(&model->notes, "The profile describes one replica; the others are alike.");
    profile->target_tiles = MIN(tiles, IPU_MOST_TILES);
    return database_check(profile->database, err) &&
           ipu_set_tiles(model, one_replica ? profiled : tiles, per_ipu, file, err);
}

static const char *read_text(struct profile *profile, const char *table, const char *column)
{
    const char *text = NULL;
    struct query query = query_table(profile->database, table, column, "LIMIT 1");
    while (query_next(&query))
        text = ipu_keep(profile->model, query_name(&query, 0));
    return text;
}

static void read_identity(struct profile *profile)
{
    struct ipu_model *model = profile->model;
    model->sdk_version = read_text(profile, "poplar_version", "string");
    ipu_add_property(model, "compilation", "started", read_text(profile, "date_time", "string"));
    ipu_add_property(model, "compilation", "id",
                     read_text(profile, "compilation_info", "compilation_id"));
    ipu_add_property(model, "compilation", "instrumentation level",
                     read_text(profile, "instrumentation_settings", "compute_level"));
    struct query query =
        query_table(profile->database, "version_info", "major minor point", "LIMIT 1");
    while (query_next(&query))
        ipu_add_property(model, "compilation", "profile schema",
                         ipu_keep_format(model, "%g.%g.%g", query_real(&query, 0),
                                         query_real(&query, 1), query_real(&query, 2)));
    query = query_table(profile->database, "graph_info",
                        "num_compute_sets num_vertices num_edges num_vars", "LIMIT 1");
    while (query_next(&query)) {
        model->graph_compute_sets = query_optional(&query, 0);
        model->graph_vertices = query_optional(&query, 1);
        model->graph_edges = query_optional(&query, 2);
        model->graph_variables = query_optional(&query, 3);
    }
}

static void read_options(struct profile *profile, const char *table, const char *phase)
{
    struct ipu_model *model = profile->model;
    struct query query = query_table(profile->database, table, "name value is_default",
                                     "GROUP BY 1, 2, 3 ORDER BY 1");
    while (query_next(&query))
        *ARRAY_PUSH(model->options, model->option_count) =
            (struct ipu_option){phase, ipu_keep(model, query_text(&query, 0)),
                                ipu_keep(model, query_text(&query, 1)), query_real(&query, 2) > 0};
}

static void close_profile(void *reader)
{
    struct profile *profile = reader;
    struct row_ids *all[] = {&profile->vertex_types, &profile->compute_sets, &profile->programs,
                             &profile->steps,        &profile->variables,    &profile->lifetimes};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        free(all[i]->ids);
    query_close(&profile->estimated_cycles);
    query_close(&profile->measured_cycles);
    database_close(profile->database);
    free(profile);
}

bool ipu_read_profile(struct ipu_model *model, const struct ipu_file *file, struct error *err)
{
    struct database *database = database_open(file->path, file->name, err);
    if (!database)
        return false;
    struct profile *profile = mem_alloc(1, sizeof *profile);
    profile->model = model;
    profile->database = database;
    ipu_keep_open(model, profile, close_profile);
    database_verify(database);
    if (!read_target(profile, file->name, err))
        return false;
    profile->estimated_cycles =
        query_table(database, "compilation_cycles_by_tile", "cycles_by_tile_rle", "WHERE id = ?");
    profile->measured_cycles =
        query_table(database, "cycles_by_tile", "cycles_by_tile_rle", "WHERE id = ?");
    read_identity(profile);
    read_options(profile, "compilation_parameters", "compilation");
    read_options(profile, "target_parameters", "target");
    read_options(profile, "execution_parameters", "execution");
    profile_read_graph(profile);
    profile_read_programs(profile);
    profile_read_memory(profile);
    profile_read_variables(profile);
    bool has_run = profile_read_execution(profile, file->name, err);
    return database_check(database, err) && has_run;
}
