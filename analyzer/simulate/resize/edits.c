#include "simulate/resize/edits.h"

#include "base/os/path.h"
#include "simulate/resize/patch.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *after_lines(const char *text, uint64_t lines)
{
    for (; lines && strchr(text, '\n'); lines--)
        text = strchr(text, '\n') + 1;
    return lines ? "" : text;
}

/* The digits of NAME=123 on that line of a configuration, or NULL. */
static const char *find_assignment(const struct source_file *file, uint64_t line, const char *name)
{
    const char *start = after_lines(text_string(&file->text), line - 1),
               *end = start + strcspn(start, "\n"), *found = NULL;
    size_t length = strlen(name);
    for (const char *at = start; (at = strstr(at, name)) && at < end && !found; at++)
        if (at > start && strchr(" \t=\"'", at[-1]) && at[length] == '=' &&
            isdigit((unsigned char)at[length + 1]))
            found = at + length + 1;
    return found;
}

/* Leaves `edit` without a file if the value is in none: on the command line, or nowhere yet. */
static void locate_in_config(const struct depth_settings *settings, const struct origin *origin,
                             struct patch_edit *edit)
{
    const struct config *config = settings->bench->config;
    const char *key = origin->kind == ORIGIN_DEFINE ? "defines" : "parameters";
    const struct config_entry *last =
        config_find(config, (struct config_query){.section = "design"}, key);
    char *path = path_absolute(config->path);
    const struct source_file *file =
        source_files_get((struct source_files *)&settings->files, path);
    free(path);
    for (const struct config_entry *entry = config->entries; last && last->line && entry <= last;
         entry++) {
        const char *digits = entry->setting == last->setting
                                 ? find_assignment(file, entry->line, origin->name)
                                 : NULL;
        if (digits)
            *edit = (struct patch_edit){file, (size_t)(digits - file->text.data),
                                        strspn(digits, "0123456789"), edit->text, entry->line};
    }
}

static struct patch_edit edit_of(const struct depth_settings *settings, const struct origin *origin,
                                 uint64_t value)
{
    if (origin->kind == ORIGIN_LITERAL)
        return (struct patch_edit){origin->file, token_offset(origin->file, origin->token),
                                   origin->token->length, token_respell(origin->token, value),
                                   origin->token->line};
    struct patch_edit edit = {.text = mem_format("%" PRIu64, value)};
    locate_in_config(settings, origin, &edit);
    return edit;
}

static void add_row(struct table *table, const struct testbench *bench,
                    const struct depth_setting *setting, const struct patch_edit *edit,
                    const char *root, uint64_t value, bool is_verified)
{
    struct text fifos = {0};
    for (size_t i = 0; i < setting->fifo_count; i++)
        text_format(&fifos, "%s%s", i ? ", " : "", bench->gauges[setting->fifos[i].gauge].name);
    TABLE_ADD_ROW(table, setting->fifo_count ? bench->gauges[setting->fifos[0].gauge].name : NULL,
                  value_text(edit->file ? patch_relative_path(root, edit->file) : NULL),
                  value_if(edit->file, value_count(edit->line)), value_text(setting->origin.name),
                  value_text(fifos.data), value_count(setting->origin.value),
                  value_emphasised(value_count(value), EMPHASIS_STRONG),
                  value_text(is_verified ? NULL : "not_verified"));
    text_free(&fifos);
}

void edits_say_how_to_apply(const struct testbench *bench, const char *root, size_t count,
                            struct report *report)
{
    char *here = path_absolute("."), *patch = path_join(bench->folder, PATCH_FILE);
    if (!count)
        report_set_headline(report, "%s No number needs to change.", report->headline);
    else if (strcmp(here, root) == 0)
        report_set_headline(report, "%s Apply it with: patch -p1 < %s", report->headline, patch);
    else
        report_set_headline(report, "%s Apply it with: patch -p1 -d %s < %s", report->headline,
                            root, patch);
    free(here);
    free(patch);
}

/* Gives whether the patch alone falls short of the depths that were verified. */
static bool say_what_it_lacks(const struct depth_settings *settings, struct report *report)
{
    struct strings names = {0};
    for (size_t i = 0; i < settings->count; i++)
        if (!settings->items[i].has_origin)
            strings_add(&names, settings->bench->gauges[settings->items[i].fifos[0].gauge].name);
    char *list = strings_summary(&names, 8);
    bool lacks_any = names.count > 0;
    if (lacks_any)
        report_set_headline(report, "%s The patch does not cover %s: set %s by hand.",
                            report->headline, list,
                            names.count > 1 ? "those depths" : "that depth");
    free(list);
    strings_free(&names);
    return lacks_any;
}

struct table *edits_add_table(struct report *report)
{
    static const struct column columns[] = {
        {.name = "file", .help = "From the folder in which the patch applies"},
        {.name = "line", .style = STYLE_ID},
        {.name = "parameter", .help = "The parameter or macro whose value holds the number"},
        {.name = "fifos", .heading = "FIFOs"},
        {.name = "old", .style = STYLE_ID},
        {.name = "new", .style = STYLE_ID},
        {.name = "caveat", .detail = true},
    };
    return REPORT_ADD_TABLE(report, "edits", "Edits", columns, 20);
}

bool edits_report(const struct depth_settings *settings, const uint64_t *values, bool is_verified,
                  struct report *report, struct error *err)
{
    struct patch_edit *edits = mem_alloc(settings->count, sizeof *edits);
    size_t count = 0;
    for (size_t i = 0; i < settings->count; i++)
        if (settings->items[i].has_origin && values[i] != settings->items[i].origin.value)
            edits[i] = edit_of(settings, &settings->items[i].origin, values[i]);
    char *root = patch_root(settings->bench->config->folder, edits, settings->count);
    struct table *table = edits_add_table(report);
    for (size_t i = 0; i < settings->count; i++) {
        if (!edits[i].text)
            continue;
        count++;
        add_row(table, settings->bench, &settings->items[i], &edits[i], root, values[i],
                is_verified);
        if (!edits[i].file)
            report_add_note(report,
                            "No file holds the value of %s as a plain number, so the patch lacks "
                            "it: set %s=%s yourself.",
                            settings->items[i].origin.name, settings->items[i].origin.name,
                            edits[i].text);
    }
    if (!say_what_it_lacks(settings, report) || count)
        edits_say_how_to_apply(settings->bench, root, count, report);
    bool ok = patch_attach(edits, settings->count, root, settings->bench->scratch, is_verified,
                           report, err);
    for (size_t i = 0; i < settings->count; i++)
        free(edits[i].text);
    free(edits);
    free(root);
    return ok;
}
