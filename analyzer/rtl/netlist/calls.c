/* Traces the body of a function or a task at each call, with new variables for its own. */
#include "rtl/netlist/names.h"
#include "rtl/netlist/tracer.h"

#include <stdlib.h>

enum { MOST_NESTING = 16 };

struct call {
    const struct ast_node *routine;
    struct local {
        const char *name; /* the tree keeps each name once */
        size_t variable;
    } * locals;
    size_t local_count;
    size_t condition; /* under which the body runs, and has not returned yet */
    const struct call *caller;
};

size_t call_find_local(const struct call *call, const char *name)
{
    for (size_t i = 0; i < call->local_count; i++)
        if (call->locals[i].name == name)
            return call->locals[i].variable;
    return INDEX_NONE;
}

static void add_locals(struct tracer *tracer, struct call *call, const struct ast_node *parent)
{
    FOR_CHILDREN (node, parent) {
        if (node_is(node, "var") && call_find_local(call, node->name) == INDEX_NONE) {
            uint64_t width = MAX(node_bits(tracer->netlist->tree, node), 1);
            *ARRAY_PUSH(call->locals, call->local_count) =
                (struct local){node->name, tracer_add_result(tracer, width).variable};
        } else if (!node->type[0]) {
            add_locals(tracer, call, node);
        }
    }
}

const struct ast_node *routine_next_formal(const struct ast_node *routine,
                                           const struct ast_node *formal)
{
    const struct ast_node *node = formal ? formal->next : routine ? routine->first : NULL;
    while (node && (!node_is(node, "var") || !node->direction || node->name == routine->name))
        node = node->next;
    return node;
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

/* A call does not say which package it means, and two may have a routine of its name. */
const struct ast_node *call_find_routine(const struct netlist *netlist, size_t scope,
                                         const struct ast_node *call)
{
    const struct meaning *meaning = names_resolve(netlist, scope, "", call->name);
    const struct ast_node *routine = meaning ? meaning->declaration : NULL, *formal = NULL;
    FOR_CHILDREN (argument, call) {
        if (!node_is(argument, "arg"))
            continue;
        formal = routine_next_formal(routine, formal);
        if (!formal ||
            (formal->direction == DIRECTION_INPUT && argument->first &&
             node_bits(netlist->tree, formal) > node_bits(netlist->tree, argument->first)))
            return NULL;
    }
    return routine_next_formal(routine, formal) ? NULL : routine;
}

/* Of a recursive one, the outermost body shows all that it reads. */
static bool may_enter(const struct call *caller, const struct ast_node *routine)
{
    size_t nesting = 0;
    for (; caller && caller->routine != routine; caller = caller->caller)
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
            call ? netlist_whole(tracer->netlist, call_find_local(call, formal->name)) : result;
        enum flow_kind kind = call ? FLOW_COPY : FLOW_MIXED;
        if (argument->first && (!formal || formal->direction != DIRECTION_OUTPUT))
            trace_value(tracer, argument->first, 0, inner, kind);
        if (formal && formal->direction != DIRECTION_INPUT)
            trace_write(tracer, argument->first, 0,
                        node_bits(tracer->netlist->tree, argument->first),
                        (struct source){NULL, inner, kind});
    }
}

void call_note_return(struct tracer *tracer)
{
    if (tracer->call && tracer->condition != tracer->call->condition)
        tracer_add_flow(tracer, (struct bit_span){tracer->condition, 0, 1},
                        (struct bit_span){tracer->call->condition, 0, 1}, FLOW_CONDITION);
}

/* A function's value does not depend on whether it is needed. */
static void trace_body(struct tracer *tracer, struct call *call, bool is_statement)
{
    size_t condition = tracer->condition;
    struct bit_span runs = tracer_add_result(tracer, 1);
    if (is_statement && condition != INDEX_NONE)
        tracer_add_flow(tracer, (struct bit_span){condition, 0, 1}, runs, FLOW_CONDITION);
    tracer->condition = call->condition = runs.variable;
    tracer->call = call;
    trace_statements(tracer, call->routine->first);
    tracer->call = call->caller;
    tracer->condition = condition;
}

struct bit_span trace_call(struct tracer *tracer, const struct ast_node *node, bool is_statement)
{
    const struct tracer outer = *tracer;
    const struct ast_node *routine = call_find_routine(tracer->netlist, tracer->scope, node);
    struct bit_span result =
        tracer_add_result(tracer, MAX(node_bits(outer.netlist->tree, node), 1));
    tracer->is_pin = tracer->is_delayed = false;
    if (routine && has_statements(routine) && may_enter(tracer->call, routine)) {
        struct call call = {routine, .caller = tracer->call};
        *ARRAY_PUSH(call.locals, call.local_count) = (struct local){routine->name, result.variable};
        add_locals(tracer, &call, routine);
        tracer->computing = (struct computation){0};
        pass_arguments(tracer, node, routine, &call, result);
        trace_body(tracer, &call, is_statement);
        free(call.locals);
    } else {
        tracer->computing = (struct computation){OPERATION_OTHER, .formula = node};
        pass_arguments(tracer, node, routine, NULL, result);
    }
    tracer->computing = outer.computing;
    tracer->is_pin = outer.is_pin;
    tracer->is_delayed = outer.is_delayed;
    return result;
}
