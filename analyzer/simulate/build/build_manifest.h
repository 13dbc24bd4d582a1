/* What a build was made from, so that we know when to make it again. */
#ifndef SIMULATE_BUILD_BUILD_MANIFEST_H
#define SIMULATE_BUILD_BUILD_MANIFEST_H

#include "base/error.h"
#include "base/text.h"

#include <time.h>

/* A zeroed one is empty. */
struct build_inputs {
    struct strings files;    /* known by their content */
    struct strings programs; /* and libraries: a path, or a name on PATH; known by size and time */
    struct strings folders;  /* that were searched, where a new file could hide one of `files` */
    struct strings endings;  /* that are tried after a module's name */
    /* Borrowed. It is searched too, but not saved: configurations in many folders share a build. */
    const char *working_folder;
};

void build_inputs_free(struct build_inputs *inputs);

/* Of a source's content. Of Verilator, its size and time, which is far quicker than asking it for
 * its version. 0 if the file cannot be read. */
uint64_t build_manifest_file_hash(const char *path);
/* Of the size and time of that file, or of the one that PATH gives for a bare name. */
uint64_t build_manifest_program_hash(const char *name);

/* Writes nothing if an input changed after `started`, since the build may have missed that. The
 * products, which end with NULL, are hashed too, so that a damaged one is made again. `digest` is
 * of the inputs. */
bool build_manifest_save(const char *path, const struct build_inputs *inputs,
                         const char *const *products, struct timespec started, uint64_t *digest,
                         struct error *err);
/* If so, `digest` is the one that it was saved with. */
bool build_manifest_is_current(const char *path, const char *working_folder, uint64_t *digest);

#endif
