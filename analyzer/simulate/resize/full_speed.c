#include "simulate/resize/full_speed.h"

#include "base/number.h"
#include "simulate/run/run_status.h"

#include <stdlib.h>
#include <string.h>

enum { FACTOR_IF_FULL = 16, FACTOR_IF_NEVER_FULL = 4, SMALLEST_FACTOR = 2, MOST_ENTRIES = 1 << 22 };
static const double QUICK_RUN_SECONDS = 0.15;

struct climb {
    struct depth_settings *settings;
    struct speed_sample *best;
    uint64_t *values; /* no worse than the best's, and perhaps larger */
    bool quick, has_gained;
};

void speed_sample_free(struct speed_sample *sample, bool finished)
{
    if (!sample)
        return;
    depth_evaluator_close(&sample->evaluator, finished);
    rebuild_close(&sample->rebuild);
    free(sample->values);
    free(sample);
}

static void add_run(struct speed_sample *sample, size_t stimulus)
{
    const struct testbench *bench = sample->rebuild.bench;
    const struct run_result *result = &sample->evaluator.references[stimulus];
    struct run_spec spec = reference_spec(&sample->evaluator, stimulus);
    enum run_status status = run_status_of(bench, &spec, result);
    sample->has_passed &= status == RUN_PASSED;
    sample->has_asserted |= status == RUN_ASSERTION;
    sample->cycles += testbench_cycles(bench, result);
    for (size_t i = 0; i < result->stream_count; i++)
        sample->words += bench->port_map.streams[i].is_source ? 0 : result->streams[i].words;
    for (const struct gauge_result *gauge = result->gauges;
         gauge < result->gauges + result->gauge_count; gauge++) {
        sample->words += bench->gauges[gauge - result->gauges].is_output ? gauge->words_out : 0;
        sample->dropping += gauge_drops(gauge);
        sample->has_lost_words |= gauge->seen.wrong_words || gauge->seen.overflows ||
                                  observation_has_lost_words(&gauge->seen, gauge->occupancy);
    }
}

static struct speed_sample *take_sample(const struct climb *climb, const uint64_t *values,
                                        struct error *err)
{
    struct speed_sample *sample = mem_alloc(1, sizeof *sample);
    sample->values = mem_duplicate(values, climb->settings->count, sizeof *values);
    if (!rebuild_open(&sample->rebuild, climb->settings, values, REBUILD_TRIAL, climb->quick,
                      err) ||
        (sample->rebuild.bench && !depth_evaluator_open(&sample->evaluator, sample->rebuild.bench,
                                                        sample->rebuild.depths, err))) {
        speed_sample_free(sample, false);
        return NULL;
    }
    sample->has_passed = sample->rebuild.bench != NULL;
    for (size_t i = 0; sample->rebuild.bench && i < sample->rebuild.bench->stimuli.count; i++)
        add_run(sample, i);
    return sample;
}

/* A FIFO that drops words makes a run shorter, so the words count before the cycles. */
static int compare_speeds(const struct speed_sample *a, const struct speed_sample *b)
{
    if (!a->has_passed || !b->has_passed)
        return COMPARE(a->has_passed, b->has_passed);
    if (a->words != b->words)
        return COMPARE(a->words, b->words);
    return a->dropping != b->dropping ? COMPARE(b->dropping, a->dropping)
                                      : COMPARE(b->cycles, a->cycles);
}

/* No FIFO needs more than every word of a run of twice the frames. */
static uint64_t raised_value(const struct climb *climb, size_t number, uint64_t most_factor)
{
    const struct depth_setting *setting = &climb->settings->items[number];
    const struct run_result *run = &climb->best->evaluator.references[0];
    uint64_t value = climb->values[number], raised = value, words = 1;
    for (size_t i = 0; i < run->stream_count; i++)
        words = MAX(words, run->streams[i].total == NO_COUNT ? 0 : run->streams[i].total);
    for (size_t i = 0; i < run->gauge_count; i++)
        words = MAX(words, run->gauges[i].words_in);
    uint64_t enough = MIN(number_round_up_to_power_of_two(2 * words), MOST_ENTRIES);
    for (const struct setting_fifo *fifo = setting->fifos;
         fifo < setting->fifos + setting->fifo_count; fifo++) {
        uint64_t factor = run->gauges[fifo->gauge].full_cycles || !climb->best->has_passed ||
                                  climb->best->has_lost_words
                              ? FACTOR_IF_FULL
                              : FACTOR_IF_NEVER_FULL;
        uint64_t wanted =
            MIN(setting_capacity(setting, fifo, value) * MIN(factor, most_factor), enough);
        raised = MAX(raised, setting_value_for(setting, fifo, wanted));
    }
    if (!setting->fifo_count)
        raised =
            MAX(value, ladder_nearest(&setting->ladder,
                                      MIN(value * MIN(FACTOR_IF_NEVER_FULL, most_factor), enough)));
    return setting->is_exact || setting->raise_obstacle ? value : raised;
}

/* A number that reaches beyond its FIFOs may be what the design computes with, such as the length
 * of a line. Even a design that got stuck must have given the same words up to there. */
static bool changes_output(const struct climb *climb, struct speed_sample *sample, bool *changes,
                           struct error *err)
{
    struct run_spec spec =
        bounded_spec(&climb->best->evaluator, 0, sample->rebuild.depths, SLACK_ANY);
    struct run_result result = {0};
    bool ok = run_simulator(sample->rebuild.bench, &spec, &result, err);
    *changes = climb->best->has_passed && sample->has_passed && sample->words != climb->best->words;
    for (size_t i = 0; i < result.stream_count; i++)
        *changes |= result.streams[i].wrong_words > 0;
    run_result_free(&result);
    return ok;
}

