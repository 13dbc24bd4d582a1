#include "fifo/sizing/depths_file.h"

#include "base/csv/csv_reader.h"
#include "base/csv/csv_writer.h"
#include "base/index.h"
#include "base/number.h"
#include "base/suggest.h"
#include "rtl/finn.h"

#include <inttypes.h>
#include <stdlib.h>

struct reading {
    const char *path;
    const struct strings *names;

    uint64_t *depths;
    size_t rows;
};

static bool on_row(void *context, const char *const *values, uint64_t line, struct error *err)
{
    struct reading *reading = context;
    size_t number = strings_find(reading->names, values[0]);
    char *node = number == INDEX_NONE ? finn_node_name(values[0]) : NULL;
    number = node ? strings_find(reading->names, node) : number;
    free(node);
    uint64_t depth = 0;
    if (!values[0][0])
        return error_at(err, reading->path, line,
                        "this row names no FIFO; fill in its name, or remove the row");
    if (number == INDEX_NONE) {
        error_at(err, reading->path, line, "the design has no FIFO '%s'", values[0]);
        return suggest_remedy(err, values[0], (const char *const *)reading->names->items,
                              "use the names that 'flowgauge sim' prints");
    }
    if (!number_parse_whole_cell(values[1], &depth) || depth < 1)
        return error_at(
            err, reading->path, line,
            "the depth of %s is '%s'; write a whole number from 1 to 2^32 - 1, in plain digits",
            values[0], values[1]);
    if (reading->depths[number] && reading->depths[number] != depth)
        return error_at(err, reading->path, line,
                        "%s has two different depths; keep one row for it", values[0]);
    reading->depths[number] = depth;
    reading->rows++;
    return true;
}

bool depths_file_read(const char *path, const struct strings *names, uint64_t *depths,
                      struct error *err)
{
    static const struct csv_field fields[] = {{"fifo", true}, {"depth", true}};
    struct reading reading = {.path = path, .names = names, .depths = depths};

    bool ok = csv_read_records(path, fields, COUNT_OF(fields), on_row, &reading, err);

    return ok && (reading.rows ||
                  error_at(err, path, 0,
                           "it gives no depth; add a row such as 'skip,32' under the header"));
}

void depths_file_format(struct text *out, const struct strings *names, const uint64_t *depths)
{
    char *content = NULL;
    size_t length = 0;
    FILE *stream = mem_open_stream(&content, &length);
    fputs("fifo,depth\n", stream);
    for (size_t i = 0; i < names->count; i++) {
        if (!names->items[i][0])
            continue;
        csv_write_text(stream, names->items[i]);
        fprintf(stream, ",%" PRIu64 "\n", depths[i]);
    }
    mem_close_stream(stream);
    text_append(out, content);
    free(content);
}
