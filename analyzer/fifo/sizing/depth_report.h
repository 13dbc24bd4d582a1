/* Chosen depths, what they cost, and the files that hand them back to the design. */
#ifndef FIFO_SIZING_DEPTH_REPORT_H
#define FIFO_SIZING_DEPTH_REPORT_H

#include "fifo/sizing/storage.h"
#include "report/report.h"

/* How a depth in words becomes the parameter of a user's own FIFO. A zeroed one changes nothing. */
struct parameter_rule {
    bool counts_bytes, power_of_two;
    uint64_t least, multiple;
    uint64_t word_bytes; /* 0: its whole width, rounded up */
};

/* Why a search left a FIFO as deep as it is. A zeroed one says nothing. */
struct depth_reason {
    const char *text, *explanation;  /* "deadlock", for programs; "deadlocks at 16", for people */
    uint64_t failed_at, cycles_lost; /* the depth or value just below; each may be 0 */
    const char *shown_by;            /* what failed there, or NULL */
};

struct sized_fifo {
    const char *name, *scope;
    uint64_t width, frame_words; /* 0 when unknown */
    uint64_t peak_depth, depth;  /* 0 when unknown */
    const char *caveat;          /* why not to trust the depth, or NULL */
    struct parameter_rule rule;
    struct fifo_model model;
    bool is_modelled; /* it was simulated as that model, and not only costed */
    bool is_wire;     /* its depth of 0 is known, and costs nothing */
    /* Of a FIFO that was built as it is: the value of its setting, the latency that a run showed,
     * and its memory. Each is 0 otherwise. */
    uint64_t built_value, latency, memory_entries, memory_bits;
    uint64_t written_depth; /* 0 where it has none */
    uint64_t baseline_bits; /* that savings are against; 0 for those of its depth by peak */
    struct depth_reason reason;
};

struct sizing {
    struct sized_fifo *fifos;
    size_t count;
    bool is_unverified; /* a search could not verify them, which each file must say */
    bool has_no_graph;  /* and no option that would give one */
    bool shows_savings; /* in the terminal */
};

struct sizing_totals {
    uint64_t words, bits, luts, bram18, uram;
};

/* 0 when it cannot be known. */
uint64_t sized_parameter(const struct sized_fifo *fifo);
/* The words that a FIFO with that parameter holds. */
uint64_t sized_built_depth(const struct sized_fifo *fifo);

/* Of its memory, as it would be built. */
uint64_t sized_bits(const struct sized_fifo *fifo);
/* What it is estimated to take, as it would be built. */
struct storage sized_storage(const struct sized_fifo *fifo);

struct sizing_totals sizing_add_up(const struct sizing *sizing);

/* The table `depths`, which is also depths.csv; the totals; a chart; and the SystemVerilog package.
 */
void depth_report_add(const struct sizing *sizing, struct report *report);
/* Compares the two reports' `depths`. */
void depth_report_add_changes(const struct report *baseline, struct report *report);

#endif
