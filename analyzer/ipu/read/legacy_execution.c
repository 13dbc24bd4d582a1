/* execution.json and execution.cbor, the run-time profile of SDKs up to 2.1. */
#include "ipu/read/legacy.h"
#include "ipu/read/readers.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

struct execution {
    struct ipu_model *model;
    struct ipu_span *spans;
    size_t span_count;
    uint64_t end;
    /* Each compute set's cycles by tile wait in a temporary file: together they are large. */
    FILE *tile_lists;
    size_t tile_list_count;
    int write_error;
    uint64_t *vertex_cycles, *vertex_sets;
    size_t vertex_count, vertex_set_count;
};

static const char *set_name(struct ipu_model *model, uint64_t set)
{
    const char *name = set < model->compute_set_count ? model->compute_sets[set].name : NULL;
    return name ? name : ipu_keep_format(model, "compute set %" PRIu64, set);
}

static struct ipu_timing *add_timing(struct ipu_model *model, const char *name, enum ipu_kind kind)
{
    struct ipu_timing *timing = ARRAY_PUSH(model->timings, model->timing_count);
    *timing = (struct ipu_timing){.name = name, .kind = kind, .vertex_cycles = IPU_UNKNOWN};
    return timing;
}

/* Without a graph profile, the first list tells how many tiles there are. */
static uint64_t *read_by_tile(struct legacy *legacy)
{
    if (legacy->model->tiles)
        return legacy_by_tile(legacy);
    size_t count;
    uint64_t *by_tile = legacy_numbers(legacy, IPU_MOST_TILES, &count);
    legacy->model->tiles = legacy->model->selection.end = count;
    return by_tile;
}

static void read_set_by_tile(struct legacy *legacy)
{
    struct execution *execution = legacy->context;
    struct ipu_model *model = legacy->model;
    uint64_t *by_tile = read_by_tile(legacy);
    add_timing(model, set_name(model, legacy->place), IPU_COMPUTE)->cycles =
        ipu_spread_of(by_tile, model->selection);
    if (by_tile && legacy->place == execution->tile_list_count && !execution->write_error) {
        execution->tile_lists = execution->tile_lists ? execution->tile_lists : tmpfile();
        if (execution->tile_lists &&
            fwrite(by_tile, sizeof *by_tile, model->tiles, execution->tile_lists) == model->tiles)
            execution->tile_list_count++;
        else
            execution->write_error = errno;
    }
    free(by_tile);
}

static void read_set_cycles(struct legacy *legacy)
{
    uint64_t cycles = document_amount(legacy->document);
    add_timing(legacy->model, set_name(legacy->model, legacy->place), IPU_COMPUTE)->cycles =
        (struct ipu_spread){.known = cycles != IPU_UNKNOWN, .max = cycles};
}

static void read_exchange_by_tile(struct legacy *legacy)
{
    struct ipu_model *model = legacy->model;
    uint64_t *by_tile = read_by_tile(legacy);
    add_timing(model, ipu_keep_format(model, "external exchange %zu", legacy->place), IPU_EXCHANGE)
        ->cycles = ipu_spread_of(by_tile, model->selection);
    free(by_tile);
}

static void read_vertex_cycles(struct legacy *legacy)
{
    struct execution *execution = legacy->context;
    free(execution->vertex_cycles);
    execution->vertex_cycles = legacy_numbers(legacy, INT32_MAX, &execution->vertex_count);
}

static void read_vertex_sets(struct legacy *legacy)
{
    struct execution *execution = legacy->context;
    free(execution->vertex_sets);
    execution->vertex_sets = legacy_numbers(legacy, INT32_MAX, &execution->vertex_set_count);
}

static void sum_vertices(struct execution *execution)
{
    struct ipu_model *model = execution->model;
    struct index sets = {0};
    size_t first = model->timing_count;
    for (size_t i = 0; i < MIN(execution->vertex_count, execution->vertex_set_count); i++) {
        uint64_t set = execution->vertex_sets[i];
        size_t timing = first + index_add_bytes(&sets, &set, sizeof set);
        if (timing == model->timing_count)
            add_timing(model, set_name(model, set), IPU_COMPUTE)->vertex_cycles = 0;
        model->timings[timing].vertex_cycles += execution->vertex_cycles[i];
    }
    index_free(&sets);
}

static void read_mode(struct legacy *legacy)
{
    ipu_add_property(legacy->model, "execution", "profiler mode", legacy_name(legacy));
}

static void read_cycles(struct legacy *legacy)
{
    legacy->model->stated_cycles = document_amount(legacy->document);
}

