#include "fifo/sizing/folding_merge.h"

#include "base/index.h"
#include "rtl/finn.h"

#include <stdlib.h>
#include <string.h>

enum { NAMES_LISTED = 20 };

/* The FIFOs under one key: one, or the pieces of one that FINN split. */
struct entry {
    const struct sized_fifo *first;
    uint64_t depth;
    size_t pieces;
};

struct merge {
    struct folding *folding;
    struct index keys;
    struct entry *entries; /* for each key */
    struct strings foreign, added, in_loops, summed, vivados, too_deep, deep_shifts, restyled;
};

bool folding_match_names(struct folding *folding, const struct strings *names, struct error *err)
{
    if (!folding_follow_renumbering(folding, names, err))
        return false;
    bool any = false;
    for (size_t i = 0; i < names->count && !any; i++) {
        char *key = folding_key(folding, names->items[i], FINN_MAIN_SCOPE);
        any = key != NULL;
        free(key);
    }
    char *list = strings_summary(names, 4);
    bool ok = any || error_at(err, folding_path(folding), 0,
                              "nothing can be merged into it, since no FIFO that has a depth is "
                              "named like FINN's " FINN_FIFO_TYPE "_rtl_0%s%s; give it a run of "
                              "FINN's own design, or set each gauge's NAME to its node's",
                              names->count ? ": they are " : "", list);
    free(list);
    return ok;
}

static void group_by_key(struct merge *merge, const struct sizing *sizing)
{
    for (const struct sized_fifo *fifo = sizing->fifos; fifo < sizing->fifos + sizing->count;
         fifo++) {
        char *key = fifo->depth ? folding_key(merge->folding, fifo->name, fifo->scope) : NULL;
        if (!key) {
            strings_add(&merge->foreign, fifo->name);
            continue;
        }
        struct entry *entry = &merge->entries[index_add(&merge->keys, key)];
        entry->first = entry->first ? entry->first : fifo;
        entry->depth += fifo->depth;
        entry->pieces++;
        free(key);
    }
}

static void change_text(struct merge *merge, const char *key, const char *attribute,
                        const char *text)
{
    const char *old = folding_text(merge->folding, key, attribute);
    if (old[0] && strcmp(old, text) != 0)
        strings_adopt(&merge->restyled, mem_format("%s (%s %s)", key, attribute, text));
    folding_set_text(merge->folding, key, attribute, text);
}

/* Given a depth alone, a FINN that has Q_srl builds a shift register however deep. */
static void set_style(struct merge *merge, const char *key, struct fifo_model model,
                      struct built_fifo built)
{
    bool has_impl_style = folding_text(merge->folding, key, "impl_style")[0];
    if (built.is_vivados || (model.kind != MODEL_NONE && has_impl_style))
        change_text(merge, key, "impl_style", built.is_vivados ? "vivado" : "rtl");
    enum memory_style written = memory_style_named(folding_text(merge->folding, key, "ram_style"));
    if (fifo_model_drops_style(model, built.depth))
        change_text(merge, key, "ram_style", "auto");
    else if (model.asked && model.asked != written) /* The device lacks the other. */
        change_text(merge, key, "ram_style", memory_style_name(model.asked));
    if (built.is_vivados)
        strings_add(built.depth > VIVADO_MOST_DEPTH ? &merge->too_deep : &merge->vivados, key);
    if (model.kind == MODEL_NONE && built.depth > Q_SRL_MOST_DEPTH)
        strings_add(&merge->deep_shifts, key);
}

static void write_entry(struct merge *merge, const char *key, const struct entry *entry,
                        struct report *report)
{
    struct sized_fifo whole = *entry->first;
    whole.depth = entry->depth;
    whole.built_value = 0;
    uint64_t depth = sized_built_depth(&whole);
    if (depth < FINN_LEAST_DEPTH)
        report_add_note(report,
                        "FINN builds no FIFO of depth 1, so folding_config.json has 2 for those.");
    if (!folding_has(merge->folding, key))
        strings_add(&merge->added, key);
    if (finn_loop_length(key))
        strings_add(&merge->in_loops, key);
    if (entry->pieces > 1)
        strings_add(&merge->summed, key);
    depth = MAX(depth, FINN_LEAST_DEPTH);
    folding_set_depth(merge->folding, key, depth);
    set_style(merge, key, whole.model, fifo_model_build(whole.model, depth, whole.width));
}

