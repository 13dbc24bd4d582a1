/* Whether some bits have a say, however indirect, in when words move. */
#ifndef SIMULATE_ASSUMPTIONS_STEERING_H
#define SIMULATE_ASSUMPTIONS_STEERING_H

#include "rtl/netlist/word_walk.h"
#include "simulate/run/testbench.h"

struct steering {
    const struct testbench *bench;
    struct word_walk inert; /* all that it has visited steers no handshake */
};

struct steering steering_open(const struct testbench *bench);
void steering_close(struct steering *steering);
bool steers_handshake(struct steering *steering, struct bit_span bits);

#endif
