#include "ipu/model/model.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct ipu_model *ipu_model_new(void)
{
    struct ipu_model *model = mem_alloc(1, sizeof *model);
    model->selected_ipu = model->selected_run = IPU_UNKNOWN;
    model->bytes_per_tile = model->clock_hz = IPU_UNKNOWN;
    model->graph_compute_sets = model->graph_vertices = IPU_UNKNOWN;
    model->graph_edges = model->graph_variables = IPU_UNKNOWN;
    model->debug_context_total = model->stated_cycles = IPU_UNKNOWN;
    for (size_t kind = 0; kind < IPU_KINDS; kind++)
        model->tile_cycles[kind] = IPU_UNKNOWN;
    return model;
}

void ipu_model_free(struct ipu_model *model)
{
    if (!model)
        return;
    for (size_t i = 0; i < model->open_reader_count; i++)
        model->open_readers[i].close(model->open_readers[i].reader);
    for (size_t i = 0; i < IPU_MEASURES; i++)
        free(model->tile_bytes[i]);
    for (size_t i = 0; i < model->category_count; i++) {
        free(model->categories[i].bytes);
        free(model->categories[i].overlapped_bytes);
    }
    for (size_t i = 0; i < model->lifetime_count; i++)
        free(model->lifetimes[i].steps);
    for (size_t i = 0; i < model->compute_set_count; i++)
        free(model->compute_sets[i].vertices);
    for (size_t i = 0; i < model->program_count; i++)
        free(model->programs[i].children);
    void *arrays[] = {model->files,     model->open_readers, model->properties,
                      model->options,   model->categories,   model->variables,
                      model->lifetimes, model->vertex_types, model->compute_sets,
                      model->exchanges, model->programs,     model->steps,
                      model->timings,   model->runs,         model->debug_contexts};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    free(model->selected_tiles.ranges);
    free(model->is_tile_selected);
    strings_free(&model->notes);
    index_free(&model->strings);
    free(model);
}

const char *ipu_keep(struct ipu_model *model, const char *text)
{
    if (!text)
        return NULL;
    size_t number = index_add(&model->strings, text);
    return model->strings.keys[number].bytes;
}

const char *ipu_keep_format(struct ipu_model *model, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = mem_vformat(format, args);
    va_end(args);
    const char *kept = ipu_keep(model, text);
    free(text);
    return kept;
}

void ipu_add_property(struct ipu_model *model, const char *section, const char *name,
                      const char *value)
{
    if (value)
        *ARRAY_PUSH(model->properties, model->property_count) =
            (struct ipu_property){section, ipu_keep(model, name), ipu_keep(model, value)};
}

void ipu_keep_open(struct ipu_model *model, void *reader, void (*close)(void *reader))
{
    *ARRAY_PUSH(model->open_readers, model->open_reader_count) = (struct ipu_reader){reader, close};
}

static bool narrow_to_tiles(struct ipu_model *model, const char *file, struct error *err)
{
    const struct ipu_range *ranges = model->selected_tiles.ranges, within = model->selection;
    size_t count = model->selected_tiles.count, first = ranges[0].first,
           end = ranges[count - 1].end;
    if (first < within.first || end > within.end)
        return error_at(err, file, 0, "there is no tile %zu%s; give --tile from %zu to %zu",
                        first < within.first ? first : end - 1,
                        model->selected_ipu == IPU_UNKNOWN ? "" : " on that IPU", within.first,
                        within.end - 1);
    if (count > 1 && !model->is_tile_selected) {
        model->is_tile_selected = mem_alloc(end, sizeof(bool));
        for (size_t i = 0; i < count; i++)
            memset(model->is_tile_selected + ranges[i].first, true,
                   ranges[i].end - ranges[i].first);
    }
    model->selection = (struct ipu_range){first, end, model->is_tile_selected};
    return true;
}

