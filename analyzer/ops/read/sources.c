#include "ops/read/sources.h"

#include "base/index.h"
#include "base/os/path.h"
#include "ops/read/call_file.h"
#include "ops/read/repeats.h"
#include "ops/read/source_names.h"
#include "report/folder/output_manifest.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

struct source_scan {
    struct sources *sources;
    struct strings paths;
    struct index run_keys;
    struct index ranked_folders; /* that hold a profiler_info_<rank>.json */
    int64_t *folder_ranks;
};

void source_skip(struct source *source, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    free(source->skipped);
    source->skipped = mem_vformat(format, args);
    va_end(args);
}

static void note_rank_file(struct source_scan *scan, const char *path)
{
    int64_t rank = name_number_after(path_name(path), "profiler_info");
    if (rank == ID_UNKNOWN)
        return;
    char *folder = path_folder(path);
    size_t known = scan->ranked_folders.count, at = index_add(&scan->ranked_folders, folder);
    scan->folder_ranks[at] = at == known ? rank : ID_UNKNOWN;
    free(folder);
}

static size_t find_run(struct source_scan *scan, const struct source *source)
{
    struct sources *sources = scan->sources;
    struct run run = {run_folder_of(source->path), ID_UNKNOWN};
    size_t ranked = index_find(&scan->ranked_folders, run.folder);
    if (ranked < scan->ranked_folders.count)
        run.rank = scan->folder_ranks[ranked];
    if (run.rank == ID_UNKNOWN)
        run.rank = name_number_after(source->shown, "rank");
    char *key = mem_format("%lld %s", (long long)run.rank, run.folder);
    size_t number = index_add(&scan->run_keys, key);
    if (number == sources->run_count)
        *ARRAY_PUSH(sources->runs, sources->run_count) = run;
    else
        free(run.folder);
    free(key);
    return number;
}

static struct source *add_source(struct source_scan *scan, const char *path, size_t hidden,
                                 enum source_kind kind)
{
    struct sources *sources = scan->sources;
    struct source *source = ARRAY_PUSH(sources->files, sources->file_count);
    source->path = mem_strdup(path);
    source->shown = source->path + hidden;
    source->kind = kind;
    source->slice = name_number_after(path_name(path), "slice");
    source->leader = sources->file_count - 1;
    source->run = find_run(scan, source);
    return source;
}

static bool matches_pattern(const struct strings *patterns, const char *shown)
{
    for (size_t i = 0; patterns && i < patterns->count; i++) {
        const char *pattern = patterns->items[i], *name = path_name(shown);
        pattern += string_starts_with(pattern, "**/") ? 3 : 0;
        if (fnmatch(pattern, name, FNM_CASEFOLD) == 0 ||
            fnmatch(pattern, shown, FNM_CASEFOLD) == 0 ||
            (name_is_table(name) && strcasestr(name, pattern)))
            return true;
    }
    return false;
}

static bool is_our_file(const char *path)
{
    char *folder = path_folder(path);
    struct output_manifest manifest;
    struct error ignored; /* An unreadable manifest counts as empty. */
    bool ours = output_manifest_load(&manifest, folder, &ignored) &&
                index_find(&manifest.names, path_name(path)) != INDEX_NONE;
    output_manifest_free(&manifest);
    free(folder);
    return ours;
}

static void consider(struct source_scan *scan, const char *path, size_t hidden)
{
    const struct source_request *request = &scan->sources->request;
    const char *name = path_name(path);
    enum source_kind kind;
    bool named = name_gives_kind(name, &kind) && (kind == SOURCE_DEVICE || name_is_table(name));
    if (!named && !matches_pattern(request->patterns, path + hidden))
        return;
    kind = named ? kind : SOURCE_OTHER_CALLS;
    if (request->for_shapes ? kind > SOURCE_PIVOT : kind == SOURCE_PIVOT)
        return;
    bool is_ours = is_our_file(path);
    if (kind == SOURCE_PIVOT || !is_ours)
        add_source(scan, path, hidden, kind)->is_ours = is_ours;
}

