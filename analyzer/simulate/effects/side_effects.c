#include "simulate/effects/side_effects.h"

#include "rtl/signals/walk.h"
#include "simulate/effects/variant_fifos.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 4 };

struct comparison {
    const struct testbench *bench;
    struct depth_setting *setting;
    const struct netlist *low, *high;
    bool *is_inside, *is_around; /* one of its FIFOs, for each instance of `low` */
    struct strings names;
};

/* Below the top. The caller frees it. */
static char *name_of(const struct netlist *netlist, const struct netlist_variable *variable)
{
    const char *scope = netlist->scopes[variable->scope].path + strlen(netlist->instances[0].path),
               *dot = *scope ? "." : "";
    return mem_format("%s%s%s", scope + (*scope == '.'), dot, variable->name);
}

/* One that clocked logic writes, or a table that nothing does. */
static bool is_memory(const struct netlist *netlist, const struct netlist_variable *variable)
{
    const size_t *writers = &netlist->writers.starts[variable - netlist->variables];
    return variable->is_bits &&
           (variable->is_clocked ? variable->entries > 0
                                 : variable->elements > 1 && writers[0] == writers[1]);
}

static bool is_edited(const struct depth_setting *setting, const char *name)
{
    bool is = strcmp(setting->origin.name, name) == 0;
    for (size_t i = 0; i < setting->width_count; i++)
        is |= strcmp(setting->widths[i].origin.name, name) == 0;
    return is;
}

/* Whether it is the memory of one of the setting's FIFOs that have no module. */
static bool is_own_array(const struct comparison *work, const struct netlist_variable *variable)
{
    const struct testbench *bench = work->bench;
    bool is = false;
    for (size_t i = 0; i < work->setting->fifo_count; i++) {
        size_t gauge = work->setting->fifos[i].number;
        const struct strings *arrays = fifo_arrays(bench, gauge);
        is |= arrays && strings_contain(arrays, variable->name) &&
              strcmp(bench->netlist.instances[bench->gauges[gauge].instance].path,
                     work->high->scopes[variable->scope].path) == 0;
    }
    return is;
}

/* `before` is NULL if there was none. Gives whether it named the variable. */
static bool compare_variable(struct comparison *work, size_t instance,
                             const struct netlist_variable *before,
                             const struct netlist_variable *after)
{
    struct depth_setting *setting = work->setting;
    bool is_resized =
             !before || before->width != after->width || before->elements != after->elements,
         is_port = after->instance == 0 && after->direction,
         is_hardware = is_resized &&
                       (is_port || (is_memory(work->high, after) && !is_own_array(work, after))),
         is_passed_on =
             (instance == 0 || work->is_around[instance]) && is_edited(setting, after->name);
    if (!is_hardware &&
        !(before && after->is_parameter && before->value != after->value && !is_passed_on))
        return false;
    char *name = name_of(work->high, after);
    if (is_hardware && !setting->other_hardware)
        setting->other_hardware = mem_format(
            is_port ? "the width of the top's port %s" : "the size of the memory %s", name);
    strings_adopt(&work->names, name);
    return true;
}

static bool compare_variables(struct comparison *work, size_t instance, size_t twin)
{
    const struct netlist_instance *low = &work->low->instances[instance],
                                  *high = &work->high->instances[twin];
    struct index names = {0};
    const struct netlist_variable **by_name =
        mem_alloc(low->variable_count, sizeof(const struct netlist_variable *));
    bool has_named = false;
    for (size_t i = 0; i < low->variable_count; i++) {
        const struct netlist_variable *variable = &work->low->variables[low->first_variable + i];
        char *name = name_of(work->low, variable);
        by_name[index_add(&names, name)] = variable;
        free(name);
    }
    for (size_t i = 0; i < high->variable_count; i++) {
        const struct netlist_variable *variable = &work->high->variables[high->first_variable + i];
        char *name = name_of(work->high, variable);
        size_t number = index_find(&names, name);
        has_named |= compare_variable(work, instance, number == INDEX_NONE ? NULL : by_name[number],
                                      variable);
        free(name);
    }
    index_free(&names);
    free(by_name);
    return has_named;
}