/* Sets *obstacle to why the sample will not do, if it will not. */
static bool judge(const struct climb *climb, struct speed_sample *sample, bool is_coupled,
                  char **obstacle, struct error *err)
{
    bool changes = false;
    if (sample->rebuild.bench && is_coupled && !climb->best->has_lost_words &&
        !changes_output(climb, sample, &changes, err))
        return false;
    if (!sample->rebuild.bench)
        *obstacle = mem_format("the design then does not compile: %s", sample->rebuild.complaint);
    else if (changes)
        *obstacle = mem_strdup("the design then gives other words");
    else if (sample->has_asserted && !climb->best->has_asserted)
        *obstacle = mem_strdup("an assertion then fails");
    else if (!sample->has_passed && climb->best->has_passed)
        *obstacle = mem_strdup("the design then fails");
    return true;
}

/* `only` is one setting, or INDEX_NONE for all that touch nothing but their FIFOs. */
static bool try_raising(struct climb *climb, size_t only, uint64_t most_factor, char **obstacle,
                        struct error *err)
{
    size_t count = climb->settings->count;
    uint64_t *values = mem_duplicate(climb->values, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        if (only == INDEX_NONE ? !climb->settings->items[i].is_coupled : i == only)
            values[i] = raised_value(climb, i, most_factor);
    bool is_new = memcmp(values, climb->values, count * sizeof *values) != 0;
    struct speed_sample *sample = is_new ? take_sample(climb, values, err) : NULL;
    bool ok =
        !is_new || (sample && judge(climb, sample,
                                    only != INDEX_NONE && climb->settings->items[only].is_coupled,
                                    obstacle, err));
    if (ok && sample && !*obstacle && compare_speeds(sample, climb->best) >= 0) {
        memcpy(climb->values, values, count * sizeof *values);
        /* Nothing improves until a whole packet fits, however many steps that takes. */
        climb->has_gained |= sample->dropping > 0;
        if (!climb->best->has_passed || compare_speeds(sample, climb->best) > 0) {
            struct speed_sample *worse = climb->best;
            climb->best = sample;
            climb->has_gained = true;
            sample = worse;
        }
    }
    speed_sample_free(sample, false);
    free(values);
    return ok;
}

static bool raise_one(struct climb *climb, size_t number, struct error *err)
{
    char *obstacle = NULL, **kept = &climb->settings->items[number].raise_obstacle;
    bool ok = *kept || try_raising(climb, number, FACTOR_IF_FULL, &obstacle, err);
    bool retries = ok && obstacle;
    free(obstacle);
    obstacle = NULL;
    ok = ok && (!retries || try_raising(climb, number, SMALLEST_FACTOR, &obstacle, err));
    *kept = *kept ? *kept : obstacle;
    return ok;
}

static bool raise_all(struct climb *climb, struct error *err)
{
    char *obstacle = NULL;
    bool ok = try_raising(climb, INDEX_NONE, FACTOR_IF_FULL, &obstacle, err);
    for (size_t i = 0; ok && i < climb->settings->count; i++)
        if (obstacle || climb->settings->items[i].is_coupled)
            ok = raise_one(climb, i, err);
    free(obstacle);
    return ok;
}

/* A literal such as 4'd8 ends at 15, which the user did not choose as a limit. */
static void note_full_literals(const struct climb *climb)
{
    for (size_t i = 0; i < climb->settings->count; i++) {
        struct depth_setting *setting = &climb->settings->items[i];
        if (setting->has_origin && !setting->is_ladder_given && !setting->raise_obstacle &&
            setting->ladder.most == setting->origin.most &&
            !ladder_at_least(&setting->ladder, climb->best->values[i] + 1))
            setting->raise_obstacle =
                mem_strdup("its literal has too few bits for a larger number");
    }
}

struct speed_sample *full_speed_find(struct depth_settings *settings, bool *quick,
                                     struct error *err)
{
    struct climb climb = {settings, .values = mem_alloc(settings->count, sizeof(uint64_t)),
                          .has_gained = true};
    for (size_t i = 0; i < settings->count; i++) {
        const struct depth_setting *setting = &settings->items[i];
        bool is_free = setting->is_exact && setting->ladder.least < setting->ladder.most &&
                       !setting->is_ladder_given;
        climb.values[i] =
            is_free ? 0
                    : ladder_nearest(&setting->ladder,
                                     setting->is_exact ? UINT32_MAX : setting->origin.value);
    }
    double start = progress_clock();
    bool ok = (climb.best = take_sample(&climb, climb.values, err)) != NULL;
    *quick = climb.quick = progress_clock() - start < QUICK_RUN_SECONDS;
    if (ok && !climb.best->rebuild.bench)
        ok = error_at(err, settings->bench->config->path, 0,
                      "the design does not compile at the legal values nearest to its own: %s; "
                      "correct 'values'",
                      climb.best->rebuild.complaint);
    while (ok && climb.has_gained) {
        climb.has_gained = false;
        ok = raise_all(&climb, err);
    }
    free(climb.values);
    if (ok)
        note_full_literals(&climb);
    else
        speed_sample_free(climb.best, false);
    return ok ? climb.best : NULL;
}
