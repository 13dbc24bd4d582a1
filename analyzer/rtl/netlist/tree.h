/* Verilator's syntax tree, in one form for its XML and its JSON. */
#ifndef RTL_NETLIST_TREE_H
#define RTL_NETLIST_TREE_H

#include "base/input/input.h"
#include "rtl/netlist/netlist.h"

enum { TREE_MOST_NODES = 50000000, TREE_MOST_DEPTH = 10000 };

/* No string is NULL. Kinds are the XML's tags; the children are in the same order in both forms. */
struct ast_node {
    const char *kind, *name, *encoded_name;
    const char *type; /* the id of its type; in a type, that of the type it is made of */
    const char
        *target; /* the id of an instance's module or a pin's port; a modport; a dotted scope */
    const char *file; /* an id */
    uint32_t line, column;
    int32_t left, right; /* of a basic type */
    uint32_t position;   /* of a port or a pin, from 1, in XML */
    uint32_t slot;       /* tells the lists of a JSON parent apart */
    enum signal_direction direction;
    char edge; /* 'P', 'N' or 'B' in a sensitivity list */
    bool is_parameter, is_local, is_signed, is_unpacked;
    struct ast_node *first, *last, *next;
    uint64_t bits; /* of a type, once measured */
};

struct tree {
    struct ast_node *root;
    struct index strings, ids, file_ids;
    struct ast_node **by_id;
    struct strings files; /* in the order of file_ids */

    struct ast_node **blocks, **open; /* the second holds those that are not closed yet */
    size_t block_count, node_count, depth;
};

/* Each fills a zeroed tree, which the caller frees whatever happens. */
bool tree_read_xml(struct tree *tree, struct input *input, const char *path, struct error *err);
bool tree_read_json(struct tree *tree, struct input *input, const char *path, struct error *err);
void tree_free(struct tree *tree);

/* For those two. A new last child of the innermost open node; NULL beyond a limit. */
struct ast_node *tree_open_node(struct tree *tree, const char *path, struct error *err);
const char *tree_keep(struct tree *tree, const char *text) NEVER_NULL;
void tree_set_id(struct tree *tree, struct ast_node *node, const char *id);
void tree_set_place(struct tree *tree, struct ast_node *node, const char *location);
void tree_add_file(struct tree *tree, const char *id, const char *name);
enum signal_direction tree_direction(const char *word);

/* NULL if there is none. */
const struct ast_node *tree_find(const struct tree *tree, const char *id);
struct source_place tree_place(const struct tree *tree, const struct ast_node *node);

/* `node` may be NULL in these. */
bool node_is(const struct ast_node *node, const char *kind);
const struct ast_node *node_child(const struct ast_node *node, size_t number);
const struct ast_node *node_find(const struct ast_node *parent, const char *kind);
bool node_is_ordering(const struct ast_node *node); /* <, <=, > or >= */
bool node_is_comparison(const struct ast_node *node);
bool node_is_selection(const struct ast_node *node); /* of bits, elements or a member */
bool node_is_assignment(const struct ast_node *node);
bool node_is_call(const struct ast_node *node);
/* False unless it is an integer constant that fits in 64 bits. The bits are not sign-extended. */
bool node_constant(const struct ast_node *node, uint64_t *bits);

static inline uint64_t cut_to_width(uint64_t value, uint64_t width)
{
    return width < 64 ? value & ~(UINT64_MAX << width) : value;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `child` is declared there. */
#define FOR_CHILDREN(child, parent) \
    for (const struct ast_node *child = (parent)->first; child; (child) = (child)->next)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
