/* Whether some bits have a say, however indirect, in when words move. */
#ifndef SIMULATE_ASSUMPTIONS_STEERING_H
#define SIMULATE_ASSUMPTIONS_STEERING_H

#include "rtl/signals/word_walk.h"
#include "simulate/run/testbench.h"

struct steering {
    const struct testbench *bench;
    struct index ends; /* of single bits */
    struct walk inert; /* all that it has visited steers no handshake */
};

struct steering steering_open(const struct testbench *bench);
void steering_close(struct steering *steering);
/* Where one unit's logic ends: at a ready, or at the valid of the next unit. */
bool is_handshake_end(const struct steering *steering, struct bit_span bits);
bool steers_handshake(struct steering *steering, struct bit_span bits);

#endif
