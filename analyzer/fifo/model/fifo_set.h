/* The FIFOs that one report covers, and the designs that they belong to. */
#ifndef FIFO_MODEL_FIFO_SET_H
#define FIFO_MODEL_FIFO_SET_H

#include "base/progress.h"
#include "base/text.h"
#include "fifo/graph/graph.h"
#include "fifo/model/fifo.h"
#include "rtl/finn.h"
#include "rtl/signal_map.h"

/* FIFOs that were simulated together, and so share a main clock. */
struct logged_design {
    char *label; /* tells it from the others of a set */
    char *graph_path;
    struct graph graph;
};

/* A handshake of a waveform that is no FIFO's. */
struct lone_stream {
    char *name;
    uint64_t cycles, words, stall_cycles, idle_cycles, last_cycle;
};

/* What the reader of a waveform has to say of it. */
struct remark {
    char *incomplete_file; /* which makes it a warning; NULL for a note */
    char *message;
};

struct fifo_set {
    struct fifo *fifos;
    size_t fifo_count;
    struct logged_design *designs;
    size_t design_count;
    struct window window;
    bool keeps_activity; /* even for FIFOs outside any graph */
    struct spool spool;
    /* Of the run, and of one with memories that answer at once, if that is far shorter; else 0. */
    uint64_t memory_cycles[2];
    struct strings other_files; /* named like logs, but not FIFO logs */

    const struct signal_map *map; /* for waveforms; optional */
    struct lone_stream *streams;
    size_t stream_count;
    struct remark *remarks;
    size_t remark_count;
};

struct fifo_set *fifo_set_new(struct window window) NEVER_NULL;
void fifo_set_free(struct fifo_set *set);

/* Each is valid until the next is added. */
struct logged_design *fifo_set_add_design(struct fifo_set *set, const char *label);
struct fifo *fifo_set_add_fifo(struct fifo_set *set, size_t design, const char *name);

/* Once all are added: ties FIFOs to the links of their names, and gives them their keys. */
void fifo_set_connect(struct fifo_set *set);

/* Fails, with the reason, if the set has FIFOs and an obstacle kept each from being measured. */
bool fifo_set_check_measured(const struct fifo_set *set, struct error *err);

/* NULL for a link with no FIFO, or none of which anything is known. */
const struct fifo *fifo_set_fifo_of(const struct fifo_set *set, const struct link *link);
/* Links a unit's row, node and findings, and is no FIFO's key. The caller frees it. */
char *fifo_set_unit_key(const struct fifo_set *set, size_t design, const struct unit *unit);
/* The cycle after the design's last transfer. */
uint64_t fifo_set_moved_until(const struct fifo_set *set, size_t design);
/* The same where the run's own end follows it. NO_CYCLE if --to ends it, or nothing moved. */
uint64_t fifo_set_quiet_from(const struct fifo_set *set, size_t design);
/* Whether its graph has a unit, and not only FIFOs with open ends. */
bool design_has_units(const struct logged_design *design);

#endif
