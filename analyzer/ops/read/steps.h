/* What a run's steps were spent on, from step_trace_time.csv or analysis.db, and which of them
 * count. */
#ifndef OPS_READ_STEPS_H
#define OPS_READ_STEPS_H

#include "base/error.h"

enum activity { COMPUTING, COMMUNICATING, FREE, ACTIVITY_COUNT };

/* The mean over files of each activity's share. A zeroed one is empty. */
struct step_shares {
    double sums[ACTIVITY_COUNT];
    size_t files;
    double computing; /* in microseconds, over all of `steps` */
    size_t steps;
};

enum verdict {
    VERDICT_UNKNOWN,
    VERDICT_HOST_BOUND,
    VERDICT_COMPUTE_BOUND,
    VERDICT_COMMUNICATION_BOUND,
    VERDICT_BALANCED,
};

/* What --steps asks for. A zeroed one takes every step, and the calls outside them. */
struct step_choice {
    const char *text; /* borrowed */
    struct step_range {
        int64_t first, last;
    } * ranges; /* the caller frees them */
    size_t range_count;
};

bool step_choice_parse(struct step_choice *choice, const char *text, struct error *err);
bool step_is_chosen(const struct step_choice *choice, int64_t step);

enum { MOST_STEPS = 100000 };

/* The chosen steps of one file. The caller frees `rows` and `doubt`, even after a failure. */
struct step_file {
    struct step_row {
        int64_t id; /* negative if it has none */
        double times[ACTIVITY_COUNT];
    } * rows; /* as many as shares.steps */
    struct step_shares shares;
    char *doubt; /* why the times may have been misread, or NULL */
};

bool steps_read(const char *path, const struct step_choice *choice, struct step_file *file,
                struct error *err);
void steps_merge(struct step_shares *into, const struct step_shares *from);
/* NaN when empty. */
double steps_share(const struct step_shares *shares, enum activity activity);

enum verdict steps_verdict(const struct step_shares *shares);
/* NULL when unknown. */
const char *verdict_name(enum verdict verdict);

#endif
