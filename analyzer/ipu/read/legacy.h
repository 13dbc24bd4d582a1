/* What the readers of graph.json and execution.json, and of their CBOR forms, share. */
#ifndef IPU_READ_LEGACY_H
#define IPU_READ_LEGACY_H

#include "ipu/container/document.h"

enum { LEGACY_MOST_WILDCARDS = 3 };

struct legacy {
    struct ipu_model *model;
    struct document *document;
    void *context;
    struct text path;
    /* What each "*" of the rule stands for: a key in a map, or an index in a list. */
    const char *keys[LEGACY_MOST_WILDCARDS];
    size_t place;
    bool done; /* set by a rule, to read no further */
};

/* `path` has dots between its parts. `read` must take the document's next value. */
struct legacy_rule {
    const char *path;
    void (*read)(struct legacy *legacy);
};

/* Walks the file, or its member `wrapper` where it has one, and skips what no rule asks for.
 * `rules` ends with a zeroed one. */
bool legacy_read(struct ipu_model *model, const struct ipu_file *file, const char *wrapper,
                 const struct legacy_rule *rules, void *context, struct error *err);

/* These take the next value. The caller frees a list, which is NULL on failure. */
uint64_t *legacy_numbers(struct legacy *legacy, size_t most, size_t *count);
uint64_t *legacy_by_tile(struct legacy *legacy);
struct ipu_spread legacy_spread(struct legacy *legacy);
const char *legacy_name(struct legacy *legacy);

/* A member of a value that was taken, or NULL where it is absent or empty. */
const char *legacy_text_of(struct legacy *legacy, const json_t *object, const char *key);

#endif
