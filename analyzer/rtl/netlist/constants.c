/* What is known of an index: its value, if only the counters of loops decide it, or its stride. */
#include "base/number.h"
#include "rtl/netlist/tracer.h"

#include <stdlib.h>

enum { MOST_NESTING = 16 };

static int64_t with_sign(uint64_t value, uint64_t width)
{
    bool is_negative = width && width < 64 && value >> (width - 1) & 1;
    return (int64_t)(is_negative ? value | UINT64_MAX << width : value);
}

/* The signed comparisons are lts, ltes, gts and gtes. */
static bool compare(const char *kind, uint64_t a, uint64_t b, uint64_t width)
{
    int order = string_ends_with(kind, "s") ? COMPARE(with_sign(a, width), with_sign(b, width))
                                            : COMPARE(a, b);
    if (kind[0] == 'e' || kind[0] == 'n')
        return (order == 0) == (kind[0] == 'e');
    return order ? (order < 0) == (kind[0] == 'l') : kind[2] == 'e';
}

static bool calculate(const struct ast_node *node, uint64_t a, uint64_t b, uint64_t width,
                      uint64_t *value)
{
    bool divides = b && with_sign(a, width) >= 0 && with_sign(b, width) > 0;
    if (node_is(node, "add"))
        *value = a + b;
    else if (node_is(node, "sub"))
        *value = a - b;
    else if (node_is(node, "mul") || node_is(node, "muls"))
        *value = a * b;
    else if (divides && (node_is(node, "div") || node_is(node, "divs")))
        *value = a / b;
    else if (divides && (node_is(node, "moddiv") || node_is(node, "moddivs")))
        *value = a % b;
    else if (node_is(node, "and"))
        *value = a & b;
    else if (node_is(node, "xor"))
        *value = a ^ b;
    else if (node_is(node, "shiftl"))
        *value = b < 64 ? a << b : 0;
    else if (node_is(node, "shiftr") || node_is(node, "sel"))
        *value = b < 64 ? a >> b : 0;
    else if (node_is_comparison(node))
        *value = compare(node->kind, a, b, width);
    else
        return false;
    return true;
}

static bool evaluate(const struct tracer *tracer, const struct ast_node *node, size_t nesting,
                     uint64_t *value)
{
    if (node_constant(node, value))
        return true;
    if (!node || !tracer->counters || nesting == MOST_NESTING)
        return false;
    size_t variable = tracer_variable(tracer, node);
    for (const struct counter *counter = tracer->counters; counter; counter = counter->outer) {
        if (counter->variable == variable) {
            *value = counter->value;
            return true;
        }
    }
    const struct tree *tree = tracer->netlist->tree;
    uint64_t a, b, width = node_bits(tree, node->first);
    if (!node->first || width > 64 || !evaluate(tracer, node->first, nesting + 1, &a))
        return false;
    if (node_is(node, "extend") || node_is(node, "extends"))
        *value = node_is(node, "extend") ? a : (uint64_t)with_sign(a, width);
    else if (!evaluate(tracer, node->first->next, nesting + 1, &b) ||
             !calculate(node, a, b, width, value))
        return false;
    *value = cut_to_width(*value, node_bits(tree, node));
    return true;
}

bool tracer_evaluate(const struct tracer *tracer, const struct ast_node *expression,
                     uint64_t *value)
{
    return evaluate(tracer, expression, 0, value);
}

static const struct stride ANY_NUMBER = {1, 0};

struct stride stride_add(struct stride a, struct stride b)
{
    int64_t step = (int64_t)number_common_divisor((uint64_t)llabs(a.step), (uint64_t)llabs(b.step)),
            offset = a.offset + b.offset;
    return (struct stride){step, step ? (offset % step + step) % step : offset};
}

static struct stride stride_times(struct stride stride, int64_t factor)
{
    return MAX(stride.step, llabs(stride.offset)) > INT32_MAX || llabs(factor) > INT32_MAX
               ? ANY_NUMBER
               : stride_add((struct stride){stride.step * factor, stride.offset * factor},
                            (struct stride){0});
}

static struct stride stride_of(const struct tracer *tracer, const struct ast_node *node,
                               size_t nesting)
{
    uint64_t value;
    if (tracer_evaluate(tracer, node, &value))
        return value <= INT32_MAX ? (struct stride){0, (int64_t)value} : ANY_NUMBER;
    if (!node || !node->first || nesting == MOST_NESTING)
        return ANY_NUMBER;
    struct stride a = stride_of(tracer, node->first, nesting + 1),
                  b = stride_of(tracer, node->first->next, nesting + 1);
    uint64_t low_bits = node_bits(tracer->netlist->tree, node->first->next);
    if (node_is(node, "extend") || node_is(node, "extends") ||
        (node_is(node, "sel") && !b.step && !b.offset))
        return a;
    if (node_is(node, "add") || node_is(node, "sub"))
        return stride_add(stride_times(a, 1), stride_times(b, node_is(node, "sub") ? -1 : 1));
    if (string_starts_with(node->kind, "mul") && !(a.step && b.step))
        return a.step ? stride_times(a, b.offset) : stride_times(b, a.offset);
    if (node_is(node, "shiftl") && !b.step && b.offset >= 0 && b.offset < 31)
        return stride_times(a, INT64_C(1) << b.offset);
    if (node_is(node, "concat") && low_bits < 31)
        return stride_add(stride_times(a, INT64_C(1) << low_bits), stride_times(b, 1));
    return ANY_NUMBER;
}

struct stride tracer_stride(const struct tracer *tracer, const struct ast_node *index)
{
    return stride_times(stride_of(tracer, index, 0), 1);
}
