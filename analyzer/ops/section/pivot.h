/* A profile's operators in order of time, each with its calls grouped by input shape. */
#ifndef OPS_SECTION_PIVOT_H
#define OPS_SECTION_PIVOT_H

#include "ops/read/profile.h"

struct shape_group {
    const struct op_type *type;
    const char *shapes; /* NULL if unknown */
    struct usage usage;
    double median;
    const struct variant **variants;
    size_t variant_count;
};

struct ranked_type {
    const struct op_type *type;
    struct shape_group *groups; /* longest mean first */
    size_t group_count;
};

/* It borrows the profile. */
struct pivot {
    const struct profile *profile;
    struct ranked_type *types; /* those that compute, then communication; most time first */
    size_t compute_count, top_count;
    struct shape_group *groups;
    size_t group_count;
    const struct variant **variants;
};

void pivot_build(struct pivot *pivot, const struct profile *profile, uint64_t top_n);
void pivot_free(struct pivot *pivot);
/* The groups of the top operators, most time first. The caller frees the array. */
const struct shape_group **pivot_heaviest_shapes(const struct pivot *pivot, size_t *count);

/* What a group's calls show together. Whatever is unknown is NaN. */
struct shape_figures {
    double ratios[PIPE_COUNT];
    enum pipe_id busiest;       /* PIPE_COUNT if no ratio is above 0 */
    struct dimensions heaviest; /* of the variant with most time */
    const struct variant *main; /* that variant */
    bool has_one_reading;       /* Equal inputs may give different outputs. */
    struct strings readings;    /* each as "M=32, K=1024, N=1024" */
    double tflops, peak_share;
    bool is_masked; /* then those two are upper bounds */
};

void shape_figures_find(const struct profile *profile, const struct shape_group *group,
                        struct shape_figures *figures);
/* The readings joined by "or", or NULL. The caller frees it. */
char *shape_figures_describe(const struct shape_figures *figures);
void shape_figures_free(struct shape_figures *figures);

/* As tables show them: NULL stays NULL, and no axes at all is "scalar". */
const char *shapes_label(const char *shapes);
/* Type and shapes: a finding's subject, and the key of rows and bars. The caller frees it. */
char *shape_group_name(const struct shape_group *group) NEVER_NULL;

/* Rounds off the floating-point error in a sum of decimal times. */
double tidy_time(double microseconds);

#endif
