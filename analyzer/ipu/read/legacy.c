#include "ipu/read/legacy.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RULES = 64 };

/* A rule that matches the path so far, and the part of it that is left. */
struct candidate {
    const struct legacy_rule *rule;
    const char *rest;
    size_t wildcards;
};

struct walk {
    struct legacy legacy;
    const char *wrapper;
};

static void walk_value(struct walk *walk, const struct candidate *candidates, size_t count);

static void walk_member(struct walk *walk, const struct candidate *candidates, size_t count,
                        const char *key, size_t place)
{
    struct legacy *legacy = &walk->legacy;
    struct candidate matching[MOST_RULES];
    size_t matches = 0, path_length = legacy->path.length;
    for (size_t i = 0; i < count; i++) {
        struct candidate candidate = candidates[i];
        size_t length = strcspn(candidate.rest, ".");
        if (candidate.rest[0] == '*') {
            legacy->keys[candidate.wildcards++] = key;
            legacy->place = place;
        } else if (strlen(key) != length || strncmp(key, candidate.rest, length) != 0) {
            continue;
        }
        candidate.rest += length + (candidate.rest[length] == '.');
        matching[matches++] = candidate;
    }
    text_format(&legacy->path, "%s%s", path_length ? "." : "", key);
    walk_value(walk, matching, matches);
    legacy->path.data[legacy->path.length = path_length] = '\0';
}

static void walk_value(struct walk *walk, const struct candidate *candidates, size_t count)
{
    struct legacy *legacy = &walk->legacy;
    struct document *document = legacy->document;
    for (size_t i = 0; i < count; i++) {
        if (!*candidates[i].rest) {
            candidates[i].rule->read(legacy);
            return;
        }
    }
    enum document_shape shape = document_peek(document);
    if (!count || shape == DOCUMENT_SCALAR || !document_enter(document, shape)) {
        document_skip(document);
        return;
    }
    for (size_t place = 0; !legacy->done && document_next(document); place++) {
        char *key =
            shape == DOCUMENT_MAP ? mem_strdup(document_key(document)) : mem_format("%zu", place);
        if (!legacy->path.length && strcmp(key, walk->wrapper) == 0)
            walk_value(walk, candidates, count);
        else
            walk_member(walk, candidates, count, key, place);
        if (index_is_overfull(&legacy->model->strings))
            document_refuse_size(document, "its distinct names pass " INDEX_LIMIT);
        free(key);
    }
}

bool legacy_read(struct ipu_model *model, const struct ipu_file *file, const char *wrapper,
                 const struct legacy_rule *rules, void *context, struct error *err)
{
    struct walk walk = {{.model = model, .document = document_open(file, err), .context = context},
                        wrapper};
    if (!walk.legacy.document)
        return false;
    struct candidate candidates[MOST_RULES];
    size_t count = 0;
    for (; count < MOST_RULES && rules[count].path; count++)
        candidates[count] = (struct candidate){&rules[count], rules[count].path, 0};
    walk_value(&walk, candidates, count);
    text_free(&walk.legacy.path);
    return document_close(walk.legacy.document, err);
}

uint64_t *legacy_numbers(struct legacy *legacy, size_t most, size_t *count)
{
    struct document *document = legacy->document;
    uint64_t *numbers = NULL;
    bool valid = document_enter(document, DOCUMENT_LIST);
    for (*count = 0; valid && *count <= most && document_next(document);) {
        uint64_t number = document_amount(document);
        valid = number != IPU_UNKNOWN;
        *ARRAY_PUSH(numbers, *count) = number;
    }
    if (!valid)
        document_refuse(document, "%s is no list of whole numbers", text_string(&legacy->path));
    if (*count > most)
        document_refuse(document, "%s has more than %zu number%s", text_string(&legacy->path), most,
                        plural(most));
    if (!document_failed(document))
        return numbers;
    free(numbers);
    *count = 0;
    return NULL;
}

uint64_t *legacy_by_tile(struct legacy *legacy)
{
    size_t count, tiles = legacy->model->tiles;
    uint64_t *numbers = legacy_numbers(legacy, IPU_MOST_TILES, &count);
    if (!count || count == tiles)
        return numbers;
    document_refuse(legacy->document, "%s has %zu number%s for %zu tile%s",
                    text_string(&legacy->path), count, plural(count), tiles, plural(tiles));
    free(numbers);
    return NULL;
}

struct ipu_spread legacy_spread(struct legacy *legacy)
{
    uint64_t *by_tile = legacy_by_tile(legacy);
    struct ipu_spread spread = ipu_spread_of(by_tile, legacy->model->selection);
    free(by_tile);
    return spread;
}

static const char *keep_text(struct legacy *legacy, const json_t *value)
{
    return json_string_length(value) ? ipu_keep(legacy->model, json_string_value(value)) : NULL;
}

const char *legacy_name(struct legacy *legacy)
{
    json_t *value = document_value(legacy->document);
    const char *name = keep_text(legacy, value);
    json_decref(value);
    return name;
}

const char *legacy_text_of(struct legacy *legacy, const json_t *object, const char *key)
{
    return keep_text(legacy, json_object_get(object, key));
}
