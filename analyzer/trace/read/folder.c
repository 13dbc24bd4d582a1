#include "trace/read/folder.h"

#include "base/os/path.h"
#include "trace/read/reader.h"

#include <stdlib.h>
#include <string.h>

/* A packed copy; or one of msprof's own exports, which the Ascend profiler has merged into its
 * trace_view.json. */
static bool repeats_another(const char *path)
{
    const char *raw = strstr(path, "/PROF_");
    char *original =
        string_ends_with(path, ".gz") ? mem_strndup(path, strlen(path) - strlen(".gz"))
        : raw ? mem_format("%.*s/ASCEND_PROFILER_OUTPUT/trace_view.json", (int)(raw - path), path)
              : NULL;
    bool repeats = original && path_is_file(original);
    free(original);
    return repeats;
}

bool trace_find_in_folder(const char *folder, struct strings *traces, struct strings *left_out,
                          struct error *err)
{
    struct strings files = {0};
    size_t before = traces->count;
    bool ok = path_list_files(folder, &files, err);
    for (size_t i = 0; ok && i < files.count; i++) {
        const char *path = files.items[i];
        if (string_ends_with(path, ".json") || string_ends_with(path, ".json.gz"))
            strings_add(!repeats_another(path) && trace_is_in_file(path) ? traces : left_out, path);
    }
    strings_free(&files);
    return ok && (traces->count > before ||
                  error_at(err, folder, 0,
                           "no *.json or *.json.gz file in this folder is a trace; name the file "
                           "itself, to read it whatever it is called or to see what is wrong"));
}
