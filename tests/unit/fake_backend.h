/* A made-up design of a few FIFOs, whose verdicts are arithmetic. */
#ifndef UNIT_FAKE_BACKEND_H
#define UNIT_FAKE_BACKEND_H

#include "unit.h"

#include "base/os/path.h"
#include "simulate/size/answer.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { FAKE_FIFOS = 3, FAKE_WORDS = 1000, FAKE_WIDTH = 8 };

struct fake;
/* The status of a run at these depths, none of which is unbounded. It may change the outcome. */
typedef enum run_status fake_rule_fn(const struct fake *fake, const struct trial *trial,
                                     const uint64_t *depths, struct outcome *outcome);

struct fake {
    /* Below the first, a FIFO deadlocks; below the second, each entry costs 10 cycles. */
    uint64_t live[FAKE_FIFOS], fast[FAKE_FIFOS];
    uint64_t written[FAKE_FIFOS]; /* 0 for a gauge with no number */
    bool is_own;                  /* so that nothing is unbounded, and each trial is a build */
    fake_rule_fn *rule;           /* optional: asked first */
    enum run_status failure;      /* for the rule to give */
    size_t stimuli, breaks_after; /* runs; 0 for never */
    double slacks[2];
    size_t slack_count;

    atomic_size_t runs;
    char folder[32];
    struct design design;
    struct backend backend;
    struct problem problem;
    struct answer answer;
    struct error err;
};

static inline bool fake_run(void *self, const struct trial *trial, struct outcome *outcome,
                            struct error *err)
{
    struct fake *fake = self;
    uint64_t words = FAKE_WORDS * trial->scenario.frames_factor, depths[FAKE_FIFOS];
    if (++fake->runs > fake->breaks_after && fake->breaks_after)
        return error_set(err, "the machine broke");
    outcome->words = outcome->most_words = outcome->cycles = words;
    for (size_t i = 0; i < FAKE_FIFOS; i++) {
        depths[i] = trial->values[i] ? trial->values[i] : UINT32_MAX;
        uint64_t peak = MIN(depths[i], words);
        outcome->levels[i] =
            (struct fifo_level){words, words, 4 * words, peak, peak, .ran_full = peak == depths[i]};
        outcome->cycles += 10 * (fake->fast[i] - MIN(fake->fast[i], depths[i]));
    }
    outcome->status = fake->rule ? fake->rule(fake, trial, depths, outcome) : RUN_PASSED;
    for (size_t i = 0; i < FAKE_FIFOS; i++)
        if (outcome->status == RUN_PASSED && depths[i] < fake->live[i])
            outcome->status = RUN_DEADLOCK;
    return true;
}

static inline struct effort fake_effort(const void *self)
{
    return (struct effort){((const struct fake *)self)->runs, 0, 0};
}

static inline void fake_describe(struct fake *fake)
{
    static const char *const names[FAKE_FIFOS] = {"a", "b", "c"};
    struct design *design = &fake->design;
    *design = (struct design){"top", "design.ini", .fifo_count = FAKE_FIFOS,
                              .fifos = mem_alloc(FAKE_FIFOS, sizeof *design->fifos)};
    for (size_t i = 0; i < FAKE_FIFOS; i++) {
        uint64_t written = fake->written[i];
        design->fifos[i] = (struct design_fifo){
            {names[i], .width = FAKE_WIDTH}, FAKE_WIDTH, 1, written, written * FAKE_WIDTH,
            .is_own = fake->is_own};
        struct depth_setting *setting = ARRAY_PUSH(design->settings, design->setting_count);
        *setting = (struct depth_setting){
            written,
            {ORIGIN_PARAMETER, mem_strdup(names[i]), .value = written, .most = INT32_MAX},
            .written = written,
            .ladder = {1, INT32_MAX, .step = 1},
            .samples = {1, 2},
            .is_exact = !fake->is_own};
        *ARRAY_PUSH(setting->fifos, setting->fifo_count) = (struct setting_fifo){i, {1, 2}, 0};
        design->has_real_fifos |= written;
        design->has_patched_gauges |= written && !fake->is_own;
    }
}

/* Lets go of the answer, and keeps the journal's file. */
static inline void fake_forget(struct fake *fake)
{
    answer_free(&fake->answer, false);
    design_free(&fake->design);
    backend_free(&fake->backend);
}

static inline bool fake_size(struct fake *fake)
{
    if (!fake->folder[0])
        assert_non_null(mkdtemp(strcpy(fake->folder, "/tmp/flowgauge-fake-XXXXXX")));
    else
        fake_forget(fake);
    fake->runs = 0;
    fake_describe(fake);
    fake->backend =
        (struct backend){fake, .can_lengthen = true, .run = fake_run, .effort = fake_effort};
    for (size_t i = 0; i < MAX(fake->stimuli, 1); i++)
        strings_adopt(&fake->backend.stimuli,
                      fake->stimuli ? mem_format("seed %zu", i + 1) : mem_strdup(""));
    fake->problem =
        (struct problem){&fake->design,
                         &fake->backend,
                         {.slacks = fake->slacks, .slack_count = MAX(fake->slack_count, 1)},
                         fake->folder,
                         fake->folder,
                         1,
                         NULL};
    return size_design(&fake->problem, &fake->answer, &fake->err);
}

static inline void fake_close(struct fake *fake)
{
    fake_forget(fake);
    assert_true(path_remove_tree(fake->folder, &fake->err));
}

static inline void assert_solution(const struct fake *fake, size_t number, const uint64_t *values,
                                   size_t doubts)
{
    const struct solution *solution = &fake->answer.solutions[number];
    assert_false(fake->answer.has_failed);
    for (size_t i = 0; i < FAKE_FIFOS; i++)
        assert_int_equal(solution->values[i], values[i]);
    assert_int_equal(solution->verdict.count, doubts);
}

#define VALUES(...) ((const uint64_t[]){__VA_ARGS__})

#endif
