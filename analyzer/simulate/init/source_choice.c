#include "simulate/init/source_choice.h"

#include "base/os/path.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NESTING = 2000 };
enum rank { RANK_MACROS, RANK_PACKAGES, RANK_MODULES, RANK_COUNT };

struct chooser {
    struct source_choice *choice;
    struct source_set *set;
    struct index visited, included; /* files, by number */
    struct index macros;            /* that the visited files define */
    size_t *order, count, nesting;
    struct error *err;
};

static bool visit(struct chooser *chooser, size_t file);

static bool contains_file(const struct index *files, size_t file)
{
    return index_find_bytes(files, &file, sizeof file) != INDEX_NONE;
}

static bool folder_has_file(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    bool found = path_is_file(path);
    free(path);
    return found;
}

/* The folder from which an included name starts, or NULL. The caller frees it. */
static char *folder_of_include(const struct source_set *set, size_t user, const char *name)
{
    char *own = path_folder(set->files[user].path);
    if (folder_has_file(own, name))
        return own;
    for (size_t i = 0; i < set->file_count; i++) {
        const char *path = set->files[i].path;
        size_t length = strlen(path) - MIN(strlen(name), strlen(path));
        if (string_ends_with(path, name) && (!length || path[length - 1] == '/')) {
            free(own);
            return length ? mem_strndup(path, MAX(length - 1, 1)) : mem_strdup(".");
        }
    }
    static const char *const usual[] = {"include", "../include", "../inc", ".."};
    char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(usual); i++) {
        found = path_join(own, usual[i]);
        if (!folder_has_file(found, name)) {
            free(found);
            found = NULL;
        }
    }
    free(own);
    return found || !folder_has_file(".", name) ? found : mem_strdup(".");
}

/* One that is not found may be in a branch of an `ifdef that is not taken. */
static bool visit_include(struct chooser *chooser, size_t user, const char *name)
{
    struct source_set *set = chooser->set;
    char *folder = folder_of_include(set, user, name);
    if (!folder)
        return true;
    char *path = path_join(folder, name), *own = path_folder(set->files[user].path);
    bool is_searched = strcmp(folder, own) == 0 && !contains_file(&chooser->included, user);
    if (!is_searched && !set->files[user].is_listed &&
        !strings_contain(&chooser->choice->includes, folder))
        strings_add(&chooser->choice->includes, folder);
    size_t file = source_set_add(set, path, set->files[user].operand, chooser->err);
    free(folder);
    free(path);
    free(own);
    index_add_bytes(&chooser->included, &file, sizeof file);
    return file != INDEX_NONE && visit(chooser, file);
}

static bool visit_name(struct chooser *chooser, const char *name)
{
    const struct source_set *set = chooser->set;
    const struct definition *definition = source_set_find(set, name);
    if (!definition || contains_file(&chooser->visited, definition->file) ||
        index_find(&chooser->macros, name) != INDEX_NONE)
        return true;
    if (definition->rival != INDEX_NONE && name[0] != '`')
        strings_adopt(&chooser->choice->remarks,
                      mem_format("%s is taken from %s, but %s has one too.", name,
                                 set->files[definition->file].path,
                                 set->files[definition->rival].path));
    return visit(chooser, definition->file);
}

/* The set may grow on the way, so its files are looked up anew each time. */
static bool visit(struct chooser *chooser, size_t file)
{
    const struct source_set *set = chooser->set;
    if (contains_file(&chooser->visited, file))
        return true;
    index_add_bytes(&chooser->visited, &file, sizeof file);
    struct source_scan scan = set->files[file].scan;
    bool ok = ++chooser->nesting < MOST_NESTING ||
              error_at(chooser->err, set->files[file].path, 0,
                       "files need each other beyond the limit of 2,000 deep; name a file list");
    for (size_t i = 0; i < scan.declaration_count; i++)
        if (scan.declarations[i].kind == DECLARES_MACRO)
            index_add(&chooser->macros, scan.declarations[i].name);
    for (size_t i = 0; ok && i < scan.includes.count; i++)
        ok = visit_include(chooser, file, scan.includes.items[i]);
    for (size_t i = 0; ok && i < scan.mention_count; i++)
        ok = visit_name(chooser, scan.mentions[i].name);
    chooser->nesting--;
    *ARRAY_PUSH(chooser->order, chooser->count) = file;
    return ok;
}

static enum rank rank_of(const struct source_scan *scan)
{
    enum rank rank = RANK_MACROS;
    for (size_t i = 0; i < scan->declaration_count; i++) {
        if (scan->declarations[i].kind == DECLARES_PACKAGE)
            return RANK_PACKAGES;
        if (scan->declarations[i].kind != DECLARES_MACRO)
            rank = RANK_MODULES;
    }
    return rank;
}

bool source_choice_make(struct source_choice *choice, struct source_set *set, const char *top,
                        struct error *err)
{
    struct chooser chooser = {choice, set, .err = err};
    bool ok = source_choice_find_top(choice, set, top, err) && visit_name(&chooser, choice->top);
    for (enum rank rank = 0; ok && rank < RANK_COUNT; rank++) {
        for (size_t i = 0; i < chooser.count; i++) {
            const struct scanned_file *file = &set->files[chooser.order[i]];
            if (!file->is_listed && !contains_file(&chooser.included, chooser.order[i]) &&
                rank_of(&file->scan) == rank)
                strings_add(&choice->sources, file->path);
        }
    }
    size_t unused = 0;
    for (size_t i = 0; i < set->file_count; i++)
        unused += !set->files[i].is_listed && !set->files[i].is_vhdl &&
                  !contains_file(&chooser.visited, i);
    if (unused)
        strings_adopt(&choice->remarks, mem_format("The top does not need %zu other file%s.",
                                                   unused, plural(unused)));
    index_free(&chooser.visited);
    index_free(&chooser.included);
    index_free(&chooser.macros);
    free(chooser.order);
    return ok;
}

void source_choice_free(struct source_choice *choice)
{
    free(choice->top);
    strings_free(&choice->sources);
    strings_free(&choice->includes);
    strings_free(&choice->remarks);
    *choice = (struct source_choice){0};
}
