/* Registers that count, and what they count. */
#ifndef RTL_NETLIST_COUNTERS_H
#define RTL_NETLIST_COUNTERS_H

#include "rtl/netlist/netlist.h"

/* Whether the next value of those bits is computed from their own, as a counter's is. */
bool span_is_counter(const struct netlist *netlist, struct bit_span bits);
static inline bool netlist_is_counter(const struct netlist *netlist, size_t variable)
{
    return span_is_counter(netlist, netlist_whole(netlist, variable));
}
/* Of a counter: whether it is an index, as a pointer is, or goes up and down, as a level does. */
bool counter_counts_words(const struct netlist *netlist, struct bit_span bits);

#endif
