/* Where a run's cycles go: by IPU and kind, and by step. One pass over the spans. */
#ifndef IPU_MODEL_CYCLES_H
#define IPU_MODEL_CYCLES_H

#include "ipu/model/model.h"

struct ipu_activity {
    uint64_t steps[IPU_KINDS];
    uint64_t step_cycles[IPU_KINDS]; /* the steps' lengths, which may overlap */
    /* The cycles in which a step of this kind or an earlier one ran, and where the last ended. */
    uint64_t covered[IPU_KINDS], covered_until[IPU_KINDS];
};

/* All executions of one step on one IPU. */
struct ipu_cost {
    const char *name, *type;
    enum ipu_kind kind;
    size_t ipu, program;
    uint64_t count, cycles, longest, active_tiles;
    double rated_cycles, balanced_cycles; /* with a known balance; times that balance */
};

/* How often compute steps had one list of cycles by tile. */
struct ipu_tile_list {
    uint64_t id, count;
    size_t ipu;
};

struct ipu_cycles {
    uint64_t end; /* of the last step, or IPU_UNKNOWN */
    uint64_t span_count;
    struct ipu_activity *ipus;
    size_t ipu_count;
    struct ipu_cost *costs; /* costliest first */
    size_t cost_count;
    struct ipu_tile_list *tile_lists;
    size_t tile_list_count;
};

/* Whether or not it succeeds, the caller frees the result. */
bool ipu_cycles_of(const struct ipu_model *model, struct ipu_cycles *cycles, struct error *err);
void ipu_cycles_free(struct ipu_cycles *cycles);

/* The IPU's cycles that count for this kind alone. */
uint64_t ipu_activity_cycles(const struct ipu_activity *activity, enum ipu_kind kind);
/* The mean over its executions, weighted by their cycles; or NaN. */
double ipu_cost_balance(const struct ipu_cost *cost);
/* Whether --tile and --ipu leave this IPU's spans in. */
bool ipu_is_selected(const struct ipu_model *model, size_t ipu);
/* The tiles that a span of this IPU covers. */
struct ipu_range ipu_span_tiles(const struct ipu_model *model, size_t ipu);

#endif
