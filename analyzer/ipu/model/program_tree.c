#include "ipu/model/program_tree.h"

#include <stdlib.h>

struct tree {
    const struct ipu_model *model;
    struct ipu_tree_node *nodes, *pending;
    size_t count;
    bool *shown;
};

/* Without recursion, since a file decides the depth. */
static void add_root(struct tree *tree, size_t root)
{
    size_t pending = 0;
    tree->pending[pending++] = (struct ipu_tree_node){root, 0, INDEX_NONE};
    while (pending) {
        struct ipu_tree_node node = tree->pending[--pending];
        const struct ipu_program *program = &tree->model->programs[node.program];
        for (size_t i = tree->shown[node.program] ? 0 : program->child_count; i-- > 0;)
            tree->pending[pending++] =
                (struct ipu_tree_node){program->children[i], node.depth + 1, tree->count};
        tree->shown[node.program] = true;
        *ARRAY_PUSH(tree->nodes, tree->count) = node;
    }
}

struct ipu_tree_node *ipu_program_tree(const struct ipu_model *model, size_t *count)
{
    bool *is_child = mem_alloc(model->program_count, sizeof *is_child);
    size_t links = 0;
    for (size_t i = 0; i < model->program_count; i++)
        for (size_t child = 0; child < model->programs[i].child_count; child++, links++)
            is_child[model->programs[i].children[child]] = true;
    struct tree tree = {.model = model,
                        .pending = mem_alloc(links + 1, sizeof *tree.pending),
                        .shown = mem_alloc(model->program_count, sizeof *tree.shown)};
    for (size_t i = 0; i < model->program_count; i++)
        if (!is_child[i])
            add_root(&tree, i);
    for (size_t i = 0; i < model->program_count; i++)
        if (!tree.shown[i])
            add_root(&tree, i);
    free(is_child);
    free(tree.pending);
    free(tree.shown);
    *count = tree.count;
    return tree.nodes;
}
