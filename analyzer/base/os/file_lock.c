#include "base/os/file_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

int file_lock(const char *path)
{
    int fd = open(path, O_RDWR | O_CLOEXEC); /* NFS locks only a file that is open for writing. */
    if (fd >= 0)
        flock(fd, LOCK_EX);
    return fd;
}

bool file_is_locked(const char *path)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool is_locked = flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(fd);
    return is_locked;
}
