/* At which level a reset is active, by what the design does with it. */
#ifndef RTL_NETLIST_RESET_LEVEL_H
#define RTL_NETLIST_RESET_LEVEL_H

#include "rtl/netlist/netlist.h"

/* The level of a one-bit input that holds far more registers at constants than the other, in its
 * instance and below. False, with `is_low` untouched, if neither does. */
bool reset_level_by_use(const struct netlist *netlist, size_t input, bool *is_low);
/* For each variable, whether anything but a constant may be written to it while a one-bit input of
 * the top stays at that level. The caller frees it. */
bool *registers_loaded_at_level(const struct netlist *netlist, size_t input, bool level) NEVER_NULL;

#endif
