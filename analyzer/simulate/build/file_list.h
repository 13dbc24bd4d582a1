/* Verilator's file lists. We read them for it, so that its arguments show all that it is told. */
#ifndef SIMULATE_BUILD_FILE_LIST_H
#define SIMULATE_BUILD_FILE_LIST_H

#include "base/error.h"
#include "base/text.h"

/* Adds the words of a list's text, less its comments, quotes and escapes. */
void file_list_split(const char *text, struct strings *words);

/* Adds `words`, which are arguments of Verilator's, to `argv`: each -f or -F is replaced by what
 * its list holds, variables in paths by their values, and paths become absolute. `folder` is where
 * Verilator runs. */
bool file_list_expand(const struct strings *words, const char *folder, struct strings *argv,
                      struct error *err);

/* With $NAME, $(NAME) and ${NAME} replaced, unless a file has that very name, and joined to
 * `folder`. A variable that is not set stays. The caller frees it. */
char *file_list_path(const char *folder, const char *word) NEVER_NULL;

#endif
