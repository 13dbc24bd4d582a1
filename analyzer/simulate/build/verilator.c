#include "simulate/build/verilator.h"

#include "base/input/input.h"
#include "base/os/output.h"
#include "base/os/path.h"
#include "base/os/process.h"
#include "rtl/finn.h"
#include "simulate/build/probe_binding.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_LIST = 64 << 20, QUOTED_LINES = 24, QUOTED_WARNINGS = 6 };

static const char GAUGE_FILE[] = "fifo_gauge.sv";
static const struct config_query DESIGN = {.section = "design"};

/* A design's own fifo_gauge.sv, such as FINN's, is replaced by ours. */
static void add_source(struct strings *argv, const char *folder, const char *path)
{
    if (strcmp(path_name(path), GAUGE_FILE) != 0)
        strings_adopt(argv, path_join(path[0] == '$' ? "" : folder, path));
}

static void add_list_line(struct strings *argv, const char *folder, char *line)
{
    struct strings words = {0};
    char *comment = strstr(line, "//");
    if (comment && (comment == line || isspace((unsigned char)comment[-1])))
        *comment = '\0';
    strings_split_quoted(&words, string_trim(line)[0] == '#' ? "" : line);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        size_t flag = string_starts_with(word, "+incdir+") ? strlen("+incdir+")
                      : string_starts_with(word, "-I")     ? 2
                                                           : 0;
        bool is_value = i > 0 && words.items[i - 1][0] == '-' && strlen(words.items[i - 1]) > 2 &&
                        !strchr(word, '.');
        if (flag) {
            char *path = path_join(word[flag] == '$' ? "" : folder, word + flag);
            strings_adopt(argv, mem_format("-I%s", path));
            free(path);
        } else if (word[0] == '-' || word[0] == '+' || is_value) {
            strings_add(argv, word);
        } else {
            add_source(argv, folder, word);
        }
    }
    strings_free(&words);
}

/* Verilator reads a list itself, unless a gauge has to be taken out of it. */
static bool add_file_list(struct strings *argv, const char *path, struct error *err)
{
    struct text content = {0};
    bool ok = input_read_text_file(path, LARGEST_LIST, &content, err);
    if (strstr(text_string(&content), GAUGE_FILE) || strstr(text_string(&content), ".c")) {
        struct strings lines = {0};
        char *folder = path_folder(path);
        strings_split(&lines, content.data, "\r\n");
        for (size_t i = 0; i < lines.count; i++)
            add_list_line(argv, folder, lines.items[i]);
        strings_free(&lines);
        free(folder);
    } else {
        strings_add(argv, "-F");
        strings_add(argv, path);
    }
    text_free(&content);
    return ok;
}

static void add_each(struct strings *argv, const struct config *config, const char *key,
                     const char *flag)
{
    struct strings items = {0};
    config_list(config, DESIGN, key, &items);
    for (size_t i = 0; i < items.count; i++)
        strings_adopt(argv, mem_format("%s%s", flag, items.items[i]));
    strings_free(&items);
}

/* Verilator reads a value that is not in quotes as a number, whatever it is. */
static void add_parameters(struct strings *argv, const struct config *config)
{
    struct strings items = {0};
    config_list(config, DESIGN, "parameters", &items);
    for (size_t i = 0; i < items.count; i++) {
        const char *item = items.items[i], *value = strchr(item, '=') + 1,
                   *digits = value + (*value == '-');
        bool is_number = (isdigit((unsigned char)*digits) || *digits == '\'') &&
                         !digits[strspn(digits, "0123456789abcdefABCDEFxXzZ_'.sShHoO+-")];
        const char *quote = is_number || *value == '"' ? "" : "\"";
        strings_adopt(argv,
                      mem_format("-G%.*s%s%s%s", (int)(value - item), item, quote, value, quote));
    }
    strings_free(&items);
}

static void add_sources(struct strings *argv, const struct config *config)
{
    struct strings sources = {0};
    config_list(config, DESIGN, "sources", &sources);
    for (size_t i = 0; i < sources.count; i++)
        add_source(argv, "", sources.items[i]);
    /* So that a file can include its neighbour. */
    for (size_t i = 0; i < sources.count; i++) {
        char *folder = path_folder(sources.items[i]), *flag = mem_format("-I%s", folder);
        if (!strings_contain(argv, flag))
            strings_add(argv, flag);
        free(flag);
        free(folder);
    }
    strings_free(&sources);
}

bool verilator_arguments(const struct config *config, const char *home, struct strings *argv,
                         struct error *err)
{
    strings_split(argv,
                  "verilator --prefix Vdesign -O3 --assert --timing --timescale 1ns/1ps -Wno-fatal "
                  "--output-split-cfuncs 2000 --no-MMD -DFLOWGAUGE -D" FINN_SIMULATION_DEFINE
                  " --top-module",
                  " ");
    strings_add(argv, config->design.top);
    /* That logger is a third of a gauge's code, so it gets a build of its own. */
    if (config->log.writer == WRITER_FWRITE)
        strings_add(argv, "-DFLOWGAUGE_FWRITE");
    add_each(argv, config, "includes", "-I");
    add_each(argv, config, "defines", "-D");
    add_parameters(argv, config);
    add_each(argv, config, "verilator_flags", "");
    strings_adopt(argv, mem_format("%s/rtl/%s", home, GAUGE_FILE));

