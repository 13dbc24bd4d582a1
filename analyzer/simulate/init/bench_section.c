#include "simulate/init/bench_section.h"

#include "base/os/path.h"
#include "simulate/init/ini_writer.h"

#include <stdlib.h>
#include <string.h>

/* Of the longest start of `folder` that is a folder above `file`. That of "/" is 0. */
static size_t shared_length(const char *folder, const char *file)
{
    size_t shared = 0;
    for (size_t i = 0; file[i]; i++) {
        if (file[i] == '/' && (folder[i] == '/' || !folder[i]))
            shared = i;
        if (file[i] != folder[i])
            break;
    }
    return shared;
}

/* Shortens `*length` of `here` to the folder that also holds the sources. We would not copy "/", so
 * a library that shares no other folder stays outside. */
static bool find_root(const char *here, const struct source_set *set, size_t *length,
                      const char **outside, struct error *err)
{
    for (const struct scanned_file *file = set->files; file < set->files + set->file_count;
         file++) {
        char *real = path_absolute(file->path);
        size_t shared = shared_length(here, real);
        free(real);
        if (shared)
            *length = MIN(*length, shared);
        else if (file == set->files)
            return error_at(err, file->path, 0,
                            "the bench runs in a copy of the folder that holds both this and the "
                            "working folder, which would be /; run init in the project's folder");
        else
            *outside = file->path;
    }
    return true;
}

/* `below` leads from the root to the working folder, and starts with '/' unless it is empty. */
static bool write_command(struct text *out, const char *command, const char *below,
                          struct error *err)
{
    struct text whole = {0};
    if (below[0]) {
        text_append(&whole, below[1] == '-' ? "cd ./" : "cd ");
        text_append_shell_word(&whole, below + 1);
        text_append(&whole, " || exit; "); /* && would bind only the command's first part */
    }
    text_append(&whole, command);
    bool ok =
        ini_value(out, "command", whole.data, err) ||
        error_set(err, "%s; put the command in a script, and give --bench that", err->message);
    text_free(&whole);
    if (!below[0])
        return ok;
    text_append(out, "root = ..");
    for (const char *slash = below; (slash = strchr(slash + 1, '/'));)
        text_append(out, "/..");
    ini_end_line(out,
                 "check: this folder has the bench and the sources, and is copied for each trial");
    return ok;
}

static void offer(struct text *out, const char *line, const char *meaning)
{
    text_append(out, line);
    ini_end_line(out, "%s", meaning);
}

static void write_offers(struct text *out, const char *command)
{
    offer(out, "; pass = TEST PASSED", "what the bench must print");
    offer(out, "; fail = mismatch", "what it must not print");
    offer(out, "; waveform = tb/dump.fst",
          "the waveform that it dumps, relative to the copied folder");
    ini_comment(out,
                "A trial may take no more simulated time than with the deepest FIFOs. cocotb's "
                "results file gives that time; for any other bench, 'time' finds it in the "
                "output. With neither, nothing is lowered unless you give --slack any.");
    if (strcasestr(command, "ghdl"))
        offer(out, "time = simulation [a-z]+ @([0-9]+)",
              "check: GHDL prints this at std.env.finish");
    else
        text_append(out, "; time = took ([0-9]+) cycles\n");
}

bool bench_section_write(struct text *out, const char *command, const struct source_set *set,
                         struct error *err)
{
    char *here = path_absolute(".");
    size_t root_length = strlen(here);
    const char *outside = NULL;
    text_append(out, "[bench]\n");
    bool ok = find_root(here, set, &root_length, &outside, err) &&
              write_command(out, command, here + root_length, err);
    if (outside)
        ini_comment(out, "check: %s is outside the folder that is copied, so no trial can edit it.",
                    outside);
    write_offers(out, command);
    free(here);
    return ok;
}
