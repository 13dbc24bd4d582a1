#include "fifo/vcd/waveform_source.h"

#include "base/os/path.h"
#include "base/os/process.h"
#include "rtl/pin_names.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SNIFFED_BYTES = 256 };

enum format { FORMAT_OTHER, FORMAT_VCD, FORMAT_FST, FORMAT_GHW };

struct converter {
    char *path;
    int pipe_end;
    pthread_t thread;
    bool started;
    struct process_result result;
    struct error err;
};

/* An FST file opens with its header block, of 329 bytes, or with the block that packs it whole. */
static enum format format_of(const char *path)
{
    static const char fst_header[] = {0, 0, 0, 0, 0, 0, 0, 1, 0x49}, fst_packed[] = {'\xFE', 0, 0};
    char start[SNIFFED_BYTES + 1] = {0};
    size_t length = 0;
    struct error ignored;
    struct input *input = path_is_file(path) ? input_open_text(path, &ignored) : NULL;
    if (input && !input_read(input, start, SNIFFED_BYTES, &length, &ignored))
        length = 0;
    input_close(input);
    if (length && (memcmp(start, fst_header, sizeof fst_header) == 0 ||
                   memcmp(start, fst_packed, sizeof fst_packed) == 0))
        return FORMAT_FST;
    if (string_starts_with(start, "GHDLwave\n"))
        return FORMAT_GHW;
    if (start[strspn(start, " \t\r\n")] == '$' || pin_name_matches("\\.vcd(\\.gz)?$", path))
        return FORMAT_VCD;
    return pin_name_matches("\\.fst$", path) ? FORMAT_FST : FORMAT_OTHER;
}

bool is_waveform(const char *path)
{
    return strcmp(path, "-") != 0 && !path_is_folder(path) && format_of(path) != FORMAT_OTHER;
}

static void *convert(void *context)
{
    struct converter *converter = context;
    char *out = mem_format("/dev/fd/%d", converter->pipe_end),
         *file = path_absolute(converter->path);
    const char *argv[] = {"fst2vcd", "-f", file, NULL};
    converter->started = process_run(&(struct process_spec){.argv = argv, .stdout_path = out},
                                     &converter->result, &converter->err);
    close(converter->pipe_end);
    free(out);
    free(file);
    return NULL;
}

static bool start_converter(struct waveform_source *source, const char *path, struct error *err)
{
    char *program = path_of_program("fst2vcd");
    bool is_there = program != NULL;
    int ends[2];
    free(program);
    if (!is_there)
        return error_at(err, path, 0,
                        "an FST file is read through fst2vcd, which was not found; install the "
                        "package gtkwave, or dump VCD");
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_system(err, "convert it", path, errno);
    struct converter *converter = mem_alloc(1, sizeof *converter);
    *converter = (struct converter){.path = mem_strdup(path), .pipe_end = ends[1]};
    int code = pthread_create(&converter->thread, NULL, convert, converter);
    if (code == 0) {
        char *in = mem_format("/dev/fd/%d", ends[0]);
        source->converter = converter;
        source->input = input_open(in, err);
        free(in);
    } else {
        error_system(err, "convert it", path, code);
        close(ends[1]);
        free(converter->path);
        free(converter);
    }
    close(ends[0]);
    return source->input != NULL;
}

bool waveform_source_open(struct waveform_source *source, const char *path, struct error *err)
{
    *source = (struct waveform_source){0};
    enum format format = strcmp(path, "-") != 0 && path_exists(path) ? format_of(path) : FORMAT_VCD;
    if (format == FORMAT_GHW)
        return error_at(err, path, 0,
                        "this is a GHW file, GHDL's own format, which flowgauge does not read; "
                        "run GHDL with --vcd=FILE or --fst=FILE in place of --wave");
    if (format == FORMAT_FST)
        return start_converter(source, path, err);
    return (source->input = input_open_text(path, err)) != NULL;
}

bool waveform_source_close(struct waveform_source *source, struct error *err)
{
    struct converter *converter = source->converter;
    input_close(source->input); /* which ends a converter that has more to say */
    if (!converter)
        return true;
    pthread_join(converter->thread, NULL);
    bool ok = converter->started || error_set(err, "%s", converter->err.message);
    if (ok && converter->result.exit_code != 0 && converter->result.signal != SIGPIPE)
        ok = error_at(err, converter->path, 0,
                      "fst2vcd could not read it; it may be cut short, so let the simulation end, "
                      "or dump VCD.\n%.500s",
                      text_string(&converter->result.output));
    text_free(&converter->result.output);
    free(converter->path);
    free(converter);
    return ok;
}
