/* The sizes and parts of data types. A type may be NULL, and then has no bits. */
#ifndef RTL_NETLIST_TYPES_H
#define RTL_NETLIST_TYPES_H

#include "rtl/netlist/tree.h"

#define TYPE_MOST_BITS ((uint64_t)1 << 48)

struct range {
    int64_t left, right;
};

/* The type of an expression, a variable, a member or an array's element, behind any typedefs. */
const struct ast_node *type_of(const struct tree *tree, const struct ast_node *node);
/* Of all of it. What is not made of bits counts as one. */
uint64_t type_bits(const struct tree *tree, const struct ast_node *type);
uint64_t node_bits(const struct tree *tree, const struct ast_node *node);
bool type_is_array(const struct ast_node *type);
bool type_is_record(const struct ast_node *type); /* a struct or a union */
bool type_is_bits(const struct ast_node *type);
/* Of an array, a vector or an array of instances; [0:0] for anything else. */
struct range node_range(const struct ast_node *node);
uint64_t range_count(struct range range);
/* A member of a struct or a union and its lowest bit, or NULL. */
const struct ast_node *type_member(const struct tree *tree, const struct ast_node *type,
                                   const char *name, uint64_t *low);
/* Sets a variable's type, width, elements, entries and is_bits. */
void type_describe(const struct tree *tree, const struct ast_node *type,
                   struct netlist_variable *variable);

#endif
