/* The top is the module that nothing but a test bench instantiates. */
#include "simulate/init/source_choice.h"

#include "base/suggest.h"
#include "rtl/pin_names.h"

#include <stdlib.h>
#include <string.h>

static const char TEST_BENCH[] = "^(tb|test|testbench)(_|[0-9]|$)|(_tb|_test|testbench)[0-9]*$";
enum { TOPS_LISTED = 12, BENCHES_LISTED = 3 };

struct module_use {
    bool is_used, has_parts;
};

static const struct declaration *declaration_of(const struct source_set *set, size_t name)
{
    const struct definition *definition = &set->definitions[name];
    return &set->files[definition->file].scan.declarations[definition->declaration];
}

bool source_is_test_bench(const char *name, bool has_ports)
{
    return !has_ports || pin_name_matches(TEST_BENCH, name);
}

static bool is_test_bench(const struct declaration *module)
{
    return source_is_test_bench(module->name, module->has_ports);
}

static bool is_flowgauge_module(const char *name)
{
    return strcmp(name, "fifo_gauge") == 0 || strcmp(name, "stream_fifo") == 0 ||
           strcmp(name, "fifo_probe") == 0;
}

static void find_uses(const struct source_set *set, const struct source_scan *scan,
                      struct module_use *uses)
{
    for (size_t i = 0; i < scan->mention_count; i++) {
        const struct mention *mention = &scan->mentions[i];
        const struct declaration *user =
            mention->within == SIZE_MAX ? NULL : &scan->declarations[mention->within];
        size_t used = index_find(&set->names, mention->name),
               owner = user ? index_find(&set->names, user->name) : INDEX_NONE;
        bool is_module = used != INDEX_NONE && declaration_of(set, used)->kind == DECLARES_MODULE;
        if (used == owner || (!is_module && !is_flowgauge_module(mention->name)))
            continue;
        if (owner != INDEX_NONE)
            uses[owner].has_parts = true;
        if (is_module && (!user || !is_test_bench(user)))
            uses[used].is_used = true;
    }
}

struct candidates {
    struct strings all, with_parts, in_first_path, benches;
};

static void list_candidates(const struct source_set *set, struct candidates *candidates)
{
    struct module_use *uses = mem_alloc(set->names.count, sizeof *uses);
    for (size_t i = 0; i < set->file_count; i++)
        find_uses(set, &set->files[i].scan, uses);
    for (size_t i = 0; i < set->names.count; i++) {
        const struct declaration *module = declaration_of(set, i);
        if (module->kind != DECLARES_MODULE || uses[i].is_used)
            continue;
        strings_add(is_test_bench(module) ? &candidates->benches : &candidates->all, module->name);
        if (is_test_bench(module) || !uses[i].has_parts || is_flowgauge_module(module->name))
            continue;
        strings_add(&candidates->with_parts, module->name);
        if (set->files[set->definitions[i].file].operand == 0)
            strings_add(&candidates->in_first_path, module->name);
    }
    free(uses);
}

static bool refuse_several(const struct strings *tops, const struct strings *benches,
                           struct error *err)
{
    if (!tops->count)
        return error_set(err,
                         "found no module that could be the top; name Verilog or SystemVerilog "
                         "files, folders that hold .v or .sv files, or file lists. Their lines "
                         "must end in LF or CRLF, since Verilator ignores a CR");
    char *list = strings_summary(tops, TOPS_LISTED),
         *bench_list = strings_summary(benches, BENCHES_LISTED);
    bool has_benches = benches->count && benches != tops;
    error_set(err, "several modules could be the top: %s%s%s%s; choose one, as with --top %s", list,
              has_benches ? " (or, of what look like test benches, " : "",
              has_benches ? bench_list : "", has_benches ? ")" : "", tops->items[0]);
    free(list);
    free(bench_list);
    return false;
}

/* A bench that is all there is, or that joins modules which hold no others, is the design. */
static bool choose(struct source_choice *choice, const struct candidates *found, struct error *err)
{
    const struct strings *tops =
        found->in_first_path.count == 1 ? &found->in_first_path
        : found->with_parts.count       ? &found->with_parts
        : !found->all.count || (found->all.count > 1 && found->benches.count == 1) ? &found->benches
                                                                                   : &found->all;
    if (tops->count != 1)
        return refuse_several(tops, &found->benches, err);
    choice->top = mem_strdup(tops->items[0]);
    if (found->with_parts.count > 1)
        strings_adopt(&choice->remarks,
                      mem_format("Of %zu modules that could be the top, this one is in the first "
                                 "path given. --top chooses another.",
                                 found->with_parts.count));
    char *benches = strings_summary(&found->benches, BENCHES_LISTED);
    if (found->benches.count && tops != &found->benches)
        strings_adopt(&choice->remarks, mem_format("Left out as test benches: %s.", benches));
    free(benches);
    return true;
}

static bool check_given(const struct source_set *set, const char *top, struct error *err)
{
    size_t number = index_find(&set->names, top);
    if (number == INDEX_NONE ? set->lists.count > 0
                             : declaration_of(set, number)->kind == DECLARES_MODULE)
        return true;
    struct strings modules = {0};
    for (size_t i = 0; i < set->names.count; i++)
        if (declaration_of(set, i)->kind == DECLARES_MODULE)
            strings_add(&modules, set->names.keys[i].bytes);
    error_set(err, "the sources have no module '%s'", top);
    suggest_remedy(err, top, (const char *const *)modules.items, "check --top and the paths");
    strings_free(&modules);
    return false;
}

bool source_choice_find_top(struct source_choice *choice, const struct source_set *set,
                            const char *top, struct error *err)
{
    if (top) {
        choice->top = mem_strdup(top);
        return check_given(set, top, err);
    }
    struct candidates found = {0};
    list_candidates(set, &found);
    bool ok = choose(choice, &found, err);
    strings_free(&found.all);
    strings_free(&found.with_parts);
    strings_free(&found.in_first_path);
    strings_free(&found.benches);
    return ok;
}
