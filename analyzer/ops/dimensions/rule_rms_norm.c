#include "ops/dimensions/rules.h"

#include <inttypes.h>

/* The inputs are x and gamma, which spans the last axes of x. */
bool rule_rms_norm(const struct tensor_list *inputs, const struct tensor_list *outputs,
                   struct dimensions *result)
{
    struct tensor x, gamma, y;
    if (!rule_read(inputs, 0, &x, result) || !rule_read(inputs, 1, &gamma, result) ||
        !rule_read(outputs, 0, &y, result))
        return false;
    if (!x.rank || !gamma.rank)
        return rule_fail(result, "the shape of x or gamma is missing");
    int64_t hidden = tensor_product(&gamma, 0, gamma.rank);
    size_t first = x.rank - 1;
    while (first > 0 && tensor_product(&x, first, x.rank) < hidden)
        first--;
    if (tensor_product(&x, first, x.rank) != hidden)
        return rule_contradict(result, "gamma has %" PRId64 " values, unlike the last axes of x",
                               hidden);
    if (y.rank && tensor_product(&y, 0, y.rank) != tensor_product(&x, 0, x.rank))
        return rule_contradict(result, "the output is not the size of x");
    result->sizes[DIM_TOKENS] = tensor_product(&x, 0, first);
    result->sizes[DIM_HIDDEN] = hidden;
    return true;
}
