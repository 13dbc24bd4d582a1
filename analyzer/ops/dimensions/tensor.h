/* The tensors of a call, as the profiler lists them: "32,1024;1024,1024;;1024". */
#ifndef OPS_DIMENSIONS_TENSOR_H
#define OPS_DIMENSIONS_TENSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TENSOR_MOST_AXES = 12 };

/* What is recorded of a call's inputs, or of its outputs. Each list is NULL when unknown. */
struct tensor_list {
    const char *shapes, *types, *formats;
};

enum packing { PACKING_UNKNOWN, PACKING_PLAIN, PACKING_NZ };

struct tensor {
    size_t rank; /* 0 for a scalar or an empty slot */
    int64_t axes[TENSOR_MOST_AXES];
    enum packing packing;
    unsigned bits; /* of an element, if 8 or 16; else 0 */
};

/* False if the slot holds anything but sizes, or more elements than can be counted. */
bool tensor_at(const struct tensor_list *list, size_t slot, struct tensor *tensor);
bool tensor_format_has(const struct tensor_list *list, size_t slot, const char *word);
/* The product of the axes from `first` to before `end`. */
int64_t tensor_product(const struct tensor *tensor, size_t first, size_t end);

static inline int64_t tensor_size(const struct tensor *tensor)
{
    return tensor_product(tensor, 0, tensor->rank);
}

static inline int64_t tensor_last_axis(const struct tensor *tensor)
{
    return tensor->rank ? tensor->axes[tensor->rank - 1] : 1;
}

#endif
