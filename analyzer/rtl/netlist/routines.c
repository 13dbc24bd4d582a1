/* XML gives a call only its bare name: f(), pkg::f() and port.f() look alike. */
#include "rtl/netlist/routines.h"

#include "rtl/netlist/names.h"
#include "rtl/netlist/types.h"

struct routine_search {
    const struct netlist *netlist;
    const struct ast_node *call;
    struct routines found;
};

const struct ast_node *routine_next_formal(const struct ast_node *routine,
                                           const struct ast_node *formal)
{
    const struct ast_node *node = formal ? formal->next : routine ? routine->first : NULL;
    while (node && (!node_is(node, "var") || !node->direction || node->name == routine->name))
        node = node->next;
    return node;
}

static bool takes_arguments(const struct tree *tree, const struct ast_node *routine,
                            const struct ast_node *call)
{
    const struct ast_node *formal = NULL;
    FOR_CHILDREN (argument, call) {
        if (!node_is(argument, "arg"))
            continue;
        formal = routine_next_formal(routine, formal);
        if (!formal || (formal->direction == DIRECTION_INPUT && argument->first &&
                        node_bits(tree, formal) > node_bits(tree, argument->first)))
            return false;
    }
    return !routine_next_formal(routine, formal);
}

static void look_in(struct routine_search *search, size_t scope)
{
    const struct meaning *meaning = names_find(search->netlist, scope, search->call->name);
    const struct ast_node *node = meaning ? meaning->declaration : NULL;
    if ((node_is(node, "func") || node_is(node, "task")) &&
        takes_arguments(search->netlist->tree, node, search->call))
        *ARRAY_PUSH(search->found.items, search->found.count) = (struct routine){node, scope};
}

static void look_below(struct routine_search *search, size_t scope)
{
    const struct netlist_scope *scopes = search->netlist->scopes;
    for (size_t i = 0; i < scopes[scope].inner_count; i++) {
        look_in(search, scopes[scope].inner[i]);
        if (scopes[scopes[scope].inner[i]].parent == scope)
            look_below(search, scopes[scope].inner[i]);
    }
}

static bool is_interface(const struct netlist *netlist, size_t scope)
{
    const struct netlist_instance *instance = &netlist->instances[netlist->scopes[scope].instance];
    return instance->scope == scope && netlist->modules[instance->module].kind == MODULE_INTERFACE;
}

/* In the blocks around the call, the interfaces that they name, and the packages. */
static void look_around(struct routine_search *search, size_t scope)
{
    const struct netlist *netlist = search->netlist;
    size_t instance = netlist->scopes[scope].instance;
    for (; scope != INDEX_NONE && netlist->scopes[scope].instance == instance;
         scope = netlist->scopes[scope].parent) {
        look_in(search, scope);
        for (size_t i = 0; i < netlist->scopes[scope].inner_count; i++)
            if (is_interface(netlist, netlist->scopes[scope].inner[i]))
                look_in(search, netlist->scopes[scope].inner[i]);
    }
    for (size_t i = 1; i < netlist->instance_count && netlist->instances[i].parent == INDEX_NONE;
         i++)
        if (i != instance)
            look_in(search, netlist->instances[i].scope);
}

struct routines routines_of_call(const struct netlist *netlist, size_t scope,
                                 const struct ast_node *call)
{
    struct routine_search search = {netlist, call, {0}};
    size_t named = call->target[0] ? names_scope(netlist, scope, call->target) : INDEX_NONE;
    if (named != INDEX_NONE)
        look_in(&search, named);
    if (!search.found.count)
        look_around(&search, scope);
    if (!search.found.count)
        look_below(&search, netlist->instances[netlist->scopes[scope].instance].scope);
    return search.found;
}
