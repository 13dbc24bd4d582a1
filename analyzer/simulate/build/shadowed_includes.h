/* A new file can hide one that a build read, by standing earlier on a search path. */
#ifndef SIMULATE_BUILD_SHADOWED_INCLUDES_H
#define SIMULATE_BUILD_SHADOWED_INCLUDES_H

#include "simulate/build/build_manifest.h"

/* Adds the folders and endings that Verilator's `argv` has it or the compiler
 * search, and the folders of the files, which must be listed by then. */
void shadowed_includes_note_search(const struct strings *argv, struct build_inputs *inputs);

/* Adds each file in those folders that a search for one of the inputs could find, in order. */
void shadowed_includes_list(const struct build_inputs *inputs, struct strings *paths);

#endif
