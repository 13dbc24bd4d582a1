#include "fifo/sizing/folding.h"

#include "base/index.h"
#include "base/input/input.h"
#include "base/number.h"
#include "rtl/finn.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 64 << 20 };

struct folding {
    char *path;
    json_t *root;
    bool has_impl_style;
    struct strings renumbered; /* the key of each FIFO by its number, where that has changed */
};

static bool has_impl_style(const struct folding *folding);

struct folding *folding_read(const char *path, struct error *err)
{
    struct text content = {0};
    struct folding *folding = NULL;
    if (input_read_text_file(path, LARGEST_FILE, &content, err)) {
        json_error_t fault;
        json_t *root =
            json_loadb(text_string(&content), content.length, JSON_REJECT_DUPLICATES, &fault);
        if (!root)
            error_at(err, path, (uint64_t)MAX(fault.line, 1),
                     "%s; fix the JSON, which FINN must read too", fault.text);
        else if (!json_is_object(root))
            error_at(err, path, 1,
                     "this is not an object keyed by node name; give FINN's folding configuration");
        else
            *(folding = mem_alloc(1, sizeof *folding)) =
                (struct folding){mem_strdup(path), .root = json_incref(root)};
        json_decref(root);
    }
    text_free(&content);
    if (folding)
        folding->has_impl_style = has_impl_style(folding);
    return folding;
}

void folding_free(struct folding *folding)
{
    if (!folding)
        return;
    json_decref(folding->root);
    strings_free(&folding->renumbered);
    free(folding->path);
    free(folding);
}

/* FINN+ keeps depths in a file of their own, which has an object for each attribute. */
static json_t *attribute_table(const struct folding *folding, const char *attribute)
{
    return json_object_get(folding->root, strcmp(attribute, "depth") ? attribute : "fifo_depths");
}

bool folding_is_fifo_config(const struct folding *folding)
{
    return json_is_object(attribute_table(folding, "depth"));
}

static json_t *entries_of(const struct folding *folding)
{
    return folding_is_fifo_config(folding) ? attribute_table(folding, "depth") : folding->root;
}

const char *folding_path(const struct folding *folding)
{
    return folding->path;
}

bool folding_has(const struct folding *folding, const char *key)
{
    return json_object_get(entries_of(folding), key) != NULL;
}

static json_t *get(const struct folding *folding, const char *key, const char *attribute)
{
    return folding_is_fifo_config(folding)
               ? json_object_get(attribute_table(folding, attribute), key)
               : json_object_get(json_object_get(folding->root, key), attribute);
}

/* Defaults has, for an attribute, pairs of a value and the types of node that get it. */
static const char *default_text(const struct folding *folding, const char *attribute)
{
    json_t *pairs = json_object_get(json_object_get(folding->root, "Defaults"), attribute);
    const char *found = NULL;
    for (size_t i = 0; i + 1 < json_array_size(pairs); i += 2) {
        char *types = json_dumps(json_array_get(pairs, i + 1), JSON_ENCODE_ANY);
        if (strcmp(types, "\"all\"") == 0 || strstr(types, "\"" FINN_FIFO_TYPE "_rtl\""))
            found = json_string_value(json_array_get(pairs, i));
        free(types);
    }
    return found;
}

const char *folding_text(const struct folding *folding, const char *key, const char *attribute)
{
    const char *text = json_string_value(get(folding, key, attribute));
    text = text ? text : default_text(folding, attribute);
    return text ? text : "";
}

static void set(struct folding *folding, const char *key, const char *attribute, json_t *value)
{
    bool is_table = folding_is_fifo_config(folding);
    json_t *owner =
        is_table ? attribute_table(folding, attribute) : json_object_get(folding->root, key);
    if (!json_is_object(owner))
        json_object_set_new(folding->root, is_table ? attribute : key, owner = json_object());
    json_object_set_new(owner, is_table ? key : attribute, value);
}

void folding_set_depth(struct folding *folding, const char *key, uint64_t depth)
{
    set(folding, key, "depth", json_integer((json_int_t)depth));
}

void folding_set_text(struct folding *folding, const char *key, const char *attribute,
                      const char *text)
{
    set(folding, key, attribute, json_string(text));
}

void folding_list_fifos(const struct folding *folding, struct strings *keys)
{
    json_t *entries = entries_of(folding);
    for (void *at = json_object_iter(entries); at; at = json_object_iter_next(entries, at)) {
        const char *key = json_object_iter_key(at);
        json_t *depth = get(folding, key, "depth");
        if (strstr(key, FINN_FIFO_TYPE) && (!json_is_integer(depth) || json_integer_value(depth)))
            strings_add(keys, key);
    }
}

/* The log of a node in a loop may lack the loop's name. */
static char *node_of(const char *name, const char *scope)
{
    char *node = finn_node_name(name);
    if (node)
        return node;
    return finn_loop_length(scope) && !finn_loop_length(name) ? mem_format("%s_%s", scope, name)
                                                              : mem_strdup(name);
}

