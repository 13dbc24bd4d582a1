/* Spells out the instances of a tree, with their scopes, variables and ports. */
#ifndef RTL_NETLIST_HIERARCHY_H
#define RTL_NETLIST_HIERARCHY_H

#include "rtl/netlist/types.h"

/* All but what interface ports stand for. `path` is for messages. */
bool hierarchy_build(struct netlist *netlist, const char *path, struct error *err);

/* The scope of a `begin` that is in `scope`: its own, if it has a name. */
size_t hierarchy_block(const struct netlist *netlist, size_t scope, const struct ast_node *begin);
/* The instance that a cell in `scope` made. In an array, `position` counts from the right. */
size_t hierarchy_instance(const struct netlist *netlist, size_t scope, const struct ast_node *cell,
                          uint64_t position);
/* The declaration, in the instance's module, of the port that a pin is for; or NULL. */
const struct ast_node *hierarchy_port(const struct netlist *netlist, size_t instance,
                                      const struct ast_node *pin);
bool hierarchy_is_interface(const struct tree *tree, const struct ast_node *declaration);

#endif
