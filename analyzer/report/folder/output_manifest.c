#include "report/folder/output_manifest.h"

#include "base/csv/csv_reader.h"
#include "base/csv/csv_writer.h"
#include "base/os/output.h"
#include "base/os/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char MANIFEST_NAME[] = ".flowgauge-files";

void output_manifest_adopt(struct output_manifest *manifest, const char *name, const char *owner)
{
    size_t known = manifest->names.count, number = index_add(&manifest->names, name);
    if (number == known)
        manifest->owners = mem_grow(manifest->owners, known, sizeof(char *));
    free(manifest->owners[number]);
    manifest->owners[number] = mem_strdup(owner);
}

static bool on_entry(void *context, const char *const *values, uint64_t line, struct error *err)
{
    const char *name = values[0];
    (void)line, (void)err;
    /* Ignore entries that lead outside the folder. */
    if (name[0] && name[0] != '/' && !string_starts_with(name, "../") && !strstr(name, "/../"))
        output_manifest_adopt(context, name, values[1]);
    return true;
}

bool output_manifest_exists(const char *folder)
{
    char *path = path_join(folder, MANIFEST_NAME);
    bool exists = path_exists(path);
    free(path);
    return exists;
}

bool output_manifest_load(struct output_manifest *manifest, const char *folder, struct error *err)
{
    static const struct csv_field fields[] = {{"file", true}, {"written_by", true}};
    *manifest = (struct output_manifest){.folder = mem_strdup(folder)};
    char *path = path_join(folder, MANIFEST_NAME);
    bool ok = !path_exists(path) ||
              csv_read_own_records(path, fields, COUNT_OF(fields), on_entry, manifest, err);
    free(path);
    return ok;
}

bool output_manifest_save(const struct output_manifest *manifest, struct error *err)
{
    char *path = path_join(manifest->folder, MANIFEST_NAME);
    struct output output;
    bool opened = output_open(&output, path, err);
    free(path);
    if (!opened)
        return false;
    fputs("file,written_by\n", output.stream);
    for (size_t i = 0; i < manifest->names.count; i++) {
        if (manifest->owners[i]) {
            csv_write_text(output.stream, manifest->names.keys[i].bytes);
            fprintf(output.stream, ",%s\n", manifest->owners[i]);
        }
    }
    return output_commit(&output, err);
}

void output_manifest_free(struct output_manifest *manifest)
{
    for (size_t i = 0; i < manifest->names.count; i++)
        free(manifest->owners[i]);
    free(manifest->owners);
    free(manifest->folder);
    index_free(&manifest->names);
    *manifest = (struct output_manifest){0};
}

bool output_manifest_claim(struct output_manifest *manifest, const char *name, const char *owner,
                           struct error *err)
{
    size_t number = index_find(&manifest->names, name);
    char *path = path_join(manifest->folder, name);
    bool ok = (number != INDEX_NONE && manifest->owners[number]) || !path_exists(path);
    if (ok)
        output_manifest_adopt(manifest, name, owner);
    else
        error_at(err, path, 0,
                 "flowgauge did not write this file, and will not replace it; move it away, or "
                 "choose another output folder");
    free(path);
    return ok;
}

void output_manifest_forget(struct output_manifest *manifest, size_t number)
{
    free(manifest->owners[number]);
    manifest->owners[number] = NULL;
}

bool output_manifest_remove_files(struct output_manifest *manifest, const char *owner,
                                  struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < manifest->names.count; i++) {
        const char *name = manifest->names.keys[i].bytes;
        if (!manifest->owners[i] || strcmp(manifest->owners[i], owner) != 0)
            continue;
        char *path = path_join(manifest->folder, name);
        ok = unlink(path) == 0 || errno == ENOENT || error_system(err, "remove it", path, errno);
        free(path);
        output_manifest_forget(manifest, i);
    }
    return ok;
}
