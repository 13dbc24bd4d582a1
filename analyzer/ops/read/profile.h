/* An aggregated profile: its size depends on the distinct operators and shapes, not on the
 * calls. */
#ifndef OPS_READ_PROFILE_H
#define OPS_READ_PROFILE_H

#include "base/index.h"
#include "ops/dimensions/dimensions.h"
#include "ops/read/call_file.h"
#include "ops/read/device.h"
#include "ops/read/durations.h"
#include "ops/read/sources.h"
#include "ops/read/steps.h"

#include <stdio.h>

/* Times are in microseconds throughout. `calls` is NaN if an op_statistic has no Count. */
struct usage {
    double calls, time;
};

struct op_type {
    const char *name;
    bool is_communication;
    const struct shape_rule *rule; /* or NULL */
    struct usage usage;
    double shortest, longest, cpu_time;
    struct durations durations;
    bool has_summary; /* Some of its calls are known only from op_statistic. */
};

struct ratio_sums {
    double sums[PIPE_COUNT];
    uint32_t counts[PIPE_COUNT];
};

/* The calls of a type that are equal in every field that is analysed. */
struct variant {
    size_t type;
    enum core core;
    int64_t blocks;
    struct tensor_list inputs, outputs; /* without a rule, only the shapes of the inputs */
    struct usage usage;
    struct ratio_sums ratios;
    double core_times[SIDE_COUNT];
    struct durations durations;
    double longest;
};

/* Follows calls in order of start, to find how much of their time they share. */
struct overlap {
    int64_t last_start, busy_until; /* in nanoseconds */
    int64_t stream;                 /* of the call that ends last */
    double time;                    /* NaN if a start is unknown or out of order */
};

/* One device of one run. It may have no calls. */
struct rank {
    size_t run;
    int64_t device;
    struct usage compute, communication;
    struct usage all_compute; /* in every step, chosen or not */
    struct overlap compute_overlap, communication_overlap;
    size_t step_count, last_step; /* of its calls; the second indexes the profile's steps */
};

/* One step, summed over the ranks. */
struct step {
    int64_t id;
    size_t ranks; /* that have calls in it */
    struct usage compute, communication;
    bool is_timed; /* by the profiler, in `times` */
    double times[ACTIVITY_COUNT];
};

enum flaw_kind { FLAW_LEFT_OUT, FLAW_DAMAGED, FLAW_COUNTER, FLAW_MISMATCH, FLAW_KINDS };

/* Rows of one file that are wrong in one way. */
struct flaw {
    enum flaw_kind kind;
    size_t source;
    uint64_t count, first_line;
    char *first; /* what is wrong with the first */
};

struct profile {
    struct sources sources;
    struct op_type *types;
    size_t type_count;
    struct variant *variants;
    size_t variant_count;
    struct rank *ranks;
    size_t rank_count;
    struct step *step_list;
    size_t step_count;
    struct flaw *flaws;
    size_t flaw_count;

    struct usage compute, communication;
    struct step_shares steps, *run_steps;
    struct device device;
    bool devices_differ;
    bool has_calls, has_summary, has_types_from_names, has_310_ratios, has_kernel_info;
    uint64_t repeated_communication; /* rows that were dropped */
    uint64_t calls_outside_steps;    /* that have no step, or none that was chosen */
    int64_t first_step, last_step;   /* of all calls; the last is ID_UNKNOWN if none has one */

    FILE *call_log;                                  /* or NULL */
    struct index type_keys, variant_keys, rank_keys; /* They own the strings above. */
    struct index step_keys;
};

struct profile_request {
    struct source_request sources;
    bool logs_calls;
    size_t jobs;
    const struct progress *progress;
};

/* NULL on failure. */
struct profile *profile_load(const struct profile_request *request, struct error *err);
void profile_free(struct profile *profile);

/* Each finds or adds the call's entry, and returns its index. `key` is scratch space. */
size_t profile_type_of(struct profile *profile, const struct call *call, struct text *key);
size_t profile_variant_of(struct profile *profile, size_t type, const struct call *call,
                          struct text *key);
size_t profile_rank_of(struct profile *profile, size_t run, int64_t device);
size_t profile_step_of(struct profile *profile, int64_t id);
void profile_add_flaw(struct profile *profile, enum flaw_kind kind, size_t source, uint64_t line,
                      const char *what);

void variant_dimensions(const struct profile *profile, const struct variant *variant,
                        struct dimensions *dimensions);

static inline bool rank_has_calls(const struct rank *rank)
{
    return rank->compute.calls != 0 || rank->communication.calls != 0;
}

static inline void usage_add(struct usage *into, struct usage more)
{
    into->calls += more.calls;
    into->time += more.time;
}

#endif
