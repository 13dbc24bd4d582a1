/* What is live on some tiles at each step, and which variables make it up. */
#ifndef IPU_MODEL_USAGE_H
#define IPU_MODEL_USAGE_H

#include "ipu/model/model.h"

struct ipu_usage {
    struct ipu_range tiles;
    struct ipu_share
        *shares; /* one for each variable and lifetime, in the order of the variables */
    size_t share_count;
    uint64_t always_live_bytes; /* or IPU_UNKNOWN */
    uint64_t *by_step;          /* not-always-live bytes, or NULL */
    size_t peak_step;           /* the first with the most, or INDEX_NONE */
};

struct ipu_variable_size {
    size_t variable;
    uint64_t bytes, always_live_bytes;
    const struct ipu_share *shares;
    size_t share_count;
};

/* Whether or not it succeeds, the caller frees the result. */
bool ipu_usage_of(const struct ipu_model *model, struct ipu_range tiles, struct ipu_usage *usage,
                  struct error *err);
void ipu_usage_free(struct ipu_usage *usage);

/* The variables that are live at `step`, or all for INDEX_NONE; largest first. The caller frees
 * the result. */
struct ipu_variable_size *ipu_usage_variables(const struct ipu_model *model,
                                              const struct ipu_usage *usage, size_t step,
                                              size_t *count);
/* Appends the steps at which any of the shares is live: "always", or such as "3-4, 9". */
void ipu_append_lifetimes(struct text *out, const struct ipu_model *model,
                          const struct ipu_share *shares, size_t count);

/* What a tile must hold: with gaps, where the report has them. NULL if it has no sizes. */
const uint64_t *ipu_needed_bytes(const struct ipu_model *model);
/* The first of the tiles that need most, or INDEX_NONE. */
size_t ipu_fullest_tile(const struct ipu_model *model, struct ipu_range tiles);
/* Both IPU_UNKNOWN without sizes or a capacity. */
uint64_t ipu_excess_bytes(const struct ipu_model *model, size_t tile);
uint64_t ipu_tiles_out_of_memory(const struct ipu_model *model, struct ipu_range tiles);
/* IPU_UNKNOWN where the report cannot tell. */
uint64_t ipu_gap_bytes(const struct ipu_model *model, struct ipu_range tiles);

#endif
