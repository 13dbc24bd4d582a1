#include "base/output.h"

#include "base/path.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

bool output_open(struct output *output, const char *path, struct error *err)
{
    const char *name = path_name(path);
    *output = (struct output){
        .path = mem_strdup(path),
        .temporary =
            mem_format("%.*s.%.200s.%ld.part", (int)(name - path), path, name, (long)getpid()),
    };
    output->stream = fopen(output->temporary, "wbe");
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
    bool ok = output_flush(output->stream, output->path, err);
    if (fclose(output->stream) != 0 && ok)
        ok = error_system(err, "write it", output->path, errno);
    if (ok && rename(output->temporary, output->path) != 0)
        ok = error_system(err, "write it", output->path, errno);
    if (!ok)
        unlink(output->temporary);
    release(output);
    return ok;
}

void output_discard(struct output *output)
{
    if (output->stream) {
        fclose(output->stream);
        unlink(output->temporary);
    }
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
