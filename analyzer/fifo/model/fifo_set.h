/* The FIFOs that one report covers, and the designs that they belong to. */
#ifndef FIFO_MODEL_FIFO_SET_H
#define FIFO_MODEL_FIFO_SET_H

#include "base/progress.h"
#include "base/text.h"
#include "fifo/graph/graph.h"
#include "fifo/model/fifo.h"
#include "rtl/signal_map.h"

#define PHASE_UNBOUNDED "fifo_sizing"
#define PHASE_BOUNDED "stitched_ip_rtlsim"

/* FIFOs that were simulated together, and so share their cycle numbers. */
struct design {
    char *label; /* tells it from the others of a study */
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

struct study {
    struct fifo *fifos;
    size_t fifo_count;
    struct design *designs;
    size_t design_count;
    struct window window;
    bool keeps_activity; /* even for FIFOs outside any graph */
    struct spool spool;
    struct strings other_files; /* named like logs, but not FIFO logs */

    const struct signal_map *map; /* for waveforms; optional */
    struct lone_stream *streams;
    size_t stream_count;
    struct remark *remarks;
    size_t remark_count;
};

struct study *study_new(struct window window) NEVER_NULL;
void study_free(struct study *study);

/* Each is valid until the next is added. */
struct design *study_add_design(struct study *study, const char *label);
struct fifo *study_add_fifo(struct study *study, size_t design, const char *name);

/* Once all are added: ties FIFOs to the links of their names, and gives them their keys. */
void study_connect(struct study *study);
/* Replays every FIFO that has a path. */
bool study_read_logs(struct study *study, size_t jobs, const struct progress *progress,
                     struct error *err);

/* NULL for a link with no FIFO, or none of which anything is known. */
const struct fifo *study_fifo_of(const struct study *study, const struct link *link);
/* The cycle after the design's last transfer. */
uint64_t study_moved_until(const struct study *study, size_t design);
/* Whether its graph has a unit, and not only FIFOs with open ends. */
bool design_has_units(const struct design *design);

#endif