static char *key_of_node(const struct folding *folding, const char *node)
{
    char *key = finn_folding_key(node, true), *shorter = finn_folding_key(node, false);
    bool takes_shorter = !folding_has(folding, key) && folding_has(folding, shorter);
    free(takes_shorter ? key : shorter);
    return takes_shorter ? shorter : key;
}

/* The n of StreamingFIFO_rtl_<n>; INDEX_NONE for any other name. */
static size_t number_of(const char *name)
{
    static const char stem[] = FINN_FIFO_TYPE "_rtl_";
    char *node = node_of(name, FINN_MAIN_SCOPE);
    uint64_t number;
    bool has = string_starts_with(node, stem) && number_parse_count(node + strlen(stem), &number);
    free(node);
    return has ? (size_t)number : INDEX_NONE;
}

/* As FINN splits one: Vivado's deepest, then powers of two, and the rest for Q_srl. */
static uint64_t count_pieces(uint64_t depth)
{
    uint64_t pieces = depth / VIVADO_MOST_DEPTH;
    for (depth %= VIVADO_MOST_DEPTH; depth > Q_SRL_MOST_DEPTH; pieces++)
        depth -= number_round_up_to_power_of_two(depth + 1) / 2;
    return pieces + (depth > 0);
}

/* Adds each entry's key once for each of its pieces, and gives the number of entries. */
static size_t list_pieces(const struct folding *folding, struct strings *pieces)
{
    enum { MOST_PIECES = 1024 };
    for (size_t number = 0;; number++) {
        char *key = mem_format(FINN_FIFO_TYPE "_rtl_%zu", number);
        json_t *depth = get(folding, key, "depth");
        uint64_t count =
            MIN(count_pieces((uint64_t)MAX(json_integer_value(depth), 0)), MOST_PIECES);
        while (count--)
            strings_add(pieces, key);
        free(key);
        if (!depth)
            return number;
    }
}

bool folding_follow_renumbering(struct folding *folding, const struct strings *names,
                                struct error *err)
{
    size_t built = 0;
    for (size_t i = 0; i < names->count; i++)
        if (number_of(names->items[i]) != INDEX_NONE)
            built = MAX(built, number_of(names->items[i]) + 1);
    if (!built || !folding_is_fifo_config(folding))
        return true;
    size_t entries = list_pieces(folding, &folding->renumbered), pieces = folding->renumbered.count;
    if (built != pieces || built == entries)
        strings_free(&folding->renumbered);
    return built == pieces || built == entries || pieces == entries ||
           error_at(err, folding->path, 0,
                    "it has %zu FIFO%s, or %zu once FINN+ has split and renumbered them, but the "
                    "run has %zu, so a name could mean either; give the file that this design was "
                    "built from, and the logs of all its FIFOs",
                    entries, plural(entries), pieces, built);
}

char *folding_key(const struct folding *folding, const char *name, const char *scope)
{
    if (!finn_loop_length(scope) && number_of(name) < folding->renumbered.count)
        return mem_strdup(folding->renumbered.items[number_of(name)]);
    char *node = node_of(name, scope), *key = key_of_node(folding, node);
    if (!folding_has(folding, key) && finn_unsplit_length(node)) {
        node[finn_unsplit_length(node)] = '\0';
        free(key);
        key = key_of_node(folding, node);
    }
    free(node);
    if (finn_is_fifo_key(key) || (folding_has(folding, key) && strstr(key, FINN_FIFO_TYPE)))
        return key;
    free(key);
    return NULL;
}

/* Only a FINN that builds Q_srl has that attribute. */
static bool has_impl_style(const struct folding *folding)
{
    struct strings keys = {0};
    bool has = false;
    folding_list_fifos(folding, &keys);
    for (size_t i = 0; i < keys.count; i++)
        has |= folding_text(folding, keys.items[i], "impl_style")[0] != '\0';
    strings_free(&keys);
    return has;
}

void folding_complete_model(const struct folding *folding, const char *name, const char *scope,
                            struct fifo_model *model)
{
    char *key = folding_key(folding, name, scope);
    if (key && model->kind == MODEL_NONE && folding->has_impl_style)
        model->kind = MODEL_Q_SRL;
    if (key && model->kind != MODEL_VITIS)
        model->asked = memory_style_named(folding_text(folding, key, "ram_style"));
    free(key);
}

/* With the fewest digits that read back as the same numbers, so that 0.1 stays 0.1. */
static char *format_json(const json_t *root)
{
    for (size_t digits = 15;; digits++) {
        char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(digits));
        json_t *again = json_loads(text, 0, NULL);
        bool same = json_equal(root, again);
        json_decref(again);
        if (same || digits == 17)
            return text;
        free(text);
    }
}

char *folding_format(struct folding *folding, bool is_unverified)
{
    /* FINN ignores an entry that names no node, and JSON has no comments. */
    json_object_del(folding->root, "flowgauge");
    if (is_unverified)
        json_object_set_new(
            folding->root, "flowgauge",
            json_pack("{s:s}", "caveat",
                      "not_verified: report.html says why these depths cannot be trusted"));
    char *text = format_json(folding->root), *line = mem_format("%s\n", text);
    free(text);
    return line;
}
