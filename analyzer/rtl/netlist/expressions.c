/* Which bits an expression reads or writes. */
#include "rtl/netlist/tracer.h"

/* Where a reference points. If an index is only known at run time, that is all that it could be. */
struct location {
    struct bit_span span;
    bool is_exact;
    struct stride start; /* otherwise, of its bits in that span */
};

bool tracer_step(struct tracer *tracer)
{
    return ++tracer->steps <= TRACER_MOST_STEPS && tracer->netlist->flow_count <= TRACER_MOST_FLOWS;
}

void tracer_add_flow(struct tracer *tracer, struct bit_span from, struct bit_span to,
                     enum flow_kind kind)
{
    struct netlist *netlist = tracer->netlist;
    if (!from.width || !to.width || netlist->variables[from.variable].is_parameter)
        return;
    if (kind < FLOW_MIXED && from.width != to.width)
        kind = FLOW_MIXED;
    bool is_stored = tracer->is_clocked && netlist->variables[to.variable].name[0];
    *ARRAY_PUSH(netlist->flows, netlist->flow_count) =
        (struct flow){from,
                      to,
                      kind,
                      is_stored,
                      tracer->is_pin,
                      .is_repeated = tracer->is_repeated,
                      .scope = tracer->scope,
                      .process = tracer->process,
                      .clock = tracer->clock,
                      .operations = tracer->computing.operations,
                      .test = tracer->computing.test,
                      .formula = tracer->computing.formula};
}

static void add_load(struct tracer *tracer, const struct ast_node *expression, uint64_t value,
                     struct bit_span to)
{
    if (value > 1 && node_is(expression, "const"))
        *ARRAY_PUSH(tracer->netlist->loads, tracer->netlist->load_count) =
            (struct constant_load){to, expression, value, tracer->computing.operations};
}

struct bit_span tracer_add_result(struct tracer *tracer, uint64_t width)
{
    struct netlist *netlist = tracer->netlist;
    *ARRAY_PUSH(netlist->variables, netlist->variable_count) =
        (struct netlist_variable){.name = "",
                                  .encoded_name = "",
                                  .instance = netlist->scopes[tracer->scope].instance,
                                  .scope = tracer->scope,
                                  .place.file = "",
                                  .width = width,
                                  .elements = 1};
    return (struct bit_span){netlist->variable_count - 1, 0, width};
}

/* The lowest bit that a selection takes from its first child. */
static bool selection_offset(const struct tracer *tracer, const struct ast_node *node,
                             uint64_t *low)
{
    const struct tree *tree = tracer->netlist->tree;
    const struct ast_node *from = type_of(tree, node->first);
    if (node_is(node, "structsel"))
        return type_member(tree, from, node->name, low);
    if (!tracer_evaluate(tracer, node->first->next, low) || *low > UINT32_MAX)
        return false;
    if (!node_is(node, "sel"))
        *low *= node_bits(tree, from);
    return true;
}

static struct bit_span part_of(struct bit_span span, uint64_t low, uint64_t width)
{
    low = MIN(low, span.width);
    return (struct bit_span){span.variable, span.low + low, MIN(width, span.width - low)};
}

static bool locate(const struct tracer *tracer, const struct ast_node *node,
                   struct location *location)
{
    uint64_t low;
    if (!node_is_selection(node)) {
        size_t variable = tracer_variable(tracer, node);
        if (variable != INDEX_NONE)
            *location =
                (struct location){netlist_whole(tracer->netlist, variable), .is_exact = true};
        return variable != INDEX_NONE;
    }
    if (!locate(tracer, node->first, location))
        return false;
    uint64_t width = node_bits(tracer->netlist->tree, node);
    bool is_fixed = selection_offset(tracer, node, &low);
    location->is_exact &= is_fixed;
    if (location->is_exact)
        location->span = part_of(location->span, low, width);
    else
        location->start = stride_add(location->start, is_fixed ? (struct stride){0, (int64_t)low}
                                                      : node_is(node, "sel")
                                                          ? tracer_stride(tracer, node->first->next)
                                                          : (struct stride){(int64_t)width, 0});
    return true;
}

