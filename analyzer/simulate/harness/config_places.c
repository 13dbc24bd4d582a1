#include "simulate/harness/config_places.h"

#include "base/os/path.h"

#include <ctype.h>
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

static void locate(const struct origin *origin, const struct config *config,
                   struct source_files *files, struct edit *place)
{
    if (origin->file)
        return;
    const char *key = origin->kind == ORIGIN_DEFINE ? "defines" : "parameters";
    const struct config_entry *last =
        config_find(config, (struct config_query){.section = "design"}, key);
    char *path = path_absolute(config->path);
    const struct source_file *file = source_files_get(files, path);
    free(path);
    for (const struct config_entry *entry = config->entries; last && last->line && entry <= last;
         entry++) {
        const char *digits = entry->setting == last->setting
                                 ? find_assignment(file, entry->line, origin->name)
                                 : NULL;
        if (digits)
            *place = (struct edit){file->path, (size_t)(digits - file->text.data),
                                   strspn(digits, "0123456789"), .line = entry->line};
    }
}

void setting_locate_in_config(struct depth_setting *setting, const struct config *config,
                              struct source_files *files)
{
    if (!setting->is_set_by_bench)
        locate(&setting->origin, config, files, &setting->place);
    for (size_t i = 0; i < setting->width_count; i++)
        locate(&setting->widths[i].origin, config, files, &setting->widths[i].place);
}
