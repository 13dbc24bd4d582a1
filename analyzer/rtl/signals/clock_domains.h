/* Which clock a signal belongs to, by the registers next to it. */
#ifndef RTL_SIGNALS_CLOCK_DOMAINS_H
#define RTL_SIGNALS_CLOCK_DOMAINS_H

#include "rtl/fifo_ports.h"
#include "rtl/netlist/netlist.h"

/* The variable that this one is a whole copy of, as far back as an input of `instance`. */
size_t netlist_origin_within(const struct netlist *netlist, size_t variable, size_t instance);
/* Sets the clocks and resets of a FIFO whose handshakes are known, where its registers show that
 * each side has its own. What is `given` stays. */
void instance_find_sided_timing(const struct netlist *netlist, size_t instance,
                                const struct fifo_ports *given, struct fifo_ports *ports);

#endif
