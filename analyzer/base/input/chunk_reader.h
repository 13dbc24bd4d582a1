/* Reads a large input in chunks, on several threads, with a result that does not depend on how
 * many. One thread takes a chunk through all three steps, while it is in that core's cache. */
#ifndef BASE_INPUT_CHUNK_READER_H
#define BASE_INPUT_CHUNK_READER_H

#include "base/input/input.h"

/* `chunk` is a thread's own `chunk_size` bytes: zeroed at first, then reused for each chunk. */
struct chunk_steps {
    size_t chunk_size, most_threads;
    /* One chunk at a time, in the input's order. It sets *is_last at the end of the input. */
    bool (*read)(void *context, void *chunk, bool *is_last, struct error *err);
    /* Many chunks at once. It leaves any fault in the chunk, for `consume` to report. */
    void (*parse)(const void *context, void *chunk);
    /* One chunk at a time, in order, while later ones are being read and parsed. */
    bool (*consume)(void *context, void *chunk, struct error *err);
    void (*release)(void *chunk);
};

/* Stops at the first failure in the input's order, whichever thread met one first. */
bool chunk_reader_run(const struct chunk_steps *steps, void *context, size_t jobs,
                      struct error *err);

/* For SIMD parsers: this many newlines precede a chunk's text, and as many bytes may be read after
 * its end. */
enum { LINE_CHUNK_MARGIN = 64 };

/* Whole lines, ended by a NUL. A zeroed struct is empty; the owner frees `buffer`. */
struct line_chunk {
    char *buffer, *text;
    size_t length, capacity;
    bool input_ended;
};

/* Gives the length of the whole lines at the start of `text`. */
typedef size_t whole_lines_fn(const char *text, size_t length);
size_t whole_lines_length(const char *text, size_t length); /* up to the last LF */

/* Joins `rest` and the next `wanted` bytes. The whole lines go in the chunk, which is empty if
 * there are none, and what follows them goes back in `rest`. A NULL `whole` takes everything. */
bool line_chunk_read(struct line_chunk *chunk, struct input *input, struct text *rest,
                     size_t wanted, whole_lines_fn *whole, struct error *err);

#endif
