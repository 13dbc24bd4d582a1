/* Linked with --wrap, this gives the library a disk of DISK_BYTES, on which it may not map files
 * if DISK_COPIES_ON_WRITE is set. */
#include <errno.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/vfs.h>
#include <unistd.h>

ssize_t real_pwrite(int fd, const void *bytes, size_t size, off_t at) __asm__("__real_pwrite");
ssize_t small_pwrite(int fd, const void *bytes, size_t size, off_t at) __asm__("__wrap_pwrite");
int small_fstatfs(int fd, struct statfs *system) __asm__("__wrap_fstatfs");

ssize_t small_pwrite(int fd, const void *bytes, size_t size, off_t at)
{
    const char *limit = getenv("DISK_BYTES");
    off_t room = limit ? strtol(limit, NULL, 10) - at : (off_t)size;
    if (room > 0)
        return real_pwrite(fd, bytes, size < (size_t)room ? size : (size_t)room, at);
    errno = ENOSPC;
    return -1;
}

int small_fstatfs(int fd, struct statfs *system)
{
    (void)fd;
    system->f_type = getenv("DISK_COPIES_ON_WRITE") ? BTRFS_SUPER_MAGIC : EXT4_SUPER_MAGIC;
    return 0;
}
