/* graph.json and graph.cbor, the compile-time profile of SDKs up to 2.1. */
#include "ipu/model/program_tree.h"
#include "ipu/read/legacy.h"
#include "ipu/read/readers.h"

#include <stdlib.h>
#include <string.h>

struct counts {
    uint64_t tiles, tiles_per_ipu;
};

static void read_target(struct legacy *legacy)
{
    struct ipu_model *model = legacy->model;
    struct counts *counts = legacy->context;
    json_t *target = document_value(legacy->document);
    counts->tiles = amount_of_json(json_object_get(target, "numTiles"));
    counts->tiles_per_ipu = amount_of_json(json_object_get(target, "tilesPerIPU"));
    model->bytes_per_tile = amount_of_json(json_object_get(target, "bytesPerTile"));
    model->clock_hz = amount_of_json(json_object_get(target, "clockFrequency"));
    ipu_add_property(model, "target", "type", legacy_text_of(legacy, target, "type"));
    json_decref(target);
    legacy->done = true;
}

static void read_graph_size(struct legacy *legacy)
{
    struct ipu_model *model = legacy->model;
    json_t *graph = document_value(legacy->document);
    model->graph_compute_sets = amount_of_json(json_object_get(graph, "numComputeSets"));
    model->graph_vertices = amount_of_json(json_object_get(graph, "numVertices"));
    model->graph_edges = amount_of_json(json_object_get(graph, "numEdges"));
    model->graph_variables = amount_of_json(json_object_get(graph, "numVars"));
    json_decref(graph);
}

static void read_measure(struct legacy *legacy)
{
    /* The end of each path, in the order of enum ipu_measure. */
    static const char *const names[IPU_MEASURES] = {
        ".total",          ".totalIncludingGaps",
        ".nonInterleaved", ".nonInterleavedIncludingGaps",
        ".interleaved",    ".interleavedIncludingGaps",
        ".overflowed",     ".overflowedIncludingGaps",
        ".bytesByTile",    ".maxBytesByTile",
    };
    for (size_t measure = 0; measure < IPU_MEASURES; measure++) {
        if (string_ends_with(text_string(&legacy->path), names[measure])) {
            free(legacy->model->tile_bytes[measure]);
            legacy->model->tile_bytes[measure] = legacy_by_tile(legacy);
            return;
        }
    }
    document_skip(legacy->document);
}

static void read_category(struct legacy *legacy)
{
    struct ipu_category *category = ipu_category_named(legacy->model, legacy->keys[0]);
    if (!category)
        document_refuse(legacy->document, "it has more than %d categories", IPU_MOST_CATEGORIES);
    uint64_t *by_tile = legacy_by_tile(legacy);
    if (category && by_tile)
        ipu_add_category_bytes(legacy->model, category, by_tile,
                               string_ends_with(text_string(&legacy->path), ".overlapped"));
    free(by_tile);
}

/* The lists about these come in any order, so whichever is first makes the entry. */
static struct ipu_vertex_type *vertex_type(struct legacy *legacy)
{
    struct ipu_model *model = legacy->model;
    while (model->vertex_type_count <= legacy->place)
        ARRAY_PUSH(model->vertex_types, model->vertex_type_count)->state_bytes = IPU_UNKNOWN;
    return &model->vertex_types[legacy->place];
}

static struct ipu_compute_set *compute_set(struct legacy *legacy)
{
    struct ipu_model *model = legacy->model;
    while (model->compute_set_count <= legacy->place)
        (void)ARRAY_PUSH(model->compute_sets, model->compute_set_count);
    return &model->compute_sets[legacy->place];
}

static struct ipu_exchange *exchange(struct legacy *legacy)
{
    struct ipu_model *model = legacy->model;
    while (model->exchange_count <= legacy->place) {
        const char *name = ipu_keep_format(model, "exchange %zu", model->exchange_count);
        *ARRAY_PUSH(model->exchanges, model->exchange_count) =
            (struct ipu_exchange){.name = name, .type = "DoExchange"};
    }
    return &model->exchanges[legacy->place];
}

static void read_vertex_name(struct legacy *legacy)
{
    vertex_type(legacy)->name = legacy_name(legacy);
}

static void read_vertex_bytes(struct legacy *legacy)
{
    struct ipu_vertex_type *type = vertex_type(legacy);
    struct ipu_spread bytes = legacy_spread(legacy);
    if (strcmp(legacy->keys[0], "codeBytes") == 0) {
        type->code_bytes = bytes;
    } else {
        type->data_bytes.known |= bytes.known;
        type->data_bytes.sum += bytes.sum;
    }
}

static void read_set_name(struct legacy *legacy)
{
    compute_set(legacy)->name = legacy_name(legacy);
}

static void read_set_vertices(struct legacy *legacy)
{
    struct ipu_compute_set *set = compute_set(legacy);
    bool are_types = strstr(text_string(&legacy->path), ".vertexTypes.");
    size_t count;
    uint64_t *numbers = legacy_numbers(legacy, IPU_MOST_TILES, &count);
    for (size_t i = 0; i < count; i++) {
        if (i == set->vertex_type_count)
            *ARRAY_PUSH(set->vertices, set->vertex_type_count) =
                (struct ipu_vertices){INDEX_NONE, IPU_UNKNOWN};
        if (are_types)
            set->vertices[i].type = numbers[i];
        else if (!ipu_is_narrowed(legacy->model))
            set->vertices[i].count = numbers[i];
    }
    free(numbers);
}

static void read_set_estimate(struct legacy *legacy)
{
    compute_set(legacy)->estimated_cycles = legacy_spread(legacy);
}

