/* Verilator expands $NAME in a path, cuts one at a space or a quote, and copies those of C sources
 * into a makefile as they are. So it reaches a path with such characters through a link. */
#ifndef SIMULATE_BUILD_PLAIN_PATHS_H
#define SIMULATE_BUILD_PLAIN_PATHS_H

#include "base/error.h"
#include "base/text.h"

/* Rewrites the absolute paths in Verilator's `argv` that need it. The links go in `link_folder`.
 * Refuses a C source that has such a character in its own name. */
bool plain_paths_apply(struct strings *argv, const char *link_folder, struct error *err);
/* A tool's message with the user's paths in place of those links. The caller frees it. */
char *plain_paths_restore(const char *message, const char *link_folder) NEVER_NULL;

#endif
