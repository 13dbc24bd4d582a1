/* Turns a trial into a run of the bench, and that into an outcome. */
#include "simulate/command/command.h"

#include "simulate/effects/variant_fifos.h"

#include <stdlib.h>
#include <string.h>

struct edits command_edits(const struct command_backend *command, const uint64_t *values)
{
    const struct design *design = &command->harness->design;
    struct edits edits = {0};
    for (size_t i = 0; i < design->setting_count; i++)
        design_edit(design, &design->settings[i], values[i], &edits);
    return edits;
}

/* A bench that hangs says nothing, so the limit follows from those that passed. It is generous,
 * since other work may slow the machine. */
static double time_limit(struct command_backend *command)
{
    enum { FACTOR = 3, FACTOR_FOR_ANY_SLACK = 10, SPARE_SECONDS = 5 };
    const struct goal *goal = command->goal;
    double slack = goal->slacks[goal->slack_count - 1],
           factor = fmin(FACTOR * (1 + slack / 100),
                         fmax(FACTOR_FOR_ANY_SLACK, slack == SLACK_ANY ? 0 : slack / 50));
    pthread_mutex_lock(&command->lock);
    double passed = command->longest_pass;
    pthread_mutex_unlock(&command->lock);
    return passed > 0 ? factor * passed + SPARE_SECONDS
                      : (double)command->harness->bench->config->bench.time_limit;
}

/* With probes if there are `results` to fill. */
static bool run_bench(struct command_backend *command, const struct edits *edits, uint64_t seed,
                      struct bench_run *run, struct probe_results *results, struct error *err)
{
    struct bench_request request = {edits, &command->files, seed, .seconds = time_limit(command)};
    if (!(results ? bench_probes_run(&command->probes, request, run, results, err)
                  : bench_run(&command->tree, &request, run, err)) ||
        !harness_check_sources(command->harness, err))
        return false;
    char *failure = bench_run_failure(run, &command->harness->bench->config->bench, NULL);
    pthread_mutex_lock(&command->lock);
    command->longest_pass =
        failure ? command->longest_pass : fmax(command->longest_pass, run->seconds);
    pthread_mutex_unlock(&command->lock);
    free(failure);
    return true;
}

bool command_run_edits(struct command_backend *command, const struct edits *edits, uint64_t seed,
                       struct bench_run *run, struct error *err)
{
    return run_bench(command, edits, seed, run, NULL, err);
}

/* Verilator knows which values are illegal, and how large each memory then is. */
static bool elaborate(const struct harness *harness, struct command_run *made,
                      struct netlist *netlist, struct error *err)
{
    const struct design *design = &harness->design;
    const struct testbench *bench = harness->bench;
    bool ok =
        !bench->gauge_count || rebuild_elaborate(harness, design->settings, design->setting_count,
                                                 made->values, netlist, &made->complaint, err);
    for (size_t i = 0; ok && !made->complaint && i < bench->gauge_count; i++)
        fifo_note_memory(bench, i, netlist, &made->levels[i]);
    return ok;
}

static bool make(struct command_backend *command, struct command_run *made, struct error *err)
{
    for (size_t i = 0; i < command->harness->design.fifo_count; i++)
        made->levels[i] = (struct fifo_level){.is_unseen = true};
    struct edits edits = command_edits(command, made->values);
    struct netlist netlist = {0};
    struct probe_results results = {0};
    bool ok =
        elaborate(command->harness, made, &netlist, err) &&
        (made->complaint || (run_bench(command, &edits, made->seed, &made->run, &results, err) &&
                             command_take_levels(command, &netlist, &results, made->levels, err)));
    if (ok && !made->complaint && !atomic_exchange(&command->has_unseen, true))
        bench_probes_explain(command->harness->bench, results.why_not, &command->unseen);
    probe_results_free(&results);
    netlist_free(&netlist);
    edits_free(&edits);
    return ok;
}

const struct command_run *command_get(struct command_backend *command, const uint64_t *values,
                                      uint64_t seed, struct error *err)
{
    const struct design *design = &command->harness->design;
    struct command_run *made = NULL;
    pthread_mutex_lock(&command->lock);
    for (size_t i = 0; !made && i < command->run_count; i++)
        if (command->runs[i]->seed == seed &&
            memcmp(command->runs[i]->values, values, design->setting_count * sizeof *values) == 0)
            made = command->runs[i];
    if (!made) {
        made = *ARRAY_PUSH(command->runs, command->run_count) = mem_alloc(1, sizeof *made);
        *made = (struct command_run){mem_duplicate(values, design->setting_count, sizeof *values),
                                     seed, PTHREAD_MUTEX_INITIALIZER,
                                     .levels = mem_alloc(design->fifo_count, sizeof *made->levels)};
    }
    pthread_mutex_unlock(&command->lock);
    pthread_mutex_lock(&made->making);
    bool ok = made->is_made = made->is_made || make(command, made, err);
    pthread_mutex_unlock(&made->making);
    return ok ? made : NULL;
}

