#include "ops/read/call_log.h"

#include "base/os/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const char LOG_NAME[] = "the temporary list of calls";

FILE *call_log_open(struct error *err)
{
    const char *folder = getenv("TMPDIR");
    char *path = mem_format("%s/flowgauge-calls-XXXXXX", folder && *folder ? folder : "/tmp");
    int fd = mkostemp(path, O_CLOEXEC);
    FILE *log = fd >= 0 && unlink(path) == 0 ? fdopen(fd, "w+b") : NULL;
    if (!log)
        error_write_system(err, "write it", path, errno);
    if (!log && fd >= 0)
        close(fd);
    free(path);
    return log;
}

void call_log_add(FILE *log, struct logged_call call)
{
    fwrite_unlocked(&call, sizeof call, 1, log);
}

bool call_log_replay(FILE *log, logged_call_fn *on_call, void *context, struct error *err)
{
    if (!output_flush(log, LOG_NAME, err))
        return false;
    if (fseek(log, 0, SEEK_SET) != 0)
        return error_system(err, "read it", LOG_NAME, errno);
    for (struct logged_call call; fread_unlocked(&call, sizeof call, 1, log) == 1;)
        if (!on_call(context, call, err))
            return false;
    return !ferror(log) || error_system(err, "read it", LOG_NAME, errno);
}
