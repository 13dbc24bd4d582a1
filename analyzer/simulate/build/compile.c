#include "simulate/build/compile.h"

#include "base/index.h"
#include "base/input/input.h"
#include "base/os/folder_lock.h"
#include "base/os/path.h"
#include "simulate/build/build_cache.h"
#include "simulate/build/build_manifest.h"
#include "simulate/build/translation_units.h"
#include "simulate/build/verilator.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Both times grow with the size of the design, so that cancels out. */
enum optimization optimization_for(uint64_t cycles)
{
    return cycles < 100000    ? OPTIMIZE_NOTHING
           : cycles < 3000000 ? OPTIMIZE_LIGHTLY
                              : OPTIMIZE_FULLY;
}

/* `product` is a file that shows that make did its work. */
static bool run_make(const struct compilation *compilation, const char *target, const char *product,
                     struct error *err)
{
    struct strings argv = {0};
    strings_split(&argv, "make -r -f harness/harness.mk", " ");
    strings_add(&argv, target);
    strings_adopt(&argv, mem_format("-j%zu", MAX(compilation->jobs, 1)));
    if (compilation->optimization != OPTIMIZE_FULLY)
        strings_add(&argv, "OPTIMIZE=-Og");
    bool ok = verilator_run_step(&argv, compilation->objects, compilation->log_path, NULL, err) &&
              verilator_check_made("make", compilation->objects, product, err);
    strings_free(&argv);
    return ok;
}

struct toolchain {
    uint64_t key;          /* of the runtime: Verilator, the harness, the compilers and flags */
    struct strings shared; /* the runtime's files that this design needs */
};

static bool read_toolchain(const struct compilation *compilation, struct toolchain *toolchain,
                           struct strings *compilers, struct error *err)
{
    char *path = path_join(compilation->objects, "toolchain.txt");
    struct text content = {0};
    struct strings lines = {0};
    bool ok = run_make(compilation, "toolchain", "toolchain.txt", err) &&
              input_read_text_file(path, SIZE_MAX, &content, err);
    strings_split(&lines, text_string(&content), "\n");
    toolchain->key = compilation->tools;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *value = line + strcspn(line, " ");
        value += *value == ' ';
        if (string_starts_with(line, "shared ")) {
            strings_add(&toolchain->shared, value);
            continue;
        }
        if (string_starts_with(line, "program ")) {
            strings_add(compilers, value);
            toolchain->key ^= build_manifest_program_hash(value);
        }
        toolchain->key = hash_bytes(line, strlen(line), toolchain->key);
    }
    strings_free(&lines);
    text_free(&content);
    free(path);
    return ok;
}

/* Says whether `to` has them all. One that cannot be shared is only compiled again. */
static bool share_files(const struct strings *names, const char *from, const char *to)
{
    bool has_all = true;
    for (size_t i = 0; i < names->count; i++) {
        char *source = path_join(from, names->items[i]), *target = path_join(to, names->items[i]);
        struct error ignored;
        has_all &= path_exists(target) || build_cache_link(source, target, &ignored);
        free(source);
        free(target);
    }
    return has_all;
}

/* Verilator's library, the harness and the precompiled header take ten times as long to compile as
 * a small design. The lock makes builds that start together compile them once. */
static bool provide_runtime(const struct compilation *compilation,
                            const struct toolchain *toolchain, struct error *err)
{
    char *cached = mem_format("%s/runtime-%016" PRIx64, compilation->cache, toolchain->key),
         *own = path_join(compilation->objects, "runtime"),
         *header = path_join(compilation->objects, "harness/precompiled.hpp"),
         *beside = path_join(own, "precompiled.hpp");
    int lock = folder_lock(cached, FOLDER_LOCK_UNTIL_FREE, compilation->progress, err);
    bool ok = lock >= 0 && path_make_folders(own, err) && build_cache_link(header, beside, err);
    if (ok && !share_files(&toolchain->shared, cached, own) &&
        (ok = run_make(compilation, "shared", "runtime/verilated.o", err)))
        share_files(&toolchain->shared, own, cached);
    build_cache_note_use(cached);
    if (lock >= 0)
        close(lock);
    free(cached);
    free(own);
    free(header);
    free(beside);
    return ok;
}

/* Adds the prerequisites in a rule that the compiler or the linker wrote, but for our own files. */
static void add_prerequisites(const char *rules, const char *objects, struct strings *paths)
{
    struct text word = {0};
    for (const char *at = rules; *at && *at != '\n'; at++) {
        bool is_escaped =
            (at[0] == '\\' && at[1] && strchr(" #\n", at[1])) || (at[0] == '$' && at[1] == '$');
        at += is_escaped;
        if (*at != '\n' && (*at != ' ' || is_escaped))
            text_append_bytes(&word, at, 1);
        if (*at == '\n' || !at[1] || strchr(" \n", at[1])) {
            if (text_string(&word)[0] == '/' && !string_starts_with(word.data, objects))
                strings_add(paths, word.data);
            text_clear(&word);
        }
    }
    text_free(&word);
}

static bool list_what_was_read(const char *objects, struct build_inputs *inputs, struct error *err)
{
    char *units = path_join(objects, "units");
    struct strings files = {0};
    bool ok = path_list_files(units, &files, err);
    for (size_t i = 0; ok && i < files.count; i++) {
        struct text rules = {0};
        bool is_of_linker = string_ends_with(files.items[i], "/program.d");
        if (string_ends_with(files.items[i], ".d") &&
            (ok = input_read_text_file(files.items[i], SIZE_MAX, &rules, err)))
            add_prerequisites(text_string(&rules), objects,
                              is_of_linker ? &inputs->programs : &inputs->files);
        text_free(&rules);
    }
    strings_free(&files);
    free(units);
    return ok;
}

bool compile_program(const struct compilation *compilation, const char *program,
                     struct build_inputs *inputs, struct error *err)
{
    struct toolchain toolchain = {0};
    char *made = path_join(compilation->objects, "program");
    bool ok = read_toolchain(compilation, &toolchain, &inputs->programs, err) &&
              provide_runtime(compilation, &toolchain, err) &&
              translation_units_write(compilation->objects, compilation->c_sources,
                                      compilation->optimization != OPTIMIZE_NOTHING,
                                      compilation->jobs, err) &&
              run_make(compilation, "program", "program", err) &&
              list_what_was_read(compilation->objects, inputs, err) &&
              (rename(made, program) == 0 || error_system(err, "write it", program, errno));
    strings_free(&toolchain.shared);
    free(made);
    return ok;
}
