/* "Did you mean": the remedy for a name that does not exist. */
#ifndef BASE_SUGGEST_H
#define BASE_SUGGEST_H

#include "base/error.h"

/* The choice that `typed` is most likely a typo for, or NULL. `choices` ends with NULL. */
const char *suggest_closest(const char *typed, const char *const *choices);
/* Ends the message in `err`, which gives the cause, with that choice if there is one, and with a
 * remedy that holds in any case. Always false. */
bool suggest_remedy(struct error *err, const char *typed, const char *const *choices,
                    const char *remedy, ...) PRINTF_LIKE(4, 5);

#endif
