/* Shows that a trial which passes means something: the bench repeats itself, reads our edits, and
 * feels each setting. */
#include "simulate/command/command.h"

#include "base/os/parallel.h"

#include <stdlib.h>
#include <string.h>

struct proof {
    struct command_backend *command;
    const struct command_run *base;
    size_t *settings, count; /* those that get a run with their number broken */
};

/* With a text that no language takes for a number. */
static bool run_with_syntax_error(const struct proof *proof, size_t number, struct bench_run *run,
                                  struct error *err)
{
    const struct design *design = &proof->command->harness->design;
    const struct depth_setting *setting = &design->settings[number];
    struct edits edits = {0}, own = {0};
    for (size_t i = 0; i < design->setting_count; i++)
        if (i != number)
            design_edit(design, &design->settings[i], proof->base->values[i], &edits);
    design_edit(design, setting, setting->written > 1 ? setting->written - 1 : 2, &own);
    for (size_t i = 0; i < own.count; i++) {
        own.items[i].text = own.items[i].parameter ? ")(not_a_number" : own.items[i].text;
        edits_add(&edits, own.items[i]);
    }
    bool ok = command_run_edits(proof->command, &edits, proof->base->seed, run, err);
    edits_free(&edits);
    edits_free(&own);
    return ok;
}

static bool refuse_unread(const struct command_backend *command, size_t number, struct error *err)
{
    const struct design *design = &command->harness->design;
    char *place = setting_describe(&design->settings[number]);
    error_write(
        err, design->config_path, 0,
        "the edits do not reach the simulation: with %s made a syntax error, the bench ran "
        "as before. It runs in a copy of %s, so look for an absolute path to your sources, a "
        "build that is not made again when they change, or a number in a comment or in a "
        "file that the bench does not use",
        place, command->tree.root);
    free(place);
    return false;
}

/* Task 0 repeats the run as it is. */
static bool run_proof(void *context, size_t task, struct error *err)
{
    const struct proof *proof = context;
    struct command_backend *command = proof->command;
    const struct config *config = command->harness->bench->config;
    struct edits edits = command_edits(command, proof->base->values);
    struct bench_run run = {0};
    bool ok = task ? run_with_syntax_error(proof, proof->settings[task - 1], &run, err)
                   : command_run_edits(command, &edits, proof->base->seed, &run, err);
    char *failure = bench_run_failure(&run, &config->bench, &proof->base->run);
    if (ok && task && !failure)
        ok = refuse_unread(command, proof->settings[task - 1], err);
    if (ok && !task && !command_runs_agree(command, &run, &proof->base->run))
        ok = error_at(err, config->path, 0,
                      "the bench is not repeatable: run again with the same sources and seed, it "
                      "%s; seed its random numbers from $SEED, and keep it from reading the time",
                      failure ? failure : "took another simulated time");
    free(failure);
    bench_run_free(&run);
    edits_free(&edits);
    return ok;
}

/* Verilator has shown that each number which it traced is read, so one stands for its file. */
static void choose_numbers_to_break(struct proof *proof)
{
    const struct harness *harness = proof->command->harness;
    struct strings traced = {0};
    for (size_t i = 0; i < harness->design.setting_count; i++) {
        const struct depth_setting *setting = &harness->design.settings[i];
        const char *path = setting->is_set_by_bench ? setting->place.path
                           : setting->origin.file   ? setting->origin.file->path
                                                    : NULL;
        if (setting->why_left || !path || (!setting->is_blind && strings_contain(&traced, path)))
            continue;
        if (!setting->is_blind)
            strings_add(&traced, path);
        *ARRAY_PUSH(proof->settings, proof->count) = i;
    }
    strings_free(&traced);
}

static void forbid_lowering(struct design *design, const uint64_t *values)
{
    for (size_t i = 0; i < design->setting_count; i++) {
        struct depth_setting *setting = &design->settings[i];
        if (setting->why_left || setting->is_fixed || setting->is_threshold)
            continue;
        if (values[i] > setting->written)
            setting->ladder.least = MAX(setting->ladder.least, setting->written);
        else
            setting_leave_as_written(
                setting,
                mem_strdup(
                    "The bench reports no simulated time, so nothing shows whether a smaller value "
                    "is slower. Add a line such as 'time = took ([0-9]+) cycles' to [bench]; or "
                    "use --slack any if the bench checks the speed itself."));
    }
}

bool command_prove(void *self, const uint64_t *values, const struct outcome *reference,
                   struct error *err)
{
    struct command_backend *command = self;
    struct testbench *bench = command->harness->bench;
    struct proof proof = {command, .base = reference->detail};
    choose_numbers_to_break(&proof);
    progress_say(bench->progress,
                 "Checking that the bench is repeatable, and compiles the edited sources");
    bool ok = parallel_run(1 + proof.count, bench->jobs, run_proof, &proof, err);
    if (!reference->span_count && command->goal->slacks[0] != SLACK_ANY)
        forbid_lowering(&command->harness->design, values);
    if (reference->span_count &&
        (!proof.base->run.printed.time_count || proof.base->run.printed.has_unit))
        command->goal->is_in_ns = true;
    free(proof.settings);
    return ok;
}

/* No value helped. If not even a syntax error changes how the bench fails, none reached it. */
bool command_explain(void *self, const struct outcome *outcome, struct report *report,
                     struct error *err)
{
    struct command_backend *command = self;
    const struct config *config = command->harness->bench->config;
    const struct command_run *last = outcome->detail;
    struct proof proof = {command, .base = command->runs[0]};
    char *why = bench_run_failure(&proof.base->run, &config->bench, NULL);
    bool ok = true, is_as_written = why && !proof.base->complaint;
    if (!is_as_written)
        why = bench_run_failure(&(proof.base = last)->run, &config->bench, NULL);
    choose_numbers_to_break(&proof);
    if (proof.count && !proof.base->run.has_timed_out &&
        (proof.base->run.tests.count || proof.base->run.printed.counts[PRINTED_SUCCESS])) {
        struct bench_run broken = {0};
        ok = run_with_syntax_error(&proof, proof.settings[0], &broken, err);
        if (ok && broken.printed.lines == proof.base->run.printed.lines &&
            broken.exit_code == proof.base->run.exit_code)
            ok = refuse_unread(command, proof.settings[0], err);
        bench_run_free(&broken);
    }
    printed_report_failure(why ? why : "is too slow", text_string(&proof.base->run.output), report);
    if (is_as_written)
        report_set_headline(
            report,
            "The bench fails with the original sources, and at every larger value that was tried.");
    free(proof.settings);
    free(why);
    return ok;
}
