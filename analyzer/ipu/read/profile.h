/* What the parts of the reader of profile.pop share. */
#ifndef IPU_READ_PROFILE_H
#define IPU_READ_PROFILE_H

#include "ipu/container/database.h"

struct profile {
    struct ipu_model *model;
    struct database *database;
    size_t target_tiles; /* of all replicas, where the model's may be those of one */
    struct row_ids vertex_types, compute_sets, programs, steps, variables, lifetimes;
    uint64_t steps_before_run;                      /* with --run */
    struct query estimated_cycles, measured_cycles; /* each finds one IPU's list by its id */
};

void profile_read_graph(struct profile *profile);
void profile_read_programs(struct profile *profile);
void profile_read_memory(struct profile *profile);
void profile_read_variables(struct profile *profile);
/* Fails if --run names no run, or one whose steps cannot be told. */
bool profile_read_execution(struct profile *profile, const char *file, struct error *err);

/* A list with a value for each tile. False for NULL, and refused if its length is wrong. */
bool profile_tile_list(struct profile *profile, struct query *query, int column,
                       enum integer_encoding encoding, struct integer_list *list);
/* Such a list over the selected tiles. */
struct ipu_spread profile_spread(struct profile *profile, struct query *query, int column,
                                 enum integer_encoding encoding);
/* The sum of the lists in the columns from `first` on. Only its `sum` has a meaning. */
struct ipu_spread profile_sum(struct profile *profile, struct query *query, int first,
                              enum integer_encoding encoding);
/* Cycles over the selected tiles, from a column with an id for each IPU, into `lists`. */
struct ipu_spread profile_cycles(struct profile *profile, struct query *query, int column,
                                 struct query *lists);
/* The compiler's estimate: by ids in `column`, or as versions before 3.2 have it in the next. */
struct ipu_spread profile_estimate(struct profile *profile, struct query *query, int column);

#endif
