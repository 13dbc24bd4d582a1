/* What a setting changes besides its FIFOs, and whether that keeps it as written. */
#ifndef SIMULATE_EFFECTS_SIDE_EFFECTS_H
#define SIMULATE_EFFECTS_SIDE_EFFECTS_H

#include "simulate/design/design.h"
#include "simulate/run/testbench.h"

/* From the design at two of its values: fills `also_sets` and `other_hardware`. `is_fifo` marks
 * the instances of the first that it sizes. */
void setting_find_side_effects(const struct testbench *bench, struct depth_setting *setting,
                               const struct netlist *low, const struct netlist *high,
                               const bool *is_fifo);
/* Whether it sizes other hardware, or synthesis would not read its edit. */
bool setting_is_unsafe(const struct depth_setting *setting);
/* Leaves such a one as written, and says why. */
void setting_hold(struct depth_setting *setting);
/* Whether its writer could drop a word for want of room, and neither its probe nor any output that
 * is compared would show that. */
bool fifo_may_lose_unseen(const struct testbench *bench, size_t gauge);

#endif
