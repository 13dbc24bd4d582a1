#include "rtl/netlist/types.h"

#include <string.h>

enum { MOST_NESTING = 64 };

const struct ast_node *type_of(const struct tree *tree, const struct ast_node *node)
{
    static const char *const aliases[] = {"refdtype", "enumdtype", "constdtype", "paramtypedtype"};
    for (size_t hops = 0; node && hops < MOST_NESTING; hops++) {
        node = tree_find(tree, node->type);
        bool is_alias = false;
        for (size_t i = 0; i < COUNT_OF(aliases); i++)
            is_alias |= node_is(node, aliases[i]);
        if (!is_alias)
            return node;
    }
    return NULL;
}

bool type_is_array(const struct ast_node *type)
{
    return node_is(type, "unpackarraydtype") || node_is(type, "packarraydtype");
}

bool type_is_record(const struct ast_node *type)
{
    return node_is(type, "structdtype") || node_is(type, "uniondtype");
}

bool type_is_bits(const struct ast_node *type)
{
    static const char *const others[] = {"real", "realtime", "string", "chandle", "event"};
    if (!node_is(type, "basicdtype"))
        return type_is_array(type) || (type_is_record(type) && !type->is_unpacked);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strcmp(type->name, others[i]) == 0)
            return false;
    return true;
}

struct range node_range(const struct ast_node *node)
{
    const struct ast_node *range = node_find(node, "range");
    uint64_t left, right;
    if (node_constant(node_child(range, 0), &left) && node_constant(node_child(range, 1), &right))
        return (struct range){(int32_t)left, (int32_t)right};
    return node ? (struct range){node->left, node->right} : (struct range){0};
}

uint64_t range_count(struct range range)
{
    return (uint64_t)(MAX(range.left, range.right) - MIN(range.left, range.right)) + 1;
}

static uint64_t product(uint64_t a, uint64_t b)
{
    return b && a > TYPE_MOST_BITS / b ? TYPE_MOST_BITS : a * b;
}

static uint64_t measure(const struct tree *tree, const struct ast_node *type, size_t nesting)
{
    if (!type || type->bits)
        return type ? type->bits : 0;
    uint64_t bits = 0;
    ((struct ast_node *)type)->bits = 1; /* so that a type that holds itself ends */
    if (nesting == MOST_NESTING)
        return 1;
    if (type_is_record(type)) {
        FOR_CHILDREN (member, type) {
            uint64_t own = measure(tree, type_of(tree, member), nesting + 1);
            bits = node_is(type, "uniondtype") ? MAX(bits, own) : MIN(bits + own, TYPE_MOST_BITS);
        }
    } else {
        bits = product(range_count(node_range(type)),
                       type_is_array(type) ? measure(tree, type_of(tree, type), nesting + 1) : 1);
    }
    return ((struct ast_node *)type)->bits = MAX(bits, 1);
}

uint64_t type_bits(const struct tree *tree, const struct ast_node *type)
{
    return measure(tree, type, 0);
}

uint64_t node_bits(const struct tree *tree, const struct ast_node *node)
{
    return type_bits(tree, type_of(tree, node));
}

const struct ast_node *type_member(const struct tree *tree, const struct ast_node *type,
                                   const char *name, uint64_t *low)
{
    if (!type_is_record(type))
        return NULL;
    uint64_t above = type_bits(tree, type);
    FOR_CHILDREN (member, type) {
        above -= MIN(above, node_bits(tree, member));
        if (strcmp(member->name, name) == 0) {
            *low = node_is(type, "uniondtype") ? 0 : above;
            return member;
        }
    }
    return NULL;
}

void type_describe(const struct tree *tree, const struct ast_node *type,
                   struct netlist_variable *variable)
{
    variable->type = type;
    variable->elements = 1;
    for (size_t i = 0; i < MOST_NESTING && node_is(type, "unpackarraydtype"); i++) {
        variable->entries = variable->elements =
            product(variable->elements, range_count(node_range(type)));
        type = type_of(tree, type);
    }
    if (!variable->entries && type_is_array(type))
        variable->entries = range_count(node_range(type));
    variable->width = MIN(MAX(type_bits(tree, type), 1), TYPE_MOST_BITS / variable->elements);
    variable->is_bits = type_is_bits(type);
}
