/* No log tells a slow writer from one that waits for credits. A build with more of them does. */
#include "simulate/sim/depth_cost.h"

#include "base/os/interrupt.h"
#include "fifo/analysis/limit.h"
#include "fifo/analysis/units.h"
#include "simulate/harness/harness.h"
#include "simulate/run/run_drops.h"
#include "simulate/sim/credit_limits.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LIMITS_TRIED = 3 };

struct raising {
    struct harness *harness;
    struct fifo_set *set;
    size_t held, awaited; /* the FIFO whose writer may wait, and that which it waits for */
    uint64_t cycles, output_words;
    const struct depth_setting *setting;
    const struct depth_setting *depth; /* of the awaited FIFO, if it must follow; or NULL */
    size_t tried;                      /* settings at which a run passed */
};

/* A FIFO's depth need not be in proportion to its number. */
static uint64_t value_for(const struct raising *raising, const struct depth_setting *setting,
                          double factor)
{
    const struct setting_fifo *fifo = NULL;
    if (design_setting_of(&raising->harness->design, raising->awaited, &fifo) != setting)
        return ladder_nearest(&setting->ladder, (uint64_t)ceil(factor * (double)setting->written));
    double capacity = (double)setting_capacity(setting, fifo, setting->written);
    return setting_value_for(setting, fifo, (uint64_t)ceil(factor * capacity));
}

