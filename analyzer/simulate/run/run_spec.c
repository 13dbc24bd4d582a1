#include "simulate/run/run_spec.h"

#include "base/number.h"
#include "base/os/interrupt.h"
#include "base/os/output.h"
#include "base/os/process.h"
#include "simulate/run/run_drops.h"
#include "tracepoint/tracepoint.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ATTEMPTS = 4, ECHOED_LINES = 20, SHARED_FOLDER_WAITS = 50, WAIT_MICROSECONDS = 100000 };

static const char ERROR_MARK[] = "flowgauge-error: ", PROGRESS_MARK[] = "flowgauge-progress: ",
                  DONE_MARK[] = "flowgauge-done";

struct listener {
    const struct testbench *bench;
    const struct run_spec *spec;
    char *fault;
    size_t lines;
    struct printed_reader reader; /* opened at the first line */
    struct printed said;
};

static bool on_line(void *context, const char *line)
{
    struct listener *listener = context;
    const struct run_spec *spec = listener->spec;
    const struct progress *progress =
        spec->is_search || spec->only_describe ? NULL : listener->bench->progress;
    const char *fault = strstr(line, ERROR_MARK), *status = strstr(line, PROGRESS_MARK);
    if (fault && !listener->fault) {
        listener->fault = mem_strdup(fault + strlen(ERROR_MARK));
    } else if (status) {
        char *share = NULL;
        uint64_t cycle = strtoull(status + strlen(PROGRESS_MARK), &share, 10);
        char *activity = mem_format("%s, cycle %s", spec->activity ? spec->activity : "Simulating",
                                    number_grouped(cycle).text);
        progress_show(progress, activity, strtod(share, NULL));
        free(activity);
    } else if (!fault && listener->lines++ <= ECHOED_LINES) {
        progress_say(progress, "  | %s",
                     listener->lines <= ECHOED_LINES ? line
                                                     : "... and more, kept in design_output.txt");
    }
    if (!fault && !status && !testbench_has_sources(listener->bench)) {
        if (!listener->said.lines)
            printed_reader_open(&listener->reader, &listener->bench->config->bench);
        printed_read_line(&listener->reader, &listener->said, line);
    }
    return fault || status;
}

/* A shared folder may show a new file a little after the machine that wrote it has finished. */
static bool read_results(const struct testbench *bench, const struct process_result *process,
                         const char *path, struct run_result *result)
{
    for (int waits = bench->launcher.count && process->exit_code == 0 ? SHARED_FOLDER_WAITS : 0;;
         waits--) {
        run_result_free(result);
        if (run_result_read(result, path))
            return true;
        if (waits == 0 || interrupt_signal())
            return false;
        usleep(WAIT_MICROSECONDS);
    }
}

enum attempt { ATTEMPT_DONE, ATTEMPT_FAILED, ATTEMPT_LOST };

static enum attempt describe_loss(const struct testbench *bench,
                                  const struct process_result *process, bool launched,
                                  struct error *err)
{
    const char *output = text_string(&process->output),
               *tail = output + (process->output.length - MIN(process->output.length, 1000));
    if (launched)
        error_set(err,
                  "a run through '%s' gave no result, %d times over; check that the launcher "
                  "works, and that every machine sees %s.\n%s",
                  bench->launcher.items[0], ATTEMPTS, bench->folder, tail);
    else if (process->signal)
        error_set(err,
                  "the simulator ended on the signal '%s'; check the design's own C code, and that "
                  "memory is not short.\n%s",
                  strsignal(process->signal), tail);
    else
        error_set(err,
                  "the simulator ended with exit code %d and no result; check the design's own C "
                  "code, and that programs may run from %s.\n%s",
                  process->exit_code, bench->folder, tail);
    return ATTEMPT_LOST;
}

static enum attempt launch(struct testbench *bench, const struct run_spec *spec,
                           struct resident *resident, const char *plan_path,
                           const char *results_path, struct run_result *result, struct error *err)
{
    bool launched = bench->launcher.count && !spec->only_describe;
    struct strings argv = {0};
    for (size_t i = 0; launched && i < bench->launcher.count; i++)
        strings_add(&argv, bench->launcher.items[i]);
    strings_add(&argv, bench->simulator);
    strings_add(&argv, plan_path);
    if (resident)
        strings_add(&argv, "stay");
    struct listener listener = {.bench = bench, .spec = spec};
    struct process_spec command = {.argv = (const char *const *)argv.items,
                                   .on_line = on_line,
                                   .context = &listener,
                                   .done_line = DONE_MARK,
                                   .waiting = resident ? &resident->process : NULL};
    struct process_result process;
    enum attempt attempt = ATTEMPT_FAILED;
    if (process_run(&command, &process, err)) {
        if (listener.fault)
            error_set(err, "%s", listener.fault);
        else if (interrupt_signal())
            error_set(err, "interrupted%s",
                      spec->log_paths ? "; the logs hold every line so far" : "");
        else if (read_results(bench, &process, results_path, result) &&
                 result->ending != ENDED_INTERRUPTED)
            attempt = ATTEMPT_DONE;
        else
            attempt = describe_loss(bench, &process, launched, err);
    }
    text_append(&result->printed, text_string(&process.output));
    result->said = listener.said;
    if (listener.said.lines)
        printed_reader_close(&listener.reader);
    text_free(&process.output);
    free(listener.fault);
    strings_free(&argv);
    return attempt;
}

