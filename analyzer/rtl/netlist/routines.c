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

/* Each takes in those before it. */
enum reach { REACH_INTERFACES, REACH_BLOCKS, REACH_MODULES };

static void look_below(struct routine_search *search, size_t scope, enum reach reach)
{
    const struct netlist *netlist = search->netlist;
    const struct netlist_scope *outer = &netlist->scopes[scope];
    for (size_t i = 0; i < outer->inner_count; i++) {
        const struct netlist_scope *inner = &netlist->scopes[outer->inner[i]];
        enum module_kind kind = netlist->modules[netlist->instances[inner->instance].module].kind;
        enum reach needed = inner->instance == outer->instance ? REACH_BLOCKS
                            : kind == MODULE_INTERFACE         ? REACH_INTERFACES
                                                               : REACH_MODULES;
        if (reach < needed)
            continue;
        look_in(search, outer->inner[i]);
        if (inner->parent == scope)
            look_below(search, outer->inner[i], reach);
    }
}

/* Outwards, and then in the packages. A block that has one of its own means none of its
 * neighbours', or each lane of a generate loop would seem to call those of all. */
static void look_around(struct routine_search *search, size_t scope)
{
    const struct netlist *netlist = search->netlist;
    size_t instance = netlist->scopes[scope].instance;
    for (; scope != INDEX_NONE && netlist->scopes[scope].instance == instance;
         scope = netlist->scopes[scope].parent) {
        look_below(search, scope, search->found.count ? REACH_INTERFACES : REACH_BLOCKS);
        look_in(search, scope);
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
        look_below(&search, netlist->instances[netlist->scopes[scope].instance].scope,
                   REACH_MODULES);
    return search.found;
}
