/* A file that appears whole or not at all. */
#ifndef BASE_OS_OUTPUT_H
#define BASE_OS_OUTPUT_H

#include "base/error.h"

#include <stdio.h>

/* Write to `stream` without checking each call: its error flag is sticky, and commit checks it. */
struct output {
    FILE *stream;
    char *path;
    char *temporary; /* a path by which a library can open the unfinished file */
    bool is_nameless;
};

bool output_open(struct output *output, const char *path, struct error *err);
/* Both close the stream. Commit replaces `path` only if every byte was written. */
bool output_commit(struct output *output, struct error *err);
void output_discard(struct output *output);

bool output_write_file(const char *path, const void *bytes, size_t length, struct error *err);
/* For a stream that is not ours to close. `name` is what the message calls it. */
bool output_flush(FILE *stream, const char *name, struct error *err);

#endif
