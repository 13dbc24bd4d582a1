/* The driver at work, for the files that take its steps. */
#ifndef SIMULATE_SIZE_SIZER_H
#define SIMULATE_SIZE_SIZER_H

#include "simulate/search/search.h"
#include "simulate/size/answer.h"
#include "simulate/trial/budget.h"

/* What the design as written bears only so much of. */
enum limit_kind { LIMIT_NONE, LIMIT_PACKET, LIMIT_PAUSE, LIMIT_RUN, LIMIT_KIND_COUNT };

/* How a run of stress traffic compares with its twin. */
struct grade {
    enum run_status status;
    enum agreement agreement;
    bool breaks_protocol;
    uint64_t silent;              /* the outputs that gave no word while another was held */
    uint64_t changed, miscounted; /* those that gave other words, and another number of them */
};

/* A scenario, and what a trial must do in it. */
struct requirement {
    struct scenario scenario;
    char *label;
    struct outcome reference;   /* whose words it must repeat; or, under stress, */
    const struct outcome *twin; /* what it is graded against, */
    struct grade demand;        /* and the worst grade that will do */
    enum limit_kind limit;      /* at which the scenario stands */
    bool is_given_up;           /* since no legal values meet it */
    uint64_t digest;            /* once it is required: of it and those before it */
};

struct sizer {
    const struct problem *problem;
    struct design *design;
    const struct backend *backend;
    const struct goal *goal;
    struct answer *answer;
    struct budget budget;

    struct requirement **known; /* each that was ever made */
    /* What every trial must pass: the stimuli, then each scenario that an answer has failed. */
    struct requirement **required;
    size_t known_count, required_count;
    size_t referenced_count; /* those that `full_speed` was found with */

    uint64_t *full_speed; /* the values of the references, */
    bool loses_words;     /* and whether those fail, or a FIFO loses words in them */
    double reference_seconds;
    enum fifo_kind fifos;    /* of the trials that decide */
    struct outcome *written; /* for each scenario that is configured */
    size_t written_count;
    struct stress *stress; /* NULL until it is first tried */
    struct outcome failure;
};

static inline size_t sizer_stimuli(const struct sizer *sizer)
{
    return sizer->backend->stimuli.count;
}

/* The kind that verifies. */
static inline enum fifo_kind sizer_real_fifos(const struct sizer *sizer)
{
    return sizer->design->has_patched_gauges ? FIFOS_REAL : FIFOS_MODELLED;
}

uint64_t *sizer_copy(const struct sizer *sizer, const uint64_t *values) NEVER_NULL;
bool sizer_are_same(const struct sizer *sizer, const uint64_t *a, const uint64_t *b);

/* sizer.c */
/* With no reference yet. It takes the label. */
struct requirement *sizer_add_scenario(struct sizer *sizer, struct scenario scenario,
                                       char *label) NEVER_NULL;
void sizer_require(struct sizer *sizer, struct requirement *requirement);
/* Those that were given up; and with `all`, every one of stress traffic. */
void sizer_drop_stress(struct sizer *sizer, bool all);
/* Whether their runs are all that is required, and so are known to pass. */
bool sizer_are_references(const struct sizer *sizer, const uint64_t *values);
/* The run that holds those values against a requirement. Only a stimulus is timed. */
struct trial sizer_trial(const struct sizer *sizer, const struct requirement *requirement,
                         const uint64_t *values, enum fifo_kind fifos, double slack);
/* An entry that settles the trial's values and FIFOs for all that is required, or NULL. */
const struct journal_entry *sizer_find(const struct sizer *sizer, struct trial trial, double slack);
/* Makes one. Several threads may call it at once. */
bool sizer_record(struct sizer *sizer, struct trial trial, double slack, struct error *err);
/* One of those two, charged to the budget. NULL on failure. */
const struct journal_entry *sizer_try(struct sizer *sizer, struct trial trial, double slack,
                                      struct error *err);
/* Runs that trial with the outputs held back, and raises the capacities in `levels`. */
bool sizer_fill(const struct sizer *sizer, struct trial trial, struct fifo_level *levels,
                struct error *err);

/* full_speed.c: gives each requirement its reference: with exact settings unbounded, and the others
 * raised until nothing improves. For a design that always fails, that is the last run. */
bool sizer_find_full_speed(struct sizer *sizer, struct error *err);

