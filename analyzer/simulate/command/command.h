/* The backend that runs the user's own bench, under any simulator. */
#ifndef SIMULATE_COMMAND_COMMAND_H
#define SIMULATE_COMMAND_COMMAND_H

#include "simulate/command/bench_probes.h"
#include "simulate/harness/harness.h"

/* A run at some values. The bench repeats itself, so none is made twice. */
struct command_run {
    uint64_t *values, seed;
    pthread_mutex_t making;
    bool is_made;
    char *complaint;           /* why those values are illegal; then it was not run */
    struct fifo_level *levels; /* for each FIFO of the design */
    struct bench_run run;
};

/* A parameter of a FIFO that shows whether a setting's edit arrived. */
struct edit_check {
    size_t setting, gauge;
    const char *name; /* NULL if it has none */
};

struct command_backend {
    struct harness *harness; /* finds the settings, and never builds */
    struct goal *goal;       /* whose unit of time it sets */
    struct backend backend;

    struct bench_tree tree;
    struct strings files; /* that some setting may edit */
    uint64_t *seeds;      /* for each stimulus */
    struct bench_probes probes;
    struct edit_check *edit_checks;
    size_t edit_check_count;
    struct strings unseen; /* why FIFOs were, in the first run */
    atomic_bool has_unseen;

    pthread_mutex_t lock;
    struct command_run **runs;
    size_t run_count;
    double longest_pass; /* in seconds; 0 until there is one */
};

/* The caller sets the first two members. Whatever happens, it closes both. */
bool command_open(struct command_backend *command, struct error *err);
void command_close(struct command_backend *command);

/* command_run.c: a run, from those that were made or else a new one. NULL on failure. */
const struct command_run *command_get(struct command_backend *command, const uint64_t *values,
                                      uint64_t seed, struct error *err);
/* Once more, with other edits. Whatever happens, the caller frees the run. */
bool command_run_edits(struct command_backend *command, const struct edits *edits, uint64_t seed,
                       struct bench_run *run, struct error *err);
bool command_run_trial(void *self, const struct trial *trial, struct outcome *outcome,
                       struct error *err);
bool command_quote(void *self, const uint64_t *values, size_t stimulus, struct text *text,
                   struct error *err);
/* Whether both passed or failed alike, and in the same times. */
bool command_runs_agree(const struct command_backend *command, const struct bench_run *a,
                        const struct bench_run *b);
struct edits command_edits(const struct command_backend *command, const uint64_t *values);

/* command_levels.c: before the first run. */
bool command_find_edit_checks(struct command_backend *command, struct error *err);
/* `netlist` is that of the run's values. False if the simulation had others. */
bool command_take_levels(const struct command_backend *command, const struct netlist *netlist,
                         const struct probe_results *results, struct fifo_level *levels,
                         struct error *err);

/* command_proof.c: the backend's functions that keep a trial from passing falsely. */
bool command_prove(void *self, const uint64_t *values, const struct outcome *reference,
                   struct error *err);
bool command_explain(void *self, const struct outcome *outcome, struct report *report,
                     struct error *err);

#endif
