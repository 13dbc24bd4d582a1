/* The search against made-up designs, whose verdicts need no simulator. */
#include "unit.h"

#include "base/index.h"
#include "base/memory.h"
#include "simulate/search/cost_steps.h"
#include "simulate/search/search.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FIFOS = 40, PEAK = 1000 };
static const uint64_t DEADLOCK = UINT64_MAX;

/* Gives the cycles lost. No depth is unbounded. */
typedef uint64_t design_fn(const uint64_t *depths, uint64_t seed);

struct trial {
    uint64_t cycles_lost, peaks[MOST_FIFOS], required[MOST_FIFOS];
    bool is_behind;
};

struct design {
    design_fn *run;
    size_t count;
    uint64_t seed, peak, least;
    uint64_t widths[MOST_FIFOS];
    size_t jobs, most_trials;
    bool is_hurried;
    design_fn *lag; /* optional: by how much it is behind at first */

    struct search_variable variables[MOST_FIFOS];
    struct index tried;
    struct trial **trials;
    size_t batches;
    bool has_given_up;
    uint64_t answer[MOST_FIFOS];
};

static double bits_at(const struct search_space *space, size_t fifo, uint64_t depth)
{
    return (double)(depth * ((const struct design *)space->context)->widths[fifo]);
}

static uint64_t depth_for(const struct search_space *space, size_t fifo, const uint64_t *words,
                          uint64_t spare)
{
    return ladder_nearest(&space->variables[fifo].ladder, words[fifo] + spare);
}

static bool look_up(void *context, struct search_trial asked, struct search_outcome *outcome)
{
    const uint64_t *depths = asked.values;
    struct design *design = context;
    size_t number = index_find_bytes(&design->tried, depths, design->count * sizeof *depths);
    if (number == INDEX_NONE)
        return false;
    const struct trial *trial = design->trials[number];
    *outcome = (struct search_outcome){!trial->cycles_lost,
                                       trial->cycles_lost == DEADLOCK ? 0 : trial->cycles_lost,
                                       trial->peaks, trial->required, trial->is_behind};
    if (asked.may_give_up && trial->is_behind) {
        *outcome = (struct search_outcome){.cycles_lost = outcome->cycles_lost};
        design->has_given_up = true;
    }
    return true;
}

/* Every FIFO fills to the design's peak, if it may. */
static bool evaluate(void *context, struct search_trial asked, struct error *err)
{
    const uint64_t *depths = asked.values;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct design *design = context;
    struct trial *trial = mem_alloc(1, sizeof *trial);
    uint64_t alike[MOST_FIFOS];
    (void)err;
    for (size_t i = 0; i < design->count; i++) {
        alike[i] = depths[i] ? MIN(depths[i], design->peak + 1) : design->peak + 1;
        trial->peaks[i] = trial->required[i] = MIN(alike[i], design->peak);
    }
    trial->cycles_lost = design->run(alike, design->seed);
    trial->is_behind = design->lag && design->lag(alike, design->seed);
    pthread_mutex_lock(&lock);
    size_t known = design->tried.count;
    if (index_add_bytes(&design->tried, depths, design->count * sizeof *depths) == known)
        *ARRAY_PUSH(design->trials, known) = trial;
    else
        free(trial);
    pthread_mutex_unlock(&lock);
    return true;
}

static bool may_try(void *context, const uint64_t *best, size_t trials, bool is_known)
{
    const struct design *design = context;
    (void)best, (void)is_known;
    return !design->most_trials || trials < design->most_trials;
}

static void count_batch(void *context, const uint64_t *best, size_t trials, double left)
{
    (void)best, (void)trials, (void)left;
    ((struct design *)context)->batches++;
}

static void forget_trials(struct design *design)
{
    for (size_t i = 0; i < design->tried.count; i++)
        free(design->trials[i]);
    free(design->trials);
    index_free(&design->tried);
}

/* Gives the trials on its path. The FIFOs are a chain. */
static size_t search(struct design *design, enum search_stage expected)
{
    static const uint64_t unbounded[MOST_FIFOS];
    struct search_plan plan = {unbounded, .is_hurried = design->is_hurried};
    struct search_result result;
    struct error err;
    for (size_t i = 0; i < design->count; i++) {
        design->widths[i] = design->widths[i] ? design->widths[i] : 8;
        design->variables[i] =
            (struct search_variable){{MAX(design->least, 1), UINT32_MAX, .step = 1},
                                     .weight = (double)design->widths[i],
                                     .full_rate = 2,
                                     .neighbours = {(i + 1) % design->count},
                                     .neighbour_count = 1};
    }
    evaluate(design, (struct search_trial){unbounded, false}, &err);
    look_up(design, (struct search_trial){unbounded, false}, &plan.outcome);
    assert_true(search_run(
        &(struct search_space){design->variables, design->count, bits_at, depth_for, design, 0},
        &plan,
        &(struct search_evaluator){look_up, evaluate, may_try, count_batch, design,
                                   MAX(design->jobs, 1)},
        &result, &err));
    assert_int_equal(result.stage, expected);
    memcpy(design->answer, result.values, design->count * sizeof(uint64_t));
    size_t trials = result.trials;
    search_result_free(&result);
    forget_trials(design);
    return trials;
}

