#include "report/folder/output_manifest.h"

#include "base/csv/csv_reader.h"
#include "base/csv/csv_writer.h"
#include "base/os/output.h"
#include "base/os/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char LEDGER_NAME[] = ".flowgauge-files";

void ledger_adopt(struct ledger *ledger, const char *name, const char *owner)
{
    size_t known = ledger->names.count, number = index_add(&ledger->names, name);
    if (number == known)
        ledger->owners = mem_grow(ledger->owners, known, sizeof(char *));
    free(ledger->owners[number]);
    ledger->owners[number] = mem_strdup(owner);
}

static bool on_entry(void *context, const char *const *values, uint64_t line, struct error *err)
{
    const char *name = values[0];
    (void)line, (void)err;
    /* Whatever the list says, nothing outside the folder is ours. */
    if (name[0] && name[0] != '/' && !string_starts_with(name, "../") && !strstr(name, "/../"))
        ledger_adopt(context, name, values[1]);
    return true;
}

bool ledger_exists(const char *folder)
{
    char *path = path_join(folder, LEDGER_NAME);
    bool exists = path_exists(path);
    free(path);
    return exists;
}

bool ledger_load(struct ledger *ledger, const char *folder, struct error *err)
{
    static const struct csv_field fields[] = {{"file", true}, {"written_by", true}};
    *ledger = (struct ledger){.folder = mem_strdup(folder)};
    char *path = path_join(folder, LEDGER_NAME);
    bool ok = !path_exists(path) ||
              csv_read_records(path, fields, COUNT_OF(fields), on_entry, ledger, err);
    free(path);
    return ok;
}

bool ledger_save(const struct ledger *ledger, struct error *err)
{
    char *path = path_join(ledger->folder, LEDGER_NAME);
    struct output output;
    bool opened = output_open(&output, path, err);
    free(path);
    if (!opened)
        return false;
    fputs("file,written_by\n", output.stream);
    for (size_t i = 0; i < ledger->names.count; i++) {
        if (ledger->owners[i]) {
            csv_write_text(output.stream, ledger->names.keys[i].bytes);
            fprintf(output.stream, ",%s\n", ledger->owners[i]);
        }
    }
    return output_commit(&output, err);
}

void ledger_free(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->names.count; i++)
        free(ledger->owners[i]);
    free(ledger->owners);
    free(ledger->folder);
    index_free(&ledger->names);
    *ledger = (struct ledger){0};
}

bool ledger_claim(struct ledger *ledger, const char *name, const char *owner, struct error *err)
{
    size_t number = index_find(&ledger->names, name);
    char *path = path_join(ledger->folder, name);
    bool ok = (number != INDEX_NONE && ledger->owners[number]) || !path_exists(path);
    if (ok)
        ledger_adopt(ledger, name, owner);
    else
        error_at(err, path, 0,
                 "flowgauge did not write this file, and will not replace it; move it away, or "
                 "choose another output folder");
    free(path);
    return ok;
}

void ledger_forget(struct ledger *ledger, size_t number)
{
    free(ledger->owners[number]);
    ledger->owners[number] = NULL;
}

bool ledger_remove_files(struct ledger *ledger, const char *owner, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < ledger->names.count; i++) {
        const char *name = ledger->names.keys[i].bytes;
        if (!ledger->owners[i] || strcmp(ledger->owners[i], owner) != 0)
            continue;
        char *path = path_join(ledger->folder, name);
        ok = unlink(path) == 0 || errno == ENOENT || error_system(err, "remove it", path, errno);
        free(path);
        ledger_forget(ledger, i);
    }
    return ok;
}
