/* A call mixes all that it reads into all that it writes, whatever its body does with them. */
#include "rtl/netlist/names.h"
#include "rtl/netlist/tracer.h"

static void list_locals(const struct ast_node *parent, struct index *locals)
{
    FOR_CHILDREN (node, parent) {
        if (node_is(node, "var"))
            index_add(locals, node->name);
        else if (!node->type[0])
            list_locals(node, locals);
    }
}

static void write_result(struct tracer *tracer, const struct ast_node *target,
                         struct bit_span result)
{
    trace_write(tracer, target, 0, node_bits(tracer->netlist->tree, target),
                (struct source){NULL, result, FLOW_MIXED});
}

/* The module's own variables that the body uses. */
static void trace_body(struct tracer *tracer, const struct ast_node *parent,
                       const struct index *locals, struct bit_span result, bool is_written)
{
    bool is_assignment = node_is(parent, "assign") || node_is(parent, "assigndly");
    for (const struct ast_node *node = parent->first; node && tracer_step(tracer);
         node = node->next) {
        bool is_target =
            is_assignment ? node != parent->first : is_written && node == parent->first;
        if (node->first || !node->name[0])
            trace_body(tracer, node, locals, result, is_target);
        else if (!node->target[0] && index_find(locals, node->name) != INDEX_NONE)
            continue;
        else if (is_target)
            write_result(tracer, node, result);
        else if (tracer_variable(tracer, node) != INDEX_NONE)
            trace_reads(tracer, node, result, FLOW_MIXED);
    }
}

static bool has_difference(const struct ast_node *node)
{
    bool has = node_is(node, "sub");
    FOR_CHILDREN (child, node)
        has = has || has_difference(child);
    return has;
}

/* Any argument may undergo all that the body does. A loop's own test and step are left out, and two
 * bounds, or one of a difference, count as a match, since they may enclose one value. */
static void add_operations(struct computation *all, const struct ast_node *parent,
                           const struct ast_node *skipped, size_t *bounds)
{
    FOR_CHILDREN (node, parent) {
        if (node == skipped ||
            (node_is(node, "add") && node_is(parent, "assign") && node_find(node, "const")))
            continue;
        unsigned operation = operation_of(node);
        if (operation == OPERATION_ORDER)
            operation = ++*bounds > 1 || has_difference(node) ? OPERATION_MATCH : 0;
        all->operations |= operation;
        all->test = operation == OPERATION_MATCH ? node : all->test;
        add_operations(all, node, loop_test(node) ? loop_test(node) : skipped, bounds);
    }
}

static const struct ast_node *next_argument(const struct ast_node *node,
                                            const struct ast_node *routine)
{
    while (node && (!node_is(node, "var") || !node->direction || node->name == routine->name))
        node = node->next;
    return node;
}

struct bit_span trace_call(struct tracer *tracer, const struct ast_node *call)
{
    const struct meaning *meaning = names_resolve(tracer->netlist, tracer->scope, "", call->name);
    const struct ast_node *routine = meaning ? meaning->declaration : NULL,
                          *formal = routine ? next_argument(routine->first, routine) : NULL;
    struct bit_span result = tracer_add_result(tracer, 1);
    struct computation outer = tracer->computing;
    if (routine && outer.operations)
        add_operations(&tracer->computing, routine, NULL, &(size_t){0});
    FOR_CHILDREN (argument, call) {
        if (!node_is(argument, "arg"))
            continue;
        if (!formal || formal->direction != DIRECTION_OUTPUT)
            trace_reads(tracer, argument, result, FLOW_MIXED);
        if (formal && formal->direction != DIRECTION_INPUT)
            write_result(tracer, argument->first, result);
        formal = formal ? next_argument(formal->next, routine) : NULL;
    }
    tracer->computing = outer;
    if (routine) {
        struct index locals = {0};
        list_locals(routine, &locals);
        trace_body(tracer, routine, &locals, result, false);
        index_free(&locals);
    }
    return result;
}