static void read_exchange(struct legacy *legacy)
{
    struct ipu_exchange *entry = exchange(legacy);
    const char *key = legacy->keys[0];
    struct ipu_spread *figure = strcmp(key, "codeBytesByTile") == 0       ? &entry->code_bytes
                                : strcmp(key, "bytesSentByTile") == 0     ? &entry->sent_bytes
                                : strcmp(key, "bytesReceivedByTile") == 0 ? &entry->received_bytes
                                : strcmp(key, "cyclesByTile") == 0        ? &entry->estimated_cycles
                                                                          : NULL;
    if (figure)
        *figure = legacy_spread(legacy);
    else
        document_skip(legacy->document);
}

static void read_program(struct legacy *legacy)
{
    json_t *value = document_value(legacy->document);
    struct ipu_program *program = ipu_add_program(legacy->model, legacy->model->program_count,
                                                  legacy_text_of(legacy, value, "type"));
    const json_t *children = json_object_get(value, "children");
    program->name = legacy_text_of(legacy, value, "name");
    program->compute_set = amount_of_json(json_object_get(value, "computeSet"));
    for (size_t i = 0; i < json_array_size(children); i++)
        *ARRAY_PUSH(program->children, program->child_count) =
            amount_of_json(json_array_get(children, i));
    json_decref(value);
}

static void read_live_node(struct legacy *legacy, size_t depth)
{
    struct ipu_model *model = legacy->model;
    struct document *document = legacy->document;
    size_t step = model->step_count;
    uint64_t bytes = IPU_UNKNOWN;
    *ARRAY_PUSH(model->steps, model->step_count) = (struct ipu_step){step, INDEX_NONE, depth, 0};
    for (bool is_map = document_enter(document, DOCUMENT_MAP); is_map && document_next(document);) {
        if (document_key_is(document, "bytes"))
            bytes = document_amount(document);
        else if (!document_key_is(document, "children"))
            document_skip(document);
        else if (document_enter(document, DOCUMENT_LIST))
            while (document_next(document))
                read_live_node(legacy, depth + 1);
    }
    if (bytes == IPU_UNKNOWN)
        document_refuse(document, "a step in %s has no bytes", text_string(&legacy->path));
    model->steps[step].not_always_live_bytes = bytes;
}

static void read_live_tree(struct legacy *legacy)
{
    read_live_node(legacy, 0);
}

/* References could not be checked while their targets were still to come. */
static bool check_references(struct ipu_model *model, const char *file, struct error *err)
{
    for (size_t i = 0; i < model->program_count; i++) {
        struct ipu_program *program = &model->programs[i];
        if (program->compute_set >= model->compute_set_count)
            program->compute_set = INDEX_NONE;
        for (size_t child = 0; child < program->child_count; child++)
            if (program->children[child] >= model->program_count)
                return error_at(err, file, 0,
                                "it is corrupt: program %zu has a child that is not there; capture "
                                "the report again",
                                i);
    }
    for (size_t i = 0; i < model->compute_set_count; i++) {
        struct ipu_compute_set *set = &model->compute_sets[i];
        size_t kept = 0;
        for (size_t at = 0; at < set->vertex_type_count; at++)
            if (set->vertices[at].type < model->vertex_type_count)
                set->vertices[kept++] = set->vertices[at];
        set->vertex_type_count = kept;
    }
    return true;
}

/* The liveness trees name no programs, so they are matched only where their shapes agree. */
static void match_steps(struct ipu_model *model)
{
    size_t count;
    struct ipu_tree_node *nodes = ipu_program_tree(model, &count);
    bool same = count == model->step_count;
    for (size_t i = 0; same && i < count; i++)
        same = nodes[i].depth == model->steps[i].depth;
    for (size_t i = 0; same && i < count; i++)
        model->steps[i].program = nodes[i].program;
    free(nodes);
}

bool ipu_read_legacy_graph(struct ipu_model *model, const struct ipu_file *file, struct error *err)
{
    static const struct legacy_rule first[] = {{"target", read_target}, {0}};
    static const struct legacy_rule rest[] = {
        {"graph", read_graph_size},
        {"vertexTypes.names.*", read_vertex_name},
        {"computeSets.names.*", read_set_name},
        {"computeSets.vertexTypes.*", read_set_vertices},
        {"computeSets.vertexCounts.*", read_set_vertices},
        {"computeSets.cycleEstimates.cyclesByTile.*", read_set_estimate},
        {"exchanges.*.*", read_exchange},
        {"programs.*", read_program},
        {"memory.byTile.*", read_measure},
        {"memory.byCategory.*.*.nonOverlapped", read_category},
        {"memory.byCategory.*.*.overlapped", read_category},
        {"memory.byVertexType.*.*", read_vertex_bytes},
        {"memory.liveness.alwaysLive.bytesByTile", read_measure},
        {"memory.liveness.notAlwaysLive.maxBytesByTile", read_measure},
        {"memory.liveness.notAlwaysLive.byProgram.*", read_live_tree},
        {0},
    };
    /* The target may come last, and every list is checked against it. */
    struct counts counts = {IPU_UNKNOWN, IPU_UNKNOWN};
    if (!legacy_read(model, file, "graphProfile", first, &counts, err))
        return false;
    if (counts.tiles == IPU_UNKNOWN)
        return error_at(err, file->name, 0,
                        "target.numTiles is missing or no whole number; capture the report again");
    if (!ipu_set_tiles(model, counts.tiles, counts.tiles_per_ipu, file->name, err) ||
        !legacy_read(model, file, "graphProfile", rest, NULL, err) ||
        !check_references(model, file->name, err))
        return false;
    ipu_share_names(model);
    match_steps(model);
    return true;
}
