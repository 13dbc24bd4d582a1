/* Walks each instance's processes, assignments and pins. */
#include "rtl/netlist/hierarchy.h"
#include "rtl/netlist/interfaces.h"
#include "rtl/netlist/names.h"
#include "rtl/netlist/tracer.h"

/* Arrays are assigned from left to right, which we follow only if both count the same way. */
static enum flow_kind copy_kind(const struct tree *tree, const struct ast_node *a,
                                const struct ast_node *b)
{
    const struct ast_node *one = type_of(tree, a), *other = type_of(tree, b);
    struct range first = node_range(one), second = node_range(other);
    return node_is(one, "unpackarraydtype") && node_is(other, "unpackarraydtype") &&
                   (first.left < first.right) != (second.left < second.right)
               ? FLOW_MIXED
               : FLOW_COPY;
}

static void trace_assignment(struct tracer *tracer, const struct ast_node *node)
{
    const struct tree *tree = tracer->netlist->tree;
    const struct ast_node *value = node->first, *target = node_child(node, 1);
    uint64_t width = node_bits(tree, target);
    tracer->is_delayed = node_is(node, "assigndly");
    trace_write(tracer, target, 0, width,
                (struct source){value, {INDEX_NONE, 0, width}, copy_kind(tree, value, target)});
    tracer->is_delayed = false;
}

static bool mentions(const struct ast_node *node, const char *name)
{
    bool found = node && node->name == name;
    for (const struct ast_node *child = node ? node->first : NULL; child && !found;
         child = child->next)
        found = mentions(child, name);
    return found;
}

/* An edge that the first test looks at is that of a reset. */
static void trace_process(struct tracer *tracer, const struct ast_node *node)
{
    const struct ast_node *edges = node_find(node, "sentree"), *test = edges ? edges->next : NULL;
    while (test && node_is(test, "begin"))
        test = test->first;
    for (const struct ast_node *item = edges ? edges->first : NULL; item; item = item->next) {
        size_t variable = tracer_variable(tracer, item->first);
        if (item->edge != 'P' && item->edge != 'N' && item->edge != 'B')
            continue;
        tracer->is_clocked = true;
        if (variable != INDEX_NONE &&
            (!edges->first->next || !test || !mentions(test->first, item->first->name))) {
            tracer->netlist->variables[variable].is_clock = true;
            tracer->clock = variable;
        }
    }
    trace_statements(tracer, node->first);
    tracer->is_clocked = false;
    tracer->clock = INDEX_NONE;
}

/* An array of instances shares out a value that is wider than the port. */
static void trace_pin(struct tracer *tracer, size_t instance, uint64_t position, uint64_t count,
                      const struct ast_node *pin)
{
    struct netlist *netlist = tracer->netlist;
    const struct ast_node *port = hierarchy_port(netlist, instance, pin), *value = pin->first;
    if (!port || !value)
        return;
    if (hierarchy_is_interface(netlist->tree, port)) {
        interfaces_connect(netlist, instance, position, port, tracer->scope, value);
        return;
    }
    const struct meaning *meaning =
        names_find(netlist, netlist->instances[instance].scope, port->name);
    if (!meaning || meaning->variable == INDEX_NONE)
        return;
    struct bit_span inner = netlist_whole(netlist, meaning->variable);
    const struct ast_node *type = type_of(netlist->tree, value);
    if (node_is(type, "unpackarraydtype") && node_range(type).left < node_range(type).right)
        position = count - 1 - position;
    uint64_t low =
        type_bits(netlist->tree, type) / count == inner.width ? position * inner.width : 0;
    enum flow_kind kind = copy_kind(netlist->tree, port, value);
    tracer->process++;
    if (port->direction != DIRECTION_OUTPUT)
        trace_value(tracer, value, low, inner, kind);
    if (port->direction != DIRECTION_INPUT)
        trace_write(tracer, value, low, inner.width, (struct source){NULL, inner, kind});
}

static void trace_cell(struct tracer *tracer, const struct ast_node *cell)
{
    uint64_t count = range_count(node_range(cell));
    size_t instance;
    tracer->is_pin = true;
    for (uint64_t i = 0; i < count && (instance = hierarchy_instance(tracer->netlist, tracer->scope,
                                                                     cell, i)) != INDEX_NONE;
         i++)
        FOR_CHILDREN (pin, cell)
            if (node_is(pin, "port") && tracer_step(tracer))
                trace_pin(tracer, instance, i, count, pin);
    tracer->is_pin = false;
}

static bool makes_no_hardware(const struct ast_node *node)
{
    return node_is(node, "func") || node_is(node, "task") || node_is(node, "class") ||
           node_is(node, "final") || node_is(node, "display") || node_is(node, "sentree") ||
           node->type[0];
}

static void trace_block(struct tracer *tracer, const struct ast_node *begin)
{
    size_t scope = tracer->scope;
    tracer->scope = hierarchy_block(tracer->netlist, scope, begin);
    trace_statements(tracer, begin->first);
    tracer->scope = scope;
}

void trace_statements(struct tracer *tracer, const struct ast_node *first)
{
    for (const struct ast_node *node = first, *before = NULL; node && tracer_step(tracer);
         before = node, node = node->next) {
        tracer->process += node_is(node, "contassign") ||
                           string_starts_with(node->kind, "always") || node_is(node, "initial");
        if (trace_unrolled(tracer, node)) {
            node = node->next;
        } else if (node_is_assignment(node)) {
            trace_assignment(tracer, node);
        } else if (node_is_call(node)) {
            trace_call(tracer, node, true);
        } else if (loop_test(node)) {
            trace_loop(tracer, before, node);
        } else if (node_is(node, "jumpblock")) {
            trace_jump_block(tracer, node);
        } else if (node_is(node, "jumpgo")) {
            trace_jump(tracer);
        } else if (node_is(node, "instance")) {
            trace_cell(tracer, node);
        } else if (node_is(node, "always")) {
            trace_process(tracer, node);
        } else if (node_is(node, "if") || node_is(node, "case") || node_is(node, "caseitem")) {
            trace_branches(tracer, node);
        } else if (node_is(node, "begin")) {
            (tracer->call ? call_trace_block : trace_block)(tracer, node);
        } else if (!makes_no_hardware(node)) {
            trace_statements(tracer, node->first);
        }
    }
}

bool trace_design(struct netlist *netlist, const char *path, struct error *err)
{
    struct tracer tracer = {netlist, .clock = INDEX_NONE, .control = UNCONDITIONAL, .passes = 1};
    for (size_t i = 0; i < netlist->instance_count; i++) {
        tracer.scope = netlist->instances[i].scope;
        trace_statements(&tracer, netlist->modules[netlist->instances[i].module].node->first);
    }
    return tracer_step(&tracer) ||
           error_at(
               err, path, 0,
               "with every instance spelled out, the design is beyond the limit of 200,000,000 "
               "nodes and 50,000,000 connections; choose a smaller part of it as the top");
}