/* Whether `width` bits at an inexact location lie in one entry, and at the same place in each. */
static bool is_in_entry(struct location location, uint64_t width)
{
    uint64_t step = (uint64_t)location.start.step;
    return !location.is_exact && step > 1 && step <= UINT32_MAX && step < location.span.width &&
           (uint64_t)location.start.offset + width <= step;
}

static void read_entry(struct tracer *tracer, struct location location, uint64_t low,
                       struct bit_span to)
{
    struct netlist *netlist = tracer->netlist;
    size_t read = netlist->flow_count;
    tracer_add_flow(tracer, location.span, to, FLOW_MIXED);
    if (read == netlist->flow_count)
        return;
    netlist->flows[read].entry_width = (uint32_t)location.start.step;
    netlist->flows[read].entry_low = (uint32_t)((uint64_t)location.start.offset + low);
}

/* A field of an entry gets a variable of its own, since the other fields do not reach its readers.
 */
static struct bit_span read_location(struct tracer *tracer, struct location location,
                                     uint64_t width)
{
    if (!width || !is_in_entry(location, width) || width == (uint64_t)location.start.step)
        return location.span;
    struct computation outer = tracer->computing;
    struct bit_span field = tracer_add_result(tracer, width);
    tracer->computing = (struct computation){0};
    read_entry(tracer, location, 0, field);
    tracer->computing = outer;
    return field;
}

static void trace_indices(struct tracer *tracer, const struct ast_node *reference,
                          struct bit_span to)
{
    size_t first = tracer->netlist->flow_count, loads = tracer->netlist->load_count;
    for (; node_is_selection(reference); reference = reference->first)
        if (reference->first->next)
            trace_reads(tracer, reference->first->next, to, FLOW_CONDITION);
    tracer->netlist->load_count = loads; /* An index's constants are no part of the value. */
    while (first < tracer->netlist->flow_count)
        tracer->netlist->flows[first++].is_index = true;
}

