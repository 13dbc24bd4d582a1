/* FINN's graph. There a FIFO is a node, and here it is a link between two units. */
#include "fifo/graph/graph.h"

#include "base/input/input.h"
#include "base/text.h"
#include "onnx.pb-c.h"
#include "rtl/finn.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_NESTING = 16, MOST_BYTES_FOR_NODES = 256 << 20 };
#define LARGEST_MODEL ((size_t)2 << 30) /* protobuf's own limit */

/* A loop's body, whose inputs and outputs belong to the loop's unit. */
struct body {
    struct text bytes;
    char *prefix;
    size_t unit, nesting;
};

struct reading {
    struct graph *graph;
    const char *path;
    bool opens_bodies;
    struct body *bodies;
    size_t body_count;
};

struct level {
    const Onnx__Graph *model;
    const char *prefix;
    size_t outside; /* the unit at its edge, or INDEX_NONE */
    struct index tensors;
    size_t *producers; /* for each tensor, its node */
    size_t *ends;      /* for each FIFO node, the unit that reads it */
};

static const Onnx__Attribute *find_attribute(const Onnx__Node *node, const char *name)
{
    for (size_t i = 0; i < node->n_attribute; i++)
        if (node->attribute[i]->name && strcmp(node->attribute[i]->name, name) == 0)
            return node->attribute[i];
    return NULL;
}

static bool is_fifo(const Onnx__Node *node)
{
    return node->op_type && string_starts_with(node->op_type, FINN_FIFO_TYPE);
}

/* 0 when unknown. */
static uint64_t bits_of_type(const char *type)
{
    if (strcmp(type, "BIPOLAR") == 0 || strcmp(type, "BINARY") == 0)
        return 1;
    if (strcmp(type, "TERNARY") == 0)
        return 2;
    unsigned long bits = strtoul(type + strcspn(type, "0123456789"), NULL, 10);
    return bits <= UINT16_MAX ? bits : 0;
}

static void read_shape(const Onnx__Node *node, struct link *link)
{
    const Onnx__Attribute *shape = find_attribute(node, "folded_shape"),
                          *type = find_attribute(node, "dataType");
    if (!shape || shape->n_ints == 0)
        return;
    uint64_t words = 1;
    for (size_t i = 0; i < shape->n_ints; i++) {
        if (shape->ints[i] < 1 || shape->ints[i] > INT32_MAX || words > UINT32_MAX)
            return;
        words *= i + 1 < shape->n_ints ? (uint64_t)shape->ints[i] : 1;
    }
    link->frame_words = words;
    link->width =
        type && type->s ? (uint64_t)shape->ints[shape->n_ints - 1] * bits_of_type(type->s) : 0;
}

static char *name_of(const struct level *level, size_t number)
{
    const Onnx__Node *node = level->model->node[number];
    if (!node->name || !node->name[0])
        return mem_format("%s%s#%zu", level->prefix, node->op_type ? node->op_type : "node",
                          number);
    return mem_format("%s%s", string_starts_with(node->name, level->prefix) ? "" : level->prefix,
                      node->name);
}

static size_t unit_of(struct graph *graph, const struct level *level, size_t node)
{
    char *name = name_of(level, node);
    size_t unit = graph_unit(graph, name);
    if (level->prefix[0] && !graph->units[unit].loop)
        graph->units[unit].loop = mem_strndup(level->prefix, strlen(level->prefix) - 1);
    free(name);
    return unit;
}

static size_t producer_of(const struct level *level, const char *tensor)
{
    size_t number = tensor[0] ? index_find(&level->tensors, tensor) : INDEX_NONE;
    return number == INDEX_NONE || !level->producers ? INDEX_NONE : level->producers[number];
}

static void index_tensors(struct level *level)
{
    level->ends = mem_alloc(level->model->n_node, sizeof *level->ends);
    for (size_t node = 0; node < level->model->n_node; node++) {
        level->ends[node] = level->outside;
        for (size_t i = 0; i < level->model->node[node]->n_output; i++) {
            size_t known = level->tensors.count;
            if (index_add(&level->tensors, level->model->node[node]->output[i]) == known)
                *ARRAY_PUSH(level->producers, known) = node;
        }
    }
}

/* Finds what reads each FIFO, and links the units that meet with none. */
static void connect_inputs(struct graph *graph, struct level *level, size_t node)
{
    Onnx__Node *const *nodes = level->model->node;
    size_t unit = is_fifo(nodes[node]) ? INDEX_NONE : unit_of(graph, level, node);
    for (size_t i = 0; i < nodes[node]->n_input; i++) {
        size_t producer = producer_of(level, nodes[node]->input[i]);
        if (producer != INDEX_NONE && is_fifo(nodes[producer]))
            level->ends[producer] =
                unit == INDEX_NONE ? graph_add_end(graph, ROLE_WIRE, "wire") : unit;
        else if (producer != INDEX_NONE && unit != INDEX_NONE)
            graph_add_link(graph,
                           (struct link){.from = unit_of(graph, level, producer), .to = unit});
    }
}