    struct strings lists = {0};
    bool ok = true;
    config_list(config, DESIGN, "file_lists", &lists);
    for (size_t i = 0; ok && i < lists.count; i++)
        ok = add_file_list(argv, lists.items[i], err);
    strings_free(&lists);
    add_sources(argv, config);
    /* Last, so that a stream_fifo of the user's own comes before ours. */
    strings_add(argv, "-y");
    strings_adopt(argv, mem_format("%s/rtl", home));
    return ok;
}

struct transcript {
    FILE *log;
    struct text errors;
    size_t error_lines;
    struct verilator_warnings *warnings;
    bool in_error;
};

/* A gauge that is wired wrongly gives wrong depths with no other sign. */
static bool concerns_gauge_port(const char *line)
{
    static const char *const ports[] = {"'idat'", "'ivld'", "'irdy'", "'odat'", "'ovld'", "'ordy'"};
    bool is_named = false;
    for (size_t i = 0; i < COUNT_OF(ports); i++)
        is_named |= strstr(line, ports[i]) != NULL;
    return is_named && (strstr(line, "missing pin") || strstr(line, "port connection"));
}

static bool on_line(void *context, const char *line)
{
    struct transcript *transcript = context;
    fprintf(transcript->log, "%s\n", line);
    struct verilator_warnings *warnings = transcript->warnings;
    if (warnings && string_starts_with(line, "%Warning")) {
        warnings->count++;
        if (concerns_gauge_port(line) && warnings->quoted++ < QUOTED_WARNINGS)
            text_format(&warnings->on_gauge_ports, "\n%.300s", line);
    }
    if (line[0] != ' ')
        transcript->in_error =
            (string_starts_with(line, "%Error") && !strstr(line, "Exiting due to") &&
             !strstr(line, "Command Failed")) ||
            strstr(line, "error:") || strstr(line, "undefined reference") || strstr(line, "ld: ") ||
            strstr(line, "ld.gold: ");
    if (transcript->in_error && !strstr(line, "verilator.org") &&
        transcript->error_lines++ < QUOTED_LINES)
        text_format(&transcript->errors, "%.300s\n", line);
    return false;
}

bool verilator_run_step(const struct strings *argv, const char *folder, const char *log_path,
                        struct verilator_warnings *warnings, struct error *err)
{
    /* What a calling make or shell set for another build must not change this cached one. */
    static const char *const unset[] = {"MAKEFLAGS", "MFLAGS",   "MAKELEVEL", "CFLAGS",
                                        "CXXFLAGS",  "CPPFLAGS", "LDFLAGS",   "GNUMAKEFLAGS",
                                        "MAKEFILES", NULL};
    struct output log;
    if (!output_open(&log, log_path, err))
        return false;
    struct transcript transcript = {.log = log.stream, .warnings = warnings};
    struct process_spec spec = {.argv = (const char *const *)argv->items,
                                .folder = folder,
                                .unset = unset,
                                .on_line = on_line,
                                .context = &transcript};
    struct process_result result;
    struct error log_failure;
    bool ok = process_run(&spec, &result, err), logged = output_commit(&log, &log_failure);
    const char *output = text_string(&result.output),
               *tail = output + (result.output.length - MIN(result.output.length, 1500));
    if (ok && result.stopped)
        ok = error_set(err, "interrupted while building");
    else if (ok && result.signal)
        ok = error_set(err,
                       "%s ended on the signal '%s'; check that memory is not short, and run "
                       "again. All that it printed is in %s",
                       argv->items[0], strsignal(result.signal), log_path);
    else if (ok && result.exit_code != 0)
        ok = error_set(err,
                       "%s could not build the design:\n%.3000s\nMend that and run again. All that "
                       "it printed is in %s",
                       argv->items[0], transcript.errors.length ? transcript.errors.data : tail,
                       log_path);
    else if (ok && !logged)
        ok = error_set(err, "%s", log_failure.message);

    text_free(&result.output);
    text_free(&transcript.errors);
    return ok;
}

bool verilator_check_made(const char *tool, const char *objects, const char *name,
                          struct error *err)
{
    char *path = path_join(objects, name);
    bool is_there = path_is_file(path);
    free(path);
    return is_there ||
           error_set(err, "%s reported no error, but did not make '%s'; check the one on PATH",
                     tool, name);
}

bool verilator_is_c_source(const char *path)
{
    static const char *const endings[] = {".c", ".cc", ".cpp", ".cxx", ".sp"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (string_ends_with(path, endings[i]))
            return true;
    return false;
}

bool verilator_list_inputs(const char *objects, const char *folder, struct strings *inputs,
                           struct error *err)
{
    char *path = path_join(objects, "Vdesign__verFiles.dat");
    struct text content = {0};
    struct strings lines = {0};
    bool ok = input_read_text_file(path, LARGEST_LIST, &content, err);
    strings_split(&lines, text_string(&content), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        char *line = lines.items[i], *name = strchr(line, '"'), *end = strrchr(line, '"');
        if (line[0] != 'S' || !name || end == name)
            continue;
        *end = '\0';
        char *after_hash = strstr(name, "\" \"");    /* Newer releases put a hash first. */
        if (!string_ends_with(name, "/" PROBE_FILE)) /* which the build itself writes */
            strings_adopt(inputs, path_join(folder, after_hash ? after_hash + 3 : name + 1));
    }
    strings_free(&lines);
    text_free(&content);
    free(path);
    return ok;
}
