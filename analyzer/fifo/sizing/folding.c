#include "fifo/sizing/folding.h"

#include "base/input/input.h"
#include "rtl/finn.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 64 << 20, NAMES_LISTED = 20 };

struct folding {
    char *path;
    json_t *root;
};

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
                (struct folding){mem_strdup(path), json_incref(root)};
        json_decref(root);
    }
    text_free(&content);
    return folding;
}

void folding_free(struct folding *folding)
{
    if (!folding)
        return;
    json_decref(folding->root);
    free(folding->path);
    free(folding);
}

/* A node in a loop may also carry the loop's prefix itself, or its log may lack it. */
static char *key_of(const struct folding *folding, const struct sized_fifo *fifo)
{
    char *key = mem_format("%s_body_%s", fifo->scope, fifo->name);
    if (finn_loop_length(fifo->scope) &&
        (!finn_loop_length(fifo->name) || json_object_get(folding->root, key)))
        return key;
    free(key);
    return finn_folding_key(fifo->name);
}

static void report_names(const struct folding *folding, const struct strings *names,
                         enum severity severity, const char *what, struct report *report)
{
    char *list = strings_summary(names, NAMES_LISTED);
    if (names->count)
        report_add_finding(report, "name_mismatch", severity, folding->path,
                           "%s: %s. FINN ignores an entry that names no node, so check that the "
                           "file and the depths come from the same model.",
                           what, list);
    free(list);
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

void folding_merge(struct folding *folding, const struct sizing *sizing, struct report *report)
{
    struct strings added = {0}, foreign = {0}, untouched = {0};
    struct index merged = {0};
    for (const struct sized_fifo *fifo = sizing->fifos; fifo < sizing->fifos + sizing->count;
         fifo++) {
        char *key = key_of(folding, fifo);
        json_t *entry = json_object_get(folding->root, key);
        if (fifo->depth && !entry && finn_is_fifo_key(key)) {
            json_object_set_new(folding->root, key, entry = json_object());
            strings_add(&added, key);
        }
        if (fifo->depth && json_is_object(entry) && strstr(key, FINN_FIFO_TYPE)) {
            uint64_t depth = sized_built_depth(fifo);
            json_object_set_new(entry, "depth",
                                json_integer((json_int_t)MAX(depth, FINN_LEAST_DEPTH)));
            index_add(&merged, key);
            if (depth < FINN_LEAST_DEPTH)
                report_add_note(
                    report,
                    "FINN builds no FIFO of depth 1, so folding_config.json has 2 for those.");
        } else {
            strings_add(&foreign, fifo->name);
        }
        free(key);
    }
    for (void *at = json_object_iter(folding->root); at;
         at = json_object_iter_next(folding->root, at))
        if (strstr(json_object_iter_key(at), FINN_FIFO_TYPE) &&
            index_find(&merged, json_object_iter_key(at)) == INDEX_NONE)
            strings_add(&untouched, json_object_iter_key(at));
    report_names(folding, &foreign, SEVERITY_WARNING,
                 "Not merged, since they have no depth or are not named as FINN's FIFOs are",
                 report);
    report_names(folding, &untouched, SEVERITY_WARNING,
                 "These entries match no FIFO that was sized, and keep their old depth", report);
    report_names(folding, &added, SEVERITY_INFO,
                 "These FIFOs had no entry, and were given one at the end", report);
    report_add_note(
        report,
        "Give folding_config.json to FINN as folding_config_file, with auto_fifo_depths off.");

    /* FINN ignores an entry that names no node, and JSON has no comments. */
    json_object_del(folding->root, "flowgauge");
    if (sizing->is_unverified)
        json_object_set_new(
            folding->root, "flowgauge",
            json_pack("{s:s}", "caveat",
                      "not_verified: report.html says why these depths cannot be trusted"));
    char *text = format_json(folding->root), *line = mem_format("%s\n", text);
    report_attach_text(report, "folding_config.json", line);
    free(text);
    free(line);
    strings_free(&added);
    strings_free(&foreign);
    strings_free(&untouched);
    index_free(&merged);
}
