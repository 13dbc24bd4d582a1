/* Stand-ins propose values in one build, and rebuilds of the real FIFOs decide. */
#include "simulate/resize/resizing.h"

#include "base/number.h"
#include "simulate/resize/calibration.h"
#include "simulate/resize/ladder_search.h"

#include <stdlib.h>
#include <string.h>

struct trials {
    struct resizing *work;
    enum rebuild_kind kind;
    double slack;
    const struct rebuild *stand_in;
    const uint64_t *built; /* the values at which that was built */
};

static uint64_t *key_of(const struct resizing *work, const uint64_t *values, enum rebuild_kind kind)
{
    size_t count = work->settings->count;
    uint64_t *key = memcpy(mem_alloc(count + 1, sizeof *key), values, count * sizeof *key);
    key[count] = kind;
    return key;
}

const struct journal_entry *resizing_find(const struct resizing *work, const uint64_t *values,
                                          enum rebuild_kind kind, double slack)
{
    uint64_t *key = key_of(work, values, kind);
    const struct journal_entry *entry =
        journal_find(&work->reference->evaluator.journal, key, slack);
    free(key);
    return entry;
}

static bool look_up(void *context, const uint64_t *values, bool *has_passed)
{
    const struct trials *trials = context;
    const struct journal_entry *entry =
        resizing_find(trials->work, values, trials->kind, trials->slack);
    *has_passed = entry && entry->status == RUN_PASSED;
    return entry != NULL;
}

static uint64_t *stand_in_depths(const struct trials *trials, const uint64_t *values)
{
    const struct depth_settings *settings = trials->work->settings;
    uint64_t *depths =
        mem_duplicate(trials->stand_in->depths, settings->bench->gauge_count, sizeof *depths);
    for (size_t i = 0; i < settings->count; i++) {
        const struct depth_setting *setting = &settings->items[i];
        for (size_t fifo = 0; values[i] != trials->built[i] && fifo < setting->fifo_count; fifo++)
            depths[setting->fifos[fifo].gauge] =
                setting_capacity(setting, &setting->fifos[fifo], values[i]);
    }
    return depths;
}

static bool evaluate(void *context, const uint64_t *values, struct error *err)
{
    const struct trials *trials = context;
    struct resizing *work = trials->work;
    const struct testbench *bench = work->settings->bench;
    struct rebuild own = {0};
    uint64_t *key = key_of(work, values, trials->kind),
             *depths = trials->stand_in ? stand_in_depths(trials, values) : NULL;
    char *activity = mem_format("Searching: %zu runs and %zu builds so far", (size_t)bench->runs,
                                (size_t)bench->builds);
    progress_show(bench->progress, activity, -1);
    bool ok =
        (depths || rebuild_open(&own, work->settings, values, trials->kind, work->quick, err)) &&
        depth_evaluator_record(&work->reference->evaluator, key,
                               depths ? trials->stand_in->bench : own.bench,
                               depths ? depths : own.depths, trials->slack, err);
    rebuild_close(&own);
    free(activity);
    free(depths);
    free(key);
    return ok;
}

static const struct journal_entry *try_values(struct trials *trials, const uint64_t *values,
                                              struct error *err)
{
    bool has_passed;
    if (!look_up(trials, values, &has_passed) && !evaluate(trials, values, err))
        return NULL;
    return resizing_find(trials->work, values, trials->kind, trials->slack);
}

const struct journal_entry *resizing_try(struct resizing *work, const uint64_t *values,
                                         enum rebuild_kind kind, double slack, struct error *err)
{
    return try_values(&(struct trials){work, kind, slack, NULL, NULL}, values, err);
}

bool resizing_measure(const struct resizing *work, const struct rebuild *rebuild,
                      struct measured_fifo *measured, struct error *err)
{
    enum { LEAST_CYCLES = 1000 };
    const struct run_result *reference = &work->reference->evaluator.references[0];
    const struct run_spec specs[] = {
        {.depths = rebuild->depths, .is_search = true},
        {.depths = rebuild->depths,
         .is_search = true,
         .stalls_outputs = true,
         .twice_the_frames = true,
         .deadline = 2 * testbench_cycles(rebuild->bench, reference) + LEAST_CYCLES}};
    bool ok = true;
    for (int stalls = 0; ok && stalls <= 1; stalls++) {
        struct run_result result = {0};
        ok = run_simulator(rebuild->bench, &specs[stalls], &result, err);
        for (size_t i = 0; ok && i < result.gauge_count; i++) {
            const struct gauge_result *gauge = &result.gauges[i];
            if (gauge->seen.full_cycles && !gauge->seen.wrong_words)
                measured[i].capacity =
                    MAX(measured[i].capacity, observation_capacity(&gauge->seen, gauge->peak));
            measured[i].latency = stalls ? measured[i].latency : gauge->seen.latency;
        }
        run_result_free(&result);
    }
    return ok;
}

