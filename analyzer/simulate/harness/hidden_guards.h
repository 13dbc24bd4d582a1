/* Guards in `ifdef branches that Verilator skips, and that another simulator obeys. */
#ifndef SIMULATE_HARNESS_HIDDEN_GUARDS_H
#define SIMULATE_HARNESS_HIDDEN_GUARDS_H

#include "simulate/harness/harness.h"

/* From the files of its FIFOs: narrows its ladder where such a guard compares the depth with a
 * number, and leaves it as written where one does more. */
void setting_apply_hidden_guards(struct harness *harness, struct depth_setting *setting);

#endif