static bool select_tiles(struct ipu_model *model, const char *file, struct error *err)
{
    uint64_t ipu = model->selected_ipu;
    model->selection = ipu_all_tiles(model);
    if (ipu != IPU_UNKNOWN && !model->tiles_per_ipu)
        return error_at(err, file, 0, "it does not say which tiles an IPU has; use --tile");
    if (ipu != IPU_UNKNOWN && ipu >= ipu_count(model))
        return error_at(err, file, 0, "there is no IPU %" PRIu64 "; give --ipu from 0 to %zu", ipu,
                        ipu_count(model) - 1);
    if (ipu != IPU_UNKNOWN)
        model->selection = ipu_tiles_of_ipu(model, ipu);
    return !model->selected_tiles.count || narrow_to_tiles(model, file, err);
}

bool ipu_set_tiles(struct ipu_model *model, uint64_t tiles, uint64_t tiles_per_ipu,
                   const char *file, struct error *err)
{
    if (tiles == 0 || tiles > IPU_MOST_TILES)
        return error_at(err, file, 0,
                        "it is corrupt: it has %" PRIu64
                        " tiles, where 1 to %d are possible; capture the report again",
                        tiles, IPU_MOST_TILES);
    if (tiles_per_ipu == 0 || tiles / tiles_per_ipu >= IPU_MOST_IPUS)
        return error_at(err, file, 0,
                        "it is corrupt: it has %" PRIu64 " tile%s, and %" PRIu64
                        " to an IPU; capture the report again",
                        tiles, plural(tiles), tiles_per_ipu);
    model->tiles = tiles;
    model->tiles_per_ipu = tiles_per_ipu == IPU_UNKNOWN ? 0 : MIN(tiles_per_ipu, tiles);
    return select_tiles(model, file, err);
}

struct ipu_category *ipu_category_named(struct ipu_model *model, const char *name)
{
    name = ipu_keep(model, name);
    for (size_t i = 0; i < model->category_count; i++)
        if (model->categories[i].name == name)
            return &model->categories[i];
    if (model->category_count == IPU_MOST_CATEGORIES)
        return NULL;
    struct ipu_category *category = ARRAY_PUSH(model->categories, model->category_count);
    category->name = name;
    return category;
}

static void add_by_tile(uint64_t **sums, const uint64_t *by_tile, size_t tiles)
{
    for (size_t tile = 0; tile < tiles; tile++) {
        if (!by_tile[tile])
            continue;
        if (!*sums)
            *sums = mem_alloc(tiles, sizeof **sums);
        (*sums)[tile] += by_tile[tile];
    }
}

void ipu_add_category_bytes(struct ipu_model *model, struct ipu_category *category,
                            const uint64_t *by_tile, bool overlapped)
{
    add_by_tile(&category->bytes, by_tile, model->tiles);
    if (overlapped)
        add_by_tile(&category->overlapped_bytes, by_tile, model->tiles);
    model->has_overlap |= overlapped;
}

struct ipu_program *ipu_add_program(struct ipu_model *model, uint64_t id, const char *type)
{
    struct ipu_program *program = ARRAY_PUSH(model->programs, model->program_count);
    *program = (struct ipu_program){.id = id,
                                    .type = ipu_keep(model, type ? type : "Unknown"),
                                    .compute_set = INDEX_NONE,
                                    .exchange = INDEX_NONE,
                                    .control_code_bytes = IPU_UNKNOWN};
    return program;
}

void ipu_share_names(struct ipu_model *model)
{
    for (size_t i = 0; i < model->program_count; i++) {
        struct ipu_program *program = &model->programs[i];
        if (!program->name && program->compute_set != INDEX_NONE)
            program->name = model->compute_sets[program->compute_set].name;
        if (program->exchange == INDEX_NONE)
            continue;
        struct ipu_exchange *exchange = &model->exchanges[program->exchange];
        program->name = program->name ? program->name : exchange->name;
        exchange->name = program->name;
    }
}

