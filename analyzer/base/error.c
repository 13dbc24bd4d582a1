#include "base/error.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void error_write(struct error *err, const char *path, uint64_t line, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *cause = mem_vformat(format, args); /* First, since it may quote err->message. */
    va_end(args);

    size_t size = sizeof err->message;
    int length;
    if (path && line)
        length = snprintf(err->message, size, "%s:%" PRIu64 ": %s", path, line, cause);
    else if (path)
        length = snprintf(err->message, size, "%s: %s", path, cause);
    else
        length = snprintf(err->message, size, "%s", cause);
    if (length < 0 || (size_t)length >= size)
        memcpy(err->message + size - sizeof "...", "...", sizeof "...");
    free(cause);
}

static const char *remedy_for(int code)
{
    switch (code) {
    case EACCES:
    case EPERM:
    case EROFS:
        return "check its permissions, or choose another place";
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return "free some space, or write to another disk";
    case EMFILE:
    case ENFILE:
        return "raise the limit on open files with ulimit -n";
    case EISDIR:
        return "name a file, not a folder";
    case ELOOP:
        return "fix the link that leads back to itself";
    case ENOENT:
    case ENOTDIR:
    case EEXIST:
    case ENAMETOOLONG:
        return "check the path";
    default:
        return "fix that and try again";
    }
}

void error_write_system(struct error *err, const char *action, const char *path, int code)
{
    error_write(err, path, 0, "cannot %s: %s; %s", action, strerror(code), remedy_for(code));
}
