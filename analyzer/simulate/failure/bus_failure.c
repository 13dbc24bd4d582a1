/* A script that is stuck or reads a wrong value, and a master that breaks AXI's rules. */
#include "simulate/failure/failure.h"

#include "simulate/bus/bus_report.h"
#include "simulate/failure/causes.h"
#include "simulate/run/run_drops.h"
#include "simulate/stimulus/guessed_inputs.h"

#include <stdlib.h>

static bool holds_words(const struct run_result *result)
{
    for (size_t i = 0; i < result->gauge_count; i++)
        if (result->gauges[i].occupancy)
            return true;
    return false;
}

size_t stuck_script(const struct testbench *bench, const struct run_result *result)
{
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct mapped_stream *stream = &bench->port_map.streams[i];
        if (stream->kind == STREAM_SCRIPT && stream_is_short(&result->streams[i]) &&
            result->buses[stream->bus].step.line &&
            result->buses[stream->bus].step.kind != STEP_WAIT)
            return i;
    }
    return INDEX_NONE;
}

bool run_blames_fifos(const struct testbench *bench, const struct run_result *result)
{
    return holds_words(result) || stuck_script(bench, result) == INDEX_NONE;
}

void run_report_bus_failure(const struct testbench *bench, const struct run_spec *spec,
                            const struct run_result *result, struct report *report)
{
    enum run_status status = run_status_of(bench, spec, result);
    struct bus_run run = {&bench->port_map,
                          spec->derived ? spec->derived : &bench->stimuli.items[spec->stimulus],
                          result->buses};
    size_t stuck = stuck_script(bench, result);
    if (stuck != INDEX_NONE && lacks_output(status)) {
        const char *headline = report->headline;
        bus_report_stuck_step(&run, bench->port_map.streams[stuck].bus,
                              result->streams[stuck].words, report);
        if (status == RUN_DEADLOCK && holds_words(result) && headline)
            report_set_headline(report, "%s %s", report->headline, headline);
    }
    for (size_t i = 0; status != RUN_PASSED && i < result->stream_count; i++)
        if (bench->port_map.streams[i].kind == STREAM_POLLS && result->streams[i].wrong_words)
            bus_report_wrong_step(&run, bench->port_map.streams[i].bus,
                                  result->streams[i].wrong_words,
                                  result->streams[i].first_wrong_cycle, report);
    bus_report_violations(&run, report);
    if (lacks_output(status) && !run_output_words(bench, result))
        bus_lead_with_idle(&bench->port_map, report);
    if (status == RUN_PASSED)
        return;
    bus_lead_with_guess(&run, report);
    char *guessed =
        report->headline ? guessed_ties_name_numbers(&bench->port_map, &bench->netlist) : NULL;
    if (guessed)
        report_set_headline(report, "%s The cause may be the guess at %s: write your own value.",
                            report->headline, guessed);
    free(guessed);
}
