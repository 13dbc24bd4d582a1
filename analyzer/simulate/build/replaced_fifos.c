#include "simulate/build/replaced_fifos.h"

#include "rtl/families/built_in_fifo.h"
#include "rtl/families/memory_style.h"
#include "simulate/build/build.h"

#include <stdlib.h>
#include <string.h>

struct replacer {
    struct replaced_fifos *replaced;
    const struct config *config;
    struct netlist netlist;
    struct probed_modules probed;
    struct source_files files;
    bool has_gauges;
    bool has_named_numbers; /* which may well set a depth that seems built in */
    bool may_patch;         /* some other FIFO */
};

static void replace_token(struct edits *edits, const struct source_file *file,
                          const struct token *token, const char *text)
{
    edits_add(edits,
              (struct edit){file->path, token_offset(file, token), token->length, .text = text});
}

void replaced_fifos_edit(const struct stand_in *stand_in, struct edits *edits)
{
    replace_token(edits, stand_in->file, stand_in->name, stand_in->text);
    if (stand_in->end_label)
        replace_token(edits, stand_in->file, stand_in->end_label, stand_in->real_name);
}

static bool may_resize(const struct replacer *replacer, const char *module)
{
    struct config_query query = {.section = "fifo", .name = module};
    struct fifo_settings given;
    config_get(replacer->config, query, &given);
    return config_find(replacer->config, query, "resize") ? given.resize : !replacer->has_gauges;
}

static void keep(const struct replacer *replacer, size_t instance, const char *why)
{
    const char *module = netlist_module_name(&replacer->netlist, instance);
    strings_add(&replacer->replaced->kept_modules, module);
    strings_adopt(
        &replacer->replaced->kept,
        mem_format("%s, since in %s %s", module, replacer->netlist.instances[instance].name, why));
}

/* One that has a family's model, or else one with its depth built in. */
static bool recognise(struct replacer *replacer, const struct probed_module *module,
                      size_t instance, struct replaced_fifo *fifo, struct built_in_fifo *built_in)
{
    gauge_body_free(&built_in->body);
    if (generated_fifo_find(&replacer->netlist, instance, &fifo->generated))
        return true;
    if (replacer->has_named_numbers || !built_in_fifo_find(&replacer->netlist, &replacer->files,
                                                           instance, &module->ports, built_in))
        return false;
    fifo->generated.why_kept = replacer->may_patch && !built_in->why_kept
                                   ? "no parameter sets the depth, so the patch could not change "
                                     "it along with the other FIFOs"
                                   : built_in->why_kept;
    return true;
}

static bool may_be_patched(struct replacer *replacer, const struct probed_module *module)
{
    const struct netlist *netlist = &replacer->netlist;
    size_t instance = 0;
    while (strcmp(netlist_module_name(netlist, instance), module->name) != 0)
        instance++;
    struct replaced_fifo fifo = {0};
    struct built_in_fifo built_in = {0};
    bool may = may_resize(replacer, module->section) &&
               (module->arrays.count ||
                (!recognise(replacer, module, instance, &fifo, &built_in) &&
                 (module->ports.pins[PIN_DEPTH] || netlist_storage_of(netlist, instance).entries)));
    gauge_body_free(&built_in.body);
    return may;
}

/* Gives the first instance if a gauge can stand for every one, and otherwise INDEX_NONE. */
static size_t check_instances(struct replacer *replacer, const struct probed_module *module,
                              struct replaced_fifo *fifo, struct built_in_fifo *built_in)
{
    const struct netlist *netlist = &replacer->netlist;
    size_t first = INDEX_NONE;
    for (size_t i = 0; i < netlist->instance_count; i++) {
        if (strcmp(netlist_module_name(netlist, i), module->name) != 0)
            continue;
        first = MIN(first, i);
        if (!recognise(replacer, module, i, fifo, built_in) ||
            netlist->instances[i].module != netlist->instances[first].module)
            return INDEX_NONE;
        if (fifo->generated.why_kept) {
            keep(replacer, i, fifo->generated.why_kept);
            return INDEX_NONE;
        }
    }
    return first;
}

/* False until a run has measured it. One that never filled is taken to hold just its depth, and a
 * word's latency is that through the memory. */
