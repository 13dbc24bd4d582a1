/* What each name in each scope stands for. */
#ifndef RTL_NETLIST_NAMES_H
#define RTL_NETLIST_NAMES_H

#include "rtl/netlist/tree.h"

/* One of the first two is INDEX_NONE, or both. An interface port is the scope that it is given. */
struct meaning {
    size_t variable, scope;
    const struct ast_node *declaration;
};

/* Verilator adds this to the variable that stands for an interface's instance. */
#define INTERFACE_SUFFIX "__Viftop"

/* Undoes the encoding of what C++ would refuse in a name. The caller frees the result. */
char *names_decode(const char *name) NEVER_NULL;
void names_declare(struct netlist *netlist, size_t scope, const char *name, struct meaning meaning);
/* In that scope only. NULL if there is none; otherwise it lasts until the next declaration. */
const struct meaning *names_find(const struct netlist *netlist, size_t scope, const char *name);
/* `dotted` is a path of scopes, as Verilator encodes it. INDEX_NONE if it names none. */
size_t names_scope(const struct netlist *netlist, size_t scope, const char *dotted);
/* As the language looks for it: outwards from `scope`, and then in the packages. `dotted` may be
 * "". */
const struct meaning *names_resolve(const struct netlist *netlist, size_t scope, const char *dotted,
                                    const char *name);
/* The variable that a reference in `scope` names; INDEX_NONE for any other node. */
size_t names_variable(const struct netlist *netlist, size_t scope, const struct ast_node *node);

#endif