static bool refuse_folder(const struct source_scan *scan, struct error *err)
{
    const struct source_request *request = &scan->sources->request;
    const char *table = NULL;
    for (size_t i = 0; i < scan->sources->file_count; i++) {
        const struct source *source = &scan->sources->files[i];
        if (source->unreadable)
            return error_set(err, "%s", source->skipped);
        if (source->skipped && source->kind <= SOURCE_OP_STATISTIC)
            return error_at(err, source->path, 0, "%s; give a profile with calls in it",
                            source->skipped);
    }
    for (size_t i = 0; i < scan->paths.count; i++) {
        const char *path = scan->paths.items[i], *name = path_name(path);
        enum source_kind kind;
        if (name_gives_kind(name, &kind) && kind <= SOURCE_OP_STATISTIC && strcasestr(name, ".xls"))
            return error_at(err, path, 0, "this is a workbook; save it as CSV");
        table = table || !name_is_table(name) ? table : path;
    }
    for (size_t i = 0; i < scan->paths.count; i++)
        if (fnmatch("*device_*/data/*", scan->paths.items[i], 0) == 0 && !table)
            return error_at(err, request->path, 0,
                            "it holds raw profiler data but no CSV; export it first, with "
                            "torch_npu.profiler.profiler.analyse() or msprof --export=on");
    return error_at(err, request->path, 0,
                    "no kernel_details, op_summary or %s CSV is under this folder; give the folder "
                    "that the profiler wrote%s%s",
                    request->for_shapes ? "op_analysis_details" : "op_statistic",
                    !table ? ""
                    : request->for_shapes
                        ? ", or a --pattern for files such as "
                        : ", or name a file of calls itself. It has others, such as ",
                    table ? path_name(table) : "");
}

static bool search_folder(struct source_scan *scan, struct error *err)
{
    struct sources *sources = scan->sources;
    if (!path_list_files(sources->request.path, &scan->paths, err))
        return false;
    scan->folder_ranks = mem_alloc(scan->paths.count, sizeof *scan->folder_ranks);
    char *prefix = path_join(sources->request.path, "");
    for (size_t i = 0; i < scan->paths.count; i++)
        note_rank_file(scan, scan->paths.items[i]);
    for (size_t i = 0; i < scan->paths.count; i++)
        consider(scan, scan->paths.items[i], strlen(prefix));
    free(prefix);
    if (!sources_skip_repeats(sources, err))
        return false;
    for (size_t i = 0; i < sources->file_count; i++)
        if (sources->files[i].kind <= SOURCE_OP_STATISTIC && !sources->files[i].skipped)
            return true;
    return refuse_folder(scan, err);
}

static bool take_file(struct source_scan *scan, const char *path, struct error *err)
{
    enum source_kind kind;
    if (strcmp(path, "-") != 0 && !path_exists(path))
        return error_system(err, "open it", path, ENOENT);
    if (!name_gives_kind(path_name(path), &kind) || kind > SOURCE_OP_STATISTIC)
        kind = SOURCE_OTHER_CALLS;
    add_source(scan, path, (size_t)(path_name(path) - path), kind);
    return true;
}

bool sources_find(struct sources *sources, struct source_request request, struct error *err)
{
    *sources = (struct sources){.request = request};
    struct source_scan scan = {.sources = sources};
    bool ok = path_is_folder(request.path) ? search_folder(&scan, err)
                                           : take_file(&scan, request.path, err);
    strings_free(&scan.paths);
    index_free(&scan.run_keys);
    index_free(&scan.ranked_folders);
    free(scan.folder_ranks);
    return ok;
}

void sources_free(struct sources *sources)
{
    for (size_t i = 0; i < sources->file_count; i++) {
        free(sources->files[i].path);
        free(sources->files[i].skipped);
        free(sources->files[i].type_heading);
    }
    for (size_t i = 0; i < sources->run_count; i++)
        free(sources->runs[i].folder);
    free(sources->files);
    free(sources->runs);
}
