#include "ipu/load/load.h"

#include "base/os/path.h"
#include "ipu/load/identify.h"
#include "ipu/load/search.h"
#include "ipu/read/readers.h"

#include <stdlib.h>
#include <string.h>

static size_t depth_of(const char *name)
{
    size_t depth = 0;
    for (; *name; name++)
        depth += *name == '/';
    return depth;
}

/* A profile has a temporary name until its program ends. */
static bool is_finished_profile(const struct ipu_file *file)
{
    return strcmp(path_name(file->name), "profile.pop") == 0;
}

/* In the order of reading; of one kind, the file to prefer comes first. */
static int compare_files(const void *a, const void *b)
{
    const struct ipu_file *left = a, *right = b;
    if (left->kind != right->kind)
        return COMPARE(left->kind, right->kind);
    if (depth_of(left->name) != depth_of(right->name))
        return COMPARE(depth_of(right->name), depth_of(left->name));
    if (is_finished_profile(left) != is_finished_profile(right))
        return is_finished_profile(left) ? -1 : 1;
    return string_compare_natural(left->name, right->name);
}

static bool check_files(const struct ipu_model *model, struct error *err)
{
    if (!model->file_count)
        return error_set(err, "no file arrived; check the path");
    const struct ipu_file *first = &model->files[0], *second = first + 1;
    if (ipu_file_kind_obstacle(first->kind)) {
        struct text causes = {0};
        for (const struct ipu_file *file = first; file < first + model->file_count; file++)
            text_format(&causes, "%s is a %s, not a profile; ", file->name,
                        ipu_file_kind_name(file->kind));
        error_write(err, NULL, 0, "%scapture one with the Poplar option autoReport.all",
                    text_string(&causes));
        text_free(&causes);
        return false;
    }
    if (model->file_count > 1 && second->kind == IPU_FILE_PROFILE &&
        is_finished_profile(first) == is_finished_profile(second))
        return error_set(err,
                         "%s and %s are two profiles; name one, and give the other as --baseline "
                         "to compare them",
                         first->name, second->name);
    return true;
}

static bool has_execution(const struct ipu_model *model)
{
    return model->execution.each_span || model->timing_count || model->stated_cycles != IPU_UNKNOWN;
}

static bool adds_something(const struct ipu_model *model, const struct ipu_file *file)
{
    if (file > model->files && file[-1].kind == file->kind)
        return false;
    switch (file->kind) {
    case IPU_FILE_LEGACY_PAIR:
    case IPU_FILE_LEGACY_GRAPH:
        return !model->tiles;
    case IPU_FILE_LEGACY_EXECUTION:
        return !has_execution(model);
    case IPU_FILE_TRACE_CACHE:
        return !model->execution.each_span;
    case IPU_FILE_ARCHIVE:
        return !model->tile_bytes[IPU_TOTAL] && !model->tile_bytes[IPU_TOTAL_WITH_GAPS];
    default:
        return true;
    }
}

static bool read_file(struct ipu_model *model, const struct ipu_file *file, size_t debug_contexts,
                      struct error *err)
{
    switch (file->kind) {
    case IPU_FILE_PROFILE:
        return ipu_read_profile(model, file, err);
    case IPU_FILE_LEGACY_PAIR:
        return ipu_read_legacy_graph(model, file, err) &&
               ipu_read_legacy_execution(model, file, err);
    case IPU_FILE_LEGACY_GRAPH:
        return ipu_read_legacy_graph(model, file, err);
    case IPU_FILE_LEGACY_EXECUTION:
        return ipu_read_legacy_execution(model, file, err);
    case IPU_FILE_TRACE_CACHE:
        return ipu_read_trace_cache(model, file, err);
    case IPU_FILE_ARCHIVE:
        return ipu_read_archive(model, file, err);
    case IPU_FILE_DEBUG:
        return ipu_read_debug(model, file, debug_contexts, err);
    case IPU_FILE_FRAMEWORK:
        return ipu_read_metadata(model, file, "framework", err);
    case IPU_FILE_APPLICATION:
        return ipu_read_metadata(model, file, "application", err);
    default:
        return ipu_read_metadata(model, file, "capture", err);
    }
}

static bool read_files(struct ipu_model *model, size_t debug_contexts,
                       const struct progress *progress, struct error *err)
{
    for (size_t i = 0; i < model->file_count; i++) {
        struct ipu_file *file = &model->files[i];
        file->status = ipu_file_kind_obstacle(file->kind);
        if (!file->status && !adds_something(model, file))
            file->status = "not read: another file has the same";
        if (file->status)
            continue;
        progress_show(progress, ipu_keep_format(model, "Reading %s", path_name(file->name)), -1);
        if (!read_file(model, file, debug_contexts, err))
            return false;
        file->status =
            file->kind == IPU_FILE_DEBUG && model->debug_was_cut ? "read, but cut short" : "read";
    }
    return true;
}

bool ipu_load(struct ipu_model *model, const struct strings *operands, size_t debug_contexts,
              const struct progress *progress, struct error *err)
{
    struct remote_copy *copies = mem_alloc(operands->count, sizeof *copies);
    bool ok = true;
    for (size_t i = 0; ok && i < operands->count; i++)
        ok = ipu_search(model, operands->items[i], &copies[i], progress, err);
    array_sort(model->files, model->file_count, sizeof *model->files, compare_files);
    ok = ok && check_files(model, err) && read_files(model, debug_contexts, progress, err);
    /* What is streamed later comes from files that stay open. */
    for (size_t i = 0; i < operands->count; i++)
        remote_remove(&copies[i]);
    free(copies);
    return ok;
}
