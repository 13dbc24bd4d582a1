#include "simulate/build/plain_paths.h"

#include "base/index.h"
#include "base/os/path.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_plain(char byte)
{
    return (unsigned char)byte >= 0x80 || isalnum((unsigned char)byte) || strchr("/._-+,@~", byte);
}

/* Of the shortest start of the path, in whole names, that holds all its special characters. */
static size_t awkward_length(const char *path)
{
    size_t length = strlen(path);
    while (length && is_plain(path[length - 1]))
        length--;
    return length ? length + strcspn(path + length, "/") : 0;
}

static bool is_for_make(const char *path)
{
    static const char *const endings[] = {".c", ".cc", ".cpp", ".cxx", ".sp", ".a", ".o", ".so"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (string_ends_with(path, endings[i]))
            return true;
    return false;
}

/* The link keeps what it can of the name, for Verilator's messages and for the file's ending. */
static char *link_to(const char *target, const char *link_folder, struct error *err)
{
    char *name = mem_format("sources-%08" PRIx32 "-%s",
                            (uint32_t)hash_bytes(target, strlen(target), 0), path_name(target));
    for (char *at = name; *at; at++)
        if (!is_plain(*at))
            *at = '_';
    char *link = path_join(link_folder, name);
    free(name);
    unlink(link);
    if (symlink(target, link) == 0)
        return link;
    error_system(err, "write it", link, errno);
    free(link);
    return NULL;
}

static bool make_plain(char **argument, const char *link_folder, struct error *err)
{
    int flag = string_starts_with(*argument, "-I") ? 2 : 0;
    const char *path = *argument + flag;
    char *linkable = mem_strdup(path);
    size_t length = awkward_length(linkable);
    linkable[length] = '\0';
    char *link = NULL;
    bool ok = true;
    if (path[0] == '/' && length && path_exists(linkable)) {
        if (!path[length] && is_for_make(path) && path_is_file(path))
            ok = error_at(err, path, 0,
                          "make cannot compile a file with a space or a special character in its "
                          "name; rename it with letters, digits, '_', '-' and '.'");
        else
            ok = (link = link_to(linkable, link_folder, err)) != NULL;
    }
    if (link) {
        char *plain = mem_format("%.*s%s%s", flag, *argument, link, path + length);
        free(*argument);
        *argument = plain;
    }
    free(link);
    free(linkable);
    return ok;
}

bool plain_paths_apply(struct strings *argv, const char *link_folder, struct error *err)
{
    for (size_t i = 1; i < argv->count; i++)
        if (!make_plain(&argv->items[i], link_folder, err))
            return false;
    return true;
}

char *plain_paths_restore(const char *message, const char *link_folder)
{
    char *start = path_join(link_folder, "sources-");
    struct text restored = {0};
    for (const char *link; (link = strstr(message, start));) {
        const char *end = link + strlen(start);
        while (*end && *end != '/' && is_plain(*end))
            end++;
        char *path = mem_strndup(link, (size_t)(end - link)), *target = path_absolute(path);
        text_format(&restored, "%.*s%s", (int)(link - message), message, target);
        free(path);
        free(target);
        message = end;
    }
    text_append(&restored, message);
    free(start);
    return text_take(&restored);
}
