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
};

/* One device of one run. */
struct rank {
    size_t run;
    int64_t device;
    struct usage compute, communication;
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
    struct flaw *flaws;
    size_t flaw_count;

    struct usage compute, communication;
    struct step_shares steps, *run_steps;
    struct device device;
    bool devices_differ;
    bool has_calls, has_summary, has_types_from_names, has_310_ratios;
    uint64_t repeated_communication; /* rows that were dropped */

    FILE *call_log;                                  /* or NULL */
    struct index type_keys, variant_keys, rank_keys; /* They own the strings above. */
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
void profile_add_flaw(struct profile *profile, enum flaw_kind kind, size_t source, uint64_t line,
                      const char *what);

void variant_dimensions(const struct profile *profile, const struct variant *variant,
                        struct dimensions *dimensions);

static inline void usage_add(struct usage *into, struct usage more)
{
    into->calls += more.calls;
    into->time += more.time;
}

#endif