/* Output registers hold words too, which the stand-in must allow for. */
static bool learn_capacities(const struct resizing *work, struct error *err)
{
    const struct depth_settings *settings = work->settings;
    const struct rebuild *rebuild = &work->reference->rebuild;
    struct measured_fifo *measured = mem_alloc(settings->bench->gauge_count, sizeof *measured);
    struct rebuild as_written = {settings->bench, NULL, rebuild->depths};
    /* Raised FIFOs may be too large to fill, and those as written may get stuck before they do. */
    const struct rebuild *both[] = {&as_written, rebuild};
    bool ok = true;
    for (size_t which = 0; ok && which <= (rebuild->bench != settings->bench); which++) {
        memset(measured, 0, settings->bench->gauge_count * sizeof *measured);
        ok = resizing_measure(work, both[which], measured, err);
        for (size_t i = 0; i < settings->count; i++)
            for (struct setting_fifo *fifo = settings->items[i].fifos;
                 fifo < settings->items[i].fifos + settings->items[i].fifo_count; fifo++)
                if (measured[fifo->gauge].capacity)
                    fifo->extra = (int64_t)measured[fifo->gauge].capacity -
                                  (int64_t)fifo_entries(settings->bench, fifo->gauge,
                                                        &both[which]->bench->netlist);
    }
    free(measured);
    return ok;
}

static bool can_stand_in(const struct depth_settings *settings, const struct depth_setting *setting)
{
    bool can = setting->fifo_count > 0;
    for (size_t i = 0; i < setting->fifo_count; i++)
        can &= setting->is_exact || rebuild_can_stand_in(settings, setting->fifos[i].gauge);
    return can;
}

/* Lowers the settings that a stand-in can speak for, and marks those with a hint that is not 0. */
static bool propose(struct resizing *work, uint64_t *proposal, uint64_t *hints, double slack,
                    struct error *err)
{
    enum { USUAL_NEED = 2 };
    const struct depth_settings *settings = work->settings;
    uint64_t *built = mem_duplicate(proposal, settings->count, sizeof *built);
    struct rebuild stand_in = {0};
    struct trials trials = {work, REBUILD_STAND_IN, slack, &stand_in, built};
    bool any = false;
    for (size_t i = 0; i < settings->count; i++)
        if (can_stand_in(settings, &settings->items[i]))
            any |= (hints[i] = setting_value_for(&settings->items[i], settings->items[i].fifos,
                                                 USUAL_NEED)) != 0;
    bool ok = !any || (learn_capacities(work, err) &&
                       rebuild_open(&stand_in, settings, built, REBUILD_STAND_IN, false, err));
    const struct journal_entry *first =
        ok && stand_in.bench ? try_values(&trials, built, err) : NULL;
    ok = ok && (first || !stand_in.bench);
    if (first && first->status == RUN_PASSED) {
        progress_say(settings->bench->progress, "Searching with stand-ins, in one build");
        ok = ladder_search(settings, proposal, hints,
                           &(struct ladder_evaluator){look_up, evaluate, &trials}, err);
    } else {
        memset(hints, 0, settings->count * sizeof *hints);
    }
    rebuild_close(&stand_in);
    free(built);
    return ok;
}

static uint64_t value_for_peaks(const struct depth_setting *setting,
                                const struct journal_entry *run, uint64_t otherwise)
{
    uint64_t value = setting->fifo_count ? 0 : otherwise;
    for (size_t i = 0; i < setting->fifo_count; i++)
        value = MAX(value, setting_value_for(setting, &setting->fifos[i],
                                             run->peaks[setting->fifos[i].gauge]));
    return value;
}

/* A FIFO whose pointers wrap at a power of two fails at every value in between, which would stop
 * the search at whatever power it stands on. */
static bool try_halves(struct trials *trials, uint64_t *values, const uint64_t *hints,
                       bool *has_lowered, struct error *err)
{
    struct depth_settings *settings = trials->work->settings;
    *has_lowered = false;
    for (size_t i = 0; i < settings->count; i++) {
        struct depth_setting *setting = &settings->items[i];
        uint64_t value = values[i];
        if (setting->is_exact || setting->is_logarithm || setting->is_ladder_given ||
            setting->ladder.is_pow2 || value == hints[i] ||
            value != number_round_up_to_power_of_two(value) ||
            value / 2 < MAX(setting->ladder.least, 2))
            continue;
        values[i] = value / 2;
        const struct journal_entry *half = try_values(trials, values, err);
        setting->ladder.is_pow2 = half && half->status == RUN_PASSED;
        *has_lowered |= setting->ladder.is_pow2;
        values[i] = setting->ladder.is_pow2 ? value / 2 : value;
        if (!half)
            return false;
    }
    return true;
}

bool resizing_search(struct resizing *work, uint64_t *values, double slack, struct error *err)
{
    const struct depth_settings *settings = work->settings;
    struct trials trials = {work, work->trial_kind, slack, NULL, NULL};
    uint64_t *proposal = mem_duplicate(values, settings->count, sizeof *values),
             *hints = mem_alloc(settings->count, sizeof *hints);
    bool ok = propose(work, proposal, hints, slack, err), goes_on = true;
    progress_say(settings->bench->progress, "Searching with the real FIFOs, by rebuilding");
    const struct journal_entry *run = ok ? try_values(&trials, proposal, err) : NULL;
    if (run && run->status == RUN_PASSED)
        memcpy(values, proposal, settings->count * sizeof *values);
    ok = run && (run = try_values(&trials, values, err));
    for (size_t i = 0; ok && i < settings->count; i++)
        hints[i] = hints[i] ? proposal[i] : value_for_peaks(&settings->items[i], run, values[i]);
    while (ok && goes_on)
        ok = ladder_search(settings, values, hints,
                           &(struct ladder_evaluator){look_up, evaluate, &trials}, err) &&
             try_halves(&trials, values, hints, &goes_on, err);
    free(proposal);
    free(hints);
    return ok;
}
