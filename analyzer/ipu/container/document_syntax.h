/* The interface between document.c and its JSON and CBOR back ends. */
#ifndef IPU_CONTAINER_DOCUMENT_SYNTAX_H
#define IPU_CONTAINER_DOCUMENT_SYNTAX_H

#include "base/input/input.h"
#include "ipu/container/document.h"

enum { DOCUMENT_DEEPEST = 2048, DOCUMENT_LARGEST_VALUE = 32 << 20 };
#define DOCUMENT_VALUE_EXCESS "one value is longer than the limit of 32 MiB"

struct document_level {
    enum document_shape shape;
    uint64_t taken, count; /* the count is IPU_UNKNOWN where a delimiter ends it */
};

struct document_syntax {
    enum document_shape (*peek)(struct document *document);
    /* Consumes the start of a list or a map, and returns its count. */
    uint64_t (*enter)(struct document *document);
    /* Consumes the end of the level, or else what comes before its next value. */
    bool (*next)(struct document *document, const struct document_level *level);
    json_t *(*scalar)(struct document *document);
    void (*skip_scalar)(struct document *document);
    uint64_t (*amount)(struct document *document);
    bool has_lines;
};

extern const struct document_syntax document_json, document_cbor;

struct document {
    const struct document_syntax *syntax;
    const char *name;
    struct input *input;
    unsigned char *window;
    size_t at, end, capacity; /* in the window */
    uint64_t bytes_before, lines_before;
    struct document_level levels[DOCUMENT_DEEPEST];
    size_t depth;
    struct text key;
    bool input_ended, failed, was_cut;
    struct error error;
};

/* Makes the window hold more from `at` on. False at the end of the file, or on failure. */
bool document_read_more(struct document *document);
void document_refuse_cut(struct document *document);

#endif