/* Both free the names, and say nothing if there are none. */
static void report_names(const struct merge *merge, struct strings *names, const char *kind,
                         enum severity severity, const char *what, const char *remedy,
                         struct report *report)
{
    char *list = strings_summary(names, NAMES_LISTED);
    if (names->count)
        report_add_finding(report, kind, severity, folding_path(merge->folding), "%s: %s. %s", what,
                           list, remedy);
    free(list);
    strings_free(names);
}

static void note_names(struct strings *names, const char *what, struct report *report)
{
    char *list = strings_summary(names, NAMES_LISTED);
    if (names->count)
        report_add_note(report, "%s: %s.", what, list);
    free(list);
    strings_free(names);
}

static void report_mismatches(struct merge *merge, struct report *report)
{
    static const char check[] = "FINN ignores an entry that names no node, so check that the file "
                                "and the depths come from the same model.";
    struct strings keys = {0}, untouched = {0};
    folding_list_fifos(merge->folding, &keys);
    for (size_t i = 0; i < keys.count; i++)
        if (index_find(&merge->keys, keys.items[i]) == INDEX_NONE)
            strings_add(&untouched, keys.items[i]);
    strings_free(&keys);
    report_names(merge, &merge->foreign, "name_mismatch", SEVERITY_WARNING,
                 "Not merged, since they have no depth or are not named as FINN's FIFOs are", check,
                 report);
    report_names(merge, &untouched, "name_mismatch", SEVERITY_WARNING,
                 "These entries match no FIFO that was sized, and keep their old depth", check,
                 report);
    report_names(merge, &merge->added, "name_mismatch", SEVERITY_INFO,
                 "These FIFOs had no entry, and were given one at the end", check, report);
}

static void report_effects(struct merge *merge, struct report *report)
{
    report_names(merge, &merge->in_loops, "setting_ignored", SEVERITY_WARNING,
                 "FINN sizes and builds a loop's body before it reads this file, so these entries "
                 "probably have no effect",
                 "Set their depths on the body's nodes, in a build step of your own.", report);
    report_names(
        merge, &merge->too_deep, "setting_ignored", SEVERITY_WARNING,
        "These are deeper than Vivado's FIFO can be",
        "FINN builds them only with split_large_fifos on, which makes each a chain of pieces.",
        report);
    note_names(&merge->summed,
               "Each of these has the sum of the pieces that FINN split it into; the "
               "runs and the costs are of the pieces",
               report);
    note_names(&merge->restyled, "Given another style, which suits the new depth", report);
    note_names(&merge->vivados,
               "Too deep for Q_srl, and so left to Vivado's FIFO, which takes only a "
               "power of two",
               report);
    note_names(&merge->deep_shifts,
               "If your FINN has Q_srl, set model = q_srl in [gauge *], or it "
               "builds these as long shift registers",
               report);
    report_add_action(report, "Give folding_config.json to %s, with auto_fifo_depths off.",
                      folding_is_fifo_config(merge->folding) ? "FINN+ as fifo_config_file"
                                                             : "FINN as folding_config_file");
}

void folding_merge(struct folding *folding, const struct sizing *sizing, struct report *report)
{
    struct merge merge = {folding, .entries = mem_alloc(sizing->count, sizeof(struct entry))};
    group_by_key(&merge, sizing);
    for (size_t i = 0; i < merge.keys.count; i++)
        write_entry(&merge, merge.keys.keys[i].bytes, &merge.entries[i], report);
    report_mismatches(&merge, report);
    report_effects(&merge, report);
    char *text = folding_format(folding, sizing->is_unverified);
    report_attach_text(report, "folding_config.json", text);
    free(text);
    free(merge.entries);
    index_free(&merge.keys);
}
