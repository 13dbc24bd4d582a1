#include "simulate/init/fifo_modules.h"

#include "rtl/pin_names.h"
#include "rtl/source/bus_adapter.h"
#include "simulate/init/fifo_likeness.h"
#include "simulate/init/ini_writer.h"
#include "simulate/init/inline_sections.h"

#include <stdlib.h>
#include <string.h>

static const char COUNT[] = "depth|size|len|entries|words|slots|^els|^n$|^d$";
static const char WIDTH[] = "^(d|w|x|data|word|item|elem|payload)_?(size|len)$";
static const char LOGARITHM[] = "lg|log|^aw|addr|abits|asize|depth|ptr";
static const char HOLDS_PACKETS[] = "^(frame|packet|pkt)_?(fifo|mode)$|store_?(and_?)?forward";
enum { NAMES_LISTED = 4 };

/* A section covers every instance of a module, so one that is a FIFO decides. A probe leaves out
 * those that it cannot measure. */
struct verdict {
    struct likeness likeness;
    size_t first; /* instance */
};

/* What is below an instance. */
struct contents {
    size_t fifos, gauges; /* of the first, only the outermost */
    bool has_depth;
    bool is_in_fifo;
};

struct chooser {
    const struct netlist *netlist;
    struct index names;
    struct verdict *verdicts; /* for each of those */
    size_t *name_of;          /* each instance's */
    struct contents *contents;
};

static struct likeness *likeness_of(const struct chooser *chooser, size_t instance)
{
    return &chooser->verdicts[chooser->name_of[instance]].likeness;
}

static bool is_gauge(const char *module)
{
    return strcmp(module, "fifo_gauge") == 0 || strcmp(module, "fifo_probe") == 0;
}

static void judge_alone(struct chooser *chooser)
{
    const struct netlist *netlist = chooser->netlist;
    bool *is_seen = mem_alloc(netlist->module_count, sizeof *is_seen);
    for (size_t i = 0; i < netlist->instance_count; i++) {
        const char *name = netlist_module_name(netlist, i);
        size_t module = netlist->instances[i].module;
        struct verdict *verdict =
            &chooser->verdicts[chooser->name_of[i] = index_add(&chooser->names, name)];
        if (is_seen[module] || netlist->modules[module].kind != MODULE_PLAIN ||
            string_starts_with(name, "fifo_gauge") || is_gauge(name))
            continue;
        is_seen[module] = true;
        struct likeness likeness = fifo_likeness_of(netlist, i);
        if (is_in_bus_adapter(netlist, i))
            likeness = (struct likeness){
                .why_not = likeness.is_fifo ? "it is in a bus adapter, which Vitis sizes" : NULL};
        if (!verdict->likeness.is_fifo && (likeness.is_fifo || !verdict->likeness.why_not))
            *verdict = (struct verdict){likeness, i};
    }
    free(is_seen);
}

static bool rule_out(struct likeness *likeness, const char *why_not)
{
    likeness->is_fifo = false;
    likeness->why_not = likeness->is_named ? why_not : NULL;
    return true;
}

/* A wrapper stands for the one FIFO in it, if it is called like a FIFO and hides no depth. */
static bool judge_wrappers(struct chooser *chooser)
{
    const struct netlist *netlist = chooser->netlist;
    bool changed = false;
    memset(chooser->contents, 0, netlist->instance_count * sizeof *chooser->contents);
    for (size_t i = netlist->instance_count; i-- > 0;) {
        struct likeness *likeness = likeness_of(chooser, i);
        struct contents own = chooser->contents[i];
        bool is_plain_wrapper =
            i && own.fifos == 1 && likeness->is_named && likeness->has_depth >= own.has_depth;
        if (likeness->is_known) /* What is inside it are its own parts. */
            own = (struct contents){0};
        if (own.gauges && (likeness->is_fifo || likeness->why_not))
            changed |= rule_out(likeness, NULL);
        else if (own.fifos && !is_plain_wrapper && (likeness->is_fifo || !likeness->is_named) &&
                 (likeness->is_fifo || likeness->why_not))
            changed |= rule_out(likeness, "the FIFOs inside it are sized instead");
        size_t parent = netlist->instances[i].parent;
        if (parent == INDEX_NONE)
            continue;
        chooser->contents[parent].gauges += own.gauges + is_gauge(netlist_module_name(netlist, i));
        chooser->contents[parent].fifos += likeness->is_fifo ? 1 : own.fifos;
        chooser->contents[parent].has_depth |=
            likeness->is_fifo ? likeness->has_depth : own.has_depth;
    }
    return changed;
}

