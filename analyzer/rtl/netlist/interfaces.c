#include "rtl/netlist/interfaces.h"

#include "rtl/netlist/names.h"
#include "rtl/netlist/types.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int64_t index_from_right(struct range range, uint64_t position)
{
    return range.right + (range.left < range.right ? -1 : 1) * (int64_t)position;
}

/* The scope of the interface that `value` names, or of one element if it names an array. */
static size_t find_interface(const struct netlist *netlist, size_t scope,
                             const struct ast_node *value, uint64_t position)
{
    const struct tree *tree = netlist->tree;
    bool is_part = node_is(value, "arraysel") || node_is(value, "slicesel");
    const struct ast_node *whole = is_part ? value->first : value, *type = type_of(tree, whole);
    uint64_t offset = 0;
    if (!whole || (is_part && !node_constant(whole->next, &offset)))
        return INDEX_NONE;
    struct range range = node_range(type);
    int64_t index = index_from_right(range, position);
    if (is_part) {
        uint64_t count = range_count(node_range(type_of(tree, value)));
        offset += count == 1 ? 0 : range.left < range.right ? count - 1 - position : position;
        index = MIN(range.left, range.right) + (int32_t)offset;
    }
    int length =
        (int)(strlen(whole->name) -
              (string_ends_with(whole->name, INTERFACE_SUFFIX) ? strlen(INTERFACE_SUFFIX) : 0));
    char *name = type_is_array(type) ? mem_format("%.*s[%" PRId64 "]", length, whole->name, index)
                                     : mem_format("%.*s", length, whole->name);
    const struct meaning *meaning = names_resolve(netlist, scope, whole->target, name);
    free(name);
    return meaning ? meaning->scope : INDEX_NONE;
}

static const struct ast_node *find_named(const struct ast_node *parent, const char *kind,
                                         const char *name)
{
    FOR_CHILDREN (node, parent)
        if (node_is(node, kind) && strcmp(node->name, name) == 0)
            return node;
    return NULL;
}

static void list_members(struct netlist *netlist, size_t instance, const char *port, size_t scope,
                         const char *modport_name)
{
    const struct netlist_instance *interface = &netlist->instances[netlist->scopes[scope].instance];
    const struct ast_node *modport =
        find_named(netlist->modules[interface->module].node, "modport", modport_name);
    struct netlist_instance *owner = &netlist->instances[instance];
    for (size_t i = 0; i < interface->variable_count; i++) {
        const struct netlist_variable *member = &netlist->variables[interface->first_variable + i];
        const struct ast_node *listed =
            modport ? find_named(modport, "modportvarref", member->name) : NULL;
        if (!member->is_parameter && member->scope == scope && (listed || !modport))
            *ARRAY_PUSH(owner->ports, owner->port_count) = (struct netlist_port){
                mem_format("%s.%s", port, member->name),
                listed ? listed->direction : DIRECTION_NONE, interface->first_variable + i, true};
    }
}

void interfaces_connect(struct netlist *netlist, size_t instance, uint64_t position,
                        const struct ast_node *port, size_t scope, const struct ast_node *value)
{
    const struct ast_node *type = type_of(netlist->tree, port);
    bool is_array = type_is_array(type);
    const char *modport = (is_array ? type_of(netlist->tree, type) : type)->target;
    struct range range = node_range(type);
    for (uint64_t i = 0; i < range_count(range); i++) {
        size_t found = find_interface(netlist, scope, value, is_array ? i : position);
        if (found == INDEX_NONE)
            return;
        char *name = is_array
                         ? mem_format("%s[%" PRId64 "]", port->name, index_from_right(range, i))
                         : mem_strdup(port->name);
        names_declare(netlist, netlist->instances[instance].scope, name,
                      (struct meaning){INDEX_NONE, found, port});
        list_members(netlist, instance, name, found, modport);
        free(name);
        if (i >= netlist->instance_count)
            return;
    }
}

static bool is_written_within(const struct netlist *netlist, size_t variable, size_t instance)
{
    const struct flow_lists *writers = &netlist->writers;
    for (size_t i = writers->starts[variable]; i < writers->starts[variable + 1]; i++)
        if (netlist_is_within(netlist,
                              netlist->scopes[netlist->flows[writers->flows[i]].scope].instance,
                              instance))
            return true;
    return false;
}

void interfaces_settle_directions(struct netlist *netlist)
{
    for (size_t i = 0; i < netlist->instance_count; i++) {
        for (size_t k = 0; k < netlist->instances[i].port_count; k++) {
            struct netlist_port *port = &netlist->instances[i].ports[k];
            if (!port->direction)
                port->direction = is_written_within(netlist, port->variable, i) ? DIRECTION_OUTPUT
                                                                                : DIRECTION_INPUT;
        }
    }
}
