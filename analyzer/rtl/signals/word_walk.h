/* A forward walk that keeps the bits of a stored word apart, such as the data from a `last`. */
#ifndef RTL_SIGNALS_WORD_WALK_H
#define RTL_SIGNALS_WORD_WALK_H

#include "rtl/signals/walk.h"

void word_walk_start(struct walk *words, struct bit_span span);
bool word_walk_next(struct walk *words, struct step *step);
/* Goes on from the far end of the last step. */
void word_walk_add(struct walk *words, const struct step *step);

bool span_is_gauge_pin(const struct netlist *netlist, struct bit_span span, const char *name);

#endif
