#include "simulate/search/cost_steps.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* Strides double until they leave the step, and then halve. */
static uint64_t end_of_step(const struct ladder *legal, uint64_t value, value_cost_fn *cost,
                            const void *context)
{
    double level = cost(context, value);
    bool has_left = false;
    for (uint64_t stride = 1; stride; stride = has_left ? stride / 2 : 2 * stride) {
        uint64_t further =
            stride <= legal->most - value ? ladder_at_least(legal, value + stride) : 0;
        if (further && cost(context, further) == level)
            value = further;
        else
            has_left = true;
    }
    return value;
}

struct ladder cost_steps(const struct ladder *legal, uint64_t reach, value_cost_fn *cost,
                         const void *context)
{
    struct ladder steps = {.step = 1};
    uint64_t *ends = NULL;
    size_t count = 0;
    for (uint64_t value = ladder_at_least(legal, 1); value;) {
        uint64_t end = *ARRAY_PUSH(ends, count) = end_of_step(legal, value, cost, context);
        value = end < reach ? ladder_at_least(legal, end + 1) : 0;
    }
    double cheapest = HUGE_VAL;
    while (count--) {
        if (cost(context, ends[count]) >= cheapest)
            continue;
        cheapest = cost(context, ends[count]);
        *ARRAY_PUSH(steps.list, steps.count) = steps.least = ends[count];
        steps.most = steps.list[0];
    }
    free(ends);
    return steps;
}
