/* The functions or tasks that a call may mean. */
#ifndef RTL_NETLIST_ROUTINES_H
#define RTL_NETLIST_ROUTINES_H

#include "rtl/netlist/tree.h"

struct routines {
    struct routine {
        const struct ast_node *node;
        size_t scope; /* that declares it */
    } * items;
    size_t count;
};

/* Those of its name that take its arguments. The caller frees the items. */
struct routines routines_of_call(const struct netlist *netlist, size_t scope,
                                 const struct ast_node *call);
/* The first if `formal` is NULL; NULL after the last, or with no routine. */
const struct ast_node *routine_next_formal(const struct ast_node *routine,
                                           const struct ast_node *formal);

#endif
