#include "ops/dimensions/rules.h"

#include <inttypes.h>

/* The first input is x, and gamma spans its last axes. */
static bool find_norm(const struct tensor_list *inputs, size_t gamma_slot,
                      const struct tensor_list *outputs, struct dimensions *result)
{
    struct tensor x, gamma, y;
    if (!rule_read(inputs, 0, &x, result) || !rule_read(inputs, gamma_slot, &gamma, result) ||
        !rule_read(outputs, 0, &y, result))
        return false;
    if (!x.rank || !gamma.rank)
        return rule_fail(result, "the shape of x or gamma is missing");
    int64_t hidden = tensor_size(&gamma);
    size_t first = x.rank - 1;
    while (first > 0 && tensor_product(&x, first, x.rank) < hidden)
        first--;
    if (tensor_product(&x, first, x.rank) != hidden)
        return rule_contradict(result, "gamma has %" PRId64 " value%s, unlike the last axes of x",
                               hidden, plural((uint64_t)hidden));
    if (y.rank && tensor_size(&y) != tensor_size(&x))
        return rule_contradict(result, "the output is not the size of x");
    result->sizes[DIM_TOKENS] = tensor_product(&x, 0, first);
    result->sizes[DIM_HIDDEN] = hidden;
    return true;
}

bool rule_rms_norm(const struct tensor_list *inputs, const struct tensor_list *outputs,
                   struct dimensions *result)
{
    return find_norm(inputs, 1, outputs, result);
}

/* The residual comes between x and gamma. */
bool rule_add_rms_norm(const struct tensor_list *inputs, const struct tensor_list *outputs,
                       struct dimensions *result)
{
    struct tensor x, residual;
    if (!rule_read(inputs, 0, &x, result) || !rule_read(inputs, 1, &residual, result))
        return false;
    if (x.rank && residual.rank && tensor_size(&x) != tensor_size(&residual))
        return rule_contradict(result, "the two inputs that are added differ in size");
    return find_norm(inputs, 2, outputs, result);
}