/* Our stream_fifo is part of the gauge that it holds. */
static void mark_instances(struct comparison *work, const bool *is_fifo)
{
    const struct netlist *netlist = work->low;
    for (size_t i = 0; i < netlist->instance_count; i++) {
        size_t parent = netlist->instances[i].parent;
        work->is_inside[i] = is_fifo[i] || (parent != INDEX_NONE && work->is_inside[parent]);
        if (is_fifo[i] && parent != INDEX_NONE &&
            strcmp(netlist_module_name(netlist, parent), "stream_fifo") == 0)
            work->is_inside[parent] = true;
        for (; is_fifo[i] && parent != INDEX_NONE; parent = netlist->instances[parent].parent)
            work->is_around[parent] = true;
        work->is_around[i] |= netlist->modules[netlist->instances[i].module].kind == MODULE_PACKAGE;
    }
}

void setting_find_side_effects(const struct testbench *bench, struct depth_setting *setting,
                               const struct netlist *low, const struct netlist *high,
                               const bool *is_fifo)
{
    struct comparison work = {bench,
                              setting,
                              low,
                              high,
                              mem_alloc(low->instance_count, sizeof(bool)),
                              .is_around = mem_alloc(low->instance_count, sizeof(bool))};
    uint64_t *before = netlist_digest_modules(low), *after = netlist_digest_modules(high);
    struct strings logic = {0};
    mark_instances(&work, is_fifo);
    for (size_t i = 0; i < low->instance_count; i++) {
        const struct netlist_instance *instance = &low->instances[i];
        size_t twin = netlist_find_instance(high, instance->path);
        if (work.is_inside[i] || twin == INDEX_NONE)
            continue;
        bool has_named = compare_variables(&work, i, twin),
             is_same = before[instance->module] == after[high->instances[twin].module];
        if (has_named || is_same)
            continue;
        const char *dot = strchr(instance->path, '.');
        strings_adopt(&logic, mem_format("logic in %s", dot ? dot + 1 : instance->path));
    }
    for (size_t i = 0; i < logic.count; i++)
        strings_add(&work.names, logic.items[i]);
    setting->also_sets = work.names.count ? strings_summary(&work.names, MOST_NAMED)
                                          : mem_strdup("which instances are built");
    strings_free(&logic);
    strings_free(&work.names);
    free(work.is_inside);
    free(work.is_around);
    free(before);
    free(after);
}

bool setting_is_unsafe(const struct depth_setting *setting)
{
    bool is = setting->other_hardware || setting->origin.reader == READ_BY_SIMULATION;
    for (size_t i = 0; i < setting->width_count; i++)
        is |= setting->widths[i].origin.reader == READ_BY_SIMULATION;
    return is;
}

void setting_hold(struct depth_setting *setting)
{
    char *cause = setting->other_hardware
                      ? mem_format("also sets %s. If that may change too", setting->other_hardware)
                      : mem_strdup("sizes its FIFO in simulation only: synthesis reads another "
                                   "`ifdef branch, or skips that code. To size it all the same");
    setting_leave_until_listed(setting, cause);
    free(cause);
}

static bool reaches_harness(const struct testbench *bench, size_t instance, const char *signal,
                            bool with_readies)
{
    struct walk walk = {.netlist = &bench->netlist};
    struct bit_span span;
    if (!signal || !netlist_find_signal(&bench->netlist, instance, signal, &span))
        return true; /* An expression is not followed. */
    bool does = top_is_watched(bench, &bench->netlist, span, with_readies);
    walk_add(&walk, span);
    for (struct step step; !does && walk_next(&walk, &step);) {
        does = top_is_watched(bench, &bench->netlist, step.far, with_readies);
        walk_add(&walk, step.far);
    }
    walk_free(&walk);
    return does;
}

bool fifo_may_lose_unseen(const struct testbench *bench, size_t gauge)
{
    const struct bench_gauge *fifo = &bench->gauges[gauge];
    const struct strings *arrays = fifo_arrays(bench, gauge);
    for (size_t i = 0; arrays && i < arrays->count; i++)
        if (reaches_harness(bench, fifo->instance, arrays->items[i], false))
            return false;
    if (arrays)
        return true;
    /* The probe of a module does see the loss if the writer never looks at ready. */
    if (!fifo->ports || !bench->port_map.stream_count || fifo->is_ready_unread)
        return false;
    return !reaches_harness(bench, fifo->instance, fifo->ports->pins[PIN_IN_READY], true) &&
           !reaches_harness(bench, fifo->instance, fifo->ports->pins[PIN_OUT_VALID], true);
}
