/* A forward walk that keeps the bits of a stored word apart, such as the data from a `last`. */
#ifndef RTL_NETLIST_WORD_WALK_H
#define RTL_NETLIST_WORD_WALK_H

#include "rtl/netlist/walk.h"

/* Set the netlist of `walk`, and free that. */
struct word_walk {
    struct walk walk;
    struct step write; /* into a memory, whose readers are being visited */
    size_t reader, readers_end;
    bool is_of_reader; /* the last step was; if that stores the word again, all its bits mix */
};

void word_walk_start(struct word_walk *words, struct bit_span span);
bool word_walk_next(struct word_walk *words, struct step *step);
/* Goes on from the far end of the last step. */
void word_walk_add(struct word_walk *words, const struct step *step);

bool span_is_gauge_pin(const struct netlist *netlist, struct bit_span span, const char *name);

#endif
