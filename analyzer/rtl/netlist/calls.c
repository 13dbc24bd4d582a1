/* Traces the body of a function or a task at each call, with new variables for its own. */
#include "rtl/netlist/names.h"
#include "rtl/netlist/routines.h"
#include "rtl/netlist/tracer.h"

#include <stdlib.h>

enum { MOST_NESTING = 16 };

struct call {
    struct routine routine;
    struct local {
        const char *name; /* the tree keeps each name once */
        size_t variable;
    } * locals; /* of the blocks that are open, outermost first */
    size_t local_count;
    struct call *caller;
};

static size_t find_local(const struct call *call, const char *name)
{
    for (size_t i = call->local_count; i-- > 0;)
        if (call->locals[i].name == name)
            return call->locals[i].variable;
    return INDEX_NONE;
}

static size_t scope_of_names(const struct tracer *tracer)
{
    return tracer->call ? tracer->call->routine.scope : tracer->scope;
}

size_t tracer_variable(const struct tracer *tracer, const struct ast_node *reference)
{
    size_t local = tracer->call && node_is(reference, "varref")
                       ? find_local(tracer->call, reference->name)
                       : INDEX_NONE;
    return local != INDEX_NONE ? local
                               : names_variable(tracer->netlist, scope_of_names(tracer), reference);
}

static void add_locals(struct tracer *tracer, struct call *call, const struct ast_node *parent)
{
    FOR_CHILDREN (node, parent) {
        if (node_is(node, "var") && node->name != call->routine.node->name) {
            uint64_t width = MAX(node_bits(tracer->netlist->tree, node), 1);
            *ARRAY_PUSH(call->locals, call->local_count) =
                (struct local){node->name, tracer_add_result(tracer, width).variable};
        } else if (!node->type[0] && !node_is(node, "begin")) {
            add_locals(tracer, call, node);
        }
    }
}

void call_trace_block(struct tracer *tracer, const struct ast_node *begin)
{
    size_t outer_count = tracer->call->local_count;
    add_locals(tracer, tracer->call, begin);
    trace_statements(tracer, begin->first);
    tracer->call->local_count = outer_count;
}

/* One that DPI imports has none, but newer Verilators clear its result. */
static bool has_statements(const struct ast_node *parent)
{
    bool has = node_is_call(parent) ||
               (string_starts_with(parent->kind, "assign") && !node_is(parent->first, "creset"));
    FOR_CHILDREN (node, parent)
        has = has || has_statements(node);
    return has;
}

/* Of a recursive one, the outermost body shows all that it reads. */
static bool may_enter(const struct call *caller, const struct ast_node *routine)
{
    size_t nesting = 0;
    for (; caller && caller->routine.node != routine; caller = caller->caller)
        nesting++;
    return !caller && nesting < MOST_NESTING;
}

/* With no `call`, there is no body to trace, and all that goes in is mixed into `result`. */
static void pass_arguments(struct tracer *tracer, const struct ast_node *node,
                           const struct ast_node *routine, const struct call *call,
                           struct bit_span result)
{
    const struct ast_node *formal = NULL;
    FOR_CHILDREN (argument, node) {
        if (!node_is(argument, "arg"))
            continue;
        formal = routine_next_formal(routine, formal);
        struct bit_span inner =
            call ? netlist_whole(tracer->netlist, find_local(call, formal->name)) : result;
        enum flow_kind kind = call ? FLOW_COPY : FLOW_MIXED;
        if (argument->first && (!formal || formal->direction != DIRECTION_OUTPUT))
            trace_value(tracer, argument->first, 0, inner, kind);
        if (formal && formal->direction != DIRECTION_INPUT)
            trace_write(tracer, argument->first, 0,
                        node_bits(tracer->netlist->tree, argument->first),
                        (struct source){NULL, inner, kind});
    }
}

/* A function's value does not depend on whether it is needed. */
static void trace_body(struct tracer *tracer, struct call *call, bool is_statement)
{
    struct control outer = tracer->control;
    if (!is_statement)
        tracer->control = UNCONDITIONAL;
    tracer->control.may_jump = false;
    tracer->call = call;
    trace_statements(tracer, call->routine.node->first);
    tracer->call = call->caller;
    tracer->control = outer;
}

static void trace_routine(struct tracer *tracer, const struct ast_node *node,
                          struct routine routine, struct bit_span result, bool is_statement)
{
    if (routine.node && has_statements(routine.node) && may_enter(tracer->call, routine.node)) {
        struct call call = {routine, .caller = tracer->call};
        *ARRAY_PUSH(call.locals, call.local_count) = (struct local){node->name, result.variable};
        add_locals(tracer, &call, routine.node);
        tracer->computing = (struct computation){0};
        pass_arguments(tracer, node, routine.node, &call, result);
        trace_body(tracer, &call, is_statement);
        free(call.locals);
    } else {
        tracer->computing = (struct computation){OPERATION_OTHER, .formula = node};
        pass_arguments(tracer, node, routine.node, NULL, result);
    }
}

/* It may do what any routine that it may mean does. */
struct bit_span trace_call(struct tracer *tracer, const struct ast_node *node, bool is_statement)
{
    const struct tracer outer = *tracer;
    struct routines routines = routines_of_call(tracer->netlist, scope_of_names(tracer), node);
    struct bit_span result =
        tracer_add_result(tracer, MAX(node_bits(outer.netlist->tree, node), 1));
    tracer->is_pin = tracer->is_delayed = false;
    if (!routines.count)
        trace_routine(tracer, node, (struct routine){0}, result, is_statement);
    for (size_t i = 0; i < routines.count; i++)
        trace_routine(tracer, node, routines.items[i], result, is_statement);
    free(routines.items);
    tracer->computing = outer.computing;
    tracer->is_pin = outer.is_pin;
    tracer->is_delayed = outer.is_delayed;
    return result;
}
