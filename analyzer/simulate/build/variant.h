/* A design that differs from its configuration in a few bytes of its sources, or a few values. */
#ifndef SIMULATE_BUILD_VARIANT_H
#define SIMULATE_BUILD_VARIANT_H

#include "rtl/legality/objections.h"
#include "simulate/build/compile.h"
#include "simulate/build/probed_modules.h"
#include "simulate/design/edit.h"

struct build_variant {
    const struct edits *edits;
    enum optimization optimization;
    const struct objections *tolerated; /* optional; any other objection refuses the build */
    /* Optional. It gets the probes of this design, even where a generator has renamed a module. */
    const struct netlist *original;
    const struct probed_modules *probed;
};

/* Puts its parameters and defines into Verilator's `argv`. */
void variant_set_values(const struct build_variant *variant, struct strings *argv);
/* Folds in what its values do not show. */
uint64_t variant_hash(const struct build_variant *variant, uint64_t hash);
/* Fails with the first objection that it does not tolerate. */
bool variant_check_legal(const struct build_variant *variant, const struct netlist *netlist,
                         const char *lint, struct error *err);
/* Writes the edited files in `objects`, and adds to `argv` what makes Verilator read those under
 * the names of the user's files. `home` holds our sim/. */
bool variant_overlay(const struct build_variant *variant, const char *home, const char *objects,
                     struct strings *argv, struct error *err);

#endif
