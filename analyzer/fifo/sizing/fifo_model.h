/* The FIFO that a generator builds for a given depth. See docs/reference/fifo-models.md. */
#ifndef FIFO_SIZING_FIFO_MODEL_H
#define FIFO_SIZING_FIFO_MODEL_H

#include <stdbool.h>
#include <stdint.h>

/* In the order of the choices of [gauge] model, which lack the last. With none, memory is laid out
 * as by MODEL_FINN. */
enum model_kind { MODEL_NONE, MODEL_FINN, MODEL_Q_SRL, MODEL_VITIS, MODEL_MEASURED };

enum memory_style { MEMORY_AUTO, MEMORY_SHIFT, MEMORY_DISTRIBUTED, MEMORY_BLOCK, MEMORY_ULTRA };

/* A FIFO at the one depth that it was seen at. Its capacity and memory grow with that, word for
 * word.
 */
struct measured_fifo {
    uint64_t depth, capacity, entries, latency;
    uint64_t least_depth;
};

/* A zeroed one is no model. */
struct fifo_model {
    enum model_kind kind;
    enum memory_style asked;
    /* RTL that keeps its words in one array, of which `written` tells. Where that is MEMORY_AUTO,
     * synthesis chooses between LUTs and `asked`, or else block RAM. */
    bool is_plain;
    enum memory_style written;
    struct measured_fifo measured; /* for MODEL_MEASURED */
};

/* How words get from the memory to the output. */
enum read_path {
    READ_PLAIN,    /* as in a gauge of that capacity and latency */
    READ_STALLING, /* through stages that all stop while the output is stalled */
    READ_QUEUED,   /* through stages that never stop, into a queue */
};

struct built_fifo {
    uint64_t depth; /* the legal one to ask for, which may be larger */
    enum memory_style style;
    bool is_vivados; /* FINN leaves it to Vivado's AXI4-Stream Data FIFO */
    uint64_t capacity, latency;
    uint64_t entries[2]; /* of its memory, which may be in two parts */
    enum read_path read_path;
    uint64_t queue_words;
};

enum { Q_SRL_MOST_DEPTH = 256, VIVADO_MOST_DEPTH = 32768 };

struct built_fifo fifo_model_build(struct fifo_model model, uint64_t depth, uint64_t width);
/* The least depth that is worth asking for, of those with the same latency as `depth`. */
uint64_t fifo_model_least_alike(struct fifo_model model, uint64_t depth, uint64_t width);
/* Whether a memory that was asked for would be mostly empty at that depth, and so gives way. */
bool fifo_model_drops_style(struct fifo_model model, uint64_t depth);
/* From [gauge] model, and from a ram_style. */
enum model_kind model_kind_named(const char *name);
enum memory_style memory_style_named(const char *name);
const char *memory_style_name(enum memory_style style);

#endif
