/* Looks things up in a loaded configuration. */
#include "config/config.h"

#include "base/os/path.h"
#include "base/suggest.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

bool config_name_matches(const char *pattern, const char *name)
{
    return name &&
           (strcmp(pattern, name) == 0 || (strchr(pattern, '*') && fnmatch(pattern, name, 0) == 0));
}

static bool applies(const struct config_entry *entry, struct config_query query)
{
    return entry->key && strcmp(entry->section, query.section) == 0 &&
           (!entry->name[0] || config_name_matches(entry->name, query.name) ||
            config_name_matches(entry->name, query.alias)) &&
           (!entry->stimulus[0] ||
            (query.stimulus && strcmp(entry->stimulus, query.stimulus) == 0));
}

void config_get(const struct config *config, struct config_query query, void *section)
{
    struct error unused; /* Every value was checked on loading. */
    for (const struct setting *setting = setting_table; setting->key; setting++) {
        if (strcmp(setting->section, query.section) != 0)
            continue;
        const struct config_entry *entry = config_find(config, query, setting->key);
        setting_store(setting, entry ? entry->value : setting->by_default, section, &unused);
    }
}

const struct config_entry *config_find(const struct config *config, struct config_query query,
                                       const char *key)
{
    const struct config_entry *found = NULL;
    for (const struct config_entry *entry = config->entries;
         entry < config->entries + config->entry_count; entry++)
        if (entry->key && strcmp(entry->key, key) == 0 && applies(entry, query) &&
            (!found || !found->stimulus[0] || entry->stimulus[0]))
            found = entry;
    return found;
}

void config_list(const struct config *config, struct config_query query, const char *key,
                 struct strings *items)
{
    const struct config_entry *last = config_find(config, query, key);
    for (const struct config_entry *entry = last && last->line ? config->entries : last;
         last && entry <= last; entry++) {
        if (!applies(entry, query) || strcmp(entry->key, key) != 0 ||
            strcmp(entry->stimulus, last->stimulus) != 0)
            continue;
        struct strings words = {0};
        char *base = path_absolute(entry->line ? config->folder : ".");
        strings_split_quoted(&words, entry->value);
        for (size_t i = 0; i < words.count; i++)
            strings_adopt(items, path_join(entry->setting->kind == SETTING_PATHS ? base : "",
                                           words.items[i]));
        strings_free(&words);
        free(base);
    }
}

bool config_check_names(const struct config *config, const char *section,
                        const struct strings *names, struct error *err)
{
    for (const struct config_entry *entry = config->entries;
         entry < config->entries + config->entry_count; entry++) {
        bool matches = strcmp(entry->section, section) != 0;
        for (size_t i = 0; i < names->count && !matches; i++)
            matches = config_name_matches(entry->name, names->items[i]);
        if (matches)
            continue;
        char *list = strings_summary(names, 12);
        config_error(err, entry, "the design has no %s '%s'", section, entry->name);
        suggest_remedy(err, entry->name, (const char *const *)names->items, "note that it has %s",
                       names->count ? list : "none");
        free(list);
        return false;
    }
    return true;
}

void config_report_ignored(const struct config *config, struct report *report)
{
    for (const struct setting *setting = setting_table; setting->key && !config->log.debug_fifo;
         setting++) {
        if (strcmp(setting->section, "log") != 0)
            continue;
        const struct config_entry *entry =
            config_find(config, (struct config_query){.section = "log"}, setting->key);
        if (!entry || setting_is_default(setting, entry->value))
            continue;
        struct error place;
        config_error(&place, entry,
                     "%s = %s has no effect, because debug_fifo is off. Set debug_fifo = true, or "
                     "go back to the default, %s.",
                     setting->key, entry->value, setting->by_default);
        report_add_finding(report, "setting_ignored", SEVERITY_WARNING, setting->key, "%s",
                           place.message);
    }
}

void config_free(struct config *config)
{
    for (struct config_entry *entry = config->entries;
         entry < config->entries + config->entry_count; entry++) {
        free(entry->section);
        free(entry->name);
        free(entry->stimulus);
        free(entry->key);
        free(entry->value);
        free(entry->origin);
    }
    free(config->entries);
    index_free(&config->places);
    free(config->entry_of_place);
    free(config->name);
    free(config->path);
    free(config->folder);
    *config = (struct config){0};
}
