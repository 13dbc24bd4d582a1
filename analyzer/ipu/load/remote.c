#include "ipu/load/remote.h"

#include "base/os/interrupt.h"
#include "base/os/output.h"
#include "base/os/path.h"
#include "base/os/process.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define START "flowgauge-files-follow"

enum { NO_SUCH_PATH = 66, SSH_FAILED = 255, COPY_BYTES = 64 * 1024 };

/* Both scripts are one line with no '!', so that any login shell passes them on unchanged.
 * A file is sent as "<size> <bytes sent> <name>\0" and those bytes. One that is not read is only
 * listed, and none is sent unless its name or its first bytes suggest a report's. */
static const char send_files[] =
    "all=$1; shift; for f; do case $all$f in "
    "y*|*.pop|*.pop_cache|*.cbor|*.json|*/archive.a|*.capnp) ;; *) case $(od -An -tx1 -N10 <\"$f\" "
    "| tr -d \" \\n\") in 53514c69746520*|a268636f6e74*|213c617263683e0a745f) ;; *) continue;; "
    "esac;; esac; size=$(wc -c <\"$f\") || exit 1; sent=$size; case $f in *.capnp) sent=0;; esac; "
    "printf \"%d %d %s\\\\000\" $size $sent \"$f\"; [ $sent -eq 0 ] || head -c $sent <\"$f\" || "
    "exit 1; done";
static const char find_files[] =
    "if [ -d \"$1\" ]; then cd \"$1\" || exit 1; echo " START
    " folder; find -L . -name \".?*\" -prune -o -type f -exec sh -c \"$2\" sh n {} +; elif [ -f "
    "\"$1\" ]; then echo " START " file; sh -c \"$2\" sh y \"$1\"; else exit 66; fi";

/* The colon after the host, which may be an IPv6 address in brackets. */
static const char *find_colon(const char *operand)
{
    const char *at = operand + strcspn(operand, ":/[");
    if (*at == '[' && (at == operand || at[-1] == '@') && strchr(at, ']'))
        at = strchr(at, ']') + 1;
    return *at == ':' && at > operand ? at : NULL;
}

bool remote_is_named(const char *operand)
{
    return find_colon(operand) && !path_exists(operand);
}

static void append_quoted(struct text *command, const char *word)
{
    text_append(command, " '");
    for (; *word; word++) {
        if (*word == '\'')
            text_append(command, "'\\''");
        else
            text_append_bytes(command, word, 1);
    }
    text_append(command, "'");
}

/* ssh starts in the home folder, so "~/" is dropped; "./" keeps a name from being an option. */
static char *command_for(const char *path)
{
    if (strcmp(path, "~") == 0 || string_starts_with(path, "~/"))
        path += 1 + strspn(path + 1, "/");
    char *safe = mem_format("%s%s", path[0] == '/' ? "" : "./", path);
    const char *words[] = {find_files, "sh", safe, send_files};
    struct text command = {0};
    text_append(&command, "sh -c");
    for (size_t i = 0; i < COUNT_OF(words); i++)
        append_quoted(&command, words[i]);
    free(safe);
    return text_take(&command);
}

static bool run_ssh(const char *operand, const char *stream, struct error *err)
{
    const char *colon = find_colon(operand);
    struct text host = {0};
    for (const char *at = operand; at < colon; at++)
        if (*at != '[' && *at != ']')
            text_append_bytes(&host, at, 1);
    char *command = command_for(colon + 1);
    const char *argv[] = {"ssh", "-T", "--", text_string(&host), command, NULL};
    struct process_spec spec = {.argv = argv, .stdout_path = stream, .needs_terminal = true};
    struct process_result result;
    bool ok = process_run(&spec, &result, err);
    const char *said = result.output.length ? string_trim(result.output.data) : "it gave no reason";
    if (ok && (result.stopped || interrupt_signal()))
        ok = error_at(err, operand, 0, "the copy was interrupted");
    else if (ok && result.exit_code == NO_SUCH_PATH)
        ok = error_at(err, operand, 0, "that host has no such file or folder; check the path");
    else if (ok && result.exit_code == SSH_FAILED)
        ok = error_at(err, operand, 0,
                      "ssh failed: %s; check that 'ssh %s' works, or start a local path with ./",
                      said, text_string(&host));
    else if (ok && result.exit_code != 0)
        ok = error_at(err, operand, 0, "the copy failed: %s; check that you may read it there",
                      said);
    text_free(&result.output);
    text_free(&host);
    free(command);
    return ok;
}

