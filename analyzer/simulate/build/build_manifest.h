/* What a build was made from, so that we know when to make it again. */
#ifndef SIMULATE_BUILD_BUILD_MANIFEST_H
#define SIMULATE_BUILD_BUILD_MANIFEST_H

#include "base/error.h"
#include "base/text.h"

#include <time.h>

/* Of a source's content. Of a program, its size and time, which is far quicker than asking it for
 * its version. 0 if the file cannot be read. */
uint64_t build_manifest_file_hash(const char *path);
/* Of the size and time of the file that PATH gives for that name. */
uint64_t build_manifest_program_hash(const char *name);

/* Writes nothing if an input changed after `started`, since the build may have missed that. The
 * products, which end with NULL, are hashed too, so that a damaged one is made again. */
bool build_manifest_save(const char *path, const struct strings *inputs,
                         const char *const *products, struct timespec started, struct error *err);
bool build_manifest_is_current(const char *path);

#endif