/* Where a FIFO is used both bare and wrapped, a section for the wrapper would count it twice. */
static bool judge_nesting(struct chooser *chooser)
{
    const struct netlist *netlist = chooser->netlist;
    bool *is_bare = mem_alloc(chooser->names.count, sizeof *is_bare), changed = false;
    for (size_t i = 0; i < netlist->instance_count; i++) {
        size_t parent = netlist->instances[i].parent;
        chooser->contents[i].is_in_fifo =
            parent != INDEX_NONE &&
            (chooser->contents[parent].is_in_fifo || likeness_of(chooser, parent)->is_fifo);
        is_bare[chooser->name_of[i]] |= !chooser->contents[i].is_in_fifo;
    }
    for (size_t i = 0; i < netlist->instance_count; i++) {
        if (!chooser->contents[i].is_in_fifo || !is_bare[chooser->name_of[i]] ||
            !likeness_of(chooser, i)->is_fifo)
            continue;
        for (size_t above = i; (above = netlist->instances[above].parent) != INDEX_NONE;)
            if (likeness_of(chooser, above)->is_fifo)
                changed |= rule_out(
                    likeness_of(chooser, above),
                    "the FIFO inside it is sized instead, since that is also used on its own");
    }
    free(is_bare);
    return changed;
}

static bool gives_depth(const struct chooser *chooser, size_t name, const char *parameter,
                        bool is_logarithm)
{
    const struct netlist *netlist = chooser->netlist;
    bool fits = pin_name_matches(is_logarithm ? LOGARITHM : COUNT, parameter) &&
                !pin_name_matches(WIDTH, parameter);
    for (size_t i = 0; fits && i < netlist->instance_count; i++) {
        if (chooser->name_of[i] != name)
            continue;
        const struct netlist_variable *found = netlist_find_parameter(netlist, i, parameter);
        uint64_t value = found && found->has_value && !found->is_local ? (uint64_t)found->value : 0,
                 entries = netlist_storage_of(netlist, i).entries;
        fits = value &&
               (is_logarithm ? value < 64 && UINT64_C(1) << value == entries : value == entries);
    }
    return fits;
}

/* For a parameter with an unusual name, which must match the storage of every instance. */
static void write_depth(struct text *out, const struct chooser *chooser, size_t name)
{
    struct strings parameters = {0};
    bool found = false;
    instance_list_parameters(chooser->netlist, chooser->verdicts[name].first, &parameters);
    for (size_t i = 0; !found && i < 2 * parameters.count; i++) {
        if (!(found = gives_depth(chooser, name, parameters.items[i / 2], i % 2)))
            continue;
        text_format(out, "depth = %s", i % 2 ? "1 << " : "");
        ini_pattern(out, parameters.items[i / 2]);
        ini_end_line(out, "check: this should be its number of entries");
    }
    strings_free(&parameters);
}

static void limit_packets(const struct netlist *netlist, size_t instance,
                          struct fifo_census *census)
{
    const struct netlist_instance *owner = &netlist->instances[instance];
    bool holds_packets =
        pin_name_matches("frame|packet|pkt", netlist_module_name(netlist, instance));
    for (size_t i = 0; i < owner->variable_count; i++) {
        const struct netlist_variable *variable = &netlist->variables[owner->first_variable + i];
        holds_packets |= variable->value && pin_name_matches(HOLDS_PACKETS, variable->name);
    }
    uint64_t half = holds_packets ? netlist_storage_of(netlist, instance).entries / 2 : 0;
    if (half)
        census->packet_words = MIN(census->packet_words, half);
}