/* Skips whatever the login scripts printed. */
static bool find_start(FILE *in, bool *is_folder)
{
    char line[PATH_MAX];
    while (fgets(line, sizeof line, in)) {
        *is_folder = string_ends_with(line, START " folder\n");
        if (*is_folder || string_ends_with(line, START " file\n"))
            return true;
    }
    return false;
}

/* Returns the name, inside `header`, or NULL. */
static const char *read_header(FILE *in, char *header, size_t capacity, uint64_t *size,
                               uint64_t *sent)
{
    size_t length = 0;
    for (int byte; (byte = fgetc(in)) != 0; header[length++] = (char)byte)
        if (byte == EOF || length == capacity - 1)
            return NULL;
    header[length] = '\0';
    char *end;
    *size = strtoull(header, &end, 10);
    *sent = strtoull(end, &end, 10);
    return *end == ' ' && *sent <= *size && *size <= IPU_MOST_AMOUNT ? end + 1 : NULL;
}

static bool copy_file(FILE *in, uint64_t size, uint64_t sent, const char *path, const char *name,
                      struct error *err)
{
    struct output output;
    if (!output_open(&output, path, err))
        return false;
    char bytes[COPY_BYTES];
    for (size_t length; sent && (length = fread(bytes, 1, MIN(sent, sizeof bytes), in));
         sent -= length)
        fwrite(bytes, 1, length, output.stream);
    if (sent) {
        output_discard(&output);
        return error_at(err, name, 0, "only part of it arrived; try again");
    }
    return output_commit(&output, err) &&
           (truncate(path, (off_t)size) == 0 || error_system(err, "write it", path, errno));
}

/* The copies are numbered, so that no name from the remote host decides where we write. */
static bool split_stream(FILE *in, const char *operand, struct remote_copy *copy, struct error *err)
{
    bool understood = find_start(in, &copy->is_folder);
    for (int next; understood && (next = fgetc(in)) != EOF;) {
        char header[2 * PATH_MAX];
        uint64_t size, sent;
        ungetc(next, in);
        const char *name = read_header(in, header, sizeof header, &size, &sent);
        if (!(understood = name && (!copy->is_folder || string_starts_with(name, "./"))))
            break;
        bool joined = string_ends_with(operand, "/") || string_ends_with(operand, ":");
        size_t file = copy->paths.count;
        strings_adopt(&copy->paths, mem_format("%s/%zu", copy->folder, file));
        strings_adopt(&copy->names,
                      mem_format("%s%s", operand, copy->is_folder ? name + 1 + joined : ""));
        if (!copy_file(in, size, sent, copy->paths.items[file], copy->names.items[file], err))
            return false;
    }
    return understood || error_at(err, operand, 0,
                                  "the host's answer was not understood; it must allow commands, "
                                  "and have sh, find, od, wc and head");
}

bool remote_unpack(const char *stream, const char *operand, struct remote_copy *copy,
                   struct error *err)
{
    FILE *in = fopen(stream, "rb");
    if (!in)
        return error_system(err, "read it", stream, errno);
    bool ok = split_stream(in, operand, copy, err);
    fclose(in);
    return ok;
}

bool remote_fetch(const char *operand, struct remote_copy *copy, const struct progress *progress,
                  struct error *err)
{
    const char *temporary = getenv("TMPDIR");
    char *folder = path_join(temporary && *temporary ? temporary : "/tmp", "flowgauge-XXXXXX");
    *copy = (struct remote_copy){0};
    if (!mkdtemp(folder)) {
        error_write_system(err, "make the folder", folder, errno);
        free(folder);
        return false;
    }
    copy->folder = folder;
    char *stream = path_join(folder, "stream");
    progress_say(progress, "Fetching %s", operand);
    bool ok = run_ssh(operand, stream, err) && remote_unpack(stream, operand, copy, err);
    free(stream);
    return ok;
}

void remote_remove(struct remote_copy *copy)
{
    struct error ignored;
    if (copy->folder)
        path_remove_tree(copy->folder, &ignored);
    free(copy->folder);
    strings_free(&copy->paths);
    strings_free(&copy->names);
}