/* variables.c: the settings at their present ladders. The caller closes it, whatever happens. */
bool sizer_open_space(const struct sizer *sizer, double slack, struct search_space *space,
                      struct error *err);
void sizer_close_space(struct search_space *space);

/* lower.c: lowers values that pass until none can go down a step, or the budget is spent. After a
 * failure they are the best so far. */
bool sizer_lower(struct sizer *sizer, uint64_t *values, double slack, struct error *err);

enum next_step {
    STEP_DONE,
    STEP_SEARCH,     /* a scenario has joined the requirements */
    STEP_START_OVER, /* from new references */
};

/* start.c: once the first references have passed, runs the design as written, and opens the
 * journal. */
bool sizer_begin(struct sizer *sizer, struct error *err);
/* Gives the solution values that pass, or else fails the design or sets `next`. */
bool sizer_choose_start(struct sizer *sizer, struct solution *solution, enum next_step *next,
                        struct error *err);
/* Each setting that has none keeps that of the references. The caller frees them. */
uint64_t *sizer_written_values(const struct sizer *sizer) NEVER_NULL;

/* what_if.c: what we assume of the traffic may not decide a setting. So a trial must also keep the
 * speed under other assumptions, and a setting that only those hold up is left as written. */
void sizer_require_what_ifs(struct sizer *sizer);
/* Makes each milder, or gives it up, that fails even with the deepest FIFOs. Gives whether one did.
 */
bool sizer_ease_what_ifs(struct sizer *sizer);
/* `below` is the trial of that setting's step below the answer, or NULL. Full speed is then that of
 * the value as written, whether that is more or less, so the search starts over. */
bool sizer_leave_if_assumed(struct sizer *sizer, size_t number, const struct journal_entry *below,
                            enum next_step *next, struct error *err);
void sizer_doubt_what_ifs(const struct sizer *sizer, struct verdict *verdict);

/* reasons.c */
bool sizer_give_reasons(struct sizer *sizer, struct error *err);
/* Once the reasons are given: adds a margin for metastability to each FIFO between unrelated clocks
 * that would lose words with less. Gives whether any value rose. */
bool sizer_raise_crossings(struct sizer *sizer, struct solution *solution);
void sizer_leave_unused(struct sizer *sizer);
/* Leaves as written what filled up in `stuck`, a run of the design as written on that data. */
void sizer_leave_filled(struct sizer *sizer, const uint64_t *values, const struct outcome *stuck,
                        const char *data);
/* Leaves as written each setting that a limit keeps from going lower. Where that changed a
 * value, it sets `next`. */
bool sizer_leave_at_limits(struct sizer *sizer, struct solution *solution, enum next_step *next,
                           struct error *err);

/* stress.c: gives the scenarios that those values fail, at most one of each kind. `was_tried` is
 * false if the design as written passes none. */
bool stress_check(struct sizer *sizer, const uint64_t *values,
                  struct requirement *failed[LIMIT_KIND_COUNT], bool *was_tried, struct error *err);
/* tolerance.c: fills the answer's tolerances, for the values that were checked last. */
bool stress_measure(struct sizer *sizer, const uint64_t *values, struct error *err);
enum run_status stress_judge(const struct stress *stress, const struct requirement *requirement,
                             const struct outcome *outcome);
void stress_close(struct stress *stress);

/* verify.c */
/* What the checks of one solution remember from one search to the next. A zeroed one is new. */
struct checks {
    struct requirement **longer; /* for each stimulus, its run of more frames */
    uint64_t *before_longer;     /* the values that failed such a run, */
    size_t required_before;      /* and what was required of them */
    bool is_source_faster;       /* than the design, so that no depth will do */
};
/* Rounded up, as the FIFOs would be built. The caller frees them. */
uint64_t *sizer_built_values(const struct sizer *sizer, const uint64_t *values) NEVER_NULL;
/* Sets the solution's run and verdict, or else the answer's failure. */
bool sizer_verify(struct sizer *sizer, struct solution *solution, struct checks *checks,
                  enum next_step *next, struct error *err);
/* Adds a doubt for each FIFO that was not sized, or could not be tried larger. */
void sizer_doubt_settings(const struct sizer *sizer, const uint64_t *values,
                          struct verdict *verdict);
/* Ends the search with a design that fails. `circumstance` is taken, and may be NULL. */
void sizer_fail(struct sizer *sizer, const struct outcome *outcome, char *circumstance);

#endif