struct ipu_span ipu_span_of_type(const char *type)
{
    struct ipu_span span = {.program = INDEX_NONE,
                            .type = type,
                            .kind = IPU_OTHER,
                            .tile_balance = NAN,
                            .active_tiles = IPU_UNKNOWN,
                            .tile_cycles_id = IPU_UNKNOWN};
    span.is_bystander = strcmp(type, "Sans") == 0 || strcmp(type, "SyncAns") == 0;
    if (string_ends_with(type, "Execute"))
        span.kind = IPU_COMPUTE;
    else if (string_starts_with(type, "StreamCopy") || string_starts_with(type, "Host"))
        span.kind = IPU_HOST;
    else if (strstr(type, "Exchange") || strstr(type, "Copy"))
        span.kind = IPU_EXCHANGE;
    else if (span.is_bystander || strstr(type, "Sync"))
        span.kind = IPU_SYNC;
    return span;
}

void ipu_spread_add(struct ipu_spread *spread, uint64_t value, size_t tiles)
{
    spread->known = true;
    spread->sum += value * tiles;
    spread->max = tiles ? MAX(spread->max, value) : spread->max;
    spread->tiles += tiles;
    spread->active_tiles += value ? tiles : 0;
}

struct ipu_spread ipu_spread_of(const uint64_t *by_tile, struct ipu_range tiles)
{
    struct ipu_spread spread = {0};
    for (size_t tile = tiles.first; by_tile && tile < tiles.end; tile = ipu_next(tiles, tile))
        ipu_spread_add(&spread, by_tile[tile], 1);
    return spread;
}

double ipu_spread_balance(struct ipu_spread spread)
{
    if (!spread.tiles || !spread.max)
        return NAN;
    return (double)spread.sum / (double)spread.tiles / (double)spread.max;
}

static int compare_ranges(const void *a, const void *b)
{
    return COMPARE(((const struct ipu_range *)a)->first, ((const struct ipu_range *)b)->first);
}

void ipu_numbers_join(struct ipu_numbers *numbers)
{
    struct ipu_range *ranges = numbers->ranges;
    size_t kept = 0;
    array_sort(ranges, numbers->count, sizeof *ranges, compare_ranges);
    for (size_t i = 0; i < numbers->count; i++) {
        if (kept && ranges[i].first <= ranges[kept - 1].end)
            ranges[kept - 1].end = MAX(ranges[kept - 1].end, ranges[i].end);
        else
            ranges[kept++] = ranges[i];
    }
    numbers->count = kept;
}

bool ipu_is_every_tile(const struct ipu_model *model, struct ipu_range tiles)
{
    return !tiles.only && tiles.end - tiles.first == model->tiles;
}

struct ipu_range ipu_all_tiles(const struct ipu_model *model)
{
    return (struct ipu_range){0, .end = model->tiles};
}

struct ipu_range ipu_tiles_of_ipu(const struct ipu_model *model, size_t ipu)
{
    size_t first = MIN(ipu * model->tiles_per_ipu, model->tiles);
    return (struct ipu_range){first, .end = MIN(first + model->tiles_per_ipu, model->tiles)};
}

size_t ipu_count(const struct ipu_model *model)
{
    return model->tiles_per_ipu ? (model->tiles - 1) / model->tiles_per_ipu + 1 : 0;
}

bool ipu_is_narrowed(const struct ipu_model *model)
{
    return model->selected_tiles.count || model->selected_ipu != IPU_UNKNOWN;
}

const char *ipu_kind_name(enum ipu_kind kind)
{
    static const char *const names[] = {"compute", "exchange", "host", "sync", "other"};
    return names[kind];
}

static int compare_to_context(const void *id, const void *context)
{
    return COMPARE(*(const uint64_t *)id, ((const struct ipu_debug_context *)context)->id);
}

const struct ipu_debug_context *ipu_debug_context(const struct ipu_model *model, uint64_t id)
{
    if (!id || !model->debug_context_count)
        return NULL;
    return bsearch(&id, model->debug_contexts, model->debug_context_count,
                   sizeof *model->debug_contexts, compare_to_context);
}
