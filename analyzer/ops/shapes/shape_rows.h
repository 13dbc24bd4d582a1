/* A row for each call, with its dimensions: what `shapes` writes, and <op_type>_shapes.csv. */
#ifndef OPS_SHAPES_SHAPE_ROWS_H
#define OPS_SHAPES_SHAPE_ROWS_H

#include "ops/read/profile.h"
#include "report/folder/row_file.h"

/* Both are borrowed. The profile must have logged its calls. */
struct shape_selection {
    const struct profile *profile;
    const bool *chosen; /* for each of its types */
};

/* It borrows the selection. */
struct row_source shape_rows(const struct shape_selection *selection);

#endif
