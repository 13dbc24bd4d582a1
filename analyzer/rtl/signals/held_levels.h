/* What a design does while some of its signals are held at a level. */
#ifndef RTL_SIGNALS_HELD_LEVELS_H
#define RTL_SIGNALS_HELD_LEVELS_H

#include "rtl/netlist/netlist.h"

/* The level of a one-bit input that holds far more registers at constants than the other, in its
 * instance and below. False, with `is_low` untouched, if neither does. */
bool reset_level_by_use(const struct netlist *netlist, size_t input, bool *is_low);
/* For each variable, whether anything but a constant may be written to it while a one-bit input of
 * the top stays at that level. The caller frees it. */
bool *registers_loaded_at_level(const struct netlist *netlist, size_t input, bool level) NEVER_NULL;

struct held_bit {
    struct bit_span bit;
    bool level;
};

/* Marks each register that may take a computed value, as a counter that steps does, while those
 * bits stay at their levels. */
void registers_mark_stepping(const struct netlist *netlist, const struct held_bit *held,
                             size_t held_count, bool *is_stepping);
/* Whether a register that is not 0 then steps by a constant in every cycle, whatever else happens.
 */
bool counter_runs_down(const struct netlist *netlist, const struct held_bit *held,
                       size_t held_count, size_t counter);

#endif
