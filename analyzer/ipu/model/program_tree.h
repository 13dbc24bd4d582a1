/* The programs in the order that people read them. */
#ifndef IPU_MODEL_PROGRAM_TREE_H
#define IPU_MODEL_PROGRAM_TREE_H

#include "ipu/model/model.h"

struct ipu_tree_node {
    size_t program, depth;
    size_t parent; /* a node, or INDEX_NONE */
};

/* Every root with its descendants, in pre-order. A program that has several parents shows its
 * children only under the first. The caller frees the result. */
struct ipu_tree_node *ipu_program_tree(const struct ipu_model *model, size_t *count);

#endif
