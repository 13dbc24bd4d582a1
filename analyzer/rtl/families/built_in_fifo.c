#include "rtl/families/built_in_fifo.h"

#include "rtl/families/family.h"
#include "rtl/pin_names.h"
#include "rtl/signals/walk.h"
#include "rtl/source/origins.h"

#include <stdlib.h>
#include <string.h>

/* Those whose depth is not simply what the FIFO holds. */
static const struct generator {
    const char *modules;
    uint64_t least_depth; /* below which it builds something else */
    const char
        *before_depth; /* in the module's name; NULL where the depth is the memory's length */
} GENERATORS[] = {
    {"^Queue([0-9]+_.*|_[0-9]+)?$", 1, NULL},              /* Chisel */
    {"^StreamFifo(LowLatency|CC)?(_[0-9]+)?$", 2, NULL},   /* SpinalHDL */
    {"^fifo_for_depth_[0-9]{1,9}_", 1, "fifo_for_depth_"}, /* XLS */
};

enum path { PATH_AT_ONCE, PATH_OF_WORDS, PATH_ANY };

struct subject {
    const struct netlist *netlist;
    size_t instance;
    const struct fifo_ports *ports;
};

static bool has_parameters(const struct netlist *netlist, size_t instance)
{
    for (const struct netlist_variable *variable = netlist->variables;
         variable < netlist->variables + netlist->variable_count; variable++)
        if (variable->is_parameter && netlist_is_within(netlist, variable->instance, instance) &&
            (!variable->is_local || origin_name_suggests_depth(variable->name)))
            return true;
    return false;
}

/* Whether, inside the FIFO, one variable has a part in another. */
static bool leads(const struct subject *fifo, size_t from, size_t to, enum path path)
{
    struct walk walk = {.netlist = fifo->netlist};
    bool found = false;
    if (from != INDEX_NONE)
        walk_add(&walk, netlist_whole(fifo->netlist, from));
    for (struct step step; !found && walk_next(&walk, &step);) {
        if (!netlist_is_within(fifo->netlist, step.instance, fifo->instance) ||
            (path == PATH_AT_ONCE && step.flow->is_clocked) ||
            (path == PATH_OF_WORDS && step.flow->kind == FLOW_CONDITION))
            continue;
        found = step.far.variable == to;
        walk_add(&walk, step.far);
    }
    walk_free(&walk);
    return found;
}

static size_t variable_of(const struct subject *fifo, const char *name)
{
    struct bit_span span;
    return name && netlist_find_signal(fifo->netlist, fifo->instance, name, &span) ? span.variable
                                                                                   : INDEX_NONE;
}

static size_t pin_of(const struct subject *fifo, enum pin pin)
{
    return variable_of(fifo, fifo->ports->pins[pin]);
}

/* Whether a register or an input of the top is behind it. */
static bool varies(const struct netlist *netlist, size_t input)
{
    struct walk walk = {netlist, .is_backward = true};
    bool does = false;
    walk_add(&walk, netlist_whole(netlist, input));
    for (struct step step; !does && walk_next(&walk, &step);) {
        const struct netlist_variable *source = &netlist->variables[step.far.variable];
        does =
            source->is_clocked || (source->instance == 0 && source->direction == DIRECTION_INPUT);
        walk_add(&walk, step.far);
    }
    walk_free(&walk);
    return does;
}

/* Sorts the ports that are no handshake into the fields of a word, and the rest. */
static const char *find_fields(const struct subject *fifo, struct built_in_fifo *found,
                               struct strings *outputs)
{
    const struct netlist_instance *own = &fifo->netlist->instances[fifo->instance];
    for (const struct netlist_port *port = own->ports; port < own->ports + own->port_count;
         port++) {
        bool is_pin = false, is_input = port->direction == DIRECTION_INPUT;
        for (enum pin pin = PIN_CLOCK; pin <= PIN_OUT_READY; pin++)
            is_pin |= pin_of(fifo, pin) == port->variable;
        if (is_pin)
            continue;
        if (is_input ? leads(fifo, port->variable, found->array, PATH_OF_WORDS)
                     : leads(fifo, found->array, port->variable, PATH_OF_WORDS))
            strings_add(is_input ? &found->body.in_fields : outputs, port->name);
        else if (is_input && varies(fifo->netlist, port->variable))
            return "it has an input other than data and handshake, such as a flush";
        else if (!is_input && netlist_is_read(fifo->netlist, fifo->instance, port->name))
            return "the design reads an output other than data and handshake, such as its level";
    }
    return NULL;
}

