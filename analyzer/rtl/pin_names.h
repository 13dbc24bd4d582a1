/* The usual names of clocks and resets. */
#ifndef RTL_PIN_NAMES_H
#define RTL_PIN_NAMES_H

#include "base/text.h"

/* The one name that is a clock's, or a reset's, with the most usual names ahead of the others; NULL
 * if there is none, or several. */
const char *pin_find_clock(const struct strings *names);
const char *pin_find_reset(const struct strings *names);
/* The same among a scope's signals, where inner wires may have usual names too. */
const char *pin_find_inner_clock(const struct strings *names);
const char *pin_find_inner_reset(const struct strings *names);
/* Of the names that match, the likeliest to be a port's: one with a mark of direction, then one of
 * the commonest, then the longest. NULL if none matches. */
const char *pin_find_port(const struct strings *names, const char *pattern);
bool pin_is_usual_reset(const char *name);
bool pin_is_low_reset(const char *name);

/* `pattern` is an extended regular expression. Letter case is ignored. */
bool pin_name_matches(const char *pattern, const char *name);

#endif
