/* A user's file of words: one per line in hexadecimal, with a column for each port of the payload.
 */
#ifndef SIMULATE_STIMULUS_WORD_FILE_H
#define SIMULATE_STIMULUS_WORD_FILE_H

#include "simulate/stimulus/port_map.h"

/* Checks it and writes it as limbs for the harness. A sink's file may leave out later columns. */
bool word_file_convert(const char *path, const struct mapped_stream *stream, const char *converted,
                       uint64_t *words, size_t *limbs_per_word, struct error *err);

#endif
