#include "base/number.h"
#include "base/os/path.h"
#include "cli/design_options.h"
#include "cli/fifo_baseline.h"
#include "fifo/analysis/findings.h"
#include "fifo/latency/frames_report.h"
#include "simulate/command/command.h"
#include "simulate/harness/latency_sweep.h"
#include "simulate/harness/named_numbers.h"
#include "simulate/present/present.h"

#include <stdlib.h>
#include <string.h>

static const struct option_spec options[] = {
    {"--slack", "PERCENT|any",
     "Allow the run to be this much slower than full speed (default: 0); 'any' only keeps it "
     "working",
     0},
    {"--also-slack", "LIST", "Then search these larger slacks too, for comparison: 1,5,any", 0},
    {"--cost", "bits|fpga",
     "What to minimize: the FIFOs' bits (default), or their share of the [device], which takes far "
     "fewer runs",
     0},
    {"--keep", "cycles|interval",
     "The speed to keep: the length of the run (default), or only the interval between frames", 0},
    {"--max-runs", "N", "Stop after so many runs, with the best depths that passed", 0},
    {"--max-time", "SECONDS", "Stop after about so long, with the best depths that passed", 0},
    OPTION_SET,
    OPTION_FOLDING,
    {"--hls-source", "FILE", "Patch the STREAM pragmas of this C++ source; may be repeated", 0},
    {"--launcher", "CMD", "Run each trial through this command, such as srun, --jobs at a time", 0},
    {0},
};

static bool add_slack(struct goal *goal, const char *option, char *text, struct error *err)
{
    double slack = SLACK_ANY;
    if (string_ends_with(text, "%"))
        text[strlen(text) - 1] = '\0';
    if (strcmp(text, "any") != 0 && (!number_parse_real(text, &slack) || slack < 0))
        return error_set(err, "%s is '%s'; give a percentage, 0 or more, or 'any'", option, text);
    if (goal->slack_count && slack <= goal->slacks[goal->slack_count - 1])
        return error_set(
            err,
            "%s has '%s' out of order; list slacks that are larger than --slack, smallest first",
            option, text);
    *ARRAY_PUSH(goal->slacks, goal->slack_count) = slack;
    return true;
}

static bool read_goal(const struct arguments *arguments, struct goal *goal, struct error *err)
{
    size_t cost = COST_BITS, keep = KEEP_CYCLES;
    double seconds = 0;
    bool ok = option_choice(arguments, "--cost", cost_kind_names, &cost, err) &&
              option_choice(arguments, "--keep", kept_speed_names, &keep, err) &&
              option_count(arguments, "--max-runs", 1, &goal->most_runs, err) &&
              option_real(arguments, "--max-time", 0, &seconds, err);
    goal->cost = (enum cost_kind)cost;
    goal->keep = (enum kept_speed)keep;
    goal->ends_at = option_given(arguments, "--max-time") ? progress_clock() + seconds : 0;
    return ok;
}

static bool read_options(const struct arguments *arguments, struct goal *goal,
                         struct strings *launcher, struct folding **merged, struct error *err)
{
    const char *slack = option_text(arguments, "--slack"),
               *more = option_text(arguments, "--also-slack");
    const char *command = option_text(arguments, "--launcher"),
               *folding = option_text(arguments, "--folding");
    struct strings slacks = {0};
    strings_add(&slacks, slack ? slack : "0");
    strings_split(&slacks, more ? more : "", ", ");
    bool ok = true;
    for (size_t i = 0; ok && i < slacks.count; i++)
        ok = add_slack(goal, i ? "--also-slack" : "--slack", slacks.items[i], err);
    strings_free(&slacks);
    if (ok && command && (!strings_split_quoted(launcher, command) || !launcher->count))
        return error_set(
            err, "--launcher is '%s'; give a command and its arguments, with every quote closed",
            command);
    return ok && (!folding || (*merged = folding_read(folding, err)));
}

/* As for size, except that a folder's saved depths win over its logs: sim and minimize share their
 * default folder, so those logs may be sim's. */
static bool load_baseline(const struct invocation *invocation, struct report *into,
                          struct error *err)
{
    static const char *const tables[] = {"depths", NULL};
    const char *path = invocation->baseline;
    if (path_is_folder(path) &&
        baseline_open(path, (struct baseline_spec){.tables = tables}, into, err) == BASELINE_SAVED)
        return true;
    enum baseline_kind kind = fifo_baseline_open(path, tables[0], into, err);
    return kind == BASELINE_RAW ? size_baseline_logs(invocation, into, err)
                                : kind == BASELINE_SAVED;
}

