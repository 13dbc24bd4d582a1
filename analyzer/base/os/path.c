#include "base/os/path.h"

#include "base/index.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *path_join(const char *folder, const char *name)
{
    if (name[0] == '/' || !folder[0] || strcmp(folder, ".") == 0)
        return mem_strdup(name);
    return mem_format("%s%s%s", folder, string_ends_with(folder, "/") ? "" : "/", name);
}

char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return mem_strdup(".");
    return mem_strndup(path, slash == path ? 1 : (size_t)(slash - path));
}

char *path_absolute(const char *path)
{
    char *absolute = realpath(path, NULL);
    if (absolute)
        return absolute;
    char *here = getcwd(NULL, 0);
    absolute = path_join(here ? here : ".", path);
    free(here);
    return absolute;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

char *path_of_program(const char *program)
{
    const char *search = getenv("PATH");
    struct strings folders = {0};
    strings_split(&folders, strchr(program, '/') ? "." : search ? search : "/usr/bin:/bin", ":");
    char *found = NULL;
    for (size_t i = 0; i < folders.count && !found; i++) {
        char *candidate = path_join(folders.items[i], program);
        if (path_is_file(candidate) && access(candidate, X_OK) == 0)
            found = candidate;
        else
            free(candidate);
    }
    strings_free(&folders);
    return found;
}

bool path_make_folders(const char *path, struct error *err)
{
    char *partial = mem_strdup(path);
    bool ok = true;
    for (size_t i = 1, length = strlen(path); ok && i <= length; i++) {
        if (path[i] != '/' && path[i] != '\0')
            continue;
        partial[i] = '\0';
        int code = mkdir(partial, 0777) == 0 ? 0 : errno;
        struct stat status;
        if (code == EEXIST && stat(partial, &status) != 0)
            code = errno; /* a link that leads nowhere */
        if (code && !path_is_folder(partial))
            ok = error_system(err, "create the folder", partial, code);
        partial[i] = path[i];
    }
    free(partial);
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

bool path_remove_tree(const char *path, struct error *err)
{
    if (nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
        return error_system(err, "remove it", path, errno);
    return true;
}

static bool is_first_visit(struct index *visited, const struct stat *status)
{
    uint64_t identity[] = {status->st_dev, status->st_ino};
    size_t known = visited->count;
    return index_add_bytes(visited, identity, sizeof identity) == known;
}

static bool list_entry(const char *path, struct index *visited, struct strings *folders,
                       struct strings *files, struct error *err)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        int code = errno;
        if (path_exists(path))
            strings_add(files, path);
        else if (code != ENOENT) /* which is a file that has just gone */
            return error_system(err, "read it", path, code);
    } else if (S_ISREG(status.st_mode)) {
        strings_add(files, path);
    } else if (S_ISDIR(status.st_mode) && is_first_visit(visited, &status)) {
        strings_add(folders, path);
    }
    return true;
}

static bool list_folder(const char *folder, struct index *visited, struct strings *folders,
                        struct strings *files, struct error *err)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0)
        return error_system(err, "list the folder", folder, errno);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        char *path = path_join(folder, entries[i]->d_name);
        if (ok && entries[i]->d_name[0] != '.')
            ok = list_entry(path, visited, folders, files, err);
        free(path);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

bool path_list_files(const char *folder, struct strings *files, struct error *err)
{
    struct stat status;
    if (stat(folder, &status) != 0)
        return error_system(err, "list the folder", folder, errno);
    struct index visited = {0};
    struct strings folders = {0}, found = {0};
    is_first_visit(&visited, &status);
    strings_add(&folders, folder);
    bool ok = true;
    for (size_t i = 0; ok && i < folders.count; i++)
        ok = list_folder(folders.items[i], &visited, &folders, &found, err);
    strings_sort(&found);
    for (size_t i = 0; i < found.count; i++)
        strings_add(files, found.items[i]);
    strings_free(&found);
    strings_free(&folders);
    index_free(&visited);
    return ok;
}