unsigned operation_of(const struct ast_node *node)
{
    static const struct {
        const char *kind;
        unsigned operation;
    } kinds[] = {{"concat", 0},
                 {"extend", 0},
                 {"extends", 0},
                 {"cond", 0},
                 {"and", 0},
                 {"or", 0},
                 {"shiftl", OPERATION_SHIFT},
                 {"shiftr", OPERATION_SHIFT},
                 {"replicate", 0},
                 {"initarray", 0},
                 {"inititem", 0},
                 {"add", OPERATION_ADD},
                 {"sub", OPERATION_SUBTRACT},
                 {"redor", OPERATION_REDUCE},
                 {"redand", OPERATION_REDUCE}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (node_is(node, kinds[i].kind))
            return kinds[i].operation;
    if (node_is_comparison(node))
        return node_is_ordering(node) ? OPERATION_ORDER : OPERATION_MATCH;
    uint64_t divisor;
    if (string_starts_with(node->kind, "moddiv") && node_constant(node_child(node, 1), &divisor) &&
        divisor <= 128)
        return OPERATION_SMALL_REMAINDER;
    if (string_starts_with(node->kind, "mul") || string_starts_with(node->kind, "div"))
        return OPERATION_MULTIPLY;
    return node_is_selection(node) ? 0 : OPERATION_OTHER;
}

/* The computation that the operands of `node` then undergo. */
static struct computation computation_inside(struct computation outer, const struct ast_node *node)
{
    unsigned operation = operation_of(node);
    return operation & OPERATION_TEST
               ? (struct computation){operation, node, NULL}
               : (struct computation){outer.operations | operation, outer.test,
                                      outer.formula || !operation ? outer.formula : node};
}

/* One bit of a constant, as in IS_DELIMITER[data]. */
static bool is_set_membership(const struct tracer *tracer, const struct ast_node *node)
{
    return node_is(node, "sel") && node_is(node->first, "const") &&
           node_bits(tracer->netlist->tree, node) == 1;
}

const struct ast_node *flow_comparand(const struct flow *flow)
{
    return !flow->test || node_is(flow->test, "const") ? flow->test
                                                       : node_find(flow->test, "const");
}

void trace_reads(struct tracer *tracer, const struct ast_node *expression, struct bit_span to,
                 enum flow_kind kind)
{
    struct location location;
    uint64_t value;
    if (!tracer_step(tracer))
        return;
    if (tracer_evaluate(tracer, expression, &value)) {
        if (!tracer->computing.test || node_find(tracer->computing.test, "const") != expression)
            add_load(tracer, expression, value, to);
        return;
    }
    kind = MAX(kind, FLOW_MIXED);
    if (locate(tracer, expression, &location)) {
        tracer_add_flow(
            tracer, read_location(tracer, location, node_bits(tracer->netlist->tree, expression)),
            to, kind);
        trace_indices(tracer, expression, to);
        return;
    }
    if (node_is(expression, "funcref")) {
        tracer_add_flow(tracer, trace_call(tracer, expression, false), to, kind);
        return;
    }
    struct computation outer = tracer->computing;
    tracer->computing = is_set_membership(tracer, expression)
                            ? (struct computation){OPERATION_MATCH, expression, NULL}
                            : computation_inside(outer, expression);
    FOR_CHILDREN (child, expression)
        trace_reads(tracer, child, to,
                    child == expression->first && node_is(expression, "cond") ? FLOW_CONDITION
                                                                              : kind);
    tracer->computing = outer;
}

/* `part` holds the bits of an expression from `start` up. */
static void trace_part(struct tracer *tracer, const struct ast_node *part, uint64_t start,
                       uint64_t low, struct bit_span to, enum flow_kind kind)
{
    uint64_t first = MAX(start, low),
             end = MIN(start + node_bits(tracer->netlist->tree, part), low + to.width);
    if (part && first < end)
        trace_value(tracer, part, first - start, part_of(to, first - low, end - first), kind);
}

/* Only where every element is listed, which is then in the order of the indices. */
static bool trace_array(struct tracer *tracer, const struct ast_node *array, uint64_t low,
                        struct bit_span to, enum flow_kind kind)
{
    const struct tree *tree = tracer->netlist->tree;
    uint64_t bits = 0;
    FOR_CHILDREN (item, array)
        bits += node_is(item, "inititem") ? node_bits(tree, item->first) : TYPE_MOST_BITS;
    if (bits != node_bits(tree, array))
        return false;
    bits = 0;
    FOR_CHILDREN (item, array) {
        trace_part(tracer, item->first, bits, low, to, kind);
        bits += node_bits(tree, item->first);
    }
    return true;
}

static bool trace_operator(struct tracer *tracer, const struct ast_node *node, uint64_t low,
                           struct bit_span to, enum flow_kind kind)
{
    const struct ast_node *first = node->first, *second = first->next;
    uint64_t offset;
    if (node_is(node, "concat") && second) {
        trace_part(tracer, second, 0, low, to, kind);
        trace_part(tracer, first, node_bits(tracer->netlist->tree, second), low, to, kind);
    } else if (node_is(node, "funcref")) {
        tracer_add_flow(tracer, part_of(trace_call(tracer, node, false), low, to.width), to, kind);
    } else if (node_is(node, "extend")) {
        trace_part(tracer, first, 0, low, to, kind);
    } else if (node_is_selection(node) && selection_offset(tracer, node, &offset)) {
        trace_value(tracer, first, low + offset, to, kind);
    } else if (node_is(node, "and") || node_is(node, "or") || node_is(node, "xor") ||
               node_is(node, "not")) {
        struct computation outer = tracer->computing;
        tracer->computing = computation_inside(outer, node);
        FOR_CHILDREN (operand, node)
            trace_value(tracer, operand, low, to, MAX(kind, FLOW_BITWISE));
        tracer->computing = outer;
    } else if (node_is(node, "cond") && second && second->next) {
        bool is_known = tracer_evaluate(tracer, first, &offset);
        trace_reads(tracer, first, to, FLOW_CONDITION);
        if (!is_known || offset)
            trace_value(tracer, second, low, to, is_known ? kind : MAX(kind, FLOW_BITWISE));
        if (!is_known || !offset)
            trace_value(tracer, second->next, low, to, is_known ? kind : MAX(kind, FLOW_BITWISE));
    } else {
        return node_is(node, "initarray") && trace_array(tracer, node, low, to, kind);
    }
    return true;
}

/* As into the first entry, and then it may be any. */
static void write_entry(struct tracer *tracer, const struct ast_node *value,
                        struct location location, uint64_t width)
{
    struct netlist *netlist = tracer->netlist;
    struct bit_span array = location.span;
    size_t first = netlist->flow_count;
    trace_value(tracer, value, 0, part_of(array, (uint64_t)location.start.offset, width),
                FLOW_COPY);
    for (struct flow *flow = netlist->flows + first; flow < netlist->flows + netlist->flow_count;
         flow++) {
        if (flow->to.variable != array.variable)
            continue;
        flow->entry_width = flow->kind < FLOW_MIXED ? (uint32_t)location.start.step : 0;
        flow->entry_low = (uint32_t)(flow->to.low - array.low);
        flow->kind = MAX(flow->kind, FLOW_MIXED);
        flow->to = array;
    }
}

void trace_value(struct tracer *tracer, const struct ast_node *expression, uint64_t low,
                 struct bit_span to, enum flow_kind kind)
{
    struct location location;
    uint64_t value;
    if (!tracer_step(tracer))
        return;
    if (tracer_evaluate(tracer, expression, &value)) {
        add_load(tracer, expression, low < 64 ? cut_to_width(value >> low, to.width) : 0, to);
        return;
    }
    bool is_located = kind < FLOW_MIXED && locate(tracer, expression, &location);
    if (is_located && location.is_exact) {
        tracer_add_flow(tracer, part_of(location.span, low, to.width), to, kind);
    } else if (is_located && is_in_entry(location, low + to.width)) {
        read_entry(tracer, location, low, to);
        trace_indices(tracer, expression, to);
    } else if (kind >= FLOW_MIXED || !expression->first ||
               !trace_operator(tracer, expression, low, to, kind)) {
        trace_reads(tracer, expression, to, kind);
    }
}

static void write_reference(struct tracer *tracer, const struct ast_node *target, uint64_t low,
                            uint64_t width, struct source source)
{
    struct location location;
    if (!locate(tracer, target, &location))
        return;
    struct bit_span to = location.is_exact ? part_of(location.span, low, width) : location.span;
    struct netlist_variable *variable = &tracer->netlist->variables[to.variable];
    bool is_stored = tracer->is_clocked && variable->name[0];
    variable->is_clocked |= is_stored;
    variable->is_delayed |= is_stored && tracer->is_delayed;
    if (!location.is_exact && !variable->entries && width > 1)
        variable->entries = variable->width / width;
    enum flow_kind kind = location.is_exact ? source.kind : MAX(source.kind, FLOW_MIXED);
    if (source.expression && source.kind == FLOW_COPY && !source.span.low && !low &&
        is_in_entry(location, width))
        write_entry(tracer, source.expression, location, width);
    else if (source.expression)
        trace_value(tracer, source.expression, source.span.low, to, kind);
    else
        tracer_add_flow(tracer, source.span, to, kind);
    trace_indices(tracer, target, to);
    tracer_add_control(tracer, to);
}

void trace_write(struct tracer *tracer, const struct ast_node *target, uint64_t low, uint64_t width,
                 struct source source)
{
    if (!target || !tracer_step(tracer))
        return;
    bool is_concatenation = node_is(target, "concat") && node_child(target, 1);
    if (!is_concatenation && !node_is(target, "extend") && !node_is(target, "extends")) {
        write_reference(tracer, target, low, width, source);
        return;
    }
    const struct ast_node *parts[] = {node_child(target, is_concatenation), target->first};
    uint64_t start = 0;
    for (size_t i = 0; i <= is_concatenation; i++) {
        uint64_t bits = node_bits(tracer->netlist->tree, parts[i]), first = MAX(start, low),
                 end = MIN(start + bits, low + width);
        struct source part = source;
        if (source.kind < FLOW_MIXED)
            part.span = part_of(source.span, first - low, end - first);
        if (first < end)
            trace_write(tracer, parts[i], first - start, end - first, part);
        start += bits;
    }
}
