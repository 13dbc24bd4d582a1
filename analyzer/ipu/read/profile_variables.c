/* profile.pop: variables and their lifetimes, and streams of their parts on the tiles. */
#include "ipu/read/profile.h"

#include <stdlib.h>

#define ON_TILES "tile >= %zu AND tile < %zu"
/* A row whose lowest bit is clear was never placed, and the rest of it means nothing. */
#define ALLOCATED "coalesce(bitset, 1) & 1"

static void read_names(struct profile *profile)
{
    struct ipu_model *model = profile->model;
    struct query query = query_table(profile->database, "unlowered_vars", "id name", "ORDER BY 1");
    while (query_next(&query)) {
        row_ids_add(&profile->variables, &query);
        const char *name = query_name(&query, 1);
        ARRAY_PUSH(model->variables, model->variable_count)->name =
            ipu_keep(model, name ? name : "<unnamed>");
    }
    query = query_table(profile->database, "debug_ids", "variable_id ids", "WHERE ids NOT NULL");
    while (query_next(&query)) {
        size_t count, variable = row_ids_find(&profile->variables, query_optional(&query, 0));
        uint64_t *ids = query_numbers(&query, 1, &count);
        /* A variable with several contexts is a group, such as <anon>, with no single source
         * line. */
        if (variable != INDEX_NONE && count == 1)
            model->variables[variable].debug_id = ids[0];
        free(ids);
    }
    /* An extra last entry holds the bytes that belong to no variable. */
    ARRAY_PUSH(model->variables, model->variable_count)->name = ipu_keep(model, "<other>");
}

static void extend_lifetime(struct ipu_lifetime *lifetime, struct ipu_range steps)
{
    struct ipu_range *last =
        lifetime->range_count ? &lifetime->steps[lifetime->range_count - 1] : NULL;
    if (last && steps.first <= last->end)
        last->end = MAX(last->end, steps.end);
    else if (steps.first < steps.end)
        *ARRAY_PUSH(lifetime->steps, lifetime->range_count) = steps;
}

/* Liveness comes from the class: a variable's own bit for it is sometimes wrong. */
static void read_lifetimes(struct profile *profile)
{
    struct ipu_model *model = profile->model;
    struct query query =
        query_table(profile->database, "eq_classes", "id is_always_live", "ORDER BY 1");
    while (query_next(&query)) {
        row_ids_add(&profile->lifetimes, &query);
        ARRAY_PUSH(model->lifetimes, model->lifetime_count)->always = query_amount(&query, 1);
    }
    query = query_table(profile->database, "eq_class_step", "eq_class_id step_id_from step_id_to",
                        "ORDER BY 2");
    while (query_next(&query)) {
        size_t lifetime = row_ids_find(&profile->lifetimes, query_amount(&query, 0));
        struct ipu_range steps = {row_ids_rank(&profile->steps, query_amount(&query, 1)),
                                  .end = row_ids_rank(&profile->steps, query_amount(&query, 2))};
        if (lifetime != INDEX_NONE)
            extend_lifetime(&model->lifetimes[lifetime], steps);
    }
    model->has_lifetimes =
        model->lifetime_count && database_has_table(profile->database, "eq_class_step");
}

/* From a query of variable, class, bytes and tile. Returns whether it had a row. */
static bool stream_shares(struct profile *profile, struct query query, struct ipu_range tiles,
                          ipu_share_fn *take, void *context)
{
    bool found = false;
    for (; query_next(&query); found = true) {
        size_t variable = row_ids_find(&profile->variables, query_optional(&query, 0));
        uint64_t tile = query_optional(&query, 3);
        struct ipu_share share = {
            .variable = variable == INDEX_NONE ? profile->variables.count : variable,
            .lifetime = row_ids_find(&profile->lifetimes, query_optional(&query, 1)),
            .bytes = query_amount(&query, 2),
            .tile = tile < profile->model->tiles ? tile : INDEX_NONE,
        };
        if (share.lifetime == INDEX_NONE && share.bytes && profile->lifetimes.count)
            query_refuse(&query, 1, "names a class that is not there");
        else if (share.bytes && (!tiles.only || ipu_holds(tiles, tile)))
            take(context, &share);
    }
    return found;
}

