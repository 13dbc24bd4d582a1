#include "simulate/build/variant.h"

#include "base/index.h"
#include "base/os/output.h"
#include "base/os/path.h"
#include "simulate/build/arguments.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* `argument` is -GNAME=VALUE or -DNAME[=VALUE]. */
static void replace_argument(struct strings *argv, char *argument)
{
    struct strings kept = {0};
    size_t length = strcspn(argument, "=");
    for (size_t i = 0; i < argv->count; i++)
        if (strcspn(argv->items[i], "=") != length ||
            strncmp(argv->items[i], argument, length) != 0)
            strings_add(&kept, argv->items[i]);
    strings_adopt(&kept, argument);
    strings_free(argv);
    *argv = kept;
}

void variant_set_values(const struct build_variant *variant, struct strings *argv)
{
    for (size_t i = 0; variant->parameters && i < variant->parameters->count; i++)
        replace_argument(argv, verilator_parameter(variant->parameters->items[i]));
    for (size_t i = 0; variant->defines && i < variant->defines->count; i++)
        replace_argument(argv, mem_format("-D%s", variant->defines->items[i]));
}

uint64_t variant_hash(const struct build_variant *variant, uint64_t hash)
{
    for (size_t i = 0; i < variant->edit_count; i++) {
        const struct source_edit *edit = &variant->edits[i];
        char *path = path_absolute(edit->path),
             *line = mem_format("%s %zu %zu %s", path, edit->offset, edit->length, edit->text);
        hash += hash_bytes(line, strlen(line), 0); /* A sum, since their order means nothing. */
        free(path);
        free(line);
    }
    return hash + variant->quick;
}

/* Not through base/input, which would decode it and so move the offsets. */
static bool read_as_stored(const char *path, struct text *content, struct error *err)
{
    FILE *in = fopen(path, "rbe");
    if (!in)
        return error_system(err, "read it", path, errno);
    char chunk[16 << 10];
    for (size_t length; (length = fread(chunk, 1, sizeof chunk, in)) > 0;)
        text_append_bytes(content, chunk, length);
    bool ok = !ferror(in) || error_system(err, "read it", path, errno);
    fclose(in);
    return ok;
}

static int by_file_and_offset(const void *left, const void *right)
{
    const struct source_edit *a = left, *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : COMPARE(a->offset, b->offset);
}

/* The edits are all of one file, in order. */
static bool write_edited(const struct source_edit *edits, size_t count, const char *path,
                         struct error *err)
{
    struct text stored = {0}, edited = {0};
    bool ok = read_as_stored(edits->path, &stored, err);
    size_t done = 0;
    for (const struct source_edit *edit = edits; ok && edit < edits + count; edit++) {
        if (edit->offset < done || edit->offset > stored.length ||
            edit->length > stored.length - edit->offset) {
            ok = error_at(err, edit->path, 0,
                          "the text to replace at byte %zu is not there; if the file was changed "
                          "during the run, run again",
                          edit->offset);
            break;
        }
        text_append_bytes(&edited, text_string(&stored) + done, edit->offset - done);
        text_append(&edited, edit->text);
        done = edit->offset + edit->length;
    }
    text_append_bytes(&edited, text_string(&stored) + done, stored.length - done);
    ok = ok && output_write_file(path, text_string(&edited), edited.length, err);
    text_free(&stored);
    text_free(&edited);
    return ok;
}

/* As sim/read_source.sh expects: N.edited, and a link N.original to the file that it stands for. */
static bool write_files(const struct source_edit *edits, size_t count, const char *folder,
                        struct error *err)
{
    bool ok = path_make_folders(folder, err);
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        while (end < count && strcmp(edits[end].path, edits[first].path) == 0)
            end++;
        char *edited = mem_format("%s/%zu.edited", folder, first),
             *original = mem_format("%s/%zu.original", folder, first);
        ok = write_edited(edits + first, end - first, edited, err) &&
             (symlink(edits[first].path, original) == 0 ||
              error_system(err, "write it", original, errno));
        free(edited);
        free(original);
    }
    return ok;
}

/* Verilator gives the filter's command to a shell. */
static void append_quoted(struct text *command, const char *word)
{
    text_append(command, " '");
    for (; *word; word++)
        text_append_bytes(command, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    text_append(command, "'");
}

static void add_filter(struct strings *argv, const char *home, const char *folder)
{
    char *script = path_join(home, "sim/read_source.sh");
    struct text command = {0};
    text_append(&command, "sh");
    append_quoted(&command, script);
    append_quoted(&command, folder);
    strings_add(argv, "--pipe-filter");
    strings_adopt(argv, text_take(&command));
    free(script);
}

bool variant_overlay(const struct build_variant *variant, const char *home, const char *objects,
                     struct strings *argv, struct error *err)
{
    if (!variant->edit_count)
        return true;
    if (strings_contain(argv, "--pipe-filter") || strings_contain(argv, "-pipe-filter"))
        return error_set(err, "a design with a --pipe-filter of its own cannot be rebuilt with "
                              "other depths; give the filtered files as its sources");
    struct strings paths = {0};
    struct source_edit *edits = NULL;
    size_t count = 0;
    for (size_t i = 0; i < variant->edit_count; i++) {
        struct source_edit edit = variant->edits[i];
        strings_adopt(&paths, path_absolute(edit.path));
        edit.path = paths.items[i];
        *ARRAY_PUSH(edits, count) = edit;
    }
    array_sort(edits, count, sizeof *edits, by_file_and_offset);
    char *folder = path_join(objects, "edits");
    bool ok = write_files(edits, count, folder, err);
    add_filter(argv, home, folder);
    free(folder);
    free(edits);
    strings_free(&paths);
    return ok;
}
