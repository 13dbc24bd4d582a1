/* The modules of rtl/models that stand for a vendor's, in a design that lacks those. */
#ifndef RTL_FAMILIES_MODELS_H
#define RTL_FAMILIES_MODELS_H

#include "rtl/netlist/netlist.h"

#define FINN_FIFO_MODEL "finn_fifo.sv"
#define VIVADO_FIFO_MODEL "vivado_axis_fifo.sv"

/* Fails, at the user's instance, if a model refuses its parameters. */
bool models_check(const struct netlist *netlist, struct error *err);
/* Whether that instance is one of them, or holds one. FINN's and Vivado's FIFOs count too. */
bool models_run_in(const struct netlist *netlist, size_t instance);
/* Adds the name of each that the design uses. */
void models_list(const struct netlist *netlist, struct strings *names);

#endif