bool command_runs_agree(const struct command_backend *command, const struct bench_run *a,
                        const struct bench_run *b)
{
    const struct bench_settings *settings = &command->harness->bench->config->bench;
    char *failures[] = {bench_run_failure(a, settings, b), bench_run_failure(b, settings, a)};
    size_t counts[2];
    uint64_t *times[] = {bench_run_times(a, &counts[0]), bench_run_times(b, &counts[1])};
    bool agree = !failures[0] == !failures[1] && counts[0] == counts[1] &&
                 (!counts[0] || memcmp(times[0], times[1], counts[0] * sizeof **times) == 0);
    for (size_t i = 0; i < 2; i++) {
        free(failures[i]);
        free(times[i]);
    }
    return agree;
}

/* A shallower FIFO cannot do the same work much sooner. */
static bool has_less_traffic(const struct command_backend *command, const struct outcome *outcome,
                             const struct outcome *reference)
{
    const double least_share = 0.9;
    bool has_less = false;
    for (size_t i = 0; i < MIN(outcome->span_count, reference->span_count); i++)
        has_less |= (double)outcome->spans[i] < least_share * (double)reference->spans[i];
    for (size_t i = 0; i < command->harness->design.fifo_count; i++)
        has_less |= !outcome->levels[i].is_unseen &&
                    (double)outcome->levels[i].words_in <
                        least_share * (double)reference->levels[i].words_in;
    for (size_t i = 0; i < command->harness->design.setting_count; i++)
        has_less &= !command->harness->design.settings[i].is_threshold ||
                    ((const struct command_run *)outcome->detail)->values[i] ==
                        ((const struct command_run *)reference->detail)->values[i];
    return has_less && command->goal->slacks[0] != SLACK_ANY;
}

bool command_run_trial(void *self, const struct trial *trial, struct outcome *outcome,
                       struct error *err)
{
    enum { MOST_WORDS_IF_UNSEEN = 1 << 15 };
    struct command_backend *command = self;
    const struct design *design = &command->harness->design;
    if (trial->purpose == TRIAL_FILLS) /* Only the bench drives the design. */
        return true;
    const struct command_run *made = command_get(command, trial->values,
                                                 command->seeds[trial->scenario.stimulus], err),
                             *reference = trial->reference ? trial->reference->detail : NULL;
    if (!made)
        return false;
    outcome->detail = (void *)made;
    memcpy(outcome->levels, made->levels, design->fifo_count * sizeof *made->levels);
    if (made->complaint) {
        outcome->status = RUN_NOT_BUILT;
        outcome->complaint = mem_strdup(made->complaint);
        return true;
    }
    uint64_t sum = 0;
    outcome->spans = bench_run_times(&made->run, &outcome->span_count);
    for (size_t i = 0; i < outcome->span_count; i++)
        sum += outcome->spans[i];
    outcome->cycles = (sum + 500) / 1000;
    outcome->digest =
        outcome->span_count ? hash_bytes(outcome->spans, outcome->span_count * sizeof sum, 0) : 0;
    outcome->most_words = MOST_WORDS_IF_UNSEEN;
    for (size_t i = 0; i < design->fifo_count; i++)
        outcome->most_words = MAX(outcome->most_words, made->levels[i].words_in);
    char *failure = bench_run_failure(&made->run, &command->harness->bench->config->bench,
                                      reference ? &reference->run : NULL);
    outcome->status = made->run.has_timed_out ? RUN_NEVER_ENDS
                      : failure               ? RUN_BENCH_FAILED
                      : reference && has_less_traffic(command, outcome, trial->reference)
                          ? RUN_OTHER_TRAFFIC
                          : RUN_PASSED;
    if (failure && reference &&
        made->run.printed.counts[PRINTED_REFUSAL] > reference->run.printed.counts[PRINTED_REFUSAL])
        outcome->status = RUN_NOT_BUILT;
    free(failure);
    return true;
}

bool command_quote(void *self, const uint64_t *values, size_t stimulus, struct text *text,
                   struct error *err)
{
    struct command_backend *command = self;
    const struct command_run *made = command_get(command, values, command->seeds[stimulus], err);
    if (!made)
        return false;
    char *why = bench_run_failure(&made->run, &command->harness->bench->config->bench, NULL);
    if (why && !made->complaint)
        text_format(text, "The bench %s\n", why);
    text_format(text, "%s\n", made->complaint ? made->complaint : text_string(&made->run.output));
    free(why);
    return true;
}
