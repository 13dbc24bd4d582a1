/* Recognises the FIFOs that Vitis HLS and FINN generate, which nobody edits. */
#ifndef RTL_SOURCE_GENERATED_FIFO_H
#define RTL_SOURCE_GENERATED_FIFO_H

#include "rtl/netlist/netlist.h"

/* A parameter that marks such a module once a gauge has taken the place of its body. */
#define REPLACED_MARK "FLOWGAUGE_REPLACED"

/* The strings are static. */
struct generated_fifo {
    const char *model;    /* as in [gauge] */
    const char *memory;   /* as a ram_style */
    uint64_t depth;       /* that the generator was asked for */
    uint64_t width;       /* of the words that it stores */
    uint64_t capacity;    /* 0 where only the model tells */
    const char *why_kept; /* a clause, if no gauge can stand for it; otherwise NULL */
};

bool generated_fifo_find(const struct netlist *netlist, size_t instance,
                         struct generated_fifo *fifo);

#endif
