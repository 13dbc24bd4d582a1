#include "rtl/families/inline_fifo.h"

#include "rtl/netlist/hierarchy.h"
#include "rtl/netlist/names.h"
#include "rtl/signals/walk.h"

#include <stdlib.h>
#include <string.h>

enum { WRITER, READER, MOST_HOPS = 2 };

/* Some variables of one instance. A zeroed one is empty. */
struct variables {
    size_t *items, count;
};

static bool has(const struct variables *set, size_t variable)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i] == variable)
            return true;
    return false;
}

static void add(struct variables *set, size_t variable)
{
    if (!has(set, variable))
        *ARRAY_PUSH(set->items, set->count) = variable;
}

static bool is_source(const struct netlist *netlist, size_t variable)
{
    return netlist->variables[variable].is_clocked ||
           netlist->variables[variable].direction == DIRECTION_INPUT;
}

/* What a variable gets from another. */
enum part {
    PART_COUNT, /* its value, but for a single bit that only says whether to step */
    PART_VALUE,
    PART_ANY, /* a condition too */
};

static bool has_part(const struct netlist *netlist, const struct flow *flow, enum part part)
{
    if (part == PART_ANY || flow->kind == FLOW_CONDITION)
        return part == PART_ANY;
    return part == PART_VALUE || netlist->variables[flow->from.variable].width > 1 ||
           netlist->variables[flow->to.variable].width == 1;
}

/* Adds the nearest registers and inputs that have that part in a variable. Gives whether anything
 * is computed on the way. */
static bool add_sources(const struct netlist *netlist, size_t variable, enum part part,
                        struct variables *sources)
{
    struct walk walk = {netlist, .is_backward = true};
    bool is_computed = false;
    walk_add(&walk, netlist_whole(netlist, variable));
    for (struct step step; walk_next(&walk, &step);) {
        if (!has_part(netlist, step.flow, part))
            continue;
        is_computed |= flow_is_computed(step.flow);
        if (is_source(netlist, step.far.variable))
            add(sources, step.far.variable);
        else
            walk_add(&walk, step.far);
    }
    walk_free(&walk);
    return is_computed;
}

/* The registers and inputs in the indices with which an array is written, and read. */
struct accesses {
    const struct netlist *netlist;
    size_t array;
    struct variables indices[2];
};

static void note_index(const struct netlist *netlist, size_t scope, const struct ast_node *node,
                       struct variables *sources)
{
    size_t variable = names_variable(netlist, scope, node);
    if (variable != INDEX_NONE && is_source(netlist, variable))
        add(sources, variable);
    else if (variable != INDEX_NONE)
        add_sources(netlist, variable, PART_COUNT, sources);
    FOR_CHILDREN (child, node)
        if (child != node->first || !node_is(node, "cond"))
            note_index(netlist, scope, child, sources);
}

/* An assignment has its value first, and then its target. A loop that clears the array, or an
 * initial block, has a counter that is no register of the design. */
static void find_accesses(struct accesses *found, size_t scope, const struct ast_node *node,
                          bool is_target)
{
    const struct netlist *netlist = found->netlist;
    if (string_starts_with(node->kind, "initial") || node_is(node, "while") ||
        node_is(node, "loop"))
        return;
    if (node_is(node, "arraysel") && node_child(node, 1) &&
        names_variable(netlist, scope, node->first) == found->array)
        note_index(netlist, scope, node_child(node, 1),
                   &found->indices[is_target ? WRITER : READER]);
    scope = node_is(node, "begin") ? hierarchy_block(netlist, scope, node) : scope;
    bool is_assignment = string_starts_with(node->kind, "assign");
    FOR_CHILDREN (child, node)
        find_accesses(found, scope, child,
                      is_assignment
                          ? child != node->first
                          : is_target && (child == node->first || node_is(node, "concat")));
}

/* A register that is only ever set to a constant, or to what is computed from itself; or else the
 * one of that kind that it copies. */
