/* Decides which encoding a text file is in. input.c converts it with iconv. */
#ifndef BASE_INPUT_ENCODING_H
#define BASE_INPUT_ENCODING_H

#include "base/error.h"
#include "base/text.h"

enum { ENCODING_START_BYTES = 4 };

/* What a file's first bytes show. */
struct encoding_start {
    size_t mark_length; /* of its byte-order mark, or 0 */
    const char *name;   /* iconv's, if it is UTF-16; else NULL */
};

struct encoding_start encoding_of_start(const unsigned char *bytes, size_t length);

/* How many bytes come before the first one outside ASCII. */
size_t encoding_ascii_length(const unsigned char *bytes, size_t length);

/* iconv's name for the likeliest encoding of a sample, or NULL for UTF-8. */
const char *encoding_guess(const unsigned char *bytes, size_t length);

/* These hold for the whole process, since any reader at any depth may open a text file. */

/* Sets --encoding, before any file is opened. It borrows the name, and refuses an unknown one. */
bool encoding_set_override(const char *name, struct error *err);
const char *encoding_override(void); /* or NULL */
/* Records that a file was converted. Any thread may call it. */
void encoding_record(const char *path, const char *name, bool is_guess);
/* One sentence for each file that was recorded, in order of path. The caller frees the list. */
struct strings encoding_take_notes(void);

#endif
