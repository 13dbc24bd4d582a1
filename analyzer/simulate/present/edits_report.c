/* The numbers that the user should change. */
#include "simulate/present/presentation.h"

#include "base/os/path.h"
#include "simulate/present/patch.h"

#include <stdlib.h>
#include <string.h>

static void add_table(const struct presentation *shown, const struct edits *edits, const char *root,
                      struct report *report)
{
    static const struct column columns[] = {
        {.name = "file", .help = "Its path, from the folder in which the patch applies"},
        {.name = "line", .style = STYLE_ID},
        {.name = "parameter", .help = "The parameter or macro whose value holds the number"},
        {.name = "fifos", .heading = "FIFOs"},
        {.name = "old", .style = STYLE_ID},
        {.name = "new", .style = STYLE_ID},
        {.name = "caveat", .detail = true},
        {.name = "reason",
         .heading = "why not smaller",
         .help = "What the design does at the next smaller value",
         .style = STYLE_PROSE},
        {.name = "also_sets",
         .heading = "also sets",
         .help = "What else depends on that number",
         .style = STYLE_PROSE},
    };
    struct table *table = REPORT_ADD_TABLE(report, "edits", "Edits", columns, 20);
    table->leads = true;
    for (const struct edit *edit = edits->items; edit < edits->items + edits->count; edit++) {
        if (!edit->parameter)
            continue;
        const struct depth_setting *setting =
            edit->setting ? edit->setting : design_setting_of(shown->design, edit->fifo, NULL);
        TABLE_ADD_ROW(
            table,
            edit->fifo == INDEX_NONE ? NULL : shown->design->fifos[edit->fifo].described.name,
            value_text(edit->path ? patch_relative_path(root, edit->path) : NULL),
            value_if(edit->path, value_count(edit->line)), value_text(edit->parameter),
            value_text(edit->fifos), value_if(edit->old_value, value_count(edit->old_value)),
            value_emphasised(value_count(edit->new_value), EMPHASIS_STRONG),
            value_text(shown->sizing.is_unverified ? "not_verified" : NULL),
            value_text(present_reason(shown, setting, report).explanation),
            value_text(setting->also_sets));
        if (!edit->path)
            report_add_action(report,
                              "No file holds the value of %s as a plain number, so the patch lacks "
                              "it: set %s=%s yourself.",
                              edit->parameter, edit->parameter, edit->text);
    }
}

/* Gives whether the patch alone falls short of the depths that were found. */
static bool describe_unpatched_depths(const struct presentation *shown, struct text *text)
{
    const struct design *design = shown->design;
    const struct hls_streams *streams = shown->streams;
    struct strings names = {0};
    for (const struct depth_setting *setting = design->settings;
         setting < design->settings + design->setting_count; setting++)
        if (!setting->has_origin &&
            (!streams->count || streams->stream_of[setting->fifos[0].number] == INDEX_NONE))
            strings_add(&names, design_setting_name(design, setting));
    char *list = strings_summary(&names, 8);
    if (names.count)
        text_format(text, " The patch does not cover %s: set %s by hand.", list,
                    names.count > 1 ? "those depths" : "that depth");
    if (present_lacks_pragma(shown))
        text_append(text, " Some depths are only in stream_depths.tcl, and not in the patch.");
    free(list);
    strings_free(&names);
    return text->length > 0;
}

static void say_how_to_apply(const char *folder, const char *root, struct text *text)
{
    char *here = path_absolute("."), *patch = path_join(folder, PATCH_FILE);
    text_append(text, "\n"
                      "Apply the patch with: patch -p1");
    if (strcmp(here, root) != 0) {
        text_append(text, " -d ");
        text_append_shell_word(text, root);
    }
    text_append(text, " < ");
    text_append_shell_word(text, patch);
    free(here);
    free(patch);
}

bool present_edits(const struct presentation *shown, struct report *report, struct error *err)
{
    const struct design *design = shown->design;
    bool has_patch = shown->streams->sources.count > 0;
    for (size_t i = 0; i < design->setting_count; i++)
        has_patch |= design->settings[i].has_origin;
    if (!has_patch && shown->streams->count)
        report_set_headline(report, "%s stream_depths.tcl has the depths for Vitis HLS.",
                            report->headline);
    if (!has_patch)
        return true;
    struct edits edits = {0};
    struct text ending = {0}, patch = {0};
    for (size_t i = 0; i < design->setting_count; i++)
        design_edit(design, &design->settings[i], shown->solution->values[i], &edits);
    hls_streams_edit(shown->streams, shown->depths, &edits);
    char *root = patch_root(design->folder, &edits);
    add_table(shown, &edits, root, report);
    if (!describe_unpatched_depths(shown, &ending) && !edits.count)
        text_append(&ending, " There is nothing to patch.");
    if (edits.count)
        say_how_to_apply(shown->answer->problem->folder, root, &ending);
    if (edits.count && design->generate)
        text_format(&ending, "\nThen generate again with: %s", design->generate);
    report_set_headline(report, "%s%s", report->headline, text_string(&ending));
    if (edits.count && shown->sizing.is_unverified)
        text_append(&patch, PRESENT_UNVERIFIED "\n");
    if (edits.count)
        present_traffic_lines(shown, &patch);
    size_t heading = patch.length;
    bool ok = patch_make(&edits, root, shown->answer->problem->scratch, &patch, err);
    if (patch.length == heading)
        text_clear(&patch);
    else
        report_set_diff(report, PATCH_FILE, patch.data + heading);
    report_attach_text(report, PATCH_FILE, text_string(&patch));
    text_free(&ending);
    text_free(&patch);
    edits_free(&edits);
    free(root);
    return ok;
}