static bool take_measurement(struct replacer *replacer, size_t instance,
                             struct built_in_fifo *built_in, struct replaced_fifo *fifo)
{
    struct measurements *all = &replacer->replaced->measurements;
    size_t count = all->modules.count,
           number = index_add(&all->modules, netlist_module_name(&replacer->netlist, instance));
    if (number == count)
        (void)ARRAY_PUSH(all->fifos, count);
    struct measured_fifo seen = all->fifos[number];
    seen.latency = built_in->body.bypasses ? 1 : seen.latency;
    if (all->are_taken && !seen.latency)
        keep(replacer, instance, "no word passed through it, so it could not be measured");
    if (!all->are_taken || !seen.latency)
        return false;
    seen.entries = built_in->entries;
    seen.depth = built_in->depth ? built_in->depth : seen.capacity ? seen.capacity : seen.entries;
    seen.capacity = seen.capacity ? seen.capacity : seen.depth;
    seen.least_depth = MAX(built_in->least_depth, seen.depth - MIN(seen.depth, seen.capacity) + 1);
    built_in->body.answers_late &= seen.latency == 1;
    const char *memory = memory_style_of(&replacer->netlist, &replacer->files, built_in->array);
    fifo->model = (struct fifo_model){MODEL_MEASURED, .is_plain = true,
                                      .written = memory_style_named(memory), .measured = seen};
    fifo->generated = (struct generated_fifo){"none", memory, seen.depth, .width = built_in->width};
    return true;
}

static void replace_module(struct replacer *replacer, const struct probed_module *module)
{
    struct replaced_fifos *replaced = replacer->replaced;
    struct replaced_fifo fifo = {0};
    struct built_in_fifo built_in = {0};
    struct stand_in stand_in = {0};
    size_t instance = !module->arrays.count && may_resize(replacer, module->name)
                          ? check_instances(replacer, module, &fifo, &built_in)
                          : INDEX_NONE,
           count = replaced->modules.count;
    if (instance != INDEX_NONE &&
        (!built_in.entries || take_measurement(replacer, instance, &built_in, &fifo)) &&
        stand_in_write_gauge(&stand_in, &replacer->files, &replacer->netlist, instance,
                             &module->ports, &built_in.body)) {
        index_add(&replaced->modules, module->name);
        *ARRAY_PUSH(replaced->fifos, count) = fifo;
        replaced_fifos_edit(&stand_in, &replaced->edits);
    }
    gauge_body_free(&built_in.body);
    free(stand_in.text);
    free(stand_in.real_name);
}

bool replaced_fifos_find(struct replaced_fifos *replaced, const struct config *config,
                         struct error *err)
{
    struct replacer replacer = {replaced, .config = config};
    bool has_sections = false;
    for (size_t i = 0; i < config->entry_count; i++) {
        has_sections |= strcmp(config->entries[i].section, "fifo") == 0;
        replacer.has_named_numbers |= strcmp(config->entries[i].section, "parameter") == 0;
    }
    bool ok = !has_sections || (config->design.generate && replacer.has_named_numbers) ||
              (build_netlist(
                   &(struct build_request){.config = config, .netlist = &replacer.netlist}, err) &&
               probed_modules_find(&replacer.probed, config, &replacer.netlist, err));
    for (size_t i = 0; ok && i < replacer.netlist.instance_count; i++)
        replacer.has_gauges |= strcmp(netlist_module_name(&replacer.netlist, i), "fifo_gauge") == 0;
    for (size_t i = 0; ok && i < replacer.probed.count && !replacer.may_patch; i++)
        replacer.may_patch = may_be_patched(&replacer, &replacer.probed.items[i]);
    for (size_t i = 0; ok && i < replacer.probed.count; i++)
        replace_module(&replacer, &replacer.probed.items[i]);
    source_files_free(&replacer.files);
    probed_modules_free(&replacer.probed);
    netlist_free(&replacer.netlist);
    return ok;
}

const struct replaced_fifo *replaced_fifos_get(const struct replaced_fifos *replaced,
                                               const char *module)
{
    size_t number = index_find(&replaced->modules, module);
    return number == INDEX_NONE ? NULL : &replaced->fifos[number];
}

void replaced_fifos_free(struct replaced_fifos *replaced)
{
    index_free(&replaced->modules);
    free(replaced->fifos);
    edits_free(&replaced->edits);
    strings_free(&replaced->kept);
    strings_free(&replaced->kept_modules);
    index_free(&replaced->measurements.modules);
    free(replaced->measurements.fifos);
    free(replaced->why_inexact);
    strings_free(&replaced->generated_files);
}
