/* The tree that newer Verilators write with --json-only. Jansson would hold all of it at once, and
 * stops at a depth that a long concatenation reaches. So it gets one node at a time, with the lists
 * of its children left empty. */
#include "rtl/netlist/tree.h"

#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 64 << 10 };

struct json_reader {
    struct tree *tree;
    const char *path;
    struct text pending; /* the text of each open node, outermost first */
    size_t *starts;      /* in that, by depth */
    uint64_t line;
    bool in_string, is_escaped;
};

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text && strcmp(text, "UNLINKED") != 0 ? text : "";
}

static const char *first_of(const json_t *object, const char *const *keys)
{
    while (keys[1] && !text_of(object, *keys)[0])
        keys++;
    return text_of(object, *keys);
}

static const char *kind_of(struct tree *tree, const char *type)
{
    static const char *const renamed[][2] = {
        {"CELL", "instance"}, {"PIN", "port"}, {"GENBLOCK", "begin"}, {"ASSIGNW", "contassign"}};
    char kind[64] = {0};
    for (size_t i = 0; i < COUNT_OF(renamed); i++)
        if (strcmp(type, renamed[i][0]) == 0)
            return renamed[i][1];
    for (size_t i = 0; type[i] && i < sizeof kind - 1; i++)
        kind[i] = (char)tolower((unsigned char)type[i]);
    return tree_keep(tree, kind);
}

static void read_type(struct tree *tree, struct ast_node *node, const json_t *object)
{
    char *colon;
    node->type = tree_keep(tree, first_of(object, (const char *[]){"refDTypep", "dtypep", NULL}));
    node->left = (int32_t)strtol(text_of(object, "range"), &colon, 10);
    node->right = *colon ? (int32_t)strtol(colon + 1, NULL, 10) : 0;
    node->is_signed = json_is_true(json_object_get(object, "signed"));
    node->is_unpacked = (node_is(node, "structdtype") || node_is(node, "uniondtype")) &&
                        !json_is_true(json_object_get(object, "packed"));
    if (node_is(node, "basicdtype"))
        node->name = tree_keep(tree, text_of(object, "keyword"));
}

static void read_node(struct tree *tree, struct ast_node *node, const json_t *object)
{
    static const char *const targets[] = {"dotted", "modp", "modVarp", "modportName", NULL};
    const char *variable_type = text_of(object, "varType");
    node->kind = kind_of(tree, text_of(object, "type"));
    node->name = tree_keep(tree, text_of(object, "name"));
    node->encoded_name = tree_keep(tree, text_of(object, "origName"));
    node->type = tree_keep(tree, text_of(object, "dtypep"));
    node->target = tree_keep(tree, first_of(object, targets));
    node->direction = tree_direction(text_of(object, "direction"));
    node->edge = text_of(object, "edgeType")[0];
    node->is_local = strcmp(variable_type, "LPARAM") == 0;
    node->is_parameter = node->is_local || strcmp(variable_type, "GPARAM") == 0;
    tree_set_place(tree, node, text_of(object, "loc"));
    bool is_type = string_ends_with(node->kind, "dtype");
    if (is_type)
        read_type(tree, node, object);
    if (is_type || node->encoded_name[0])
        tree_set_id(tree, node, text_of(object, "addr"));
}

static bool damaged(const char *path, uint64_t line, const char *how, struct error *err)
{
    return error_at(err, path, line,
                    "Verilator's JSON is damaged (%s); check the disk, and run again", how);
}

/* The pending text ends with the key of the list that the node is in. */
static bool open_node(struct json_reader *reader, struct error *err)
{
    enum { KEY_END = 8 };
    struct text *pending = &reader->pending;
    if (!reader->tree->depth && reader->tree->root)
        return damaged(reader->path, reader->line, "text after its end", err);
    struct ast_node *node = tree_open_node(reader->tree, reader->path, err);
    if (!node)
        return false;
    if (pending->length >= KEY_END)
        node->slot = (uint32_t)hash_bytes(pending->data + pending->length - KEY_END, KEY_END, 0);
    reader->starts[reader->tree->depth - 1] = pending->length;
    text_append(pending, "{");
    return true;
}

