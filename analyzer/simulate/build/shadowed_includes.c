#include "simulate/build/shadowed_includes.h"

#include "base/index.h"
#include "base/os/path.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

static void add_folder(struct index *folders, const char *base, const char *name)
{
    char *path = path_join(base, name);
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    index_add_bytes(folders, path, length);
    free(path);
}

/* Of the compiler's flags, only an absolute path can name a folder of the user's. */
static void add_compiler_folders(struct index *folders, const char *flags)
{
    struct strings words = {0};
    strings_split_quoted(&words, flags);
    for (size_t i = 0; i < words.count; i++) {
        const char *path = strchr(words.items[i], '/');
        if (path)
            add_folder(folders, "", path);
    }
    strings_free(&words);
}

void shadowed_includes_note_search(const struct strings *argv, struct build_inputs *inputs)
{
    struct index folders = {0};
    strings_split(&inputs->endings, ".v .sv", " ");
    for (size_t i = 1; i < argv->count; i++) {
        const char *word = argv->items[i], *option = argv->items[i - 1];
        if (string_ends_with(option, "-CFLAGS"))
            add_compiler_folders(&folders, word);
        else if (strcmp(option, "-y") == 0 || string_starts_with(word, "-I"))
            add_folder(&folders, inputs->working_folder, word[0] == '-' ? word + 2 : word);
        else if (string_starts_with(word, "+libext+"))
            strings_split(&inputs->endings, word + strlen("+libext+"), "+");
    }
    for (size_t i = 0; i < inputs->files.count; i++) {
        char *own = path_folder(inputs->files.items[i]);
        add_folder(&folders, "", own);
        free(own);
    }
    for (size_t i = 0; i < folders.count; i++)
        strings_add(&inputs->folders, folders.keys[i].bytes);
    index_free(&folders);
}

struct names {
    struct index plain;
    struct index nested; /* such as defs/width.svh */
};

/* A module is looked for by its name with each ending. */
static void add_plain_names(struct names *names, const char *name, const struct strings *endings)
{
    index_add(&names->plain, name);
    for (size_t i = 0; i < endings->count; i++) {
        if (!string_ends_with(name, endings->items[i]))
            continue;
        size_t stem = strlen(name) - strlen(endings->items[i]);
        for (size_t other = 0; other < endings->count; other++) {
            char *sibling = mem_format("%.*s%s", (int)stem, name, endings->items[other]);
            index_add(&names->plain, sibling);
            free(sibling);
        }
    }
}

/* The file may have been asked for by its path from any of the folders that it is below. */
static void add_nested_names(struct names *names, const char *path, const struct index *folders)
{
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        if (strchr(slash + 1, '/') &&
            index_find_bytes(folders, path, (size_t)(slash - path)) != INDEX_NONE)
            index_add(&names->nested, slash + 1);
}

static void add_if_file(struct strings *paths, const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    if (path_is_file(path))
        strings_add(paths, path);
    free(path);
}

/* One listing is far quicker than asking for each name in each of hundreds of folders. */
static void search_folder(const char *folder, const struct names *names, struct strings *paths)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    struct index entries = {0};
    for (const struct dirent *entry; (entry = readdir(listing));) {
        index_add(&entries, entry->d_name);
        if (index_find(&names->plain, entry->d_name) != INDEX_NONE)
            add_if_file(paths, folder, entry->d_name);
    }
    closedir(listing);
    for (size_t i = 0; i < names->nested.count; i++) {
        const char *name = names->nested.keys[i].bytes;
        if (index_find_bytes(&entries, name, strcspn(name, "/")) != INDEX_NONE)
            add_if_file(paths, folder, name);
    }
    index_free(&entries);
}

void shadowed_includes_list(const struct build_inputs *inputs, struct strings *paths)
{
    struct names names = {0};
    struct index folders = {0};
    for (size_t i = 0; i < inputs->folders.count; i++)
        index_add(&folders, inputs->folders.items[i]);
    index_add(&folders, inputs->working_folder);
    for (size_t i = 0; i < inputs->files.count; i++) {
        add_plain_names(&names, path_name(inputs->files.items[i]), &inputs->endings);
        add_nested_names(&names, inputs->files.items[i], &folders);
    }
    for (size_t i = 0; i < folders.count; i++)
        search_folder(folders.keys[i].bytes, &names, paths);
    strings_sort(paths);
    index_free(&folders);
    index_free(&names.plain);
    index_free(&names.nested);
}
