/* debug.cbor: a list of contexts, then the strings that they refer to by index. One pass learns the
 * tree, and a second keeps only the contexts that are wanted. */
#include "ipu/container/document.h"
#include "ipu/container/flatten.h"
#include "ipu/read/readers.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_DETAILS = 240 };

struct link {
    uint32_t id, parent_id, place;
    bool wanted;
};

enum string_role { STRING_NAME, STRING_FILE, STRING_FUNCTION };

struct string_use {
    uint64_t string;
    uint32_t context;
    enum string_role role;
};

struct debug_reader {
    struct ipu_model *model;
    struct document *document;
    bool keeps_contexts;
    size_t count;
    struct link *links;
    struct string_use *uses;
    size_t use_count;
};

static void read_link(struct debug_reader *reader)
{
    struct document *document = reader->document;
    uint64_t id = IPU_UNKNOWN, parent_id = 0;
    if (document_enter(document, DOCUMENT_MAP)) {
        while (document_next(document)) {
            if (document_key_is(document, "id"))
                id = document_amount(document);
            else if (document_key_is(document, "parentId"))
                parent_id = document_amount(document);
            else
                document_skip(document);
        }
    }
    if (id > UINT32_MAX || parent_id > UINT32_MAX || reader->count == UINT32_MAX)
        document_refuse(document, "context %zu has no valid id", reader->count + 1);
    if (document_failed(document))
        return;
    size_t place = reader->count++;
    if (reader->keeps_contexts) {
        struct link link = {(uint32_t)id, (uint32_t)parent_id, (uint32_t)place, false};
        *ARRAY_PUSH(reader->links, place) = link;
    }
}

static void read_links(struct debug_reader *reader)
{
    if (document_enter(reader->document, DOCUMENT_LIST))
        while (document_next(reader->document))
            read_link(reader);
    else
        document_refuse(reader->document, "its contexts are no list");
}

static void skip_strings(struct debug_reader *reader)
{
    document_skip(reader->document);
}

/* A truncated file is from a program that had not finished. What it holds so far is valid. */
static bool read_pass(struct debug_reader *reader, const struct ipu_file *file,
                      void (*contexts)(struct debug_reader *),
                      void (*strings)(struct debug_reader *), struct error *err)
{
    struct document *document = reader->document = document_open(file, err);
    if (!document)
        return false;
    bool has_contexts = false;
    for (document_enter(document, DOCUMENT_MAP); document_next(document);) {
        if (!has_contexts && document_key_is(document, "contexts")) {
            has_contexts = true;
            contexts(reader);
        } else if (document_key_is(document, "stringTable")) {
            strings(reader);
        } else {
            document_skip(document);
        }
    }
    reader->model->debug_was_cut = document_was_cut(document);
    return document_close(document, err) || reader->model->debug_was_cut;
}

static int compare_ids(const void *a, const void *b)
{
    return COMPARE(((const struct link *)a)->id, ((const struct link *)b)->id);
}

static int compare_places(const void *a, const void *b)
{
    return COMPARE(((const struct link *)a)->place, ((const struct link *)b)->place);
}

static void want_with_ancestors(struct debug_reader *reader, uint64_t id)
{
    while (id && id <= UINT32_MAX && reader->count) {
        struct link *link = bsearch(&(struct link){.id = (uint32_t)id}, reader->links,
                                    reader->count, sizeof *link, compare_ids);
        if (!link || link->wanted)
            return;
        link->wanted = true;
        id = link->parent_id;
    }
}

/* Leaves only the wanted links, in the file's order. */
static void choose_contexts(struct debug_reader *reader, size_t most_unreferenced)
{
    const struct ipu_model *model = reader->model;
    array_sort(reader->links, reader->count, sizeof *reader->links, compare_ids);
    for (size_t i = 0; i < model->program_count; i++)
        want_with_ancestors(reader, model->programs[i].debug_id);
    for (size_t i = 0; i < model->compute_set_count; i++)
        want_with_ancestors(reader, model->compute_sets[i].debug_id);
    for (size_t i = 0; i < model->variable_count; i++)
        want_with_ancestors(reader, model->variables[i].debug_id);
    size_t kept = 0;
    for (size_t i = 0; i < reader->count; i++)
        if (reader->links[i].wanted || (!model->program_count && i < most_unreferenced))
            reader->links[kept++] = reader->links[i];
    reader->count = kept;
    array_sort(reader->links, kept, sizeof *reader->links, compare_places);
}

static void use_string(struct debug_reader *reader, const json_t *number, enum string_role role)
{
    uint32_t context = (uint32_t)reader->model->debug_context_count - 1;
    if (amount_of_json(number) != IPU_UNKNOWN)
        *ARRAY_PUSH(reader->uses, reader->use_count) =
            (struct string_use){amount_of_json(number), context, role};
}

