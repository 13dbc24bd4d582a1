#include "simulate/command/bench_run.h"

#include "base/number.h"
#include "base/os/interrupt.h"
#include "base/os/output.h"
#include "base/os/path.h"
#include "base/os/process.h"
#include "simulate/harness/tree_copy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ATTEMPTS = 4 };

#define BEGAN "flowgauge-began"
#define ENDED "flowgauge-ended: "

/* The marks tell a bench that failed from a launcher that did, and keep a queue out of its time. */
static const char SCRIPT[] = "cd \"$1\" && export GIT_CEILING_DIRECTORIES=\"${1%/*}\" "
                             "SEED=$2 RANDOM_SEED=$2 COCOTB_RANDOM_SEED=$2 && echo " BEGAN " && "
                             "{ sh -c \"$3\" </dev/null 2>&1; printf '\\n" ENDED "%d\\n' $?; }";

/* It would leave the copy, and write in the user's own tree. */
static bool check_command(const struct config *config, const char *root, struct error *err)
{
    const char *found = root[1] ? strstr(config->bench.command, root) : NULL;
    return !found || !strchr("/ \t'\";&", found[strlen(root)]) ||
           config_error(err,
                        config_find(config, (struct config_query){.section = "bench"}, "command"),
                        "the edits do not reach the simulation: the command names %s, and each "
                        "trial runs in a "
                        "copy of that; write its paths from there, as in 'make -C tb'",
                        root);
}

/* A script that asks git for the top of its tree must get the copy. */
static bool mark_top_for_git(const struct bench_tree *tree, const char *copy, struct error *err)
{
    static const char head[] = "ref: refs/heads/main\n";
    char *paths[] = {path_join(tree->root, ".git"), path_join(copy, ".git/objects"),
                     path_join(copy, ".git/refs"), path_join(copy, ".git/HEAD")};
    bool ok = !path_exists(paths[0]) ||
              (path_make_folders(paths[1], err) && path_make_folders(paths[2], err) &&
               output_write_file(paths[3], head, strlen(head), err));
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        free(paths[i]);
    return ok;
}

bool bench_tree_open(struct bench_tree *tree, struct testbench *bench, struct error *err)
{
    const struct config *config = bench->config;
    *tree = (struct bench_tree){
        bench, path_absolute(config->bench.root ? config->bench.root : config->folder),
        path_join(bench->scratch, "tree"), 0};
    return check_command(config, tree->root, err) &&
           tree_copy(tree->root, tree->snapshot, &tree->digest, err);
}

void bench_tree_close(struct bench_tree *tree)
{
    free(tree->root);
    free(tree->snapshot);
}

struct listener {
    struct printed_reader reader;
    struct bench_run *run;
    double began_at, limit;
    bool has_ended;
};

static bool on_line(void *context, const char *line)
{
    struct listener *listener = context;
    const char *ended = strstr(line, ENDED);
    if (listener->began_at == 0 && strstr(line, BEGAN)) {
        listener->began_at = progress_clock();
        return true;
    }
    if (ended) {
        listener->has_ended = true;
        listener->run->exit_code = (int)strtol(ended + strlen(ENDED), NULL, 10);
        listener->run->seconds = progress_clock() - listener->began_at;
    } else if (listener->began_at > 0 && !listener->has_ended) {
        printed_read_line(&listener->reader, &listener->run->printed, line);
    }
    return ended;
}

static bool should_stop(void *context)
{
    struct listener *listener = context;
    double seconds = progress_clock() - listener->began_at;
    if (listener->began_at > 0 && !listener->has_ended && seconds > listener->limit) {
        listener->run->has_timed_out = true;
        listener->run->seconds = listener->limit;
    }
    return listener->run->has_timed_out;
}

/* Gives the run its output, and `is_lost` whether that has no end. */
static bool launch(const struct testbench *bench, const struct bench_request *request,
                   const char *copy, struct bench_run *run, bool *is_lost, struct error *err)
{
    /* Those of a make that started us would hand the bench our variables, and our job server.
     * Those of a git hook would lead it to the real tree. */
    static const char *const unset[] = {"MAKEFLAGS", "MFLAGS",        "MAKELEVEL", "MAKEOVERRIDES",
                                        "GIT_DIR",   "GIT_WORK_TREE", NULL};
    struct strings argv = {0};
    char *seed = mem_format("%" PRIu64, request->seed);
    const char *words[] = {"sh", "-c", SCRIPT, "sh", copy, seed, bench->config->bench.command};
    for (size_t i = 0; i < bench->launcher.count + COUNT_OF(words); i++)
        strings_add(&argv, i < bench->launcher.count ? bench->launcher.items[i]
                                                     : words[i - bench->launcher.count]);
    struct listener listener = {.run = run, .limit = request->seconds};
    struct process_result process = {0};
    printed_reader_open(&listener.reader, &bench->config->bench);
    bool ok = process_run(&(struct process_spec){(const char *const *)argv.items, .unset = unset,
                                                 .on_line = on_line, .should_stop = should_stop,
                                                 .context = &listener},
                          &process, err) &&
              (!interrupt_signal() || error_set(err, "interrupted"));
    run->output = process.output;
    *is_lost = !listener.has_ended && !run->has_timed_out;
    printed_reader_close(&listener.reader);
    strings_free(&argv);
    free(seed);
    return ok;
}

