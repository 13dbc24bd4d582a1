#include "simulate/failure/failure.h"

#include "base/number.h"
#include "simulate/bus/bus_report.h"
#include "simulate/failure/causes.h"
#include "simulate/run/calls.h"
#include "simulate/run/run_drops.h"

#include <inttypes.h>
#include <string.h>

static void report_assertion(const struct run_result *result, struct report *report)
{
    struct strings lines = {0};
    const char *said = "";
    strings_split(&lines, text_string(&result->printed), "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (strstr(lines.items[i], "%Error") || strstr(lines.items[i], "%Fatal"))
            said = lines.items[i];
    report_add_finding(report, "assertion_failed", SEVERITY_ERROR, "design",
                       "The design stopped itself in cycle %" PRIu64 ", at %s.\n%s",
                       result->cycles_run, result->detail, said);
    report_set_headline(report, "The design failed in cycle %s.",
                        number_grouped(result->cycles_run).text);
    strings_free(&lines);
}

static void report_printed_failure(const struct testbench *bench, const struct run_spec *spec,
                                   const struct run_result *result, struct report *report)
{
    struct text why = {0};
    run_printed_failure(bench, spec, result, &why);
    printed_report_failure(text_string(&why), text_string(&result->printed), report);
    text_free(&why);
}

static void report_no_output(const struct testbench *bench, const struct run_result *result,
                             struct report *report)
{
    uint64_t cycles = testbench_cycles(bench, result);
    if (cycles) {
        report_add_finding(
            report, "no_output", SEVERITY_ERROR, "design",
            "Its last word came out in cycle %s. The design went on taking input, and gave no more "
            "output even with twice the frames: a unit reads, but has stopped writing. If that is "
            "meant, make the run one frame and give the output its 'words'.",
            number_grouped(cycles - 1).text);
        report_set_headline(report, "The design's output stops for good at cycle %s.",
                            number_grouped(cycles - 1).text);
        return;
    }
    report_add_finding(report, "no_output", SEVERITY_ERROR, "design",
                       "No word came out in %s cycle%s. Check the reset's polarity and [ports], "
                       "and look for a unit that reads but never writes. If one takes longer than "
                       "that, raise idle_cycles in [run].",
                       number_grouped(result->cycles_run).text, plural(result->cycles_run));
    report_set_headline(report, "No word came out of the design.");
}

bool run_report_failure(const struct testbench *bench, const struct run_spec *spec,
                        const struct run_result *result, struct report *report, struct error *err)
{
    enum run_status status = run_status_of(bench, spec, result);
    if (lacks_output(status))
        bus_report_idle(&bench->port_map, !run_output_words(bench, result), report);
    if (status == RUN_NEVER_ENDS && stuck_script(bench, result) == INDEX_NONE)
        return error_at(
            err, bench->config->path, 0,
            "the design was still moving after %s cycle%s%s; give each output its 'words' per "
            "frame in a [stream NAME] section, or allow more with max_cycles in [run]. If it "
            "should have ended, look for a valid or ready that is not connected",
            number_grouped(result->cycles_run).text, plural(result->cycles_run),
            result->ending == ENDED_ENDLESS ? ", and getting no closer to an end"
                                            : ", which is max_cycles");
    if (status == RUN_DEADLOCK && !calls_check_input(bench, spec, result, err))
        return false;
    if (status == RUN_WRONG_OUTPUT)
        report_wrong_output(bench, spec, result, report);
    else if (status == RUN_REFUSED)
        report_refusal(bench, spec, result, report);
    else if (status == RUN_UNDERRUN)
        report_underruns(bench, spec, result, report);
    else if (status == RUN_ASSERTION)
        report_assertion(result, report);
    else if (status == RUN_BENCH_FAILED)
        report_printed_failure(bench, spec, result, report);
    else if (status == RUN_NO_OUTPUT)
        report_no_output(bench, result, report);
    report->design_failed |= status != RUN_PASSED && status != RUN_LATE;
    return true;
}
