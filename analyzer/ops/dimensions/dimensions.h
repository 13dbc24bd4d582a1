/* Names for the sizes in a call's shapes, such as M, K and N. */
#ifndef OPS_DIMENSIONS_DIMENSIONS_H
#define OPS_DIMENSIONS_DIMENSIONS_H

#include "base/text.h"
#include "ops/dimensions/tensor.h"

/* In the order in which people read them. */
enum dimension {
    DIM_M,
    DIM_K,
    DIM_N,
    DIM_BATCH,
    DIM_GROUPS,
    DIM_TOKENS,
    DIM_HIDDEN,
    DIM_HEADS,
    DIM_KV_HEADS,
    DIM_HEAD_DIM,
    DIM_ROPE_DIM,
    DIM_KV_TOKENS,
    DIM_BLOCKS,
    DIM_BLOCK_SIZE,
    DIM_CHANNELS,
    DIM_HEIGHT,
    DIM_WIDTH,
    DIM_OUT_CHANNELS,
    DIM_OUT_HEIGHT,
    DIM_OUT_WIDTH,
    DIM_KERNEL_AREA,
    DIM_COUNT,
};

enum { DIM_UNKNOWN = -1 };

struct dimensions {
    int64_t sizes[DIM_COUNT];
    char rule[96];     /* how they were found, such as "matmul+transposed_b+bias" */
    char error[200];   /* why they were not; then no size is known */
    bool contradicted; /* the error is that the shapes cannot all be right */
    bool assumed;      /* the shapes allow another reading */

    /* Of a matrix product, or of attention. */
    double operations;      /* else 0 */
    bool is_masked;         /* it may skip some of those operations */
    unsigned bits;          /* of its arithmetic, if 8 or 16 */
    int64_t unaligned_axis; /* an inner axis that 256 does not divide, or 0 */
};

struct shape_rule {
    const char *types;  /* a pattern for fnmatch, in any letter case */
    const char *family; /* what --op calls it */
    const char *name;
    bool (*apply)(const struct tensor_list *inputs, const struct tensor_list *outputs,
                  struct dimensions *result);
};

/* NULL if the type has none. */
const struct shape_rule *shape_rule_for(const char *type);
void dimensions_find(const struct shape_rule *rule, const struct tensor_list *inputs,
                     const struct tensor_list *outputs, struct dimensions *result);

/* As a column, and as people write it. */
const char *dimension_name(enum dimension dimension);
const char *dimension_label(enum dimension dimension);
/* Appends "M=32, K=1024, N=1024", or nothing if no size is known. */
void dimensions_describe(const struct dimensions *dimensions, struct text *out);

#endif
