#include "simulate/command/command.h"

#include "base/os/parallel.h"
#include "simulate/harness/tree_copy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Each trial writes them all, so that the bench's build takes each for new. */
static bool list_files(struct command_backend *command, struct error *err)
{
    struct design *design = &command->harness->design;
    for (struct depth_setting *setting = design->settings;
         setting < design->settings + design->setting_count; setting++) {
        struct edits edits = {0};
        design_edit(design, setting, setting->written > 1 ? setting->written - 1 : 2, &edits);
        if (edits.parameters.count + edits.defines.count > setting->is_set_by_bench ||
            !setting->has_origin)
            setting_leave_as_written(
                setting,
                mem_strdup("The bench does not read [design]. Name the place where the "
                           "bench has that number, with 'file' and 'match' in [parameter NAME]."));
        if (!setting->why_left)
            edits_list_files(&edits, false, &command->files);
        edits_free(&edits);
    }
    for (size_t i = 0; i < command->files.count; i++)
        if (!tree_relative(command->tree.root, command->files.items[i]))
            return error_at(
                err, design->config_path, 0,
                "%s has a number to change, but lies outside %s, of which each trial gets a copy; "
                "set "
                "'root' in [bench] to a folder that holds both, and start the command from there",
                command->files.items[i], command->tree.root);
    return true;
}

static bool run_as_written(void *context, size_t number, struct error *err)
{
    struct command_backend *command = context;
    const struct design *design = &command->harness->design;
    uint64_t *values = mem_alloc(design->setting_count, sizeof *values);
    for (size_t i = 0; i < design->setting_count; i++)
        values[i] = design->settings[i].written;
    bool ok = command_get(command, values, command->seeds[number], err);
    free(values);
    return ok;
}

static bool tells_time(const struct command_backend *command, const struct bench_run *run)
{
    size_t count;
    char *failure = bench_run_failure(run, &command->harness->bench->config->bench, NULL);
    free(bench_run_times(run, &count));
    bool does = count && !failure;
    free(failure);
    return does;
}

/* Where random numbers decide the traffic, one seed may let a depth pass by luck. */
static bool choose_seeds(struct command_backend *command, struct error *err)
{
    enum { SEEDS_IF_RANDOM = 3 };
    const struct testbench *bench = command->harness->bench;
    struct strings given = {0};
    config_list(bench->config, (struct config_query){.section = "run"}, "seeds", &given);
    size_t count = given.count ? given.count : SEEDS_IF_RANDOM;
    command->seeds = mem_alloc(count, sizeof *command->seeds);
    for (size_t i = 0; i < count; i++)
        command->seeds[i] = given.count ? strtoull(given.items[i], NULL, 10) : i + 1;
    progress_say(bench->progress, "Running the bench on the original sources");
    bool ok = parallel_run(given.count ? 1 : 2, bench->jobs, run_as_written, command, err);
    if (ok && !given.count && tells_time(command, &command->runs[0]->run) &&
        command_runs_agree(command, &command->runs[0]->run, &command->runs[1]->run))
        count = 1;
    for (size_t i = 0; i < count; i++)
        strings_adopt(&command->backend.stimuli,
                      count > 1 ? mem_format("seed %" PRIu64, command->seeds[i]) : mem_strdup(""));
    command->backend.digest =
        hash_bytes(command->seeds, count * sizeof *command->seeds, command->backend.digest);
    strings_free(&given);
    return ok;
}

static void describe_traffic(struct command_backend *command)
{
    struct traffic_list *list = &command->backend.traffic;
    struct strings seeds = {0};
    for (size_t i = 0; i < command->backend.stimuli.count; i++)
        strings_adopt(&seeds, mem_format("%" PRIu64, command->seeds[i]));
    char *named = strings_summary(&seeds, 8);
    *ARRAY_PUSH(list->items, list->count) = (struct traffic_item){
        "", "bench", "command",
        mem_format("%s, with seed%s %s", command->harness->bench->config->bench.command,
                   plural(seeds.count), named),
        true};
    free(named);
    strings_free(&seeds);
}

static bool check_goal(const struct command_backend *command, struct error *err)
{
    const struct design *design = &command->harness->design;
    if (command->goal->keep == KEEP_INTERVAL)
        return error_at(
            err, design->config_path, 0,
            "--keep interval needs frames, which only flowgauge's own harness times; have "
            "the bench print its interval, and name that with 'time' in [bench]");
    for (size_t i = 0; command->goal->cost == COST_FPGA && i < design->fifo_count; i++)
        if (!design->fifos[i].described.width)
            return error_at(
                err, design->config_path, 0,
                "--cost fpga needs the width of %s, which is not known; leave that option out, "
                "and list the depths that are worth trying with 'values'",
                design->fifos[i].described.name);
    return true;
}

static uint64_t digest_settings(const struct bench_settings *settings, uint64_t digest)
{
    const char *texts[] = {settings->command, settings->pass, settings->fail, settings->time};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        digest = texts[i] ? hash_bytes(texts[i], strlen(texts[i]), digest) : digest + 1;
    return digest;
}

/* Runs are kept until the end. */
static void forget(void *self, void *detail)
{
    (void)self, (void)detail;
}

static struct effort effort(const void *self)
{
    return (struct effort){((const struct command_backend *)self)->harness->bench->runs, 0, 0};
}

static void describe(void *self, const struct outcome *reference, const struct outcome *answer_run,
                     const struct stream_level *streams, struct report *report)
{
    const struct command_backend *command = self;
    (void)reference, (void)answer_run, (void)streams;
    for (size_t i = 0; i < command->unseen.count; i++)
        report_add_note(report, "%s", command->unseen.items[i]);
}

bool command_open(struct command_backend *command, struct error *err)
{
    struct harness *harness = command->harness;
    pthread_mutex_init(&command->lock, NULL);
    command->backend = (struct backend){command,
                                        .is_users = true,
                                        .run = command_run_trial,
                                        .forget = forget,
                                        .effort = effort,
                                        .explain = command_explain,
                                        .describe = describe,
                                        .prove = command_prove,
                                        .quote = command_quote};
    if (!harness_open_design(harness, err) || !check_goal(command, err) ||
        !bench_tree_open(&command->tree, harness->bench, err) || !list_files(command, err))
        return false;
    command->backend.digest = digest_settings(&harness->bench->config->bench,
                                              command->tree.digest ^ harness->sources_digest);
    command->goal->counts_words = !design_has_widths(&harness->design);
    bench_probes_open(&command->probes, &command->tree);
    if (!command_find_edit_checks(command, err) || !choose_seeds(command, err))
        return false;
    describe_traffic(command);
    return true;
}

void command_close(struct command_backend *command)
{
    for (size_t i = 0; i < command->run_count; i++) {
        struct command_run *made = command->runs[i];
        bench_run_free(&made->run);
        free(made->values);
        free(made->levels);
        free(made->complaint);
        free(made);
    }
    free(command->runs);
    free(command->seeds);
    free(command->edit_checks);
    strings_free(&command->unseen);
    bench_probes_close(&command->probes);
    strings_free(&command->files);
    bench_tree_close(&command->tree);
    backend_free(&command->backend);
}
