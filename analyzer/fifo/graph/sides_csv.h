/* The columns of graph.csv that hold a FIFO's clocks and its output's width. */
#ifndef FIFO_GRAPH_SIDES_CSV_H
#define FIFO_GRAPH_SIDES_CSV_H

#include "base/error.h"
#include "fifo/graph/sides.h"

#include <stdio.h>

#define SIDES_CSV_FIELDS                                                                       \
    {"in_clock", false}, {"in_mhz", false}, {"in_period", false}, {"in_start", false},         \
        {"out_clock", false}, {"out_mhz", false}, {"out_period", false}, {"out_start", false}, \
    {                                                                                          \
        "out_width", false                                                                     \
    }
#define SIDES_CSV_HEADER \
    ",in_clock,in_mhz,in_period,in_start,out_clock,out_mhz,out_period,out_start,out_width"

/* `cells` are those of SIDES_CSV_FIELDS, and the names are borrowed from them. `main_mhz` is 0 at
 * first, and is kept from row to row. The message names no file. */
bool sides_read_csv(struct sides *sides, const char *const *cells, uint64_t in_width,
                    double *main_mhz, struct error *err);
void sides_write_csv(const struct sides *sides, FILE *out);

#endif
