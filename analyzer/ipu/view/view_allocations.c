/* Lowered variables, with their addresses and lifetimes: the largest of an IPU, or all of one tile.
 * Without --tile or --ipu, that tile is the fullest. */
#include "ipu/view/views.h"

#include <stdlib.h>

enum { PREVIEW_ROWS = 15, MOST_DRAWN = 20000 };

struct entry {
    struct ipu_allocation allocation; /* which owns its name */
    uint64_t order;
};

struct collection {
    struct entry *entries;
    size_t count, seen, most;
    uint64_t least_bytes; /* of those that may still be among the largest */
};

static int compare_sizes(const void *a, const void *b)
{
    const struct ipu_allocation *left = a, *right = b;
    return left->bytes != right->bytes ? COMPARE(right->bytes, left->bytes)
                                       : COMPARE(left->id, right->id);
}

static int compare_ids(const void *a, const void *b)
{
    return COMPARE(((const struct ipu_allocation *)a)->id, ((const struct ipu_allocation *)b)->id);
}

static int compare_addresses(const void *a, const void *b)
{
    const struct ipu_allocation *left = a, *right = b;
    if (left->tile != right->tile)
        return COMPARE(left->tile, right->tile);
    return left->offset != right->offset ? COMPARE(left->offset, right->offset) : compare_ids(a, b);
}

static void keep_largest(struct collection *collection, size_t most)
{
    array_sort(collection->entries, collection->count, sizeof(struct entry), compare_sizes);
    for (; collection->count > most; collection->count--) {
        const struct ipu_allocation *dropped =
            &collection->entries[collection->count - 1].allocation;
        collection->least_bytes = dropped->bytes + 1;
        free((char *)dropped->name);
    }
}

static void collect(void *context, const struct ipu_allocation *allocation)
{
    struct collection *collection = context;
    collection->seen++;
    if (allocation->bytes < collection->least_bytes)
        return;
    struct entry *entry = ARRAY_PUSH(collection->entries, collection->count);
    *entry = (struct entry){*allocation, IPU_UNKNOWN};
    entry->allocation.name = mem_strdup(allocation->name);
    if (collection->count / 2 > collection->most)
        keep_largest(collection, collection->most);
}

static void note_order(void *context, const uint64_t *ids, size_t count)
{
    struct collection *collection = context;
    for (size_t i = 0; collection->count && i < count; i++) {
        struct entry *entry = bsearch(&(struct ipu_allocation){.id = ids[i]}, collection->entries,
                                      collection->count, sizeof *entry, compare_ids);
        if (entry)
            entry->order = i;
    }
}

static void add_row(const struct ipu_model *model, struct table *table, const struct entry *entry)
{
    const struct ipu_allocation *allocation = &entry->allocation;
    bool has_lifetime = allocation->lifetime != INDEX_NONE;
    struct text steps = {0};
    ipu_append_lifetimes(&steps, model, &(struct ipu_share){.lifetime = allocation->lifetime}, 1);
    TABLE_ADD_ROW(table, NULL, value_text(allocation->name), value_count(allocation->tile),
                  ipu_amount(allocation->offset), value_count(allocation->bytes),
                  value_text(allocation->category), value_if(steps.length, value_text(steps.data)),
                  has_lifetime ? value_bool(model->lifetimes[allocation->lifetime].always)
                               : value_null(),
                  ipu_amount(allocation->alignment), ipu_amount(entry->order),
                  value_text(allocation->variable == INDEX_NONE
                                 ? NULL
                                 : model->variables[allocation->variable].name));
    text_free(&steps);
}

static void add_table(struct ipu_analysis *analysis, const struct collection *collection,
                      const char *place, bool is_one_tile)
{
    static const struct column columns[] = {
        {.name = "name"},
        {"tile", .style = STYLE_ID},
        {"offset", .help = "Its address, from the start of the graph's section", .style = STYLE_ID},
        {.name = "bytes"},
        {.name = "category"},
        {"live_steps", "live at steps", .help = "Steps of the liveness view, both ends included"},
        {"always_live", .detail = true},
        {"alignment", .detail = true},
        {"allocation_order", .help = "0 for the first that the compiler placed", .detail = true},
        {"variable", .help = "The variable that it is a part of", .detail = true},
    };
    struct ipu_model *model = analysis->model;
    struct table *table = REPORT_ADD_TABLE(analysis->report, "lowered_variables",
                                           ipu_keep_format(model, "Lowered variables on %s", place),
                                           columns, ipu_is_narrowed(model) ? PREVIEW_ROWS : 0);
    table->rank_by = "bytes";
    if (!is_one_tile)
        ipu_rows_kept(analysis, table, collection->seen);
    for (size_t i = 0; i < collection->count; i++)
        add_row(model, table, &collection->entries[i]);
}

static void draw_addresses(struct ipu_analysis *analysis, const struct collection *collection,
                           const char *place)
{
    struct ipu_model *model = analysis->model;
    struct chart *chart =
        report_add_chart(analysis->report,
                         (struct chart_spec){CHART_TIMELINE, "addresses",
                                             ipu_keep_format(model, "What lies where on %s", place),
                                             .x_label = "Offset (bytes)", .length_label = "Size"});
    struct index tracks = {0};
    struct text steps = {0};
    for (size_t i = 0; i < collection->count; i++) {
        const struct ipu_allocation *allocation = &collection->entries[i].allocation;
        const char *category = allocation->category ? allocation->category : "unknown";
        if (allocation->offset == IPU_UNKNOWN)
            continue;
        size_t track = index_add(&tracks, category);
        if (track == chart->category_count)
            chart_add_category(chart, category, NULL);
        text_clear(&steps);
        text_append(&steps, "Live: ");
        ipu_append_lifetimes(&steps, model, &(struct ipu_share){.lifetime = allocation->lifetime},
                             1);
        bool always =
            allocation->lifetime != INDEX_NONE && model->lifetimes[allocation->lifetime].always;
        chart_add_span(chart,
                       (struct span){track, (double)allocation->offset, (double)allocation->bytes,
                                     allocation->name, always ? "always live" : "not always live",
                                     steps.data});
    }
    text_free(&steps);
    index_free(&tracks);
}

bool ipu_add_allocations(struct ipu_analysis *analysis, struct error *err)
{
    struct ipu_model *model = analysis->model;
    const struct ipu_memory_source *source = &model->memory;
    if (!source->each_allocation ||
        (!ipu_is_narrowed(model) && analysis->fullest_tile == INDEX_NONE))
        return true;
    struct ipu_range tiles = ipu_is_narrowed(model) ? model->selection : analysis->fullest.tiles;
    bool is_one_tile = tiles.end - tiles.first == 1;
    const char *place = ipu_is_narrowed(model)
                            ? ipu_selection_name(model)
                            : ipu_keep_format(model, "tile %zu, the fullest", tiles.first);
    struct collection collection = {.most = is_one_tile ? SIZE_MAX : analysis->request->top_n};
    bool ok = source->each_allocation(source->reader, tiles, collect, &collection, err);
    keep_largest(&collection, collection.most);
    array_sort(collection.entries, collection.count, sizeof(struct entry), compare_ids);
    ok = ok && source->each_order(source->reader, tiles, note_order, &collection, err);
    array_sort(collection.entries, collection.count, sizeof(struct entry), compare_addresses);
    if (ok)
        add_table(analysis, &collection, place, is_one_tile);
    if (ok && is_one_tile && analysis->request->draws && collection.count <= MOST_DRAWN)
        draw_addresses(analysis, &collection, place);
    keep_largest(&collection, 0);
    free(collection.entries);
    return ok;
}