/* A bench may write other XML too. */
static void read_results(const struct bench_tree *tree, const char *copy, struct bench_run *run)
{
    struct strings paths = {0};
    tree_list_new(tree->snapshot, copy, ".xml", &paths);
    for (size_t i = 0; i < paths.count; i++) {
        struct error err;
        size_t count = run->tests.count;
        bool ok = test_results_read(&run->tests, paths.items[i], &err);
        if (!run->unreadable && string_ends_with(paths.items[i], "results.xml") &&
            (!ok || run->tests.count == count))
            run->unreadable = mem_format("%s %s", tree_relative(copy, paths.items[i]),
                                         ok ? "lists no test" : "is cut short or damaged");
    }
    strings_free(&paths);
}

/* Each attempt has a copy of its own, since a run that we think lost may still write. */
static bool attempt(const struct bench_tree *tree, const struct bench_request *request,
                    struct bench_run *run, bool *is_lost, struct error *err)
{
    struct testbench *bench = tree->bench;
    char *folder = mem_format("%s/trial-%zu", bench->scratch, (size_t)++bench->files),
         *copy = path_join(folder, tree->root[1] ? path_name(tree->root) : "root");
    bench->runs++;
    bool ok = tree_copy(tree->snapshot, copy, NULL, err) && mark_top_for_git(tree, copy, err) &&
              tree_write_edits(tree->root, copy, request->rewritten, request->edits, err) &&
              (!request->prepare || request->prepare(request->context, copy, err)) &&
              launch(bench, request, copy, run, is_lost, err);
    if (ok && !*is_lost) {
        read_results(tree, copy, run);
        ok = !request->inspect || request->inspect(request->context, copy, err);
    }
    path_remove_tree(folder, &(struct error){0}); /* What stays goes with the scratch folder. */
    free(folder);
    free(copy);
    return ok;
}

bool bench_run(const struct bench_tree *tree, const struct bench_request *request,
               struct bench_run *run, struct error *err)
{
    const struct testbench *bench = tree->bench;
    for (int left = ATTEMPTS; left-- > 0;) {
        bool is_lost = false;
        bench_run_free(run);
        if (!attempt(tree, request, run, &is_lost, err))
            return false;
        if (!is_lost)
            return true;
        if (left)
            progress_say(bench->progress, "A run was lost or killed; trying it again");
    }
    const char *output = text_string(&run->output);
    return error_set(err, "a run of the bench%s gave no result, %d times over; check that %s.\n%s",
                     bench->launcher.count ? " through the launcher" : "", ATTEMPTS,
                     bench->launcher.count
                         ? "that works, and that every machine sees the output folder"
                         : "it does not kill its own shell, and that memory is not short",
                     output + (run->output.length - MIN(run->output.length, 1000)));
}

void bench_run_free(struct bench_run *run)
{
    printed_free(&run->printed);
    test_results_free(&run->tests);
    text_free(&run->output);
    free(run->unreadable);
    *run = (struct bench_run){0};
}

static char *tests_failure(const struct test_results *tests, const struct test_results *reference)
{
    bool any_ran = !tests->count;
    for (const struct test_result *test = tests->items; test < tests->items + tests->count;
         test++) {
        if (test->verdict == TEST_FAILED)
            return mem_format("failed the test %s", test->name);
        any_ran |= test->verdict == TEST_PASSED;
    }
    if (!any_ran)
        return mem_strdup("skipped every test");
    bool are_same = !reference || reference->count == tests->count;
    for (size_t i = 0; reference && are_same && i < tests->count; i++)
        are_same =
            strcmp(tests->items[i].name, reference->items[i].name) == 0 &&
            (tests->items[i].verdict == TEST_PASSED || reference->items[i].verdict != TEST_PASSED);
    return are_same ? NULL : mem_strdup("ran other tests than with the deepest FIFOs");
}

char *bench_run_failure(const struct bench_run *run, const struct bench_settings *settings,
                        const struct bench_run *reference)
{
    if (run->has_timed_out)
        return mem_format("was still running after %.0f s, and was ended", run->seconds);
    if (run->unreadable)
        return mem_format("wrote results, but %s", run->unreadable);
    char *why = tests_failure(&run->tests, reference ? &reference->tests : NULL);
    if (!why && run->exit_code && !run->printed.counts[PRINTED_ERROR])
        why = mem_format("exited with %d", run->exit_code);
    if (!why)
        why = printed_failure(&run->printed, settings, run->tests.count,
                              reference ? &reference->printed : NULL);
    if (!why && settings->time &&
        (!run->printed.time_count ||
         (reference && run->printed.time_count != reference->printed.time_count)))
        why = mem_format(
            run->printed.time_count
                ? "printed more or fewer times that match '%s' than with the deepest FIFOs"
                : "printed no time that matches '%s'",
            settings->time);
    return why;
}

uint64_t *bench_run_times(const struct bench_run *run, size_t *count)
{
    uint64_t *times = NULL;
    *count = 0;
    for (size_t i = 0; i < run->printed.time_count; i++)
        *ARRAY_PUSH(times, *count) = (uint64_t)llround(1000 * run->printed.times[i]);
    for (size_t i = 0; !run->printed.time_count && i < run->tests.count; i++)
        if (run->tests.items[i].nanoseconds >= 0)
            *ARRAY_PUSH(times, *count) = (uint64_t)llround(1000 * run->tests.items[i].nanoseconds);
    return times;
}