/* Rows without a tile hold the total, and repeat the others. */
static bool each_share(void *reader, struct ipu_range tiles, bool by_tile, ipu_share_fn *take,
                       void *context, struct error *err)
{
    static const char table[] = "var_bytes_by_eq_class";
    static const char columns[] = "unlowered_var_id eq_class_id bytes tile";
    struct profile *profile = reader;
    struct database *database = profile->database;
    bool found = !by_tile && ipu_is_every_tile(profile->model, tiles) &&
                 stream_shares(profile, query_table(database, table, columns, "WHERE tile IS NULL"),
                               tiles, take, context);
    if (!found)
        found = stream_shares(
            profile,
            query_table(database, table, columns, "WHERE " ON_TILES, tiles.first, tiles.end), tiles,
            take, context);
    if (!found)
        stream_shares(profile,
                      query_table(database, "vars_info",
                                  "unlowered_var_id equivalence_class size_bytes tile bitset",
                                  "WHERE " ON_TILES " AND " ALLOCATED, tiles.first, tiles.end),
                      tiles, take, context);
    return database_check(database, err);
}

struct string_table {
    struct row_ids ids;
    struct strings strings;
};

static struct string_table read_strings(struct profile *profile, const char *table,
                                        const char *columns)
{
    struct string_table read = {0};
    struct query query = query_table(profile->database, table, columns, "ORDER BY 1");
    while (query_next(&query)) {
        row_ids_add(&read.ids, &query);
        strings_add(&read.strings, query_text(&query, 1) ? query_text(&query, 1) : "");
    }
    return read;
}

static const char *string_with_id(const struct string_table *table, uint64_t id)
{
    size_t place = row_ids_find(&table->ids, id);
    return place < table->strings.count ? table->strings.items[place] : NULL;
}

static void free_strings(struct string_table *table)
{
    free(table->ids.ids);
    strings_free(&table->strings);
}

static bool each_allocation(void *reader, struct ipu_range tiles, ipu_allocation_fn *take,
                            void *context, struct error *err)
{
    struct profile *profile = reader;
    struct string_table bases = read_strings(profile, "vars_string_table", "id string");
    struct string_table categories = read_strings(profile, "var_categories", "id name");
    struct text name = {0};
    struct query query =
        query_table(profile->database, "vars_info",
                    "name_prefix__vertex_field_ name_base_id name_suffix category tile var_id "
                    "offset size_bytes alignment unlowered_var_id equivalence_class bitset",
                    "WHERE " ON_TILES " AND " ALLOCATED, tiles.first, tiles.end);
    while (query_next(&query)) {
        if (!ipu_holds(tiles, query_amount(&query, 4)))
            continue;
        const char *field = query_name(&query, 0), *suffix = query_text(&query, 2);
        const char *base = string_with_id(&bases, query_optional(&query, 1));
        text_clear(&name);
        if (field)
            text_format(&name, "__vertexField_%s", field);
        text_append(&name, base ? base : "");
        text_append(&name, suffix ? suffix : "");
        struct ipu_allocation allocation = {
            .name = text_string(&name),
            .category =
                ipu_keep(profile->model, string_with_id(&categories, query_optional(&query, 3))),
            .tile = query_amount(&query, 4),
            .id = query_amount(&query, 5),
            .offset = query_optional(&query, 6),
            .bytes = query_amount(&query, 7),
            .alignment = query_optional(&query, 8),
            .variable = row_ids_find(&profile->variables, query_optional(&query, 9)),
            .lifetime = row_ids_find(&profile->lifetimes, query_optional(&query, 10)),
        };
        take(context, &allocation);
    }
    text_free(&name);
    free_strings(&bases);
    free_strings(&categories);
    return database_check(profile->database, err);
}

static bool each_order(void *reader, struct ipu_range tiles, ipu_order_fn *take, void *context,
                       struct error *err)
{
    struct profile *profile = reader;
    struct query query = query_table(profile->database, "allocation_order_by_tile", "order tile",
                                     "WHERE " ON_TILES, tiles.first, tiles.end);
    while (query_next(&query)) {
        size_t count;
        uint64_t *ids = query_numbers(&query, 0, &count);
        take(context, ids, count);
        free(ids);
    }
    return database_check(profile->database, err);
}

void profile_read_variables(struct profile *profile)
{
    struct ipu_memory_source *source = &profile->model->memory;
    source->reader = profile;
    if (database_has_rows(profile->database, "vars_info")) {
        source->each_allocation = each_allocation;
        source->each_order = each_order;
    }
    if (!source->each_allocation && !database_has_rows(profile->database, "var_bytes_by_eq_class"))
        return;
    source->each_share = each_share;
    read_names(profile);
    read_lifetimes(profile);
}
