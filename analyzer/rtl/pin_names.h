/* The usual names of clocks and resets. */
#ifndef RTL_PIN_NAMES_H
#define RTL_PIN_NAMES_H

#include <stdbool.h>

extern const char USUAL_CLOCK[], ANY_CLOCK[], USUAL_RESET[], ANY_RESET[], LOW_RESET[];

/* `pattern` is an extended regular expression. Letter case is ignored. */
bool pin_name_matches(const char *pattern, const char *name);

#endif