/* What a design that drives itself prints is part of its result, so it must run from the start. */
static struct resident *claim_resident(struct testbench *bench, const struct run_spec *spec)
{
    return spec->is_one_of_many && !bench->launcher.count && testbench_has_sources(bench)
               ? residents_claim(&bench->residents, spec->stimulus)
               : NULL;
}

/* Each process has files of its own, since a run that we think lost may still write. */
static enum attempt attempt_run(struct testbench *bench, const struct run_spec *spec,
                                struct run_result *result, struct error *err)
{
    struct testbench *counter = bench->original ? bench->original : bench;
    struct resident *resident = claim_resident(bench, spec);
    size_t number = resident && resident->process ? resident->number : ++counter->files;
    if (resident)
        resident->number = number;
    counter->runs += !spec->only_describe;
    char *plan_path = mem_format("%s/plan-%zu", bench->scratch, number),
         *results_path = mem_format("%s/results-%zu", bench->scratch, number);
    struct text plan = {0};
    plan_write(bench, spec, number, results_path, &plan);
    enum attempt attempt = ATTEMPT_FAILED;
    if (output_write_file(plan_path, plan.data, plan.length, err))
        attempt = launch(bench, spec, resident, plan_path, results_path, result, err);
    result->number = number;
    counter->cycles += result->cycles_run - result->resumed_at;
    unlink(plan_path);
    unlink(results_path);
    residents_release(resident);
    text_free(&plan);
    free(plan_path);
    free(results_path);
    return attempt;
}

/* Gauges start in an order that a newer Verilator changes with their parameters. */
static void order_gauges(const struct testbench *original, struct run_result *result)
{
    for (size_t i = 0; i < MIN(result->gauge_count, original->gauge_count); i++) {
        size_t found = i;
        while (found < result->gauge_count &&
               strcmp(result->gauges[found].path, original->gauges[i].path) != 0)
            found++;
        if (found == result->gauge_count)
            return;
        struct gauge_result displaced = result->gauges[i];
        result->gauges[i] = result->gauges[found];
        result->gauges[found] = displaced;
    }
}

static bool run_until_done(struct testbench *bench, const struct run_spec *spec,
                           struct run_result *result, struct error *err)
{
    struct tracepoint_channel *channel = tracepoint_channel_named("run");
    enum attempt attempt = ATTEMPT_LOST;
    tracepoint_begin(channel, spec->only_describe ? "list gauges"
                              : spec->depths      ? "bounded run"
                                                  : "unbounded run");
    /* A run that logs is being watched, so it must not start again behind the user's back. */
    for (int left = spec->is_search ? ATTEMPTS : 1; attempt == ATTEMPT_LOST && left > 0; left--) {
        attempt = attempt_run(bench, spec, result, err);
        if (attempt == ATTEMPT_LOST && left > 1)
            progress_say(bench->progress, "A run was lost or killed; trying it again");
    }
    tracepoint_end(channel);
    if (attempt == ATTEMPT_DONE && bench->original)
        order_gauges(bench->original, result);
    if (attempt == ATTEMPT_DONE && !spec->only_describe &&
        result->gauge_count != bench->gauge_count)
        return error_set(err, "the design stopped before all its gauges had started: %s",
                         result->detail);
    if (attempt == ATTEMPT_DONE && !spec->only_describe)
        run_count_drops(bench, spec, result, spec->reference);
    return attempt == ATTEMPT_DONE;
}

/* A FIFO that adds flags to its words may look like one that joins them, until a run shows that
 * each gave one. Gives whether the run showed that. */
static bool learn_one_to_one(struct testbench *bench, const struct run_result *result)
{
    bool has_learnt = false;
    for (size_t i = 0; i < bench->gauge_count; i++) {
        if (result->gauges[i].seems_one_to_one) {
            bench->gauges[i].is_one_to_one = true;
            has_learnt = true;
        }
    }
    return has_learnt;
}

bool run_simulator(struct testbench *bench, const struct run_spec *spec, struct run_result *result,
                   struct error *err)
{
    return run_until_done(bench, spec, result, err) &&
           (!learn_one_to_one(bench, result) || run_until_done(bench, spec, result, err));
}
