/* What each interface port stands for. */
#ifndef RTL_NETLIST_INTERFACES_H
#define RTL_NETLIST_INTERFACES_H

#include "rtl/netlist/tree.h"

/* Gives the port of `instance` the interface that `value` names in `scope`, and lists its members
 * as ports. `position` is the instance's in its array, from the right. */
void interfaces_connect(struct netlist *netlist, size_t instance, uint64_t position,
                        const struct ast_node *port, size_t scope, const struct ast_node *value);
/* Once the flows are listed: a member that no modport gave a direction is an output if the instance
 * writes it, and otherwise an input. */
void interfaces_settle_directions(struct netlist *netlist);

#endif
