/* A design that differs from its configuration in a few bytes of its sources, or a few values. */
#ifndef SIMULATE_BUILD_VARIANT_H
#define SIMULATE_BUILD_VARIANT_H

#include "base/error.h"
#include "base/text.h"

/* Replaces bytes of a file as it is stored. */
struct source_edit {
    const char *path; /* any path that leads to the file */
    size_t offset, length;
    const char *text;
};

/* All is borrowed, and all is optional. */
struct build_variant {
    const struct source_edit *edits; /* in any order; no two overlap */
    size_t edit_count;
    const struct strings *parameters, *defines; /* NAME=VALUE, replacing or adding to [design]'s */
    bool quick; /* compile for the least build time, since it runs only a few times */
};

/* Puts its parameters and defines into Verilator's `argv`. */
void variant_set_values(const struct build_variant *variant, struct strings *argv);
/* Folds in what its values do not show. */
uint64_t variant_hash(const struct build_variant *variant, uint64_t hash);
/* Writes the edited files in `objects`, and adds to `argv` what makes Verilator read those under
 * the names of the user's files. `home` holds our sim/. */
bool variant_overlay(const struct build_variant *variant, const char *home, const char *objects,
                     struct strings *argv, struct error *err);

#endif
