/* Tells readers that a file will still change. A lock lasts until its descriptor is closed. */
#ifndef BASE_OS_FILE_LOCK_H
#define BASE_OS_FILE_LOCK_H

#include <stdbool.h>

/* Gives -1 if the file cannot be opened. Without locks in the file system, it holds none. */
int file_lock(const char *path);
bool file_is_locked(const char *path);

#endif
