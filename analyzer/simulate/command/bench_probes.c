#include "simulate/command/bench_probes.h"

#include "base/os/path.h"
#include "rtl/source/tokens.h"
#include "simulate/harness/tree_copy.h"

#include <stdlib.h>
#include <string.h>

/* Gives why it has none, or NULL. */
static const char *find_place(const struct bench_tree *tree, const struct netlist_module *module,
                              struct source_files *files, struct edit *place)
{
    enum { LONGEST_FOLDER = 210 }; /* Verilator holds 256 bytes of a file's name. */
    const char *inside = tree_relative(tree->root, module->place.file);
    char *copied = inside ? path_join(tree->snapshot, inside) : NULL;
    bool is_copied = copied && path_is_file(copied);
    free(copied);
    if (!is_copied)
        return "its module is not in the copy of the tree; set 'root' in [bench] to a folder that "
               "holds it";
    if (strlen(tree->bench->scratch) + strlen(path_name(tree->root)) > LONGEST_FOLDER)
        return "the output folder's path is too long for a probe; choose a shorter one with -o";
    const struct source_file *file = source_files_get(files, module->place.file);
    const struct token *token =
        token_find(file, module->place.line, module->place.column, module->original_name);
    while (token && token->kind != TOKEN_END && !token_is(token, "endmodule"))
        token++;
    if (!token || token->kind == TOKEN_END)
        return "a macro hides its module's name or end; name a 'waveform' in [bench]";
    *place = (struct edit){module->place.file, .offset = token_offset(file, token)};
    return NULL;
}

void bench_probes_open(struct bench_probes *probes, const struct bench_tree *tree)
{
    const struct testbench *bench = tree->bench;
    const struct netlist *netlist = &bench->netlist;
    struct source_files files = {0};
    *probes = (struct bench_probes){tree, mem_alloc(bench->probed.count, sizeof *probes->places),
                                    .why_not = mem_alloc(bench->gauge_count, sizeof(char *))};
    for (size_t i = 0; i < bench->gauge_count; i++) {
        size_t instance = bench->gauges[i].instance;
        struct edit *place =
            &probes->places[probed_modules_get(&bench->probed,
                                               netlist_module_name(netlist, instance)) -
                            bench->probed.items];
        probes->why_not[i] =
            find_place(tree, &netlist->modules[netlist->instances[instance].module], &files, place);
        if (place->path && !strings_contain(&probes->files, place->path))
            strings_add(&probes->files, place->path);
    }
    source_files_free(&files);
}

void bench_probes_close(struct bench_probes *probes)
{
    free(probes->places);
    free(probes->why_not);
    strings_free(&probes->files);
    strings_free(&probes->parameters);
}

struct probing {
    const struct bench_probes *probes;
    const struct edits *edits;
    struct probe_results *results;
};

static bool add_probes(void *context, const char *copy, struct error *err)
{
    const struct probing *probing = context;
    const struct bench_probes *probes = probing->probes;
    struct edits edits = {0};
    for (size_t i = 0; i < probing->edits->count; i++)
        edits_add(&edits, probing->edits->items[i]);
    probe_text_add(probes, copy, &edits);
    bool ok = tree_write_edits(probes->tree->root, copy, &probes->files, &edits, err);
    edits_free(&edits);
    return ok;
}

static bool read_probes(void *context, const char *copy, struct error *err)
{
    const struct probing *probing = context;
    return probe_results_read(probing->results, probing->probes->tree->bench, copy, err);
}

static bool has_passed(const struct bench_probes *probes, const struct bench_run *run)
{
    char *failure = bench_run_failure(run, &probes->tree->bench->config->bench, NULL);
    bool has = !failure;
    free(failure);
    return has;
}

/* Until one run has shown the probes to be harmless, each failure may be theirs. */
static bool run_probed(struct bench_probes *probes, const struct bench_request *plain,
                       struct bench_run *run, struct probe_results *results, struct error *err)
{
    struct probing probing = {probes, plain->edits, results};
    struct bench_request probed = *plain;
    probed.prepare = add_probes;
    probed.inspect = read_probes;
    probed.context = &probing;
    if (!bench_run(probes->tree, &probed, run, err))
        return false;
    if (has_passed(probes, run))
        probes->are_harmless = true;
    if (probes->are_harmless || (run->has_timed_out && results->count))
        return true;
    if (!bench_run(probes->tree, plain, run, err))
        return false;
    if (has_passed(probes, run)) {
        probes->are_refused = true;
        probe_results_free(results);
    } else if (results->count) {
        probes->are_harmless = true;
    }
    return true;
}

bool bench_probes_run(struct bench_probes *probes, struct bench_request request,
                      struct bench_run *run, struct probe_results *results, struct error *err)
{
    size_t count = probes->tree->bench->gauge_count;
    bool ok = probes->files.count && !probes->are_refused
                  ? run_probed(probes, &request, run, results, err)
                  : bench_run(probes->tree, &request, run, err);
    if (!results->why_not)
        results->why_not = mem_alloc(count, sizeof *results->why_not);
    for (size_t i = 0; i < count; i++)
        if (probes->why_not[i])
            results->why_not[i] = probes->why_not[i];
        else if (!results->set)
            results->why_not[i] = "the bench fails with probes in its FIFOs, so it was run without "
                                  "them; name a 'waveform' in [bench]";
    return ok;
}

void bench_probes_explain(const struct testbench *bench, const char *const *why_not,
                          struct strings *sentences)
{
    struct strings reasons = {0};
    for (size_t i = 0; i < bench->gauge_count; i++) {
        if (!why_not[i] || strings_contain(&reasons, why_not[i]))
            continue;
        struct strings names = {0};
        strings_add(&reasons, why_not[i]);
        for (size_t other = i; other < bench->gauge_count; other++)
            if (why_not[other] == why_not[i])
                strings_add(&names, bench->gauges[other].name);
        char *list = strings_summary(&names, 8);
        strings_adopt(sentences, mem_format("No probe measured %s: %s.", list, why_not[i]));
        free(list);
        strings_free(&names);
    }
    strings_free(&reasons);
}
