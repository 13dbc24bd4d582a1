#include "ops/read/kernel_pipes.h"

#include "base/csv/csv_number.h"
#include "base/csv/csv_reader.h"

#include <ctype.h>
#include <math.h>

enum { BLOCK = PIPE_COUNT, FIELD_COUNT };

struct reading {
    const char *path;
    struct csv_numbers numbers[PIPE_COUNT];
    double sums[PIPE_COUNT], counts[PIPE_COUNT];
    uint64_t rows;
};

static bool on_block(void *context, const char *const *cells, uint64_t line, struct error *err)
{
    struct reading *reading = context;
    if (!isdigit((unsigned char)cells[BLOCK][0]))
        return true; /* a row of units or totals */
    reading->rows++;
    for (size_t pipe = 0; pipe < PIPE_COUNT; pipe++) {
        double ratio;
        if (csv_cell_is_unknown(cells[pipe]))
            continue;
        if (csv_number_parse(&reading->numbers[pipe], cells[pipe], line, &ratio) || ratio < 0 ||
            ratio > COUNTER_SLACK)
            return error_at(err, reading->path, line,
                            "%s '%.60s' is no ratio from 0 to 1; profile the kernel again",
                            pipe_kinds[pipe].column, cells[pipe]);
        reading->sums[pipe] += ratio;
        reading->counts[pipe]++;
    }
    return true;
}

bool kernel_pipes_read(const char *path, struct kernel_pipes *pipes, struct error *err)
{
    struct csv_field fields[FIELD_COUNT] = {[BLOCK] = {"block_id", true}};
    struct reading reading = {.path = path};
    for (size_t pipe = 0; pipe < PIPE_COUNT; pipe++)
        fields[pipe].name = pipe_kinds[pipe].names;
    bool ok = csv_read_records(path, fields, COUNT_OF(fields), on_block, &reading, err);
    pipes->rows = reading.rows;
    for (size_t pipe = 0; pipe < PIPE_COUNT; pipe++)
        pipes->ratios[pipe] =
            reading.counts[pipe] > 0 ? reading.sums[pipe] / reading.counts[pipe] : (double)NAN;
    return ok;
}