static bool close_node(struct json_reader *reader, struct error *err)
{
    struct tree *tree = reader->tree;
    struct text *pending = &reader->pending;
    size_t start = reader->starts[--tree->depth];
    json_error_t fault;
    text_append(pending, "}");
    json_t *object =
        json_loadb(pending->data + start, pending->length - start, JSON_ALLOW_NUL, &fault);
    pending->data[pending->length = start] = '\0';
    if (!object)
        return damaged(reader->path, reader->line, fault.text, err);
    read_node(tree, tree->open[tree->depth], object);
    json_decref(object);
    return true;
}

/* Verilator writes a byte outside ASCII as \303, which JSON does not allow. We keep it as text. */
static void fix_escape(struct text *text, char escaped)
{
    if (!strchr("\"\\/bfnrtu", escaped))
        text_append(text, "\\");
}

/* A comma there stood between two children. */
static bool ends_in_open_list(const struct text *text)
{
    return text->length && text_string(text)[text->length - 1] == '[';
}

static bool take_byte(struct json_reader *reader, char byte, struct error *err)
{
    struct text *pending = &reader->pending;
    reader->line += byte == '\n';
    if (reader->in_string) {
        if (reader->is_escaped)
            fix_escape(pending, byte);
        reader->in_string = reader->is_escaped || byte != '"';
        reader->is_escaped = !reader->is_escaped && byte == '\\';
    } else if (byte == '{') {
        return open_node(reader, err);
    } else if (byte == ' ' || byte == '\n' || (byte == ',' && ends_in_open_list(pending))) {
        return true;
    } else if (!reader->tree->depth) {
        return damaged(reader->path, reader->line, "text outside its nodes", err);
    } else if (byte == '}') {
        return close_node(reader, err);
    } else {
        reader->in_string = byte == '"';
    }
    text_append_bytes(pending, &byte, 1);
    return true;
}

static void add_file(struct tree *tree, const char *id, const char *escaped)
{
    struct text name = {0};
    for (const char *at = escaped; *at; at++) {
        char byte = *at;
        if (byte == '\\' && strspn(at + 1, "01234567") >= 3) {
            byte = (char)strtol((char[]){at[1], at[2], at[3], '\0'}, NULL, 8);
            at += 3;
        }
        text_append_bytes(&name, &byte, 1);
    }
    tree_add_file(tree, id, text_string(&name));
    text_free(&name);
}

static bool read_files(struct tree *tree, const char *tree_path, struct error *err)
{
    char *path = mem_format("%s" NETLIST_FILES_SUFFIX, tree_path);
    struct text written = {0}, fixed = {0};
    bool ok = input_read_text_file(path, SIZE_MAX, &written, err), is_escaped = false;
    for (const char *at = text_string(&written); *at; at++) {
        if (is_escaped)
            fix_escape(&fixed, *at);
        text_append_bytes(&fixed, at, 1);
        is_escaped = !is_escaped && *at == '\\';
    }
    json_error_t fault;
    json_t *meta = json_loads(text_string(&fixed), 0, &fault),
           *files = json_object_get(meta, "files");
    ok = ok && (meta || damaged(path, 0, fault.text, err));
    for (void *file = json_object_iter(files); file; file = json_object_iter_next(files, file))
        add_file(tree, json_object_iter_key(file),
                 text_of(json_object_iter_value(file), "filename"));
    json_decref(meta);
    text_free(&written);
    text_free(&fixed);
    free(path);
    return ok;
}

bool tree_read_json(struct tree *tree, struct input *input, const char *path, struct error *err)
{
    struct json_reader reader = {tree, path, .starts = mem_alloc(TREE_MOST_DEPTH, sizeof(size_t)),
                                 .line = 1};
    char *chunk = mem_alloc(CHUNK_BYTES, 1);
    bool ok = true;
    for (size_t length = 1; ok && length;) {
        ok = input_read(input, chunk, CHUNK_BYTES, &length, err);
        for (size_t i = 0; ok && i < length; i++)
            ok = take_byte(&reader, chunk[i], err);
    }
    free(chunk);
    free(reader.starts);
    text_free(&reader.pending);
    return ok && (!tree->depth || damaged(path, reader.line, "it is cut short", err)) &&
           read_files(tree, path, err);
}
