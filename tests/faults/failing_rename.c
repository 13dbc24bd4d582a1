/* Preloaded, it makes the rename number FAULT_AT fail, or with FAULT_KILLS be the last thing that
 * the program tries. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

int failing_rename(const char *from, const char *to) __asm__("rename");

int failing_rename(const char *from, const char *to)
{
    static atomic_long calls;
    const char *at = getenv("FAULT_AT");
    if (!at || ++calls != strtol(at, NULL, 10))
        return renameat(AT_FDCWD, from, AT_FDCWD, to);
    if (getenv("FAULT_KILLS"))
        raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}
