/* Paths and folders. The caller frees every `char *` result. */
#ifndef BASE_OS_PATH_H
#define BASE_OS_PATH_H

#include "base/error.h"
#include "base/text.h"

/* `name` itself when it is absolute. */
char *path_join(const char *folder, const char *name) NEVER_NULL;
char *path_folder(const char *path) NEVER_NULL;
/* With links resolved where it exists; otherwise joined to the working folder. */
char *path_absolute(const char *path) NEVER_NULL;
const char *path_name(const char *path); /* the last part, inside `path` */

bool path_exists(const char *path);
bool path_is_folder(const char *path);
bool path_is_file(const char *path);
/* The program's full path, from PATH, or NULL. */
char *path_of_program(const char *program);

bool path_make_folders(const char *path, struct error *err);
/* Only for a folder that holds nothing but our own files. Follows no link; absent is fine. */
bool path_remove_tree(const char *path, struct error *err);

/* Adds the regular files at any depth under `folder`, in natural order. Skips names that start
 * with a dot. Follows links, but enters no folder twice. A link that leads nowhere is listed, so
 * that a reader who wants a file of that name says what is wrong with it. */
bool path_list_files(const char *folder, struct strings *files, struct error *err);

#endif
