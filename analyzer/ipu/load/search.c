#include "ipu/load/search.h"

#include "base/os/path.h"
#include "ipu/load/identify.h"

#include <stdlib.h>
#include <string.h>

struct found {
    struct ipu_file *files;
    size_t count;
};

static size_t folder_length(const struct ipu_file *file)
{
    const char *slash = strrchr(file->name, '/');
    return slash ? (size_t)(slash - file->name) + 1 : 0;
}

static bool identify_all(struct ipu_model *model, const struct strings *paths,
                         const struct strings *names, bool asked, struct found *found,
                         struct error *err)
{
    for (size_t i = 0; i < paths->count; i++) {
        struct ipu_file file = {.path = ipu_keep(model, paths->items[i]),
                                .name = ipu_keep(model, names->items[i])};
        if (!ipu_identify(&file, asked, err))
            return false;
        if (file.kind != IPU_FILE_OTHER)
            *ARRAY_PUSH(found->files, found->count) = file;
    }
    return true;
}

/* The folders that hold a file of a kind up to `last`. */
static struct strings folders_with(const struct found *found, enum ipu_file_kind last)
{
    struct strings folders = {0};
    for (size_t i = 0; i < found->count; i++) {
        char *folder = mem_strndup(found->files[i].name, folder_length(&found->files[i]));
        if (found->files[i].kind <= last && !strings_contain(&folders, folder))
            strings_add(&folders, folder);
        free(folder);
    }
    strings_sort(&folders);
    return folders;
}

/* An engine with a name has a folder of its own, below what the whole program writes. */
static void take_folder(struct ipu_model *model, const struct found *found, const char *folder)
{
    size_t others = 0;
    for (size_t i = 0; i < found->count; i++) {
        const struct ipu_file *file = &found->files[i];
        size_t length = folder_length(file);
        bool at_or_above = strncmp(file->name, folder, length) == 0;
        if (at_or_above && (length == strlen(folder) || file->kind >= IPU_FILE_DEBUG))
            *ARRAY_PUSH(model->files, model->file_count) = *file;
        else
            others++;
    }
    if (others)
        strings_adopt(&model->notes,
                      mem_format("This is the report in %s. Other folders hold %zu more report "
                                 "file%s; name a folder to read its files.",
                                 folder, others, plural(others)));
}

/* A report is the files of one folder: the one with a profile, or else with the most informative
 * file. */
static bool choose_report(struct ipu_model *model, const struct found *found, const char *operand,
                          struct error *err)
{
    enum { MOST_NAMED = 12 };
    static const enum ipu_file_kind ranks[] = {IPU_FILE_LEGACY_GRAPH, IPU_FILE_ARCHIVE,
                                               IPU_FILE_DEBUG, IPU_FILE_OTHER};
    struct strings folders = {0};
    for (size_t i = 0; !folders.count && i < COUNT_OF(ranks); i++)
        folders = folders_with(found, ranks[i]);
    char *names = strings_summary(&folders, MOST_NAMED);
    bool ok = folders.count == 1;
    if (ok)
        take_folder(model, found, folders.items[0]);
    else if (folders.count)
        error_write(err, operand, 0, "it holds %zu reports; name one of %s", folders.count, names);
    else
        error_write(err, operand, 0,
                    "it holds no Graphcore report, such as profile.pop; capture one with "
                    "POPLAR_ENGINE_OPTIONS='{\"autoReport.all\": \"true\"}'");
    free(names);
    strings_free(&folders);
    return ok;
}

bool ipu_search(struct ipu_model *model, const char *operand, struct remote_copy *copy,
                const struct progress *progress, struct error *err)
{
    struct strings local = {0};
    struct found found = {0};
    bool is_remote = remote_is_named(operand), is_folder = path_is_folder(operand), ok = true;
    if (is_remote) {
        ok = remote_fetch(operand, copy, progress, err);
        is_folder = copy->is_folder;
    } else if (is_folder) {
        ok = path_list_files(operand, &local, err);
    } else {
        strings_add(&local, operand);
    }
    ok = ok && identify_all(model, is_remote ? &copy->paths : &local,
                            is_remote ? &copy->names : &local, !is_folder, &found, err);
    if (ok && is_folder)
        ok = choose_report(model, &found, operand, err);
    else if (ok && found.count)
        *ARRAY_PUSH(model->files, model->file_count) = found.files[0];
    free(found.files);
    strings_free(&local);
    return ok;
}
