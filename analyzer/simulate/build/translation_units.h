/* Groups Verilator's many C++ files into the few that the compiler is run on. */
#ifndef SIMULATE_BUILD_TRANSLATION_UNITS_H
#define SIMULATE_BUILD_TRANSLATION_UNITS_H

#include "base/error.h"
#include "base/text.h"

/* Writes design_N.cpp and user_N.cpp in `objects`/units. Each only includes other files, so a
 * user's source may have the name of one of ours, or of another of theirs. */
bool translation_units_write(const char *objects, const struct strings *c_sources, bool optimizes,
                             size_t jobs, struct error *err);

#endif
