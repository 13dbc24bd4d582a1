#include "report/folder/row_file.h"

#include "base/os/folder_lock.h"
#include "base/os/output.h"
#include "base/os/path.h"
#include "report/data/csv.h"
#include "report/data/json.h"
#include "report/data/xlsx.h"
#include "report/folder/output_manifest.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

struct stream {
    FILE *out;
    const struct row_source *source;
    bool has_rows;
};

static bool take_csv_row(void *sink, const struct value *cells, struct error *err)
{
    const struct stream *stream = sink;
    (void)err;
    csv_write_row(stream->out, cells, stream->source->column_count);
    return true;
}

bool row_source_write_csv(const struct row_source *source, FILE *out, struct error *err)
{
    struct stream stream = {.out = out, .source = source};
    csv_write_header(out, source->columns, source->column_count);
    return source->produce(source->context, take_csv_row, &stream, err);
}

static bool take_json_row(void *sink, const struct value *cells, struct error *err)
{
    struct stream *stream = sink;
    (void)err;
    fputs(stream->has_rows ? ",\n " : "\n ", stream->out);
    stream->has_rows = true;
    json_write_and_release(
        stream->out, json_of_row(stream->source->columns, cells, stream->source->column_count));
    return true;
}

static bool write_json(const struct row_source *source, FILE *out, struct error *err)
{
    struct stream stream = {.out = out, .source = source};
    fputc('[', out);
    bool ok = source->produce(source->context, take_json_row, &stream, err);
    fputs("\n]\n", out);
    return ok;
}

static bool take_xlsx_row(void *xlsx, const struct value *cells, struct error *err)
{
    return xlsx_add_row(xlsx, cells, err);
}

static bool save_workbook(const char *path, const struct row_source *source, struct error *err)
{
    struct xlsx *xlsx = xlsx_open(path, source->name, source->columns, source->column_count, err);
    if (!xlsx)
        return false;
    if (source->produce(source->context, take_xlsx_row, xlsx, err))
        return xlsx_commit(xlsx, err);
    xlsx_discard(xlsx);
    return false;
}

static bool has_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

static bool save(const char *path, const struct row_source *source, struct error *err)
{
    if (has_ending(path, ".xlsx"))
        return save_workbook(path, source, err);
    struct output output;
    if (!output_open(&output, path, err))
        return false;
    if (has_ending(path, ".json") ? write_json(source, output.stream, err)
                                  : row_source_write_csv(source, output.stream, err))
        return output_commit(&output, err);
    output_discard(&output);
    return false;
}

bool row_file_check_name(const char *path, struct error *err)
{
    if (has_ending(path, ".csv") || has_ending(path, ".json") || has_ending(path, ".xlsx"))
        return true;
    return error_at(err, path, 0, "its ending names no format; end it with .csv, .json or .xlsx");
}

bool row_file_save(const char *path, const struct row_source *source, struct error *err)
{
    char *folder = path_folder(path);
    struct output_manifest manifest = {0};
    int lock = folder_lock(folder, FOLDER_LOCK_UNTIL_FREE, NULL, err);
    /* A separate owner, so that saving a report to this folder does not delete the file. */
    bool ok = lock >= 0 && output_manifest_load(&manifest, folder, err) &&
              output_manifest_claim(&manifest, path_name(path), "--output", err) &&
              output_manifest_save(&manifest, err) && save(path, source, err);
    if (lock >= 0)
        close(lock);
    output_manifest_free(&manifest);
    free(folder);
    return ok;
}