static size_t counter_behind(const struct netlist *netlist, size_t variable)
{
    for (size_t hop = 0; hop < MOST_HOPS && netlist->variables[variable].is_clocked; hop++) {
        struct variables sources = {0};
        bool is_computed = add_sources(netlist, variable, PART_COUNT, &sources);
        size_t source = sources.count == 1 ? sources.items[0] : INDEX_NONE;
        free(sources.items);
        if (source == INDEX_NONE || source == variable)
            return source == variable && is_computed ? variable : INDEX_NONE;
        variable = source;
    }
    return INDEX_NONE;
}

/* The one register among the indices but for `other`, or the counter behind it; or INDEX_NONE. A
 * write port may read too, as LiteX's does. */
static size_t only_pointer(const struct netlist *netlist, const struct variables *indices,
                           size_t other)
{
    size_t found = INDEX_NONE;
    for (size_t i = 0; i < indices->count; i++) {
        size_t counter = counter_behind(netlist, indices->items[i]),
               pointer = counter == INDEX_NONE ? indices->items[i] : counter;
        if (pointer == other || pointer == found)
            continue;
        if (found != INDEX_NONE || !netlist->variables[pointer].is_clocked)
            return INDEX_NONE;
        found = pointer;
    }
    return found;
}

static size_t clock_of(const struct netlist *netlist, size_t variable)
{
    for (size_t i = netlist->writers.starts[variable]; i < netlist->writers.starts[variable + 1];
         i++)
        if (netlist->flows[netlist->writers.flows[i]].is_clocked)
            return netlist->flows[netlist->writers.flows[i]].clock;
    return INDEX_NONE;
}

static bool holds_data(const struct netlist *netlist, size_t array)
{
    struct variables sources = {0};
    add_sources(netlist, array, PART_VALUE, &sources);
    free(sources.items);
    return sources.count > 0;
}

/* Whether a variable's own value, and not only what it decides on, decides when a register moves.
 */
static bool gates(const struct netlist *netlist, size_t variable, size_t gated)
{
    enum { MOST_REGISTERS = 8 }; /* on the way, as in a synchronizer */
    struct variables reached = {0};
    add_sources(netlist, gated, PART_ANY, &reached);
    for (size_t step = 0, done = 0; step < MOST_REGISTERS && !has(&reached, variable); step++)
        for (size_t end = reached.count; done < end; done++)
            if (netlist->variables[reached.items[done]].is_clocked && reached.items[done] != gated)
                add_sources(netlist, reached.items[done], PART_VALUE, &reached);
    bool does = has(&reached, variable);
    free(reached.items);
    return does;
}

/* Whether it counts, and on something that moves the writer's pointer and not the reader's. */
static bool is_level(const struct netlist *netlist, const struct inline_fifo *fifo, size_t variable)
{
    struct variables own = {0}, writers = {0}, readers = {0};
    bool counts = add_sources(netlist, variable, PART_COUNT, &own) && has(&own, variable),
         is = false;
    add_sources(netlist, variable, PART_ANY, &own);
    add_sources(netlist, fifo->pointers[WRITER], PART_ANY, &writers);
    add_sources(netlist, fifo->pointers[READER], PART_ANY, &readers);
    for (size_t i = 0; counts && i < own.count; i++)
        is |= has(&writers, own.items[i]) && !has(&readers, own.items[i]);
    free(own.items);
    free(writers.items);
    free(readers.items);
    return is && gates(netlist, variable, fifo->pointers[READER]);
}

/* A delay line or a frame's buffer has two counters too, but its reader does not wait for words. */
static bool reader_waits(const struct netlist *netlist, const struct inline_fifo *fifo)
{
    const struct netlist_instance *host =
        &netlist->instances[netlist->variables[fifo->array].instance];
    bool does = gates(netlist, fifo->pointers[WRITER], fifo->pointers[READER]);
    for (size_t i = host->first_variable; !does && i < host->first_variable + host->variable_count;
         i++)
        does = netlist->variables[i].is_clocked && !netlist->variables[i].entries &&
               i != fifo->pointers[READER] && is_level(netlist, fifo, i);
    return does;
}

