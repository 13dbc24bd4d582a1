/* One run of a testbench. Several may go on at once. */
#ifndef SIMULATE_RUN_RUN_SPEC_H
#define SIMULATE_RUN_RUN_SPEC_H

#include "simulate/run/testbench.h"
#include "simulate/trial/trial.h"

struct run_spec {
    size_t stimulus;
    const struct stimulus *derived;   /* from that one, to take its place; optional */
    const struct run_result *counted; /* whose outputs give these their counts; optional */
    bool digests;                     /* its words, and goes on after a wrong one */
    uint64_t max_cycles;              /* in place of [run]'s, unless it is 0 */
    uint64_t calls; /* if not 0: so many of a block, on as much input as they take */
    bool only_describe;
    uint64_t frames_factor; /* 0 is 1 */
    bool is_as_generated;   /* each gauge has the latency of the FIFO that it replaces */
    bool stalls_outputs;    /* until the deadline, so that the FIFOs fill and show their capacity */
    bool drains;            /* go on after the last expected word, to see whether more come */
    bool records;           /* its outputs, so that it can be a reference */
    bool is_search;         /* silent, and stopped at the first wrong word */
    bool times_frames;      /* although it has a reference */
    const uint64_t *depths; /* for each gauge; NULL, or 0, is unbounded */
    const struct strings *log_paths;    /* for each gauge; NULL for no logs */
    const struct run_result *reference; /* whose outputs it must repeat; optional */
    uint64_t deadline;                  /* 0 for none */
    enum pace pace;                     /* against that reference */
    bool is_one_of_many;                /* that differ only in their depths */
    const char *activity;               /* for the progress line */
};

/* False if the simulator could not do its job; a design that fails is a result. A run that is
 * lost or killed is tried again. Whatever happens, the caller frees the result. */
bool run_simulator(struct testbench *bench, const struct run_spec *spec, struct run_result *result,
                   struct error *err);

/* Where a run that records keeps a sink's words. The caller frees it. */
char *plan_recording_path(const struct testbench *bench, size_t run, size_t stream);
/* For run_spec.c: the plan that sim/plan.c reads. */
void plan_write(const struct testbench *bench, const struct run_spec *spec, size_t number,
                const char *results_path, struct text *plan);

#endif
