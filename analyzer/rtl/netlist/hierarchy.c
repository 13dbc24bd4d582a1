#include "rtl/netlist/hierarchy.h"

#include "rtl/netlist/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES = 20000000, MOST_SCOPES = 2000000, LONGEST_PATH = 4096 };

struct builder {
    struct netlist *netlist;
    struct index modules; /* by the address of the node */
    bool is_too_large;
};

static size_t add_scope(struct builder *builder, size_t parent, size_t instance, const char *name)
{
    struct netlist *netlist = builder->netlist;
    char *path = parent == INDEX_NONE ? mem_strdup(name)
                                      : mem_format("%s.%s", netlist->scopes[parent].path, name);
    builder->is_too_large |= strlen(path) > LONGEST_PATH || netlist->scope_count >= MOST_SCOPES;
    names_declare(netlist, parent, name, (struct meaning){INDEX_NONE, netlist->scope_count, NULL});
    *ARRAY_PUSH(netlist->scopes, netlist->scope_count) =
        (struct netlist_scope){path, parent, .instance = instance};
    return netlist->scope_count - 1;
}

static void add_instance(struct builder *builder, size_t module, size_t around, const char *name,
                         const struct ast_node *node)
{
    struct netlist *netlist = builder->netlist;
    size_t scope = add_scope(builder, around, netlist->instance_count, name),
           parent = around == INDEX_NONE ? INDEX_NONE : netlist->scopes[around].instance;
    const char *path = netlist->scopes[scope].path;
    size_t above = parent == INDEX_NONE ? 0 : strlen(netlist->instances[parent].path) + 1;
    *ARRAY_PUSH(netlist->instances, netlist->instance_count) = (struct netlist_instance){
        path, path + above, module, parent, scope, .place = tree_place(netlist->tree, node)};
}

/* The caller frees it. */
static char *element_name(const struct ast_node *cell, uint64_t position)
{
    struct range range = node_range(cell);
    int64_t step = range.left < range.right ? -1 : 1;
    return node_find(cell, "range")
               ? mem_format("%s[%" PRId64 "]", cell->name, range.right + step * (int64_t)position)
               : mem_strdup(cell->name);
}

static void add_cell(struct builder *builder, size_t scope, const struct ast_node *cell)
{
    /* In XML, a cell has the encoded name of its module, and the module its plain one. */
    char *plain = names_decode(cell->target);
    const struct ast_node *found = tree_find(builder->netlist->tree, cell->target);
    uintptr_t address = (uintptr_t)(found ? found : tree_find(builder->netlist->tree, plain));
    free(plain);
    size_t module = index_find_bytes(&builder->modules, &address, sizeof address);
    uint64_t count = module == INDEX_NONE ? 0 : range_count(node_range(cell));
    for (uint64_t i = 0; i < count && !builder->is_too_large; i++) {
        char *name = element_name(cell, i);
        add_instance(builder, module, scope, name, cell);
        free(name);
    }
}

static void read_value(struct netlist_variable *variable, const struct ast_node *declaration)
{
    uint64_t bits;
    if (!node_constant(declaration->first, &bits) || !variable->is_bits)
        return;
    bool is_negative =
        variable->type->is_signed && variable->width <= 64 && (bits >> (variable->width - 1) & 1);
    variable->has_value = is_negative || bits <= INT64_MAX;
    variable->value = (int64_t)(is_negative ? bits | UINT64_MAX << (variable->width - 1) : bits);
}

bool hierarchy_is_interface(const struct tree *tree, const struct ast_node *declaration)
{
    const struct ast_node *type = type_of(tree, declaration);
    return node_is(type_is_array(type) ? type_of(tree, type) : type, "ifacerefdtype");
}

static void add_variable(struct builder *builder, size_t scope, const struct ast_node *declaration)
{
    struct netlist *netlist = builder->netlist;
    size_t owner = netlist->scopes[scope].instance, number = netlist->variable_count;
    struct netlist_instance *instance = &netlist->instances[owner];
    struct netlist_variable *variable = ARRAY_PUSH(netlist->variables, netlist->variable_count);
    *variable = (struct netlist_variable){
        .name = declaration->name,
        .encoded_name = declaration->encoded_name,
        .instance = owner,
        .scope = scope,
        .place = tree_place(netlist->tree, declaration),
        .direction = scope == instance->scope ? declaration->direction : DIRECTION_NONE,
        .is_parameter = declaration->is_parameter,
        .is_local =
            declaration->is_local || (declaration->is_parameter &&
                                      netlist->modules[instance->module].kind == MODULE_PACKAGE)};
    type_describe(netlist->tree, type_of(netlist->tree, declaration), variable);
    if (variable->is_parameter)
        read_value(variable, declaration);
    if (variable->direction)
        *ARRAY_PUSH(instance->ports, instance->port_count) =
            (struct netlist_port){mem_strdup(variable->name), variable->direction, number, false};
    names_declare(netlist, scope, variable->name,
                  (struct meaning){number, INDEX_NONE, declaration});
    builder->is_too_large |= netlist->names.count > MOST_NAMES;
}

