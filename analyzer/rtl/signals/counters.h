/* Registers that count, and what they count. */
#ifndef RTL_SIGNALS_COUNTERS_H
#define RTL_SIGNALS_COUNTERS_H

#include "rtl/netlist/netlist.h"

/* Whether the next value of those bits is computed from their own, as a counter's is. */
bool span_is_counter(const struct netlist *netlist, struct bit_span bits);
static inline bool netlist_is_counter(const struct netlist *netlist, size_t variable)
{
    return span_is_counter(netlist, netlist_whole(netlist, variable));
}
bool counter_is_index(const struct netlist *netlist, struct bit_span bits);
/* Of a counter: whether it is an index, as a pointer is, or goes up and down, as a level does. */
bool counter_counts_words(const struct netlist *netlist, struct bit_span bits);
/* Whether its difference from another counter is taken, as of the words sent and those returned. */
bool counter_has_partner(const struct netlist *netlist, struct bit_span bits);
/* The flow from another counter to those bits that meets `flow` in its test, or with no test in its
 * process; or NULL. One in the same formula comes first. */
const struct flow *flow_find_counter_beside(const struct netlist *netlist, const struct flow *flow,
                                            struct bit_span to);
/* The bits that are counted together with those, which a struct or an array has beside others. */
struct bit_span counter_field(const struct netlist *netlist, struct bit_span bits);
/* The counts after which those bits repeat. */
double counter_period(const struct netlist *netlist, struct bit_span bits);
/* The number that a counter there would count to, or from; 0 if there is none that may be one. */
double counter_compared_limit(const struct netlist *netlist, const struct flow *flow);
double counter_loaded_limit(const struct netlist *netlist, const struct constant_load *load);

#endif