static uint64_t passes_by_chance(const uint64_t *depths, uint64_t seed)
{
    uint64_t hash = hash_bytes(depths, 4 * sizeof *depths, seed);
    return depths[0] + depths[1] + depths[2] + depths[3] == 4 * (uint64_t)(PEAK + 1) ||
                   hash % 3 == 0
               ? 0
               : hash % 1000 + 1;
}

UNIT_TEST(the_guarantee_holds_where_deeper_is_not_better_for_any_jobs)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct design one = {passes_by_chance,      4, seed, PEAK, .least = 1 + seed % 5,
                             .is_hurried = seed % 2},
                      many = one;
        many.jobs = seed % 10 < 2 ? 5 : 1;
        assert_int_equal(search(&one, SEARCH_DONE), search(&many, SEARCH_DONE));
        assert_memory_equal(one.answer, many.answer, sizeof one.answer);
        assert_int_equal(passes_by_chance(one.answer, seed), 0);
        for (size_t i = 0; i < 4; i++) {
            assert_true(one.answer[i]-- >= one.least);
            assert_true(one.answer[i] < one.least || passes_by_chance(one.answer, seed));
            one.answer[i]++;
        }
    }
}

/* Each word of the first holds as much as `ratio` words of the second. */
static uint64_t holds_a_burst(const uint64_t *depths, uint64_t ratio)
{
    return 100 - MIN(100, ratio * depths[0] + depths[1]);
}

