/* The usual names of a valid/ready stream's signals. */
#ifndef RTL_HANDSHAKE_NAMES_H
#define RTL_HANDSHAKE_NAMES_H

#include "base/text.h"
#include <stddef.h>

/* A valid signal's name, cut around the word that makes it one: "s_axis_t", "valid" and "". */
struct handshake_name {
    char *before, *after;
};

/* False if it is no valid signal's name. Otherwise the caller frees the result. */
bool handshake_name_parse(struct handshake_name *name, const char *signal);
void handshake_name_free(struct handshake_name *name);

/* Whether `signal` is the same name with `word` in the middle, in any letter case. */
bool handshake_name_has(const struct handshake_name *name, const char *word, const char *signal);
/* The stream's ready among `names`, or NULL. valid_i goes with ready_o and i_valid with o_ready,
 * but in_valid with in_ready. Where both readings exist it sets *is_ambiguous, and `other_reading`
 * picks the less usual one. */
const char *handshake_find_ready(const struct handshake_name *valid, const struct strings *names,
                                 bool other_reading, bool *is_ambiguous);
bool handshake_name_is_data(const struct handshake_name *name, const char *signal);

/* What to call the stream: "s_axis". It is "" for valid_i. The caller frees it. */
char *handshake_name_stem(const struct handshake_name *name);

#endif
