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
    for (size_t i = 0; i < variant->edits->parameters.count; i++)
        replace_argument(argv, verilator_parameter(variant->edits->parameters.items[i]));
    for (size_t i = 0; i < variant->edits->defines.count; i++)
        replace_argument(argv, mem_format("-D%s", variant->edits->defines.items[i]));
}

uint64_t variant_hash(const struct build_variant *variant, uint64_t hash)
{
    for (size_t i = 0; i < variant->edits->count; i++) {
        const struct edit *edit = &variant->edits->items[i];
        if (edit->is_in_config)
            continue;
        char *line =
            mem_format("%s %zu %zu %s", edit->path, edit->offset, edit->length, edit->text);
        hash += hash_bytes(line, strlen(line), 0); /* A sum, since their order means nothing. */
        free(line);
    }
    return hash + variant->optimization;
}

bool variant_check_legal(const struct build_variant *variant, const struct netlist *netlist,
                         const char *lint, struct error *err)
{
    if (!variant->tolerated)
        return true;
    struct objections objections = {0};
    objections_find(&objections, netlist, lint);
    const char *objection = objections_first_new(&objections, variant->tolerated);
    bool ok = !objection || error_set(err, "%s", objection);
    objections_free(&objections);
    return ok;
}

/* As sim/read_source.sh expects: N.edited, and a link N.original to the file that it stands for. */
static bool write_file(const struct edits *edits, const char *path, const char *folder,
                       size_t number, struct error *err)
{
    struct text before = {0}, after = {0};
    char *edited = mem_format("%s/%zu.edited", folder, number),
         *original = mem_format("%s/%zu.original", folder, number);
    bool ok = edits_apply(edits, path, &before, &after, err) &&
              output_write_file(edited, text_string(&after), after.length, err) &&
              (symlink(path, original) == 0 || error_system(err, "write it", original, errno));
    text_free(&before);
    text_free(&after);
    free(edited);
    free(original);
    return ok;
}

/* Verilator gives the filter's command to a shell. */
static void add_filter(struct strings *argv, const char *home, const char *folder)
{
    char *script = path_join(home, "sim/read_source.sh");
    struct text command = {0};
    text_append(&command, "sh ");
    text_append_shell_word(&command, script);
    text_append(&command, " ");
    text_append_shell_word(&command, folder);
    strings_add(argv, "--pipe-filter");
    strings_adopt(argv, text_take(&command));
    free(script);
}

bool variant_overlay(const struct build_variant *variant, const char *home, const char *objects,
                     struct strings *argv, struct error *err)
{
    struct strings paths = {0};
    edits_list_files(variant->edits, false, &paths);
    if (!paths.count)
        return true;
    char *folder = path_join(objects, "edits");
    bool ok = (!strings_contain(argv, "--pipe-filter") && !strings_contain(argv, "-pipe-filter")) ||
              error_set(err, "a design with a --pipe-filter of its own cannot be rebuilt with "
                             "other depths; give the filtered files as its sources");
    ok = ok && path_make_folders(folder, err);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = write_file(variant->edits, paths.items[i], folder, i, err);
    add_filter(argv, home, folder);
    free(folder);
    strings_free(&paths);
    return ok;
}