UNIT_TEST(words_wait_where_they_cost_least)
{
    static const struct {
        uint64_t widths[2], ratio, expected[2];
    } cases[] = {{{4, 512}, 1, {99, 1}}, {{512, 4}, 1, {1, 99}}, {{16, 8}, 11, {9, 1}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct design design = {holds_a_burst, 2, cases[i].ratio, 100,
                                .widths = {cases[i].widths[0], cases[i].widths[1]}};
        search(&design, SEARCH_DONE);
        assert_memory_equal(design.answer, cases[i].expected, sizeof cases[i].expected);
    }
}

static uint64_t need_of(size_t fifo)
{
    return fifo % 8 == 3 ? 20 * fifo : 1 + fifo % 2;
}

static uint64_t loses_in_a_line(const uint64_t *depths, uint64_t cycles_per_word)
{
    uint64_t lost = 0;
    for (size_t i = 0; i < MOST_FIFOS; i++)
        lost += need_of(i) - MIN(need_of(i), depths[i]);
    return lost && !cycles_per_word ? DEADLOCK : lost * cycles_per_word;
}

/* A depth of 1 takes a trial, and one of 2 takes two. A deep one takes two that are late and one
 * that passes. Then come the proofs. */
UNIT_TEST(late_trials_show_the_need_and_deadlocks_are_bisected)
{
    struct design late = {loses_in_a_line, MOST_FIFOS, 7, .peak = PEAK}, stuck = late,
                  parallel = late;
    stuck.seed = 0;
    parallel.jobs = 16;
    assert_in_range(search(&late, SEARCH_DONE), 1, 20 + 2 * 15 + 3 * 5 + 20 + 4);
    assert_in_range(search(&stuck, SEARCH_DONE), 1, 20 + 2 * 15 + 16 * 5 + 20 + 4);
    search(&parallel, SEARCH_DONE);
    assert_in_range(parallel.batches, 1, late.batches / 2);
    for (size_t i = 0; i < MOST_FIFOS; i++)
        assert_true(late.answer[i] == need_of(i) && stuck.answer[i] == need_of(i));
}

/* That FIFO delays the first frame at its need, and the run catches up. */
static uint64_t lags_at_one_need(const uint64_t *depths, uint64_t fifo)
{
    return loses_in_a_line(depths, 1) || depths[fifo] == need_of(fifo);
}

UNIT_TEST(trials_are_given_up_only_while_no_run_has_caught_up_and_the_answer_is_the_same)
{
    for (uint64_t fifo = 2; fifo < MOST_FIFOS; fifo += 33) {
        struct design one = {loses_in_a_line, MOST_FIFOS, fifo, PEAK, .lag = lags_at_one_need},
                      many = one;
        many.jobs = 4;
        assert_int_equal(search(&one, SEARCH_DONE), search(&many, SEARCH_DONE));
        assert_int_equal(one.has_given_up, fifo > 2);
        for (size_t i = 0; i < MOST_FIFOS; i++)
            assert_true(one.answer[i] == need_of(i) && many.answer[i] == need_of(i));
    }
}

enum { LINKS = 5, LINK_WORDS = 1000 };

/* Each link moves its credits' worth of words in a round trip. */
static uint64_t waits_for_credits(const uint64_t *credits, uint64_t unused)
{
    uint64_t cycles = LINK_WORDS;
    (void)unused;
    for (size_t i = 0; i < LINKS; i++)
        cycles = MAX(cycles, LINK_WORDS * (9 + 14 * i) / credits[i]);
    return cycles - LINK_WORDS;
}

/* One at its hint, one where that says that it will pass, and one a step below. */
UNIT_TEST(credits_take_three_builds_each_for_any_jobs)
{
    for (size_t jobs = 1; jobs <= 4; jobs += 3) {
        struct design design = {waits_for_credits, LINKS, .peak = PEAK};
        uint64_t values[LINKS], hints[LINKS];
        size_t trials;
        struct error err;
        for (size_t i = 0; i < LINKS; i++) {
            design.variables[i] = (struct search_variable){{1, UINT32_MAX, .step = 1}, .weight = 1};
            values[i] = 256;
            hints[i] = 2;
        }
        assert_true(search_ladders(
            &(struct search_space){design.variables, LINKS, .time_limit = LINK_WORDS}, values,
            hints,
            &(struct search_evaluator){look_up, evaluate, may_try, count_batch, &design, jobs},
            &trials, &err));
        assert_int_equal(design.tried.count, 3 * LINKS);
        for (size_t i = 0; i < LINKS; i++)
            assert_int_equal(values[i], 9 + 14 * i);
        forget_trials(&design);
    }
}

UNIT_TEST(a_hurried_search_that_is_stopped_has_a_fair_answer)
{
    struct design design = {loses_in_a_line,   MOST_FIFOS,        7, PEAK,
                            .most_trials = 40, .is_hurried = true};
    uint64_t words = 0, needed = 0;
    assert_int_equal(search(&design, SEARCH_GROUPING), 40);
    assert_int_equal(loses_in_a_line(design.answer, 1), 0);
    for (size_t i = 0; i < MOST_FIFOS; i++) {
        words += design.answer[i];
        needed += need_of(i);
    }
    assert_in_range(words, needed, 3 * needed);
}

/* As when a unit looks at ready before it has a word. */
static uint64_t one_must_never_fill(const uint64_t *depths, uint64_t fifo)
{
    return depths[fifo] < 2 ? DEADLOCK : 0;
}

UNIT_TEST(a_depth_that_refuses_no_word_may_still_fail)
{
    struct design design = {one_must_never_fill, MOST_FIFOS, 17, .peak = 1};
    search(&design, SEARCH_DONE);
    for (size_t i = 0; i < MOST_FIFOS; i++)
        assert_int_equal(design.answer[i], i == 17 ? 2 : 1);
}

static double stepped_cost(const void *context, uint64_t value)
{
    (void)context;
    return value <= 32     ? 1
           : value <= 33   ? 5
           : value <= 64   ? 3
           : value <= 500  ? HUGE_VAL
           : value <= 1000 ? 9
                           : 4 + ceil((double)value / 4096);
}

static void assert_steps(struct ladder legal, const uint64_t *expected, size_t count)
{
    struct ladder steps = cost_steps(&legal, 5000, stepped_cost, NULL);
    assert_int_equal(steps.count, count);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(ladder_at_least(&steps, i ? expected[i - 1] + 1 : 1), expected[i]);
    free(steps.list);
}

UNIT_TEST(steps_of_cost_are_legal_and_none_has_a_cheaper_one_above_it)
{
    assert_steps((struct ladder){1, UINT32_MAX, .step = 1}, (uint64_t[]){32, 64, 4096, 8192}, 4);
    assert_steps((struct ladder){40, 1000, .step = 10}, (uint64_t[]){60, 1000}, 2);
    assert_steps((struct ladder){1, 2048, 1, .is_pow2 = true}, (uint64_t[]){32, 64, 2048}, 3);
    assert_steps((struct ladder){3, 33, 1, false, (uint64_t[]){33, 3, 20}, .count = 3},
                 (uint64_t[]){20, 33}, 2);
    assert_steps((struct ladder){100, 200, .step = 1}, NULL, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_guarantee_holds_where_deeper_is_not_better_for_any_jobs),
        cmocka_unit_test(words_wait_where_they_cost_least),
        cmocka_unit_test(late_trials_show_the_need_and_deadlocks_are_bisected),
        cmocka_unit_test(
            trials_are_given_up_only_while_no_run_has_caught_up_and_the_answer_is_the_same),
        cmocka_unit_test(credits_take_three_builds_each_for_any_jobs),
        cmocka_unit_test(a_hurried_search_that_is_stopped_has_a_fair_answer),
        cmocka_unit_test(a_depth_that_refuses_no_word_may_still_fail),
        cmocka_unit_test(steps_of_cost_are_legal_and_none_has_a_cheaper_one_above_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
