/* A JSON or CBOR file, walked one value at a time so that it is never held whole. libcbor and
 * Jansson decode the values. The first error is latched and ends every loop, so that a reader
 * checks once, with document_close. */
#ifndef IPU_CONTAINER_DOCUMENT_H
#define IPU_CONTAINER_DOCUMENT_H

#include "ipu/model/model.h"

#include <jansson.h>

enum document_shape { DOCUMENT_SCALAR, DOCUMENT_LIST, DOCUMENT_MAP };

struct document;

/* NULL on failure. */
struct document *document_open(const struct ipu_file *file, struct error *err);
/* False if anything failed. */
bool document_close(struct document *document, struct error *err);
/* "<file>:<line>: it is corrupt: <cause>; <remedy>" */
void document_refuse(struct document *document, const char *format, ...) PRINTF_LIKE(2, 3);
/* The same for a limit that is exceeded. */
void document_refuse_size(struct document *document, const char *excess);
bool document_failed(const struct document *document);
/* Whether the failure was that the file ended too soon. */
bool document_was_cut(const struct document *document);

/* Of the value that comes next. Take each value with one of the four functions after this. */
enum document_shape document_peek(struct document *document);
/* Goes into a list or a map. Any other value is skipped, and returns false. */
bool document_enter(struct document *document, enum document_shape shape);
void document_skip(struct document *document);
/* A new reference, or NULL on failure. */
json_t *document_value(struct document *document);
/* IPU_UNKNOWN unless it is a whole number from 0 to IPU_MOST_AMOUNT. */
uint64_t document_amount(struct document *document);

/* Moves to the next value in the list or map entered last, and leaves it at its end. */
bool document_next(struct document *document);
/* Of that value, in a map. Valid until the value is taken. */
const char *document_key(const struct document *document);
bool document_key_is(const struct document *document, const char *key);

/* Like document_amount, for a value that was taken, or NULL. */
uint64_t amount_of_json(const json_t *value);

#endif
