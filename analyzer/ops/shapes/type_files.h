/* The files <op_type>_shapes.csv. */
#ifndef OPS_SHAPES_TYPE_FILES_H
#define OPS_SHAPES_TYPE_FILES_H

#include "ops/section/pivot.h"
#include "report/report.h"

/* Attaches one for each top operator, and matmul_shapes.csv for all matrix products. They take
 * over the pivot's profile, which must have logged its calls, and free it with the report. */
void type_files_attach(struct report *report, const struct pivot *pivot, struct profile *profile);

#endif
