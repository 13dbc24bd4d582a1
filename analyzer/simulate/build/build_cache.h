/* Keeps the cache of builds within its size. */
#ifndef SIMULATE_BUILD_BUILD_CACHE_H
#define SIMULATE_BUILD_BUILD_CACHE_H

#include "base/error.h"

/* From FLOWGAUGE_CACHE_MB, or the default. */
bool build_cache_limit(uint64_t *bytes, struct error *err);
void build_cache_note_use(const char *folder);
bool build_cache_copy(const char *from, const char *to, struct error *err);
/* A hard link, or where there can be none, a copy that can be run. */
bool build_cache_link(const char *from, const char *to, struct error *err);
/* Removes the builds that were used longest ago, until the rest fit. It passes over one that is
 * locked, and over any file that a build does not make. */
void build_cache_prune(const char *cache, uint64_t limit_bytes);

#endif