/* The letters in common at both ends, as in io_enq_bits_last and io_deq_bits_last. */
static size_t likeness(const char *a, const char *b)
{
    size_t start = 0, end = 0, a_length = strlen(a), b_length = strlen(b);
    while (a[start] && a[start] == b[start])
        start++;
    while (end < MIN(a_length, b_length) && a[a_length - 1 - end] == b[b_length - 1 - end])
        end++;
    return start + end;
}

/* NULL unless one is likelier than all the others. */
static const char *find_twin(const struct subject *fifo, const char *input,
                             const struct strings *outputs)
{
    const char *twin = NULL;
    size_t best = 0;
    for (size_t i = 0; i < outputs->count; i++) {
        size_t rank = 1 + likeness(input, outputs->items[i]);
        if (family_width(fifo->netlist, fifo->instance, outputs->items[i]) !=
                family_width(fifo->netlist, fifo->instance, input) ||
            rank < best)
            continue;
        twin = rank > best ? outputs->items[i] : NULL;
        best = rank;
    }
    return twin;
}

static const char *pair_fields(const struct subject *fifo, struct built_in_fifo *found,
                               const struct strings *outputs)
{
    struct gauge_body *body = &found->body;
    for (size_t i = 0; i < body->in_fields.count; i++) {
        const char *input = body->in_fields.items[i], *twin = find_twin(fifo, input, outputs);
        if (leads(fifo, variable_of(fifo, input), pin_of(fifo, PIN_OUT_VALID), PATH_ANY) ||
            leads(fifo, variable_of(fifo, input), pin_of(fifo, PIN_IN_READY), PATH_ANY))
            return "its handshakes depend on its words, as in a FIFO of packets";
        if (twin && !strings_contain(&body->out_fields, twin))
            strings_add(&body->out_fields, twin);
        found->width += family_width(fifo->netlist, fifo->instance, input);
    }
    return found->width && body->out_fields.count == body->in_fields.count &&
                   body->out_fields.count == outputs->count
               ? NULL
               : "the fields of its input do not match those of its output";
}

static const char *examine(const struct subject *fifo, struct built_in_fifo *found)
{
    const char *out_clock = fifo->ports->pins[PIN_OUT_CLOCK];
    if (found->array == INDEX_NONE)
        return "it has no memory";
    if (out_clock && out_clock[0])
        return "it crosses between clocks";
    struct strings outputs = {0};
    const char *why_kept = find_fields(fifo, found, &outputs);
    why_kept = why_kept ? why_kept : pair_fields(fifo, found, &outputs);
    strings_free(&outputs);
    if (why_kept)
        return why_kept;
    struct gauge_body *body = &found->body;
    bool is_read_at_once =
        leads(fifo, found->array, variable_of(fifo, body->out_fields.items[0]), PATH_AT_ONCE);
    body->bypasses =
        leads(fifo, pin_of(fifo, PIN_IN_VALID), pin_of(fifo, PIN_OUT_VALID), PATH_AT_ONCE);
    body->refills =
        leads(fifo, pin_of(fifo, PIN_OUT_READY), pin_of(fifo, PIN_IN_READY), PATH_AT_ONCE);
    body->answers_late = fifo->ports->has_read && !is_read_at_once;
    if (!body->bypasses && !body->refills)
        return NULL;
    if (!netlist_is_read(fifo->netlist, fifo->instance, fifo->ports->pins[PIN_IN_READY]))
        return "its writer never looks at ready, and so may use credits";
    return is_read_at_once
               ? NULL
               : "a handshake passes straight through it, and its memory is read on a clock";
}

bool built_in_fifo_find(const struct netlist *netlist, struct source_files *files, size_t instance,
                        const struct fifo_ports *ports, struct built_in_fifo *fifo)
{
    const char *module = netlist_module_name(netlist, instance);
    const struct generator *generator = NULL;
    for (size_t i = 0; i < COUNT_OF(GENERATORS); i++)
        generator = pin_name_matches(GENERATORS[i].modules, module) ? &GENERATORS[i] : generator;
    struct netlist_storage storage = netlist_storage_of(netlist, instance);
    if (instance == 0 || ports->pins[PIN_DEPTH] || has_parameters(netlist, instance) ||
        (storage.entries ? origins_array_is_named(netlist, files, storage.largest) : !generator))
        return false;
    *fifo = (struct built_in_fifo){.array = storage.largest, .entries = storage.entries};
    if (generator) {
        fifo->least_depth = generator->least_depth;
        fifo->depth = generator->before_depth
                          ? strtoull(module + strlen(generator->before_depth), NULL, 10)
                          : storage.entries;
    }
    fifo->why_kept = examine(&(struct subject){netlist, instance, ports}, fifo);
    return true;
}
