/* An instance's ports by name, and which of them are a FIFO's. */
#ifndef RTL_SIGNALS_INSTANCE_PORTS_H
#define RTL_SIGNALS_INSTANCE_PORTS_H

#include "rtl/fifo_ports.h"
#include "rtl/netlist/netlist.h"

/* Adds the name of each port, and of each member of one that is a struct or an interface. */
void instance_list_ports(const struct netlist *netlist, size_t instance, struct strings *names);
void instance_list_parameters(const struct netlist *netlist, size_t instance,
                              struct strings *names);
/* Of one of those names; DIRECTION_NONE for anything else. */
enum signal_direction instance_direction(const struct netlist *netlist, size_t instance,
                                         const char *name);
/* Of the signals together; 0 if one of them is not known. */
uint64_t instance_bits(const struct netlist *netlist, size_t instance, const struct strings *names);

/* Completes what is `given` from the usual names. The caller frees `ports`. */
void instance_find_fifo_ports(const struct netlist *netlist, size_t instance,
                              const struct fifo_ports *given, struct fifo_ports *ports);

#endif
