/* Traces a loop pass by pass if it can, and otherwise once, under its test. */
#include "rtl/netlist/tracer.h"

enum { MOST_PASSES = 256 };

/* XML has a while with four blocks: before, test, body and step. JSON has a loop that starts with
 * its test and ends with its step. */
const struct ast_node *loop_test(const struct ast_node *loop)
{
    if (!node_is(loop, "while") && !node_is(loop, "loop"))
        return NULL;
    const struct ast_node *holder =
        node_is(loop, "loop") ? node_find(loop, "looptest") : node_child(loop, 1);
    return holder ? holder->first : NULL;
}

static const struct ast_node *loop_step(const struct ast_node *loop)
{
    const struct ast_node *step = loop->last;
    while (node_is(step, "begin"))
        step = step->last;
    return node_is(step, "assign") ? step : NULL;
}

static size_t count_writes(const struct tracer *tracer, const struct ast_node *node,
                           size_t variable)
{
    if (node_is_assignment(node))
        return tracer_variable(tracer, node_child(node, 1)) == variable;
    size_t count = 0;
    FOR_CHILDREN (child, node)
        count += count_writes(tracer, child, variable);
    return count;
}

/* Whether `start` gives a constant to a counter that alone decides how often the loop after it
 * runs. */
static bool find_counter(const struct tracer *tracer, const struct ast_node *start,
                         struct counter *counter)
{
    if (!node_is(start, "assign") || !loop_test(start->next))
        return false;
    const struct ast_node *loop = start->next, *step = loop_step(loop);
    struct tracer counting = *tracer;
    uint64_t value;
    *counter = (struct counter){tracer_variable(tracer, node_child(start, 1)), 0, tracer->counters};
    counting.counters = counter;
    return step && counter->variable != INDEX_NONE &&
           tracer_variable(tracer, node_child(step, 1)) == counter->variable &&
           tracer_evaluate(tracer, start->first, &counter->value) &&
           tracer_evaluate(&counting, loop_test(loop), &value) &&
           tracer_evaluate(&counting, step->first, &value) &&
           count_writes(tracer, loop, counter->variable) == 1;
}

/* Goes through the counter's values. Gives the number of passes, or 0 if there are too many. */
static uint64_t run_loop(struct tracer *tracer, const struct ast_node *loop, struct counter counter,
                         bool traces)
{
    uint64_t passes = 0, goes_on = 1;
    tracer->counters = &counter;
    while (tracer_evaluate(tracer, loop_test(loop), &goes_on) && goes_on &&
           ++passes * (traces ? 1 : tracer->passes) <= MOST_PASSES) {
        uint64_t next;
        if (traces)
            trace_statements(tracer, loop->first);
        if (!tracer_evaluate(tracer, loop_step(loop)->first, &next))
            break;
        counter.value = next;
    }
    tracer->counters = counter.outer;
    return goes_on ? 0 : passes;
}

/* A short loop is traced pass by pass, so that valid[i + 1] = done[i] keeps the bits apart. */
bool trace_unrolled(struct tracer *tracer, const struct ast_node *start)
{
    struct counter counter;
    uint64_t passes =
        find_counter(tracer, start, &counter) ? run_loop(tracer, start->next, counter, false) : 0;
    if (!passes)
        return false;
    tracer->passes *= passes;
    run_loop(tracer, start->next, counter, true);
    tracer->passes /= passes;
    return true;
}

/* A jump in one pass decides all of the next. */
void trace_loop(struct tracer *tracer, const struct ast_node *before, const struct ast_node *loop)
{
    struct counter counter;
    struct control outer = tracer->control;
    struct bit_span goes_on = tracer_add_result(tracer, 1);
    bool was_repeated = tracer->is_repeated;
    tracer->is_repeated = true;
    if (!find_counter(tracer, before, &counter))
        trace_reads(tracer, loop_test(loop), goes_on, FLOW_CONDITION);
    tracer_add_control(tracer, goes_on);
    tracer->control.condition = goes_on.variable;
    trace_statements(tracer, loop->first);
    tracer->control.condition = outer.condition;
    if (tracer->control.jumps != outer.jumps)
        tracer_add_control(tracer, goes_on);
    tracer->is_repeated = was_repeated;
}