static void write_module(struct text *out, const struct chooser *chooser, size_t name,
                         struct fifo_census *census, struct text *left_out)
{
    const struct netlist *netlist = chooser->netlist;
    const struct likeness *likeness = &chooser->verdicts[name].likeness;
    const char *module = chooser->names.keys[name].bytes;
    struct strings paths = {0};
    for (size_t i = 0; i < netlist->instance_count; i++) {
        if (chooser->name_of[i] != name || chooser->contents[i].is_in_fifo)
            continue;
        strings_add(&paths,
                    netlist->instances[i].path + (i ? strlen(netlist->instances[0].path) + 1 : 0));
        limit_packets(netlist, i, census);
    }
    char *list = strings_summary(&paths, NAMES_LISTED);
    if (paths.count && likeness->is_fifo) {
        census->own_fifos += paths.count;
        text_append(out, "\n[fifo ");
        ini_pattern(out, module);
        text_append(out, "]");
        ini_end_line(out, "instance%s: %s", plural(paths.count), list);
        if (!likeness->has_reset) {
            text_append(out, "reset = none");
            ini_end_line(out, "check: no port is named like a reset");
        }
        if (!likeness->has_depth)
            write_depth(out, chooser, name);
        if (census->gauges) {
            text_append(out, "resize = true");
            ini_end_line(out, "check: without this, minimize sizes only the gauges");
        }
    } else if (paths.count) {
        ini_comment(left_out, "No [fifo %s] for %s: %s.", module, list, likeness->why_not);
    }
    free(list);
    strings_free(&paths);
}

/* In the modules that are no FIFO, nor part of one. */
static void write_arrays(struct text *out, const struct chooser *chooser,
                         struct fifo_census *census, struct text *left_out)
{
    const struct netlist *netlist = chooser->netlist;
    bool *is_done = mem_alloc(chooser->names.count, sizeof *is_done);
    for (size_t i = 0; i < netlist->instance_count; i++) {
        const char *module = netlist_module_name(netlist, i);
        is_done[chooser->name_of[i]] |= chooser->contents[i].is_in_fifo ||
                                        likeness_of(chooser, i)->is_fifo || is_gauge(module) ||
                                        string_starts_with(module, "fifo_gauge");
    }
    for (size_t i = 0; i < netlist->instance_count; i++) {
        size_t count = is_done[chooser->name_of[i]]
                           ? 0
                           : inline_sections_write(out, netlist, i, census->gauges, left_out);
        is_done[chooser->name_of[i]] = true;
        census->own_fifos += count;
        if (count)
            likeness_of(chooser, i)->why_not = NULL;
    }
    free(is_done);
}

struct fifo_census fifo_modules_write(struct text *out, const struct netlist *netlist,
                                      bool with_arrays)
{
    size_t count = netlist->instance_count;
    struct chooser chooser = {netlist, .verdicts = mem_alloc(count, sizeof(struct verdict)),
                              mem_alloc(count, sizeof(size_t)),
                              mem_alloc(count, sizeof(struct contents))};
    struct text left_out = {0};
    judge_alone(&chooser);
    while (judge_wrappers(&chooser) || judge_nesting(&chooser))
        continue;
    struct fifo_census census = {0, chooser.contents[0].gauges, USUAL_PACKET_WORDS};
    if (with_arrays)
        write_arrays(out, &chooser, &census, &left_out);
    for (size_t i = 0; i < chooser.names.count; i++)
        if (chooser.verdicts[i].likeness.is_fifo || chooser.verdicts[i].likeness.why_not)
            write_module(out, &chooser, i, &census, &left_out);
    if (left_out.length)
        text_format(out, "\n%s", left_out.data);
    text_free(&left_out);
    index_free(&chooser.names);
    free(chooser.verdicts);
    free(chooser.name_of);
    free(chooser.contents);
    return census;
}
