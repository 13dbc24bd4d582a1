#include "simulate/build/translation_units.h"

#include "base/input/input.h"
#include "base/os/output.h"
#include "base/os/path.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Each unit parses the design's headers again, and a large one keeps only one core busy. Below
 * SMALL_DESIGN_BYTES, a second unit costs more than optimising the start-up code does. */
enum { SMALL_DESIGN_BYTES = 150 << 10, LEAST_UNIT_BYTES = 600 << 10, MOST_UNITS = 16 };
/* With nothing to optimise, the headers are much of the work. These keep the memory in bounds. */
enum { LEAST_UNOPTIMIZED_UNITS = 4 };

struct units {
    char *folder;
    size_t count, most;
    uint64_t unit_bytes;
    bool is_large; /* so that ccache is worth its time */
};

static uint64_t file_bytes(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static bool write_unit(struct units *units, const char *kind, struct text *content,
                       struct error *err)
{
    char *path = mem_format("%s/%s_%zu.cpp", units->folder, kind, units->count++);
    bool ok = output_write_file(path, content->data, content->length, err);
    text_clear(content);
    free(path);
    return ok;
}

/* `first` starts each unit, and `last` ends the last one. */
static bool write_group(struct units *units, const struct strings *files, const char *first,
                        const char *last, struct error *err)
{
    struct text content = {0};
    uint64_t bytes = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        bool is_last = i + 1 == files->count;
        text_format(&content, "%s#include \"../%s\"\n%s", content.length ? "" : first,
                    path_name(files->items[i]), is_last ? last : "");
        bytes += file_bytes(files->items[i]);
        if (is_last || bytes >= units->unit_bytes) {
            ok = write_unit(units, units->is_large ? "large" : "design", &content, err);
            bytes = 0;
        }
    }
    text_free(&content);
    return ok;
}

/* The compiler says so if it is missing. The caller frees the text. */
static char *generated_text(const char *objects, const char *name)
{
    char *path = path_join(objects, name);
    struct text code = {0};
    struct error ignored;
    input_read_text_file(path, SIZE_MAX, &code, &ignored);
    free(path);
    return text_take(&code);
}

/* sim/model.cpp, after what it must know before it makes the model. The caller frees the text. */
static char *model_lines(const char *objects)
{
    static const char mark[] = "::threads() const { return ";
    char *model = generated_text(objects, "Vdesign.cpp"),
         *symbols = generated_text(objects, "Vdesign__Syms.h");
    const char *threads = strstr(model, mark);
    char *lines = mem_format("#define DESIGN_THREADS %lu\n#define DESIGN_DUMPS %d\n"
                             "#include \"../harness/model.cpp\"\n",
                             threads ? strtoul(threads + strlen(mark), NULL, 10) : 1,
                             strstr(symbols, "__Vm_dumperp") != NULL);
    free(model);
    free(symbols);
    return lines;
}

static bool is_generated_code(const char *path)
{
    return string_starts_with(path_name(path), "Vdesign") && string_ends_with(path, ".cpp");
}

static bool runs_only_once(const char *path)
{
    return string_ends_with(path, "__Slow.cpp") || strstr(path_name(path), "__Syms");
}

static bool write_design(struct units *units, const char *objects, bool optimizes,
                         struct error *err)
{
    /* With -O0 on the command line, the compiler would not take the precompiled header. */
    static const char unoptimized[] = "#pragma GCC optimize(\"O0\")\n";
    struct strings files = {0}, every_cycle = {0}, once = {0};
    bool ok = path_list_files(objects, &files, err);
    uint64_t bytes = 0;
    for (size_t i = 0; i < files.count; i++)
        bytes += is_generated_code(files.items[i]) ? file_bytes(files.items[i]) : 0;
    for (size_t i = 0; i < files.count; i++)
        if (is_generated_code(files.items[i]))
            strings_add(bytes > SMALL_DESIGN_BYTES && runs_only_once(files.items[i]) ? &once
                                                                                     : &every_cycle,
                        files.items[i]);
    units->unit_bytes = MAX(bytes / units->most, LEAST_UNIT_BYTES);
    units->is_large = bytes > 2 * (uint64_t)LEAST_UNIT_BYTES;
    char *model = model_lines(objects);
    ok = ok && write_group(units, &every_cycle, optimizes ? "" : unoptimized, model, err) &&
         write_group(units, &once, unoptimized, "", err);
    free(model);
    strings_free(&files);
    strings_free(&every_cycle);
    strings_free(&once);
    return ok;
}

bool translation_units_write(const char *objects, const struct strings *c_sources, bool optimizes,
                             size_t jobs, struct error *err)
{
    struct units units = {.folder = path_join(objects, "units"),
                          .most = optimizes ? MOST_UNITS
                                            : MIN(MAX(jobs, LEAST_UNOPTIMIZED_UNITS), MOST_UNITS)};
    struct text content = {0};
    bool ok = path_make_folders(units.folder, err) && write_design(&units, objects, optimizes, err);
    for (size_t i = 0; ok && i < c_sources->count; i++) {
        text_format(&content, "#include \"%s\"\n", c_sources->items[i]);
        ok = write_unit(&units, "user", &content, err);
    }
    text_free(&content);
    free(units.folder);
    return ok;
}