static bool add_fifo(const struct reading *reading, const struct level *level, size_t node,
                     struct error *err)
{
    Onnx__Node *const *nodes = level->model->node;
    if (reading->graph->link_names.count == MOST_FIFOS)
        return refuse_many_fifos(reading->path, 0, err);
    size_t producer = nodes[node]->n_input ? producer_of(level, nodes[node]->input[0]) : INDEX_NONE;
    char *name = name_of(level, node);
    struct link link = {.name = name, .from = level->outside, .to = level->ends[node]};
    if (producer != INDEX_NONE)
        link.from = is_fifo(nodes[producer]) ? level->ends[producer]
                                             : unit_of(reading->graph, level, producer);
    read_shape(nodes[node], &link);
    bool ok = graph_add_link(reading->graph, link) ||
              error_at(err, reading->path, 0,
                       "two FIFOs are called '%s'; give the nodes unique names", name);
    free(name);
    return ok;
}

static void queue_body(struct reading *reading, const struct level *level, size_t node,
                       size_t nesting)
{
    const Onnx__Attribute *attribute = find_attribute(level->model->node[node], "body");
    if (!reading->opens_bodies || !attribute || !attribute->has_g)
        return;
    size_t unit = unit_of(reading->graph, level, node);
    struct body *body = ARRAY_PUSH(reading->bodies, reading->body_count);
    *body = (struct body){.prefix = mem_format("%s_", reading->graph->units[unit].name),
                          .unit = unit,
                          .nesting = nesting + 1};
    text_append_bytes(&body->bytes, attribute->g.data, attribute->g.len);
}

static bool refuse_model(const char *path, struct error *err)
{
    return error_at(err, path, 0,
                    "this is not a whole ONNX model; give one that FINN saved, or a graph.csv");
}

/* Two bytes of a file can unpack to a whole node, so unpacking has only so much memory. */
struct allowance {
    size_t left;
    bool ran_out;
};

static void *allocate(void *context, size_t size)
{
    struct allowance *allowance = context;
    allowance->ran_out |= size > allowance->left;
    allowance->left -= MIN(size, allowance->left);
    return allowance->ran_out ? NULL : mem_resize(NULL, size, 1);
}

static void release(void *context, void *block)
{
    (void)context;
    free(block);
}

static bool refuse_unpacking(const char *path, const struct allowance *allowance, struct error *err)
{
    if (!allowance->ran_out)
        return refuse_model(path, err);
    return error_at(err, path, 0,
                    "its nodes take more memory than the limit of 256 MiB; give a graph.csv");
}

static bool read_level(struct reading *reading, ProtobufCBinaryData bytes, struct body body,
                       struct error *err)
{
    if (body.nesting > DEEPEST_NESTING)
        return error_at(err, reading->path, 0,
                        "its loops nest deeper than the limit of %d; give a graph.csv",
                        DEEPEST_NESTING);
    struct allowance allowance = {.left = bytes.len + MOST_BYTES_FOR_NODES};
    Onnx__Graph *model = onnx__graph__unpack(&(ProtobufCAllocator){allocate, release, &allowance},
                                             bytes.len, bytes.data);
    if (!model)
        return refuse_unpacking(reading->path, &allowance, err);
    struct level level = {.model = model, .prefix = body.prefix, .outside = body.unit};
    index_tensors(&level);
    for (size_t node = 0; node < model->n_node; node++)
        connect_inputs(reading->graph, &level, node);
    bool ok = true;
    for (size_t node = 0; ok && node < model->n_node; node++) {
        if (is_fifo(model->node[node]))
            ok = add_fifo(reading, &level, node, err);
        else
            queue_body(reading, &level, node, body.nesting);
    }
    index_free(&level.tensors);
    free(level.producers);
    free(level.ends);
    onnx__graph__free_unpacked(model, NULL);
    return ok;
}

static Onnx__Model *load_model(const char *path, struct error *err)
{
    struct input *input = input_open(path, err);
    struct text bytes = {0};
    Onnx__Model *model = NULL;
    if (input && input_read_all(input, LARGEST_MODEL, &bytes, err)) {
        struct allowance allowance = {.left = bytes.length + MOST_BYTES_FOR_NODES};
        model = onnx__model__unpack(&(ProtobufCAllocator){allocate, release, &allowance},
                                    bytes.length, (const uint8_t *)bytes.data);
        if (!model)
            refuse_unpacking(path, &allowance, err);
    }
    text_free(&bytes);
    input_close(input);
    return model;
}

bool graph_read_onnx(struct graph *graph, const char *path, const char *loop, bool bodies,
                     struct error *err)
{
    Onnx__Model *model = load_model(path, err);
    if (!model)
        return false;
    struct reading reading = {.graph = graph, .path = path, .opens_bodies = bodies};
    struct body top = {.prefix = mem_format("%s%s", loop ? loop : "", loop ? "_" : ""),
                       .unit = INDEX_NONE};
    bool ok =
        model->has_graph ? read_level(&reading, model->graph, top, err) : refuse_model(path, err);
    for (size_t i = 0; i < reading.body_count; i++) {
        struct body body = reading.bodies[i];
        ok = ok && read_level(&reading,
                              (ProtobufCBinaryData){body.bytes.length, (uint8_t *)body.bytes.data},
                              body, err);
        text_free(&body.bytes);
        free(body.prefix);
    }
    free(reading.bodies);
    free(top.prefix);
    onnx__model__free_unpacked(model, NULL);
    graph_find_loops(graph);
    return ok;
}
