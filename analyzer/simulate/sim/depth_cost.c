#include "simulate/sim/depth_cost.h"

#include "fifo/analysis/limit.h"
#include "fifo/analysis/units.h"
#include "simulate/run/run_drops.h"
#include "simulate/run/run_report.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TRIALS = 6 }; /* after the unbounded run */
/* A share of the run. Depths that cost less are not worth the user's first look. */
static const double NEGLIGIBLE = 0.02;

struct costing {
    struct testbench *bench;
    const uint64_t *depths;
    uint64_t output_words;
    struct depth_trials *trials;
    size_t *suspects; /* gauges, the likeliest first; unbounded, they give `deepened_cycles` */
    size_t suspect_count, runs;
};

/* A design that ends at a fixed time, or drops words, does other work at other depths. */
static bool is_comparable(const struct testbench *bench, uint64_t output_words,
                          const struct run_spec *spec, const struct run_result *result)
{
    return run_status_of(bench, spec, result) == RUN_PASSED &&
           run_output_words(bench, result) == output_words;
}

bool depth_cost_compare(struct testbench *bench, uint64_t output_words, struct fifo_set **set,
                        uint64_t *cycles, struct error *err)
{
    struct strings paths = {0};
    for (size_t i = 0; set && i < bench->gauge_count; i++)
        strings_adopt(&paths, mem_format("%s/unbounded-%zu.log%s", bench->scratch, i,
                                         bench->config->log.fifo_log_gzip ? ".gz" : ""));
    struct run_spec spec = {.log_paths = set ? &paths : NULL, .is_search = true};
    struct run_result result = {0};
    bool ok = run_simulator(bench, &spec, &result, err);
    *cycles = ok && is_comparable(bench, output_words, &spec, &result)
                  ? testbench_cycles(bench, &result)
                  : 0;
    if (*cycles && set) {
        *set = run_fifo_set(bench, &spec, &result, PHASE_UNBOUNDED, true, err);
        ok = *set && units_measure(*set, bench->jobs, err);
    }
    run_result_free(&result);
    strings_free(&paths);
    return ok;
}

bool depth_cost_is_negligible(uint64_t cycles, uint64_t best_cycles)
{
    return (double)best_cycles >= (1 - NEGLIGIBLE) * (double)cycles;
}

static void add_suspect(struct costing *costing, size_t gauge)
{
    bool is_listed = false;
    for (size_t i = 0; i < costing->suspect_count; i++)
        is_listed |= costing->suspects[i] == gauge;
    if (!is_listed && costing->depths[gauge])
        costing->suspects[costing->suspect_count++] = gauge;
}

/* Every bounded gauge, since one that never ran full may do so once the others are deeper. */
static void list_suspects(struct costing *costing, const struct run_result *result,
                          const struct strings *likely)
{
    const struct graph *graph = &costing->bench->graph;
    for (size_t i = 0; i < likely->count; i++) {
        const struct link *link = graph_find_link(graph, likely->items[i]);
        if (link)
            add_suspect(costing, (size_t)(link - graph->links));
    }
    for (size_t i = 0; i < result->gauge_count; i++)
        if (result->gauges[i].full_cycles)
            add_suspect(costing, i);
    for (size_t i = 0; i < result->gauge_count; i++)
        add_suspect(costing, i);
}

/* Drops `count` suspects from `first` on, if the others alone win back half of the lost cycles. */
static bool try_without(struct costing *costing, size_t first, size_t count, struct error *err)
{
    struct testbench *bench = costing->bench;
    struct depth_trials *trials = costing->trials;
    uint64_t *depths = mem_alloc(bench->gauge_count, sizeof *depths);
    memcpy(depths, costing->depths, bench->gauge_count * sizeof *depths);
    for (size_t i = 0; i < costing->suspect_count; i++)
        if (i < first || i >= first + count)
            depths[costing->suspects[i]] = 0;
    struct run_spec spec = {.depths = depths, .is_search = true};
    struct run_result result = {0};
    bool ok = run_simulator(bench, &spec, &result, err);
    costing->runs++;
    if (ok && is_comparable(bench, costing->output_words, &spec, &result) &&
        2 * testbench_cycles(bench, &result) <= trials->cycles + trials->unbounded_cycles) {
        trials->deepened_cycles = testbench_cycles(bench, &result);
        costing->suspect_count -= count;
        memmove(costing->suspects + first, costing->suspects + first + count,
                (costing->suspect_count - first) * sizeof *costing->suspects);
    }
    run_result_free(&result);
    free(depths);
    return ok;
}

