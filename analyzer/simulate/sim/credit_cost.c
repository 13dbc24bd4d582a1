/* No log tells a slow writer from one that waits for credits. A build with more of them does. */
#include "simulate/sim/depth_cost.h"

#include "base/os/interrupt.h"
#include "fifo/analysis/limit.h"
#include "fifo/analysis/units.h"
#include "simulate/harness/harness.h"
#include "simulate/run/run_drops.h"

#include <stdlib.h>
#include <string.h>

struct raising {
    struct harness *harness;
    const struct depth_setting *setting;
    const struct setting_fifo *fifo;
    uint64_t output_words;
    struct depth_trials *trials;
};

/* As depth_cost_compare, with the setting at that value. One that is illegal gives 0 cycles. */
static bool run_at(const struct raising *raising, uint64_t value, struct fifo_set **set,
                   uint64_t *cycles, struct error *err)
{
    const struct design *design = &raising->harness->design;
    uint64_t *values = mem_alloc(design->setting_count, sizeof *values);
    for (size_t i = 0; i < design->setting_count; i++)
        values[i] = &design->settings[i] == raising->setting ? value : design->settings[i].written;
    struct rebuild *rebuild = rebuild_get(raising->harness, &(struct trial){.values = values}, err);
    *cycles = 0;
    bool ok =
        rebuild && (!rebuild->bench ||
                    depth_cost_compare(rebuild->bench, raising->output_words, set, cycles, err));
    if (rebuild)
        rebuild_release(raising->harness, rebuild);
    free(values);
    return ok;
}

static uint64_t value_for(const struct raising *raising, double factor)
{
    const struct depth_setting *setting = raising->setting;
    double capacity = (double)setting_capacity(setting, raising->fifo, setting->written);
    return setting_value_for(setting, raising->fifo, (uint64_t)ceil(factor * capacity));
}

/* A counter of credits may be too narrow for many more. */
static bool run_raised(const struct raising *raising, struct error *err)
{
    static const double factors[] = {16, 2};
    struct depth_trials *trials = raising->trials;
    bool ok = true;
    for (size_t i = 0; ok && !trials->unbounded && i < COUNT_OF(factors); i++) {
        trials->raised.tried = value_for(raising, factors[i]);
        ok = trials->raised.tried <= raising->setting->written ||
             run_at(raising, trials->raised.tried, &trials->unbounded, &trials->unbounded_cycles,
                    err);
    }
    return ok;
}

/* The rate is in proportion to the credits, until something else limits it. */
static bool try_estimated_value(const struct raising *raising, struct error *err)
{
    struct depth_trials *trials = raising->trials;
    uint64_t value = value_for(raising, (double)trials->cycles / (double)trials->unbounded_cycles),
             cycles = 0;
    bool ok = value >= trials->raised.tried || run_at(raising, value, NULL, &cycles, err);
    if (cycles && depth_cost_is_negligible(cycles, trials->unbounded_cycles))
        trials->raised.enough = value;
    return ok;
}

static bool try_deeper_fifo(const struct raising *raising, const struct fifo *fifo,
                            struct error *err)
{
    struct depth_trials *trials = raising->trials;
    progress_say(raising->harness->bench->progress,
                 "Building with a deeper %s, to see whether its depth limits the throughput",
                 fifo->name);
    if (!run_raised(raising, err))
        return false;
    if (!trials->unbounded)
        return true;
    trials->raised.place = setting_describe(raising->setting);
    trials->raised.fifo = fifo;
    trials->raised.written = raising->setting->written;
    /* Credits that are a number of their own are as few as before, and still in doubt. */
    trials->unbounded->fifos[raising->fifo->number].may_wait_for_room &=
        !raising->setting->is_coupled;
    trials->unbounded->fifos[raising->fifo->number].may_bound_requests = false;
    if (depth_cost_is_negligible(trials->cycles, trials->unbounded_cycles))
        return true;
    strings_add(&trials->deepened, fifo->name);
    return try_estimated_value(raising, err);
}

static bool have_same_units(const struct fifo_set *a, const struct fifo_set *b)
{
    const struct graph *one = &a->designs[0].graph, *other = &b->designs[0].graph;
    bool same = one->unit_count == other->unit_count;
    for (size_t i = 0; same && i < one->unit_count; i++)
        same = strcmp(one->units[i].name, other->units[i].name) == 0;
    return same;
}

/* Finding the settings changes the gauges for a search, so they are put back. If there is no such
 * setting, or it cannot be tried, the bottleneck stays a guess. */
bool credit_cost_measure(struct testbench *bench, const struct run_result *result,
                         struct fifo_set *set, struct depth_trials *trials, struct error *err)
{
    bool any_may_wait = false;
    for (size_t i = 0; i < set->fifo_count; i++)
        any_may_wait |= set->fifos[i].may_wait_for_room || set->fifos[i].may_bound_requests;
    if (any_may_wait && !units_measure(set, bench->jobs, err))
        return false;
    const struct fifo *fifo = any_may_wait ? limit_suspect_credits(set, 0) : NULL;
    if (!fifo)
        return true;
    struct bench_gauge *gauges = mem_duplicate(bench->gauges, bench->gauge_count, sizeof *gauges);
    struct harness harness = {bench, &(struct goal){0}, .hls_sources = &(struct strings){0},
                              .trial_cycles = result->cycles_run};
    struct raising raising = {&harness, .output_words = run_output_words(bench, result),
                              .trials = trials};
    trials->cycles = testbench_cycles(bench, result);
    bool ok = harness_open_design(&harness, err);
    memcpy(bench->gauges, gauges, bench->gauge_count * sizeof *gauges);
    if (ok)
        raising.setting =
            design_setting_of(&harness.design, (size_t)(fifo - set->fifos), &raising.fifo);
    if (raising.setting && raising.setting->has_origin && !raising.setting->is_exact)
        ok = try_deeper_fifo(&raising, fifo, err);
    if (!ok || (trials->unbounded && !have_same_units(set, trials->unbounded))) {
        depth_cost_free(trials);
        *trials = (struct depth_trials){0};
    }
    harness_close(&harness);
    free(gauges);
    return ok || !interrupt_signal();
}