static bool is_at_module_level(const struct netlist *netlist, size_t variable, size_t instance)
{
    if (variable == INDEX_NONE)
        return false;
    char *spelled = token_spell_name(netlist->variables[variable].name);
    bool is = netlist->variables[variable].scope == netlist->instances[instance].scope &&
              spelled[0] != '\\';
    free(spelled);
    return is;
}

static const char *why_not(const struct netlist *netlist, const struct inline_fifo *fifo)
{
    size_t instance = netlist->variables[fifo->array].instance;
    bool is_reachable = is_at_module_level(netlist, fifo->array, instance);
    for (size_t side = WRITER; side <= READER; side++) {
        if (counter_behind(netlist, fifo->pointers[side]) != fifo->pointers[side])
            return "a pointer does more than count, as when a packet is dropped";
        is_reachable &= is_at_module_level(netlist, fifo->pointers[side], instance) &&
                        is_at_module_level(netlist, fifo->clocks[side], instance);
    }
    return is_reachable ? NULL
                        : "it, a pointer or a clock is in a generate block or has an escaped name";
}

static bool find_pointers(const struct netlist *netlist, size_t array, size_t pointers[2])
{
    const struct netlist_variable *memory = &netlist->variables[array];
    const struct netlist_instance *host = &netlist->instances[memory->instance];
    if (!memory->is_clocked || !memory->is_bits || memory->elements < 2 ||
        memory->entries != memory->elements)
        return false;
    struct accesses found = {netlist, .array = array};
    find_accesses(&found, host->scope, netlist->modules[host->module].node, false);
    pointers[WRITER] = only_pointer(netlist, &found.indices[WRITER], INDEX_NONE);
    pointers[READER] = only_pointer(netlist, &found.indices[READER], pointers[WRITER]);
    free(found.indices[WRITER].items);
    free(found.indices[READER].items);
    return pointers[WRITER] != INDEX_NONE && pointers[READER] != INDEX_NONE;
}

bool inline_fifo_find(const struct netlist *netlist, size_t array, struct inline_fifo *fifo)
{
    *fifo = (struct inline_fifo){.array = array};
    if (!find_pointers(netlist, array, fifo->pointers) || !holds_data(netlist, array))
        return false;
    for (size_t side = WRITER; side <= READER; side++)
        fifo->clocks[side] = clock_of(netlist, fifo->pointers[side]);
    fifo->why_not = why_not(netlist, fifo);
    if (!reader_waits(netlist, fifo))
        fifo->why_unsure = "its reader does not seem to wait for a level, or for the other pointer";
    return true;
}

void inline_fifo_list_arrays(const struct netlist *netlist, const struct inline_fifo *fifo,
                             struct strings *names)
{
    const struct netlist_variable *own = &netlist->variables[fifo->array];
    const struct netlist_instance *host = &netlist->instances[own->instance];
    strings_add(names, own->name);
    for (size_t i = host->first_variable; i < host->first_variable + host->variable_count; i++) {
        size_t pointers[2];
        if (i != fifo->array && netlist->variables[i].elements == own->elements &&
            find_pointers(netlist, i, pointers) &&
            memcmp(pointers, fifo->pointers, sizeof pointers) == 0)
            strings_add(names, netlist->variables[i].name);
    }
}

struct netlist_storage inline_fifo_storage(const struct netlist *netlist, size_t instance,
                                           const struct strings *arrays)
{
    struct netlist_storage storage = {.largest = INDEX_NONE};
    for (size_t i = 0; instance != INDEX_NONE && i < arrays->count; i++) {
        struct bit_span span;
        if (!netlist_find_signal(netlist, instance, arrays->items[i], &span))
            continue;
        const struct netlist_variable *array = &netlist->variables[span.variable];
        storage.entries = MAX(storage.entries, array->elements);
        storage.bits += span.width;
        storage.largest = array->width > storage.widest_entry ? span.variable : storage.largest;
        storage.widest_entry = MAX(storage.widest_entry, array->width);
    }
    return storage;
}