static void add_detail(void *context, const char *path, const char *text)
{
    struct text *details = context;
    if (details->length + strlen(path) + strlen(text) < LONGEST_DETAILS)
        text_format(details, "%s%s=%s", details->length ? ", " : "", path, text);
}

static void keep_context(struct debug_reader *reader, const struct link *link, json_t *value)
{
    static const char *const taken[] = {"id",       "parentId",   "layer",     "name",
                                        "location", "sourcefile", "sourceline"};
    struct ipu_model *model = reader->model;
    struct ipu_debug_context *context =
        ARRAY_PUSH(model->debug_contexts, model->debug_context_count);
    const json_t *location = json_object_get(value, "location");
    const char *python_file = json_string_value(json_object_get(value, "sourcefile"));
    context->id = link->id;
    context->parent_id = link->parent_id;
    context->layer = ipu_keep(model, json_string_value(json_object_get(value, "layer")));
    use_string(reader, json_object_get(value, "name"), STRING_NAME);
    if (python_file && *python_file) {
        context->file = ipu_keep(model, python_file);
        context->line = amount_of_json(json_object_get(value, "sourceline"));
    } else {
        use_string(reader, json_object_get(location, "fileName"), STRING_FILE);
        use_string(reader, json_object_get(location, "functionName"), STRING_FUNCTION);
        context->line = amount_of_json(json_object_get(location, "lineNumber"));
    }
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        json_object_del(value, taken[i]);
    struct text details = {0};
    flatten_json(value, add_detail, &details);
    context->details = details.length ? ipu_keep(model, text_string(&details)) : NULL;
    text_free(&details);
}

static void read_wanted_contexts(struct debug_reader *reader)
{
    struct document *document = reader->document;
    size_t next = 0;
    document_enter(document, DOCUMENT_LIST);
    for (size_t place = 0; document_next(document); place++) {
        if (next == reader->count || reader->links[next].place != place) {
            document_skip(document);
            continue;
        }
        json_t *value = document_value(document);
        if (value)
            keep_context(reader, &reader->links[next++], value);
        json_decref(value);
    }
}

static int compare_uses(const void *a, const void *b)
{
    return COMPARE(((const struct string_use *)a)->string, ((const struct string_use *)b)->string);
}

static void read_wanted_strings(struct debug_reader *reader)
{
    struct document *document = reader->document;
    size_t next = 0;
    array_sort(reader->uses, reader->use_count, sizeof *reader->uses, compare_uses);
    if (!document_enter(document, DOCUMENT_LIST))
        return;
    for (uint64_t number = 0; document_next(document); number++) {
        if (next == reader->use_count || reader->uses[next].string != number) {
            document_skip(document);
            continue;
        }
        json_t *value = document_value(document);
        const char *text = json_string_length(value) ? json_string_value(value) : NULL;
        for (; next < reader->use_count && reader->uses[next].string == number; next++) {
            const struct string_use *use = &reader->uses[next];
            struct ipu_debug_context *context = &reader->model->debug_contexts[use->context];
            const char **fields[] = {&context->name, &context->file, &context->function};
            *fields[use->role] = ipu_keep(reader->model, text);
        }
        json_decref(value);
    }
}

static int compare_contexts(const void *a, const void *b)
{
    return COMPARE(((const struct ipu_debug_context *)a)->id,
                   ((const struct ipu_debug_context *)b)->id);
}

/* The files share no id, but both name the compute sets. */
static bool describes_another_graph(const struct ipu_model *model)
{
    size_t same = 0, different = 0;
    for (size_t i = 0; !model->debug_was_cut && i < model->compute_set_count; i++) {
        const struct ipu_compute_set *set = &model->compute_sets[i];
        const struct ipu_debug_context *context = ipu_debug_context(model, set->debug_id);
        if (set->name && context && context->name)
            *(strstr(set->name, context->name) ? &same : &different) += 1;
    }
    return different > same;
}

bool ipu_read_debug(struct ipu_model *model, const struct ipu_file *file, size_t most_unreferenced,
                    struct error *err)
{
    struct debug_reader reader = {.model = model, .keeps_contexts = most_unreferenced > 0};
    bool ok = read_pass(&reader, file, read_links, skip_strings, err);
    model->debug_context_total = reader.count;
    if (ok && reader.keeps_contexts) {
        choose_contexts(&reader, most_unreferenced);
        ok = read_pass(&reader, file, read_wanted_contexts, read_wanted_strings, err);
        array_sort(model->debug_contexts, model->debug_context_count, sizeof *model->debug_contexts,
                   compare_contexts);
    }
    if (ok && describes_another_graph(model)) {
        model->debug_context_count = 0;
        strings_adopt(&model->notes,
                      mem_format("%s names the compute sets differently from the profile, so it is "
                                 "of another compilation, and its source lines are left out.",
                                 file->name));
    }
    free(reader.links);
    free(reader.uses);
    return ok;
}
