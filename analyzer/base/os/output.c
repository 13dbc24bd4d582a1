#include "base/os/output.h"

#include "base/os/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static char *hidden_neighbour(const char *path)
{
    const char *name = path_name(path);
    return mem_format("%.*s.%.200s.%ld.part", (int)(name - path), path, name, (long)getpid());
}

/* O_TMPFILE leaves nothing behind after a crash. Not every file system supports it. */
static bool open_nameless(struct output *output)
{
    char *folder = path_folder(output->path);
    int fd = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    free(folder);
    if (fd < 0)
        return false;
    char *handle = mem_format("/proc/self/fd/%d", fd);
    output->is_nameless = path_is_file(handle) && (output->stream = fdopen(fd, "wb"));
    if (output->is_nameless) {
        output->temporary = handle;
    } else {
        free(handle);
        close(fd);
    }
    return output->is_nameless;
}

/* linkat cannot replace a file, so link to a hidden name and rename that. */
static bool give_name(struct output *output, struct error *err)
{
    char *hidden = hidden_neighbour(output->path);
    unlink(hidden);
    bool ok = linkat(AT_FDCWD, output->temporary, AT_FDCWD, hidden, AT_SYMLINK_FOLLOW) == 0 ||
              error_system(err, "write it", output->path, errno);
    free(output->temporary);
    output->temporary = hidden;
    output->is_nameless = false;
    return ok;
}

bool output_open(struct output *output, const char *path, struct error *err)
{
    *output = (struct output){.path = mem_strdup(path)};
    if (!open_nameless(output)) {
        output->temporary = hidden_neighbour(path);
        output->stream = fopen(output->temporary, "wbe");
    }
    if (output->stream)
        return true;
    error_system(err, "write it", path, errno);
    output_discard(output);
    return false;
}

bool output_flush(FILE *stream, const char *name, struct error *err)
{
    if (fflush(stream) != 0 || ferror(stream))
        return error_system(err, "write it", name, errno ? errno : EIO);
    return true;
}

static void release(struct output *output)
{
    free(output->path);
    free(output->temporary);
    *output = (struct output){0};
}

bool output_commit(struct output *output, struct error *err)
{
    bool ok = output_flush(output->stream, output->path, err) &&
              (!output->is_nameless || give_name(output, err));
    if (fclose(output->stream) != 0 && ok)
        ok = error_system(err, "write it", output->path, errno);
    if (ok && rename(output->temporary, output->path) != 0)
        ok = error_system(err, "write it", output->path, errno);
    if (!ok && !output->is_nameless)
        unlink(output->temporary);
    release(output);
    return ok;
}

void output_discard(struct output *output)
{
    if (output->stream)
        fclose(output->stream);
    if (output->stream && !output->is_nameless)
        unlink(output->temporary);
    release(output);
}

bool output_write_file(const char *path, const void *bytes, size_t length, struct error *err)
{
    struct output output;
    if (!output_open(&output, path, err))
        return false;
    if (length)
        fwrite(bytes, 1, length, output.stream);
    return output_commit(&output, err);
}