static void declare_children(struct builder *builder, size_t scope, const struct ast_node *parent)
{
    struct netlist *netlist = builder->netlist;
    for (const struct ast_node *node = parent->first; node && !builder->is_too_large;
         node = node->next) {
        if (node_is(node, "var")) {
            if (!hierarchy_is_interface(netlist->tree, node))
                add_variable(builder, scope, node);
        } else if (node_is(node, "instance")) {
            add_cell(builder, scope, node);
        } else if (node_is(node, "func") || node_is(node, "task")) {
            names_declare(netlist, scope, node->name,
                          (struct meaning){INDEX_NONE, INDEX_NONE, node});
        } else if (node_is(node, "begin") && node->name[0]) {
            size_t inner = hierarchy_block(netlist, scope, node);
            if (inner == scope)
                inner = add_scope(builder, scope, netlist->scopes[scope].instance, node->name);
            declare_children(builder, inner, node);
        } else if (!node->type[0] && !node_is(node, "class")) {
            declare_children(builder, scope, node);
        }
    }
}

static void add_modules(struct builder *builder)
{
    struct netlist *netlist = builder->netlist;
    FOR_CHILDREN (node, netlist->tree->root) {
        enum module_kind kind = node_is(node, "iface")     ? MODULE_INTERFACE
                                : node_is(node, "package") ? MODULE_PACKAGE
                                                           : MODULE_PLAIN;
        if (kind == MODULE_PLAIN && !node_is(node, "module") && !node_is(node, "primitive"))
            continue;
        char *original = names_decode(node->encoded_name[0] ? node->encoded_name : node->name);
        index_add_bytes(&builder->modules, &(uintptr_t){(uintptr_t)node}, sizeof(uintptr_t));
        *ARRAY_PUSH(netlist->modules, netlist->module_count) =
            (struct netlist_module){node->name, tree_keep(netlist->tree, original), kind,
                                    tree_place(netlist->tree, node), node};
        free(original);
    }
}

/* Verilator lists the top before the other modules. */
static void add_roots(struct builder *builder)
{
    const struct netlist *netlist = builder->netlist;
    for (size_t i = 0; i < netlist->module_count && !netlist->instance_count; i++)
        if (netlist->modules[i].kind == MODULE_PLAIN)
            add_instance(builder, i, INDEX_NONE, netlist->modules[i].original_name,
                         netlist->modules[i].node);
    for (size_t i = 0; i < netlist->module_count && netlist->instance_count; i++)
        if (netlist->modules[i].kind == MODULE_PACKAGE)
            add_instance(builder, i, INDEX_NONE, netlist->modules[i].name,
                         netlist->modules[i].node);
}

bool hierarchy_build(struct netlist *netlist, const char *path, struct error *err)
{
    struct builder builder = {.netlist = netlist};
    if (netlist->tree->root)
        add_modules(&builder);
    add_roots(&builder);
    for (size_t i = 0; i < netlist->instance_count && !builder.is_too_large; i++) {
        size_t first = netlist->instances[i].first_variable = netlist->variable_count;
        declare_children(&builder, netlist->instances[i].scope,
                         netlist->modules[netlist->instances[i].module].node);
        netlist->instances[i].variable_count = netlist->variable_count - first;
    }
    index_free(&builder.modules);
    if (builder.is_too_large)
        return error_at(err, path, 0,
                        "the design is beyond the limit of 2,000,000 instances and blocks, "
                        "20,000,000 signals, or 4,096 bytes in a path; choose a smaller part of it "
                        "as the top");
    return netlist->instance_count ||
           error_at(err, path, 0,
                    "this Verilator lists the design in a way that flowgauge does not know; use "
                    "5.006 or later");
}

size_t hierarchy_block(const struct netlist *netlist, size_t scope, const struct ast_node *begin)
{
    const struct meaning *meaning = begin->name[0] ? names_find(netlist, scope, begin->name) : NULL;
    return meaning && meaning->scope != INDEX_NONE ? meaning->scope : scope;
}

size_t hierarchy_instance(const struct netlist *netlist, size_t scope, const struct ast_node *cell,
                          uint64_t position)
{
    char *name = element_name(cell, position);
    const struct meaning *meaning = names_find(netlist, scope, name);
    free(name);
    return meaning && meaning->scope != INDEX_NONE ? netlist->scopes[meaning->scope].instance
                                                   : INDEX_NONE;
}

/* XML gives no position for an interface port, so those take the free positions in their order. */
static const struct ast_node *port_at(const struct tree *tree, const struct ast_node *module,
                                      uint32_t position)
{
    uint32_t rank = position;
    FOR_CHILDREN (node, module) {
        if (node_is(node, "var") && node->position == position)
            return node;
        rank -= node_is(node, "var") && node->position && node->position < position;
    }
    FOR_CHILDREN (node, module)
        if (node_is(node, "var") && hierarchy_is_interface(tree, node) &&
            !string_ends_with(node->encoded_name, INTERFACE_SUFFIX) && --rank == 0)
            return node;
    return NULL;
}

const struct ast_node *hierarchy_port(const struct netlist *netlist, size_t instance,
                                      const struct ast_node *pin)
{
    const struct ast_node *module = netlist->modules[netlist->instances[instance].module].node;
    if (pin->target[0])
        return tree_find(netlist->tree, pin->target);
    if (string_starts_with(pin->name, "__pinNumber"))
        return pin->position ? port_at(netlist->tree, module, pin->position) : NULL;
    const struct meaning *meaning =
        names_find(netlist, netlist->instances[instance].scope, pin->name);
    if (meaning)
        return meaning->declaration;
    FOR_CHILDREN (node, module)
        if (node_is(node, "var") && node->name == pin->name)
            return node;
    return NULL;
}
