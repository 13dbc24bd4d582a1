/* What a FIFO costs on an AMD FPGA, built as its model builds it. These are estimates. */
#ifndef FIFO_SIZING_STORAGE_H
#define FIFO_SIZING_STORAGE_H

#include "fifo/sizing/fifo_model.h"

struct storage {
    const char *style; /* shift_register, distributed_ram, block_ram or ultra_ram */
    uint64_t luts, bram18, uram;
};

/* `width` must not be 0. */
struct storage storage_estimate(struct fifo_model model, uint64_t depth, uint64_t width);

#endif
