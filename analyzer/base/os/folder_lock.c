#include "base/os/folder_lock.h"

#include "base/os/interrupt.h"
#include "base/os/path.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A brief wait gives the children of a run that was just killed the time to end. */
enum { RETRY_MICROSECONDS = 20000, BRIEF_RETRIES = 50 };

/* Whoever held the lock before may have removed the folder. */
static bool is_still_there(int fd, const char *folder)
{
    struct stat held, named;
    return fstat(fd, &held) == 0 && stat(folder, &named) == 0 && held.st_dev == named.st_dev &&
           held.st_ino == named.st_ino;
}

int folder_lock(const char *folder, enum folder_lock_patience patience,
                const struct progress *progress, struct error *err)
{
    for (size_t retries = 0; path_make_folders(folder, err); retries++) {
        int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (fd < 0 && (errno != ENOENT || retries >= BRIEF_RETRIES)) {
            error_system(err, "open the folder", folder, errno);
            break;
        }
        /* Any other failure is a file system without locks, where we go on unprotected. */
        if (fd >= 0 && (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
            is_still_there(fd, folder))
            return fd;
        if (fd >= 0)
            close(fd);
        if (interrupt_signal()) {
            error_at(err, folder, 0, "interrupted while another flowgauge was writing here");
            break;
        }
        if (retries == BRIEF_RETRIES && patience == FOLDER_LOCK_BRIEFLY) {
            error_at(
                err, folder, 0,
                "another flowgauge is writing here; wait for it, or choose another folder with -o");
            break;
        }
        if (retries == BRIEF_RETRIES)
            progress_say(progress, "Waiting for another flowgauge, which is writing in %s", folder);
        usleep(RETRY_MICROSECONDS);
    }
    return -1;
}

int folder_lock_if_free(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 || (flock(fd, LOCK_EX | LOCK_NB) == 0 && is_still_there(fd, folder)))
        return fd;
    close(fd);
    return -1;
}