static void read_tile_cycles(struct legacy *legacy)
{
    static const struct {
        const char *key;
        enum ipu_kind kind;
    } parts[] = {{"compute", IPU_COMPUTE},
                 {"doExchange", IPU_EXCHANGE},
                 {"globalExchange", IPU_EXCHANGE},
                 {"streamCopy", IPU_HOST},
                 {"sync", IPU_SYNC}};
    json_t *value = document_value(legacy->document);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        uint64_t cycles = amount_of_json(json_object_get(value, parts[i].key));
        uint64_t *sum = &legacy->model->tile_cycles[parts[i].kind];
        if (cycles != IPU_UNKNOWN)
            *sum = (*sum == IPU_UNKNOWN ? 0 : *sum) + cycles;
    }
    json_decref(value);
}

/* A step that gives no start follows the one before it. */
static void read_step(struct legacy *legacy)
{
    struct execution *execution = legacy->context;
    struct ipu_model *model = legacy->model;
    json_t *step = document_value(legacy->document);
    const char *type = legacy_text_of(legacy, step, "type");
    const json_t *balance = json_object_get(step, "tileBalance");
    uint64_t cycles = amount_of_json(json_object_get(step, "cycles"));
    uint64_t set = amount_of_json(json_object_get(step, "computeSet"));
    struct ipu_span span = ipu_span_of_type(type ? type : "Unknown");
    span.name = legacy_text_of(legacy, step, "name");
    span.name = span.name ? span.name : set != IPU_UNKNOWN ? set_name(model, set) : span.type;
    span.from = amount_of_json(json_object_get(step, "cyclesFrom"));
    span.to = amount_of_json(json_object_get(step, "cyclesTo"));
    span.from = span.from == IPU_UNKNOWN ? execution->end : span.from;
    span.to = span.to != IPU_UNKNOWN ? span.to : span.from + (cycles == IPU_UNKNOWN ? 0 : cycles);
    span.active_tiles = amount_of_json(json_object_get(step, "activeTiles"));
    span.tile_balance = json_is_number(balance) ? json_number_value(balance) : span.tile_balance;
    span.tile_cycles_id = set;
    if (span.to < span.from || span.to > IPU_MOST_AMOUNT)
        document_refuse(legacy->document, "step %zu has an impossible end", legacy->place);
    execution->end = MAX(execution->end, span.to);
    *ARRAY_PUSH(execution->spans, execution->span_count) = span;
    json_decref(step);
}

static int compare_starts(const void *a, const void *b)
{
    const struct ipu_span *left = a, *right = b;
    return left->from != right->from ? COMPARE(left->from, right->from)
                                     : COMPARE(left->to, right->to);
}

static bool each_span(void *reader, ipu_span_fn *take, void *context, struct error *err)
{
    (void)err;
    const struct execution *execution = reader;
    for (size_t i = 0; i < execution->span_count; i++) {
        struct ipu_span span = execution->spans[i];
        if (span.tile_cycles_id >= execution->tile_list_count)
            span.tile_cycles_id = IPU_UNKNOWN;
        if (!take(context, &span))
            break;
    }
    return true;
}

static bool tile_cycles(void *reader, uint64_t id, uint64_t *cycles, size_t count,
                        struct error *err)
{
    FILE *lists = ((const struct execution *)reader)->tile_lists;
    if (fseeko(lists, (off_t)(id * count * sizeof *cycles), SEEK_SET) != 0 ||
        fread(cycles, sizeof *cycles, count, lists) != count)
        return error_system(err, "read it", "a temporary file", errno);
    return true;
}

static void close_execution(void *reader)
{
    struct execution *execution = reader;
    if (execution->tile_lists)
        fclose(execution->tile_lists);
    free(execution->spans);
    free(execution->vertex_cycles);
    free(execution->vertex_sets);
    free(execution);
}

bool ipu_read_legacy_execution(struct ipu_model *model, const struct ipu_file *file,
                               struct error *err)
{
    static const struct legacy_rule rules[] = {
        {"profilerMode", read_mode},
        {"computeSetCyclesByTile.*", read_set_by_tile},
        {"computeSetCycles.*", read_set_cycles},
        {"externalExchangeCycles.*", read_exchange_by_tile},
        {"vertexCycles", read_vertex_cycles},
        {"vertexComputeSet", read_vertex_sets},
        {"simulation.cycles", read_cycles},
        {"simulation.tileCycles", read_tile_cycles},
        {"simulation.steps.*", read_step},
        {0},
    };
    struct execution *execution = mem_alloc(1, sizeof *execution);
    bool had_target = model->tiles;
    execution->model = model;
    ipu_keep_open(model, execution, close_execution);
    if (!legacy_read(model, file, "executionProfile", rules, execution, err))
        return false;
    if (execution->write_error)
        return error_system(err, "write it", "a temporary file", execution->write_error);
    if (!had_target && model->tiles && ipu_is_narrowed(model))
        return error_at(err, file->name, 0,
                        "--tile and --ipu need the graph profile too; name the folder with both");
    sum_vertices(execution);
    array_sort(execution->spans, execution->span_count, sizeof *execution->spans, compare_starts);
    if (execution->span_count)
        model->execution = (struct ipu_execution_source){
            execution, true, each_span, execution->tile_list_count ? tile_cycles : NULL};
    return true;
}