/* A watermark trades speed by its nature, and only depths have a full speed to keep. */
static bool search(struct problem *problem, bool is_slack_given, struct answer *answer,
                   struct error *err)
{
    if (!is_slack_given && design_has_only_thresholds(problem->design))
        problem->goal.slacks[0] = SLACK_ANY;
    return size_design(problem, answer, err);
}

static bool size_and_present(struct harness *harness, struct folding *folding, bool is_slack_given,
                             struct report *report, struct error *err)
{
    const struct testbench *bench = harness->bench;
    struct problem problem = {&harness->design, &harness->backend, *harness->goal, bench->folder,
                              bench->scratch,   bench->jobs,       bench->progress};
    struct command_backend command = {harness, .goal = &problem.goal};
    struct answer first = {0}, second = {0};
    const struct config *config = bench->config;
    bool is_users = config->bench.command;
    problem.backend = is_users ? &command.backend : problem.backend;
    report_set_title(report, "Smallest depths of %s (%s)",
                     config->design.top ? config->design.top : "the bench's design", config->name);
    bool ok = (is_users ? command_open(&command, err) : harness_open(harness, err)) &&
              search(&problem, is_slack_given, &first, err);
    struct depth_setting *threshold =
        ok && !is_users ? named_number_too_high(&first, &harness->design) : NULL;
    ok = ok && (!threshold || (named_number_turn_downwards(harness, threshold, err) &&
                               search(&problem, is_slack_given, &second, err)));
    const struct answer *answer = threshold && !second.has_failed ? &second : &first;
    ok = ok && present_answer(answer, &harness->streams, folding, report, err) &&
         latency_sweep_report(harness, answer, report, err);
    if (ok && threshold)
        report_add_note(report,
                        "%s sizes no FIFO, and raising it did not help. So it was searched as with "
                        "'want = highest'%s.",
                        threshold->origin.name,
                        second.has_failed ? ", which found no value that works" : "");
    answer_free(&second, ok);
    answer_free(&first, ok);
    command_close(&command);
    harness_close(harness);
    return ok;
}

static bool run(struct invocation *invocation, struct report *report, struct error *err)
{
    struct config config = {0};
    struct testbench bench = {.replaces_generated = true};
    struct strings hls_sources = {0};
    struct goal goal = {0};
    struct folding *folding = NULL;
    struct report *baseline = report_new(report->command);
    option_all(&invocation->arguments, "--hls-source", &hls_sources);
    bool ok =
        read_goal(&invocation->arguments, &goal, err) &&
        read_options(&invocation->arguments, &goal, &bench.launcher, &folding, err) &&
        (!invocation->baseline || load_baseline(invocation, baseline, err)) &&
        design_open(invocation, &config, &bench, err) && goal_read_device(&goal, &config, err) &&
        size_and_present(
            &(struct harness){&bench, &goal, folding, .hls_sources = &hls_sources}, folding,
            goal.slack_count > 1 || option_given(&invocation->arguments, "--slack"), report, err);
    if (ok)
        design_conclude(&bench, report);
    depth_report_add_changes(baseline, report);
    frames_report_changes(baseline, report);
    testbench_close(&bench);
    config_free(&config);
    folding_free(folding);
    free(goal.slacks);
    strings_free(&hls_sources);
    report_free(baseline);
    return ok;
}

const struct command command_minimize = {
    .name = "minimize",
    .operands = "CONFIG",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Find the smallest depths that keep full speed, by simulating again",
    .details =
        "It sizes the FIFOs that [fifo MODULE] names, and any fifo_gauge or stream_fifo. It does "
        "not edit your sources. With [bench], each trial runs your own test bench, in a copy of "
        "your tree. It writes depths.patch, depths.csv and fifo_depths_pkg.sv to build/<CONFIG's "
        "name>/, unless -o says otherwise. After Ctrl-C it reports the best depths so far, and the "
        "same command resumes. --baseline takes an earlier report.json, its folder, or logs.",
    .examples = "flowgauge minimize design.ini\n"
                "flowgauge minimize residual --set 'gauge.*.latency=3' --also-slack 5,any\n"
                "flowgauge minimize big.ini --launcher 'srun --exact -N1 -n1' --jobs 16",
    .options = options,
    .finding_kinds = fifo_finding_kinds,
    .catches_interrupt = true,
    .run = run,
};
