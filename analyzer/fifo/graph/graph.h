/* The units of a design and the FIFOs between them. A zeroed struct is empty. */
#ifndef FIFO_GRAPH_GRAPH_H
#define FIFO_GRAPH_GRAPH_H

#include "base/error.h"
#include "base/index.h"
#include "fifo/graph/sides.h"

#include <stdio.h>

enum { MOST_FIFOS = 100000 }; /* in a graph, and in a report */

/* What graph.csv calls the ends that are no units. */
#define GRAPH_WIRE_START "(wire"
#define GRAPH_WIRE_FORMAT GRAPH_WIRE_START " %zu)"
#define GRAPH_UNKNOWN "(unknown)"

enum unit_role {
    ROLE_UNIT,
    ROLE_SOURCE, /* what feeds one FIFO from outside */
    ROLE_SINK,
    ROLE_WIRE,    /* between two FIFOs in series */
    ROLE_UNKNOWN, /* something in the design that writes or reads one FIFO */
};

/* What the harness saw of the input streams before a unit that reads no FIFO. */
enum feed {
    FEED_UNSEEN,
    FEED_STALLED, /* although its FIFO had room */
    FEED_UNHELD,  /* its own never had to wait */
    FEED_FREE,    /* they sent throughout the run, and never had to wait */
};

/* docs/reference/tables.md defines these. */
struct unit_stats {
    bool measured;
    struct clock clock; /* whose cycles these are: the fastest of its FIFOs' */
    uint64_t cycles, working, starved, blocked;
    uint64_t held; /* working cycles in which it left a word waiting */
    uint64_t first_read, last_read, first_write, last_write, write_cycles;
    uint64_t computing; /* idle cycles with no input, after which it wrote before it read again */
    uint64_t resting;   /* with no FIFO to read: pauses that last just until the design is empty */
};

struct unit {
    char *name;
    char *loop; /* the loop that holds it, or NULL */
    enum unit_role role;
    enum feed feed;
    size_t wire_number;       /* from 1 */
    size_t *inputs, *outputs; /* links. A start token is no input: it waits for a whole call */
    size_t input_count, output_count;
    struct unit_stats stats;
};

struct link {
    const char *name; /* NULL where two units meet with no FIFO */
    size_t from, to;
    uint64_t width, capacity, latency, frame_words; /* 0 when unknown */
    size_t fifo;                                    /* in the FIFO set; INDEX_NONE with no log */
    struct sides sides;
};

struct graph {
    struct unit *units;
    size_t unit_count, wire_count;
    struct link *links;
    size_t link_count;
    struct index unit_names, link_names, clock_names;
    size_t *unit_of_name, *link_of_name;
    bool takes_turns; /* measured: its units seem to have one frame among them at a time */
    bool is_from_rtl;
};

/* Finds or adds it. An empty name is outside the design, and gives INDEX_NONE. */
size_t graph_unit(struct graph *graph, const char *name);
/* The name that graph_unit would take for a unit. The caller frees it. */
char *graph_end_name(const struct graph *graph, size_t number) NEVER_NULL;
/* A nameless unit of one of the other roles. */
size_t graph_add_end(struct graph *graph, enum unit_role role, const char *label);
/* Gives it a source or a sink for an end that is INDEX_NONE. False if the name is taken. */
bool graph_add_link(struct graph *graph, struct link link);
/* Its own copy of the clocks' names goes with them. */
void graph_set_sides(struct graph *graph, struct link *link, const struct sides *sides);
/* For each of its links that says nothing of them. */
void graph_take_sides(struct graph *graph, const struct graph *from);
/* Whether any link's clocks are placed in time. If not, all cycles are the same. */
bool graph_has_clocks(const struct graph *graph);
const char *graph_keep_clock_name(struct graph *graph, const char *name);
/* Of a frame of so many words in. Its last word out may be short. */
static inline uint64_t link_frame_words_out(const struct link *link, uint64_t words)
{
    uint64_t out_width = link->sides.out_width;
    return out_width ? (words * link->width + out_width - 1) / out_width : words;
}

/* NULL if there is none. */
struct link *graph_find_link(const struct graph *graph, const char *name);
/* Gives units their `loop`: the FINNLoop of their FIFOs, or else a cycle of the graph. */
void graph_find_loops(struct graph *graph);
void graph_free(struct graph *graph);

/* Always false. */
bool refuse_many_fifos(const char *path, uint64_t line, struct error *err);

/* By content: FINN's ONNX, or graph.csv. */
bool graph_read(struct graph *graph, const char *path, struct error *err);
bool graph_read_csv(struct graph *graph, const char *path, struct error *err);
/* With `loop`, the model is that loop's body alone. With `bodies`, its loops are opened. */
bool graph_read_onnx(struct graph *graph, const char *path, const char *loop, bool bodies,
                     struct error *err);
void graph_write_csv(const struct graph *graph, FILE *out);

#endif
