#include "simulate/harness/latency_sweep.h"

#include "base/number.h"
#include "base/os/interrupt.h"
#include "base/os/path.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct sweep {
    const struct harness *harness;
    bool *is_swept; /* for each bus */
    uint64_t *latencies;
    size_t count;
    uint64_t configured; /* that of the main answer, if it is stated and the same for all; or 0 */
    struct table *table;
    struct chart *chart;
    size_t *series; /* for each FIFO, plus 1 */
};

static int compare_latencies(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void list_latencies(struct sweep *sweep)
{
    const struct testbench *bench = sweep->harness->bench;
    for (size_t i = 0; i < bench->port_map.bus_count; i++) {
        const struct mapped_bus *bus = &bench->port_map.buses[i];
        struct strings items = {0};
        if (bus->is_master)
            config_list(bench->config, (struct config_query){"memory", bus->name, bus->group, NULL},
                        "also_latency", &items);
        sweep->is_swept[i] = items.count > 0;
        for (size_t stimulus = 0; items.count && stimulus < bench->stimuli.count; stimulus++) {
            uint64_t stated = bench->stimuli.items[stimulus].buses[i].memory.latency;
            bool agrees = stated != SETTING_NOT_GIVEN &&
                          (stated == sweep->configured || (!sweep->count && !stimulus));
            sweep->configured = agrees ? stated : 0;
        }
        for (size_t item = 0; item < items.count; item++)
            *ARRAY_PUSH(sweep->latencies, sweep->count) = strtoull(items.items[item], NULL, 10);
        strings_free(&items);
    }
    if (sweep->configured)
        *ARRAY_PUSH(sweep->latencies, sweep->count) = sweep->configured;
    array_sort(sweep->latencies, sweep->count, sizeof *sweep->latencies, compare_latencies);
}

static const char *caveat_of(const struct answer *answer, const struct depth_setting *setting)
{
    if (answer->has_failed)
        return "failed";
    if (!verdict_is_verified(&answer->solutions[0].verdict) || !answer->is_minimal)
        return "not_verified";
    return setting->why_left ? "left_as_written" : NULL;
}

static void add_rows(struct sweep *sweep, uint64_t latency, const struct answer *answer)
{
    const struct design *design = answer->problem->design;
    const struct solution *solution = answer->solutions;
    bool is_found = !answer->has_failed && solution->run;
    for (size_t i = 0; i < design->fifo_count; i++) {
        const struct setting_fifo *fifo = NULL;
        const struct depth_setting *setting = design_setting_of(design, i, &fifo);
        if (!setting)
            continue;
        const char *name = design->fifos[i].described.name;
        uint64_t value = solution->values[setting - design->settings],
                 depth = answer_size_fifo(design, setting, fifo, value, answer->final.levels).depth;
        TABLE_ADD_ROW(
            sweep->table, name, value_count(latency), value_text(name),
            value_if(is_found, value_count(depth)),
            value_text(setting->has_origin ? setting->origin.name : NULL),
            value_if(is_found && setting->has_origin, value_count(setting_number(setting, value))),
            value_if(is_found, value_count(is_found ? solution->run->cycles : 0)),
            value_text(caveat_of(answer, setting)));
        if (!sweep->series[i])
            sweep->series[i] = 1 + chart_add_series(sweep->chart, name, name, SERIES_LINE);
        if (is_found)
            chart_add_point(sweep->chart, sweep->series[i] - 1, (double)latency, (double)depth);
    }
}

/* Gives the latencies that the swept memories had, which the caller frees. */
static uint64_t *exchange_latencies(const struct sweep *sweep, const uint64_t *wanted,
                                    size_t stride)
{
    const struct stimuli *stimuli = &sweep->harness->bench->stimuli;
    uint64_t *before = mem_alloc(stimuli->count * stimuli->bus_count, sizeof *before);
    for (size_t i = 0; i < stimuli->count * stimuli->bus_count; i++) {
        const struct stimulus *stimulus = &stimuli->items[i / stimuli->bus_count];
        uint64_t *latency = &stimulus->buses[i % stimuli->bus_count].memory.latency;
        before[i] = *latency;
        if (sweep->is_swept[i % stimuli->bus_count] && !stimulus->is_shifted_copy)
            *latency = wanted[i * stride];
    }
    return before;
}

static bool search_at(struct sweep *sweep, const struct problem *main, uint64_t latency,
                      struct error *err)
{
    const struct harness *first = sweep->harness;
    struct harness harness = {first->bench, first->goal, first->folding,
                              .hls_sources = first->hls_sources};
    struct problem problem = *main;
    struct answer answer = {0};
    char *folder = mem_format("%s/latency-%" PRIu64, main->scratch, latency);
    problem.design = &harness.design;
    problem.backend = &harness.backend;
    problem.folder = folder;
    problem.goal.slack_count = 1;
    problem.progress = NULL;
    progress_say(main->progress, "Searching again for a latency of %s cycle%s",
                 number_grouped(latency).text, plural(latency));
    uint64_t *before = exchange_latencies(sweep, &latency, 0);
    bool ok = path_make_folders(folder, err) && harness_open(&harness, err) &&
              size_design(&problem, &answer, err);
    if (ok && !answer.is_interrupted)
        add_rows(sweep, latency, &answer);
    answer_free(&answer, true);
    harness_close(&harness);
    free(exchange_latencies(sweep, before, 1));
    free(before);
    free(folder);
    return ok || interrupt_signal();
}

static void start_report(struct sweep *sweep, struct report *report)
{
    static const struct column columns[] = {
        {.name = "latency", .help = "The memory's latency, in cycles"},
        {.name = "fifo"},
        {.name = "depth", .help = "The smallest depth that keeps the speed at that latency"},
        {.name = "parameter"},
        {.name = "value", .help = "The parameter's value for that depth"},
        {.name = "cycles"},
        {.name = "caveat"},
    };
    sweep->table =
        REPORT_ADD_TABLE(report, "latencies", "Depths for each latency of the memory", columns, 16);
    sweep->table->leads = true;
    sweep->chart =
        report_add_chart(report, (struct chart_spec){.kind = CHART_LINES,
                                                     .name = "latencies",
                                                     .title = "Depth against the memory's latency",
                                                     .x_label = "Latency of the memory (cycles)",
                                                     .y_label = "Smallest depth (words)"});
}

bool latency_sweep_report(const struct harness *harness, const struct answer *answer,
                          struct report *report, struct error *err)
{
    struct sweep sweep = {harness, mem_alloc(harness->bench->port_map.bus_count, sizeof(bool)),
                          .series = mem_alloc(harness->design.fifo_count, sizeof(size_t))};
    bool ok = true, is_cut = false;
    list_latencies(&sweep);
    if (sweep.count && !answer->has_failed)
        start_report(&sweep, report);
    for (size_t i = 0; ok && sweep.table && i < sweep.count; i++) {
        if (i && sweep.latencies[i] == sweep.latencies[i - 1])
            continue;
        if (sweep.latencies[i] == sweep.configured)
            add_rows(&sweep, sweep.configured, answer);
        else if (!(is_cut = interrupt_signal() || answer->is_budget_spent))
            ok = search_at(&sweep, answer->problem, sweep.latencies[i], err);
    }
    if (is_cut)
        report_add_action(report, "The search ended before it had tried every 'also_latency'.");
    free(sweep.is_swept);
    free(sweep.latencies);
    free(sweep.series);
    return ok;
}
