#include "simulate/run/probes.h"

#include <string.h>

static bool check_sections_used(const struct testbench *bench, const struct run_result *listing,
                                struct error *err)
{
    const struct config *config = bench->config;
    const struct index *replaced = &(bench->original ? bench->original : bench)->replaced.modules;
    for (const struct config_entry *entry = config->entries;
         entry < config->entries + config->entry_count; entry++) {
        bool is_used = strcmp(entry->section, "fifo") != 0;
        for (size_t i = 0; i < listing->gauge_count && !is_used; i++)
            is_used = config_name_matches(entry->name, listing->gauges[i].probed_module);
        for (size_t i = 0; i < replaced->count && !is_used; i++)
            is_used = config_name_matches(entry->name, replaced->keys[i].bytes);
        if (!is_used)
            return config_error(err, entry,
                                "%s has no instance of %s to probe; check the module's name, and "
                                "the parameters and defines that choose it",
                                config->design.top, entry->name);
    }
    return true;
}

bool probes_adopt(struct testbench *bench, const struct run_result *listing, struct error *err)
{
    for (size_t i = 0; i < bench->gauge_count; i++) {
        struct bench_gauge *gauge = &bench->gauges[i];
        const struct gauge_result *listed = &listing->gauges[i];
        struct fifo_settings given;
        if (listed->seen.kind == NOT_OBSERVED)
            continue;
        gauge->mode = FIFO_WATCHED;
        config_get(bench->config,
                   (struct config_query){.section = "fifo", .name = listed->probed_module}, &given);
        gauge->settings.output |= given.output;
        gauge->built_capacity = listed->seen.declared_depth;
        gauge->may_have_two_sides = listed->has_out_clock_port || listed->sides.out_width;
    }
    return listing->ending == ENDED_FAILED || check_sections_used(bench, listing, err);
}

void probes_learn(struct testbench *bench, const struct run_result *result)
{
    for (size_t i = 0; i < bench->gauge_count; i++) {
        const struct gauge_result *gauge = &result->gauges[i];
        if (bench->gauges[i].mode != FIFO_WATCHED)
            continue;
        bench->gauges[i].built_capacity = observation_capacity(&gauge->seen, gauge->peak);
        bench->gauges[i].latency = MAX(gauge->seen.latency, 1);
    }
}

bool probes_require_gauges(const struct testbench *bench, const char *purpose, struct error *err)
{
    return testbench_count_gauges(bench) || !bench->gauge_count ||
           error_at(err, bench->config->path, 0,
                    "%s can change only the depths of gauges (fifo_gauge or stream_fifo), and %s "
                    "has only FIFOs of your own; 'flowgauge minimize' sizes those by rebuilding",
                    purpose, bench->config->design.top);
}
