#include "fifo/graph/graph.h"

#include "base/input/input.h"
#include "base/number.h"
#include "base/text.h"
#include "rtl/vitis.h"

#include <stdlib.h>
#include <string.h>

size_t graph_add_end(struct graph *graph, enum unit_role role, const char *label)
{
    *ARRAY_PUSH(graph->units, graph->unit_count) =
        (struct unit){.name = mem_strdup(label),
                      .role = role,
                      .wire_number = role == ROLE_WIRE ? ++graph->wire_count : 0};
    return graph->unit_count - 1;
}

size_t graph_unit(struct graph *graph, const char *name)
{
    if (!name[0])
        return INDEX_NONE;
    if (strcmp(name, GRAPH_UNKNOWN) == 0)
        return graph_add_end(graph, ROLE_UNKNOWN, "unknown");
    bool is_wire = string_starts_with(name, GRAPH_WIRE_START) && string_ends_with(name, ")");
    size_t known = graph->unit_names.count, number = index_add(&graph->unit_names, name);
    if (number == known)
        *ARRAY_PUSH(graph->unit_of_name, known) = is_wire ? graph_add_end(graph, ROLE_WIRE, "wire")
                                                          : graph_add_end(graph, ROLE_UNIT, name);
    return graph->unit_of_name[number];
}

char *graph_end_name(const struct graph *graph, size_t number)
{
    const struct unit *unit = &graph->units[number];
    if (unit->role == ROLE_WIRE)
        return mem_format(GRAPH_WIRE_FORMAT, unit->wire_number);
    if (unit->role == ROLE_UNKNOWN)
        return mem_strdup(GRAPH_UNKNOWN);
    return mem_strdup(unit->role == ROLE_UNIT ? unit->name : "");
}

const char *graph_keep_clock_name(struct graph *graph, const char *name)
{
    if (!name || !name[0])
        return NULL;
    size_t number = index_add(&graph->clock_names, name);
    return graph->clock_names.keys[number].bytes;
}

void graph_set_sides(struct graph *graph, struct link *link, const struct sides *sides)
{
    link->sides = *sides;
    for (struct clock *clock = link->sides.clocks; clock <= &link->sides.clocks[SIDE_OUT]; clock++)
        clock->name = graph_keep_clock_name(graph, clock->name);
}

void graph_take_sides(struct graph *graph, const struct graph *from)
{
    for (struct link *link = graph->links; link < graph->links + graph->link_count; link++) {
        const struct link *other = link->name ? graph_find_link(from, link->name) : NULL;
        if (!other || !other->sides.clocks[SIDE_IN].unit || link->sides.clocks[SIDE_IN].unit)
            continue;
        graph_set_sides(graph, link, &other->sides);
        link->width = other->width;
        link->latency = link->latency ? link->latency : other->latency;
    }
}

bool graph_has_clocks(const struct graph *graph)
{
    for (size_t i = 0; i < graph->link_count; i++)
        if (graph->links[i].sides.clocks[SIDE_IN].unit)
            return true;
    return false;
}

bool graph_add_link(struct graph *graph, struct link link)
{
    if (link.name) {
        size_t known = graph->link_names.count, number = index_add(&graph->link_names, link.name);
        if (number != known)
            return false;
        *ARRAY_PUSH(graph->link_of_name, known) = graph->link_count;
        link.name = graph->link_names.keys[number].bytes;
    }
    if (link.from == INDEX_NONE)
        link.from = graph_add_end(graph, ROLE_SOURCE, "source");
    if (link.to == INDEX_NONE)
        link.to = graph_add_end(graph, ROLE_SINK, "sink");
    link.fifo = INDEX_NONE;
    graph_set_sides(graph, &link, &link.sides);
    struct unit *from = &graph->units[link.from], *to = &graph->units[link.to];
    *ARRAY_PUSH(from->outputs, from->output_count) = graph->link_count;
    if (!link.name || to->role != ROLE_UNIT || !vitis_is_start_token(link.name))
        *ARRAY_PUSH(to->inputs, to->input_count) = graph->link_count;
    *ARRAY_PUSH(graph->links, graph->link_count) = link;
    return true;
}

struct link *graph_find_link(const struct graph *graph, const char *name)
{
    size_t number = index_find(&graph->link_names, name);
    return number == INDEX_NONE ? NULL : &graph->links[graph->link_of_name[number]];
}

void graph_free(struct graph *graph)
{
    for (size_t i = 0; i < graph->unit_count; i++) {
        free(graph->units[i].name);
        free(graph->units[i].loop);
        free(graph->units[i].inputs);
        free(graph->units[i].outputs);
    }
    free(graph->units);
    free(graph->links);
    free(graph->unit_of_name);
    free(graph->link_of_name);
    index_free(&graph->unit_names);
    index_free(&graph->link_names);
    index_free(&graph->clock_names);
    *graph = (struct graph){0};
}

bool refuse_many_fifos(const char *path, uint64_t line, struct error *err)
{
    return error_at(
        err, path, line,
        "there are more FIFOs than the limit of %s; take one part of the design at a time",
        number_grouped(MOST_FIFOS).text);
}

bool graph_read(struct graph *graph, const char *path, struct error *err)
{
    /* An ONNX model starts with field 1, its version; no text starts with that byte. */
    enum { ONNX_FIRST_BYTE = 0x08 };
    struct input *input = input_open(path, err);
    char first = 0;
    size_t length = 0;
    bool ok = input && (!input_size(input) || input_read(input, &first, 1, &length, err));
    input_close(input);
    if (!ok)
        return false;
    if (first == ONNX_FIRST_BYTE || string_ends_with(path, ".onnx"))
        return graph_read_onnx(graph, path, NULL, true, err);
    return graph_read_csv(graph, path, err);
}
