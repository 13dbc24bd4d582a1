#include "base/input/file_format.h"

#include "base/os/path.h"

#include <string.h>

static const char SQLITE_START[] = "SQLite format 3";

/* A pipe is not opened, since that would take its bytes or wait for more. */
static bool file_starts_with(const char *path, const char *start)
{
    char head[sizeof SQLITE_START] = {0};
    FILE *in = strcmp(path, "-") != 0 && path_is_file(path) ? fopen(path, "rb") : NULL;
    if (!in)
        return false;
    bool has_bytes = fread(head, 1, sizeof head - 1, in) > 0;
    fclose(in);
    return has_bytes && string_starts_with(head, start);
}

bool file_is_sqlite(const char *path)
{
    return file_starts_with(path, SQLITE_START);
}

void file_explain_format(const char *path, struct error *err)
{
    static const char WORKBOOK[] = "a workbook; save it as CSV";
    static const char JSON[] = "JSON; give a CSV file, or if it is a trace, use 'flowgauge trace'";
    static const struct {
        const char *start, *what;
    } formats[] = {
        {"PK\3\4", WORKBOOK},
        {"\xD0\xCF\x11\xE0", WORKBOOK},
        {SQLITE_START, "an SQLite database; export its table as CSV"},
        {"{\"", JSON},
        {"{\n", JSON},
        {"[{", JSON},
        {"[\n", JSON},
        {"PAR1", "a Parquet file; save it as CSV"},
        {"%PDF", "a PDF document; give the CSV that it was made from"},
        {"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it first"},
        {"\xFD\x37zXZ", "compressed with xz; unpack it first"},
        {"BZh9", "compressed with bzip2; unpack it first"},
        {"7z\xBC\xAF", "a 7-Zip archive; unpack it first"},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (file_starts_with(path, formats[i].start))
            error_write(err, path, 0, "this is %s",
                        string_ends_with(path, ".zip") ? "a zip archive; unpack it first"
                                                       : formats[i].what);
}
