/* Tells of the scopes that looked like FIFOs and are not measured. */
#ifndef FIFO_WAVEFORM_WAVEFORM_LEFT_OUT_H
#define FIFO_WAVEFORM_WAVEFORM_LEFT_OUT_H

#include "fifo/waveform/waveform_choice.h"

/* Adds a sentence for each reason, which names its scopes. The parts of a measured FIFO
 * and the wires around one go unmentioned. `choices` may be NULL if there is no target. */
void left_out_describe(const struct targets *targets, const enum choice *choices,
                       struct strings *sentences);

#endif