/* First the fewest of the likeliest that do, then each of those but the last, which is needed. */
static bool narrow_suspects(struct costing *costing, struct error *err)
{
    bool ok = true;
    for (size_t too_few = 0;
         ok && too_few + 1 < costing->suspect_count && costing->runs < MOST_TRIALS;) {
        size_t kept = MIN(2 * too_few + 1, (too_few + costing->suspect_count) / 2);
        ok = try_without(costing, kept, costing->suspect_count - kept, err);
        too_few = costing->suspect_count == kept ? too_few : kept;
    }
    for (size_t i = costing->suspect_count - 1; ok && i-- > 0 && costing->runs < MOST_TRIALS;)
        ok = try_without(costing, i, 1, err);
    return ok;
}

static bool has_full_gauge(const struct testbench *bench, const struct run_result *result)
{
    for (size_t i = 0; i < result->gauge_count; i++)
        if (bench->gauges[i].mode != FIFO_WATCHED && result->gauges[i].full_cycles)
            return true;
    return false;
}

static bool run_trials(struct costing *costing, const struct run_result *result,
                       const struct strings *likely, struct error *err)
{
    struct depth_trials *trials = costing->trials;
    progress_say(costing->bench->progress,
                 "Trying deeper FIFOs, to see whether the depths cost speed");
    trials->cycles = testbench_cycles(costing->bench, result);
    if (!depth_cost_compare(costing->bench, costing->output_words, &trials->unbounded,
                            &trials->unbounded_cycles, err))
        return false;
    trials->deepened_cycles = trials->unbounded_cycles;
    if (!trials->unbounded || depth_cost_is_negligible(trials->cycles, trials->unbounded_cycles))
        return true;
    list_suspects(costing, result, likely);
    bool ok = narrow_suspects(costing, err);
    for (size_t i = 0; i < costing->suspect_count; i++)
        strings_add(&trials->deepened, costing->bench->gauges[costing->suspects[i]].name);
    return ok;
}

bool depth_cost_measure(struct testbench *bench, const struct run_spec *spec,
                        const struct run_result *result, struct fifo_set *set,
                        struct depth_trials *trials, struct error *err)
{
    if (!has_full_gauge(bench, result))
        return true;
    struct costing costing = {.bench = bench,
                              .depths = spec->depths,
                              .output_words = run_output_words(bench, result),
                              .trials = trials,
                              .suspects = mem_alloc(bench->gauge_count, sizeof(size_t))};
    struct strings likely = {0};
    bool ok = units_measure(set, bench->jobs, err) &&
              (!limit_is_in_doubt(set, 0, &likely) || run_trials(&costing, result, &likely, err));
    strings_free(&likely);
    free(costing.suspects);
    return ok;
}

/* In a log, a unit that waits for memory seems to work. */
bool depth_cost_of_memory(struct testbench *bench, const struct run_spec *spec,
                          const struct run_result *result, struct fifo_set *set,
                          const struct depth_trials *trials, struct error *err)
{
    const double most_share = 0.85; /* of the cycles, that the faster run may take */
    struct stimulus fast = bench->stimuli.items[0];
    bool has_latency = false;
    fast.buses = mem_duplicate(fast.buses, bench->port_map.bus_count, sizeof *fast.buses);
    for (size_t i = 0; i < bench->port_map.bus_count; i++) {
        has_latency |= bench->port_map.buses[i].is_master && stimulus_latency(&fast, i) > 1;
        fast.buses[i].memory.latency = 1;
    }
    /* The bottleneck is that of the deeper run, if there was one. */
    uint64_t cycles =
        trials->unbounded ? trials->unbounded_cycles : testbench_cycles(bench, result);
    struct run_spec again = {.derived = &fast,
                             .depths = trials->unbounded ? NULL : spec->depths,
                             .max_cycles = 2 * result->cycles_run,
                             .is_search = true};
    struct run_result faster = {0};
    bool is_wanted = has_latency && !trials->deepened.count && spec->log_paths &&
                     bench->config->log.fifo_log_verbose,
         ok = !is_wanted || run_simulator(bench, &again, &faster, err);
    if (ok && is_wanted && is_comparable(bench, run_output_words(bench, result), &again, &faster) &&
        (double)testbench_cycles(bench, &faster) < most_share * (double)cycles) {
        set = trials->unbounded ? trials->unbounded : set;
        set->memory_cycles[0] = cycles;
        set->memory_cycles[1] = testbench_cycles(bench, &faster);
    }
    run_result_free(&faster);
    free(fast.buses);
    return ok;
}

void depth_cost_free(struct depth_trials *trials)
{
    if (trials->unbounded)
        fifo_set_free(trials->unbounded);
    strings_free(&trials->deepened);
    free(trials->raised.place);
    free(trials->raised.depth_place);
}
