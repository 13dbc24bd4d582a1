#include "rtl/netlist/tree.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { BLOCK_NODES = 1024 };

struct ast_node *tree_open_node(struct tree *tree, const char *path, struct error *err)
{
    if (tree->node_count == TREE_MOST_NODES || tree->depth == TREE_MOST_DEPTH) {
        error_at(err, path, 0,
                 "the design is beyond the limit of 50,000,000 nodes, nested 10,000 deep; choose a "
                 "smaller part of it as the top");
        return NULL;
    }
    if (!tree->open)
        tree->open = mem_alloc(TREE_MOST_DEPTH, sizeof(struct ast_node *));
    if (tree->node_count % BLOCK_NODES == 0)
        *ARRAY_PUSH(tree->blocks, tree->block_count) =
            mem_alloc(BLOCK_NODES, sizeof(struct ast_node));
    struct ast_node *node = &tree->blocks[tree->block_count - 1][tree->node_count++ % BLOCK_NODES];
    node->kind = node->name = node->encoded_name = node->type = node->target = node->file = "";
    if (tree->depth) {
        struct ast_node *parent = tree->open[tree->depth - 1];
        *(parent->last ? &parent->last->next : &parent->first) = node;
        parent->last = node;
    } else {
        tree->root = node;
    }
    return tree->open[tree->depth++] = node;
}

const char *tree_keep(struct tree *tree, const char *text)
{
    if (!text || !text[0])
        return "";
    size_t number = index_add(&tree->strings, text);
    return tree->strings.keys[number].bytes;
}

void tree_set_id(struct tree *tree, struct ast_node *node, const char *id)
{
    size_t count = tree->ids.count;
    if (id[0] && index_add(&tree->ids, id) == count)
        *ARRAY_PUSH(tree->by_id, count) = node;
}

/* "c,12,8,12,9" in XML, and "c,12:8,12:9" in JSON. */
void tree_set_place(struct tree *tree, struct ast_node *node, const char *location)
{
    size_t length = strcspn(location, ",");
    if (!location[length])
        return;
    size_t number = index_add_bytes(&tree->strings, location, length);
    char *end;
    node->file = tree->strings.keys[number].bytes;
    node->line = (uint32_t)strtoul(location + length + 1, &end, 10);
    node->column = *end ? (uint32_t)strtoul(end + 1, NULL, 10) : 0;
}

void tree_add_file(struct tree *tree, const char *id, const char *name)
{
    if (index_add(&tree->file_ids, id) == tree->files.count)
        strings_add(&tree->files, name);
}

enum signal_direction tree_direction(const char *word)
{
    if (!word[0] || strcasecmp(word, "none") == 0)
        return DIRECTION_NONE;
    if (strcasecmp(word, "in") == 0 || strcasecmp(word, "input") == 0)
        return DIRECTION_INPUT;
    return strncasecmp(word, "out", 3) == 0 ? DIRECTION_OUTPUT : DIRECTION_INOUT;
}

const struct ast_node *tree_find(const struct tree *tree, const char *id)
{
    size_t number = index_find(&tree->ids, id);
    return number == INDEX_NONE ? NULL : tree->by_id[number];
}

struct source_place tree_place(const struct tree *tree, const struct ast_node *node)
{
    size_t file = index_find(&tree->file_ids, node->file);
    return (struct source_place){file == INDEX_NONE ? "" : tree->files.items[file], node->line,
                                 node->column};
}

void tree_free(struct tree *tree)
{
    for (size_t i = 0; i < tree->block_count; i++)
        free(tree->blocks[i]);
    free(tree->blocks);
    free(tree->open);
    free(tree->by_id);
    index_free(&tree->strings);
    index_free(&tree->ids);
    index_free(&tree->file_ids);
    strings_free(&tree->files);
    *tree = (struct tree){0};
}

bool node_is(const struct ast_node *node, const char *kind)
{
    return node && node->kind[0] == kind[0] && strcmp(node->kind, kind) == 0;
}

bool node_is_ordering(const struct ast_node *node)
{
    return node && (string_starts_with(node->kind, "lt") || string_starts_with(node->kind, "gt"));
}

bool node_is_assignment(const struct ast_node *node)
{
    return node_is(node, "assign") || node_is(node, "assigndly") || node_is(node, "contassign");
}

bool node_is_call(const struct ast_node *node)
{
    return node_is(node, "funcref") || node_is(node, "taskref");
}

bool node_is_selection(const struct ast_node *node)
{
    return (node_is(node, "sel") || node_is(node, "arraysel") || node_is(node, "slicesel") ||
            node_is(node, "structsel")) &&
           node->first;
}

bool node_is_comparison(const struct ast_node *node)
{
    return node && (string_starts_with(node->kind, "eq") || string_starts_with(node->kind, "neq") ||
                    node_is_ordering(node));
}

const struct ast_node *node_child(const struct ast_node *node, size_t number)
{
    const struct ast_node *child = node ? node->first : NULL;
    while (child && number--)
        child = child->next;
    return child;
}

const struct ast_node *node_find(const struct ast_node *parent, const char *kind)
{
    const struct ast_node *child = parent ? parent->first : NULL;
    while (child && !node_is(child, kind))
        child = child->next;
    return child;
}

/* Verilator writes every integer like 32'sh1f, and one with an x or a z in binary. */
bool node_constant(const struct ast_node *node, uint64_t *bits)
{
    const char *at = node_is(node, "const") ? node->name + strspn(node->name, "0123456789?") : "";
    if (*at++ != '\'')
        return false;
    at += *at == 's';
    if (*at != 'h' && *at != 'b')
        return false;
    char *end;
    errno = 0;
    *bits = strtoull(at + 1, &end, *at == 'h' ? 16 : 2);
    return !errno && !*end && end > at + 1;
}
