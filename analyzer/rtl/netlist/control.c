/* What decides whether a statement runs: the branches around it, and the jumps before it. */
#include "rtl/netlist/tracer.h"

static void add_decider(struct tracer *tracer, size_t decider, struct bit_span to)
{
    if (decider != INDEX_NONE)
        tracer_add_flow(tracer, (struct bit_span){decider, 0, 1}, to, FLOW_CONDITION);
}

void tracer_add_control(struct tracer *tracer, struct bit_span to)
{
    add_decider(tracer, tracer->control.condition, to);
    add_decider(tracer, tracer->control.jumps, to);
}

/* The caller restores the tracer's condition. */
static void add_condition(struct tracer *tracer, const struct ast_node *branch,
                          const struct ast_node *end)
{
    struct bit_span result = tracer_add_result(tracer, 1);
    for (const struct ast_node *node = branch->first; node != end; node = node->next) {
        bool is_item = node_is(branch, "caseitem") && tracer->selector;
        if (is_item) {
            tracer->computing = (struct computation){OPERATION_MATCH, node, NULL};
            trace_reads(tracer, tracer->selector, result, FLOW_CONDITION);
            tracer->computing = (struct computation){0};
        }
        if (!is_item || !node_is(node, "const"))
            trace_reads(tracer, node, result, FLOW_CONDITION);
    }
    add_decider(tracer, tracer->control.condition, result);
    tracer->control.condition = result.variable;
}

/* The items of a case start with the values that they match, which have a type. */
void trace_branches(struct tracer *tracer, const struct ast_node *node)
{
    size_t outer = tracer->control.condition;
    const struct ast_node *body = node->first, *selector = tracer->selector;
    while (body && body->type[0] && !node_is_assignment(body))
        body = body->next;
    add_condition(tracer, node, body);
    tracer->selector = node_is(node, "case") ? node->first : selector;
    trace_statements(tracer, body);
    tracer->selector = selector;
    tracer->control.condition = outer;
}

void trace_jump(struct tracer *tracer)
{
    struct bit_span jumps = tracer_add_result(tracer, 1);
    tracer_add_control(tracer, jumps);
    tracer->control.jumps = jumps.variable;
}

/* XML does not say which block a jump leaves, so it may be the outermost. */
void trace_jump_block(struct tracer *tracer, const struct ast_node *block)
{
    struct control outer = tracer->control;
    tracer->control.may_jump = true;
    trace_statements(tracer, block->first);
    if (!outer.may_jump)
        tracer->control = outer;
}
