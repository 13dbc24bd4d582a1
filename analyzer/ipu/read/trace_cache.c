/* profile.pop_cache: the execution trace as Graphcore's viewer laid it out. */
#include "ipu/container/database.h"
#include "ipu/read/readers.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_NESTING = 64 };

struct trace_cache {
    struct ipu_model *model;
    struct database *database;
    const char *table;
    bool has_balance;
    struct query parents;
    uint64_t parent; /* the block whose path is known */
    const char *parent_path;
};

/* A block's own name is only the last part, such as "Convolve". */
static const char *path_of(struct trace_cache *cache, uint64_t block)
{
    if (block == cache->parent)
        return cache->parent_path;
    char *path = mem_strdup("");
    cache->parent = block;
    for (int depth = 0; depth < DEEPEST_NESTING && query_find(&cache->parents, block); depth++) {
        const char *name = query_name(&cache->parents, 0);
        char *longer = mem_format("%s%s%s", name ? name : "", name ? "/" : "", path);
        free(path);
        path = longer;
        block = query_optional(&cache->parents, 1);
    }
    cache->parent_path = ipu_keep(cache->model, path);
    free(path);
    return cache->parent_path;
}

static bool each_span(void *reader, ipu_span_fn *take, void *context, struct error *err)
{
    struct trace_cache *cache = reader;
    struct query query = query_table(cache->database, cache->table,
                                     "cycles_from cycles_to ipu tag name parent_id tile_balance id",
                                     "ORDER BY 1, 2 DESC, 8");
    while (query_next(&query)) {
        const char *tag = query_name(&query, 3), *name = query_name(&query, 4);
        struct ipu_span span = ipu_span_of_type(ipu_keep(cache->model, tag ? tag : "Unknown"));
        span.from = query_amount(&query, 0);
        span.to = query_amount(&query, 1);
        span.ipu = query_amount(&query, 2);
        span.is_group = strcmp(span.type, "FlameGraphNode") == 0;
        const char *path = span.kind == IPU_SYNC ? "" : path_of(cache, query_optional(&query, 5));
        span.name = ipu_keep_format(cache->model, "%s%s", path, name ? name : span.type);
        if (cache->has_balance)
            span.tile_balance = query_real(&query, 6);
        if (span.ipu >= IPU_MOST_IPUS)
            query_refuse(&query, 2, "is too large");
        else if (span.to < span.from)
            query_refuse(&query, 1, "comes before the block's start");
        else if (!take(context, &span))
            query_close(&query);
    }
    return database_check(cache->database, err);
}

static void close_cache(void *reader)
{
    struct trace_cache *cache = reader;
    query_close(&cache->parents);
    database_close(cache->database);
    free(cache);
}

/* A cache whose balances are all 0 or 1 has lost their fractions. */
static bool has_true_balance(struct trace_cache *cache)
{
    struct query query = query_table(cache->database, cache->table, "tile_balance",
                                     "WHERE tile_balance > 0 AND tile_balance < 1 LIMIT 1");
    bool found = query_next(&query);
    query_close(&query);
    return found;
}

bool ipu_read_trace_cache(struct ipu_model *model, const struct ipu_file *file, struct error *err)
{
    struct database *database = database_open(file->path, file->name, err);
    if (!database)
        return false;
    struct trace_cache *cache = mem_alloc(1, sizeof *cache);
    *cache = (struct trace_cache){model, database, .parent = IPU_UNKNOWN, .parent_path = ""};
    ipu_keep_open(model, cache, close_cache);
    database_verify(database);

    /* The table name's suffix encodes the viewer's settings; every such table has the whole run. */
    struct strings tables = {0};
    database_tables(database, "execution_trace_blocks", &tables);
    for (size_t i = 0; i < tables.count; i++)
        if (database_has_rows(database, tables.items[i]))
            cache->table = ipu_keep(model, tables.items[i]);
    strings_free(&tables);
    if (cache->table) {
        cache->parents = query_table(database, cache->table, "name parent_id id", "WHERE id = ?");
        cache->has_balance = has_true_balance(cache);
        model->execution = (struct ipu_execution_source){.reader = cache, .each_span = each_span};
    }
    return database_check(database, err);
}