/* As depth_cost_compare, with so many times the credits. An illegal value gives 0 cycles. */
static bool run_at(const struct raising *raising, double factor, struct fifo_set **set,
                   uint64_t *cycles, struct error *err)
{
    const struct design *design = &raising->harness->design;
    uint64_t *values = mem_alloc(design->setting_count, sizeof *values);
    for (size_t i = 0; i < design->setting_count; i++) {
        const struct depth_setting *setting = &design->settings[i];
        values[i] = setting == raising->setting || setting == raising->depth
                        ? value_for(raising, setting, factor)
                        : setting->written;
    }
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

static bool have_same_units(const struct fifo_set *a, const struct fifo_set *b)
{
    const struct graph *one = &a->designs[0].graph, *other = &b->designs[0].graph;
    bool same = one->unit_count == other->unit_count;
    for (size_t i = 0; same && i < one->unit_count; i++)
        same = strcmp(one->units[i].name, other->units[i].name) == 0;
    return same;
}

/* A counter of credits may be too narrow for many more. */
static bool run_raised(const struct raising *raising, struct depth_trials *trials,
                       struct error *err)
{
    static const double factors[] = {16, 2};
    bool ok = true;
    for (size_t i = 0; ok && !trials->unbounded && i < COUNT_OF(factors); i++) {
        trials->raised.tried = value_for(raising, raising->setting, factors[i]);
        ok = trials->raised.tried <= raising->setting->written ||
             run_at(raising, factors[i], &trials->unbounded, &trials->unbounded_cycles, err);
        /* Then the number has wrapped around, or is no credit limit. */
        if (trials->unbounded &&
            (!ok || !depth_cost_is_negligible(trials->unbounded_cycles, trials->cycles) ||
             !have_same_units(raising->set, trials->unbounded))) {
            fifo_set_free(trials->unbounded);
            trials->unbounded = NULL;
        }
    }
    return ok;
}

/* The rate is in proportion to the credits, until something else limits it. */
static bool try_estimated_value(const struct raising *raising, struct depth_trials *trials,
                                struct error *err)
{
    double factor = (double)trials->cycles / (double)trials->unbounded_cycles;
    uint64_t value = value_for(raising, raising->setting, factor), cycles = 0;
    bool ok = value >= trials->raised.tried || run_at(raising, factor, NULL, &cycles, err);
    if (cycles && depth_cost_is_negligible(cycles, trials->unbounded_cycles))
        trials->raised.enough = value;
    return ok;
}

static bool can_raise(const struct depth_setting *setting)
{
    return setting && setting->has_origin && !setting->is_exact && !setting->mirror;
}

/* A run that can be compared replaces `kept`. */
static bool try_setting(struct raising *raising, const struct depth_setting *setting,
                        struct depth_trials *kept, struct error *err)
{
    const struct testbench *bench = raising->harness->bench;
    const struct depth_setting *depth =
        design_setting_of(&raising->harness->design, raising->awaited, NULL);
    if (!can_raise(setting))
        return true;
    bool must_follow =
        depth != setting && can_raise(depth) && bench->gauges[raising->awaited].is_ready_unread;
    struct depth_trials trials = {
        .cycles = raising->cycles,
        .raised = {setting_describe(setting), must_follow ? setting_describe(depth) : NULL,
                   &raising->set->fifos[raising->awaited], &raising->set->fifos[raising->held],
                   .is_depth = setting == depth, .written = setting->written}};
    raising->setting = setting;
    raising->depth = must_follow ? depth : NULL;
    progress_say(bench->progress,
                 "Building with a higher %s, to see whether that limits the throughput",
                 trials.raised.place);
    bool ok = run_raised(raising, &trials, err);
    raising->tried += trials.unbounded_cycles != 0;
    raising->set->fifos[raising->held].why_unsettled =
        "No run with more of them could be compared.";
    if (trials.unbounded && !depth_cost_is_negligible(trials.cycles, trials.unbounded_cycles)) {
        strings_add(&trials.deepened, trials.raised.fifo->name);
        ok = try_estimated_value(raising, &trials, err);
    }
    depth_cost_free(trials.unbounded ? kept : &trials);
    if (trials.unbounded)
        *kept = trials;
    return ok;
}

/* It joins the design's settings, unless it is one of them. */
static const struct depth_setting *setting_at(struct design *design, const struct origin *origin)
{
    for (size_t i = 0; i < design->setting_count; i++)
        if (setting_moves(&design->settings[i], origin))
            return &design->settings[i];
    struct depth_setting *setting = ARRAY_PUSH(design->settings, design->setting_count);
    *setting = (struct depth_setting){true, origin_copy(origin), .written = origin->value,
                                      .ladder = {1, origin->most, .step = 1}};
    return setting;
}

/* The numbers at the counter of credits. With none, the depth may set them in some other way. */
static bool try_limits(struct raising *raising, struct depth_trials *trials, struct error *err)
{
    static const char not_found[] = "No number was found that sets them.";
    struct design *design = &raising->harness->design;
    struct fifo *held = &raising->set->fifos[raising->held];
    struct origins limits = {0};
    bool has_counter =
        !held->may_bound_requests && credit_limits_find(&limits, raising->harness, raising->held);
    held->why_unsettled = not_found;
    const struct depth_setting *depth = design_setting_of(design, raising->awaited, NULL);
    bool is_coupled = depth && depth->is_coupled,
         ok = limits.count || try_setting(raising, depth, trials, err);
    for (size_t i = 0; ok && !trials->deepened.count && i < MIN(limits.count, MOST_LIMITS_TRIED);
         i++)
        ok = try_setting(raising, setting_at(design, &limits.items[i]), trials, err);
    if (trials->raised.place) {
        struct fifo *raised = &trials->unbounded->fifos[raising->held];
        raised->may_wait_for_room &=
            limits.count ? raising->tried < limits.count : has_counter || !is_coupled;
        raised->may_bound_requests = false;
        raised->why_unsettled = not_found;
    }
    origins_free(&limits);
    return ok;
}

/* Finding the settings changes the gauges for a search, so they are put back. If there is no such
 * setting, or it cannot be tried, the bottleneck stays a guess. */
bool credit_cost_measure(struct testbench *bench, const struct run_result *result,
                         struct fifo_set *set, struct depth_trials *trials, struct error *err)
{
    bool any_may_wait = false;
    for (size_t i = 0; !trials->deepened.count && i < set->fifo_count; i++)
        any_may_wait |= set->fifos[i].may_wait_for_room || set->fifos[i].may_bound_requests;
    if (any_may_wait && !units_measure(set, bench->jobs, err))
        return false;
    const struct fifo *fifo = any_may_wait ? limit_suspect_credits(set, 0) : NULL;
    if (!fifo)
        return true;
    size_t held = (size_t)(fifo - set->fifos);
    struct bench_gauge *gauges = mem_duplicate(bench->gauges, bench->gauge_count, sizeof *gauges);
    struct harness harness = {bench, &(struct goal){0}, .hls_sources = &(struct strings){0},
                              .trial_cycles = result->cycles_run};
    struct raising raising = {&harness,
                              set,
                              held,
                              fifo->may_bound_requests ? held : gauges[held].awaited,
                              testbench_cycles(bench, result),
                              .output_words = run_output_words(bench, result)};
    bool ok = harness_open_design(&harness, err);
    memcpy(bench->gauges, gauges, bench->gauge_count * sizeof *gauges);
    ok = ok && try_limits(&raising, trials, err);
    harness_close(&harness);
    free(gauges);
    return ok || !interrupt_signal();
}
