/* Tells apart the encodings that carry no mark. base/input does the converting. */
#ifndef BASE_INPUT_ENCODING_H
#define BASE_INPUT_ENCODING_H

#include <stddef.h>

/* How many bytes come before the first one outside ASCII. */
size_t encoding_ascii_length(const unsigned char *bytes, size_t length);

/* iconv's name for the likeliest encoding of a sample, or NULL for UTF-8. */
const char *encoding_guess(const unsigned char *bytes, size_t length);

#endif
