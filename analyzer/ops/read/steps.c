#include "ops/read/steps.h"

#include "base/csv/csv_number.h"
#include "base/csv/csv_reader.h"

#include <math.h>

static const struct csv_field fields[] = {
    [COMPUTING] = {"Computing", true},
    [COMMUNICATING] = {"Communication(Not Overlapped)", true},
    [FREE] = {"Free", true},
};

struct reading {
    const char *path;
    struct csv_numbers numbers[ACTIVITY_COUNT];
    double times[ACTIVITY_COUNT];
    uint64_t rows;
};

/* A step with an unknown part has no shares, so none of it counts. */
static bool on_step(void *context, const char *const *cells, uint64_t line, struct error *err)
{
    struct reading *reading = context;
    double times[ACTIVITY_COUNT];
    for (size_t i = 0; i < ACTIVITY_COUNT; i++) {
        if (csv_cell_is_unknown(cells[i]))
            return true;
        const char *fault = csv_number_parse(&reading->numbers[i], cells[i], &times[i]);
        if (fault)
            return error_at(err, reading->path, line, "%s '%.60s' %s", fields[i].name, cells[i],
                            fault);
    }
    for (size_t i = 0; i < ACTIVITY_COUNT; i++)
        reading->times[i] += times[i];
    reading->rows++;
    return true;
}

bool steps_read(const char *path, struct step_shares *shares, uint64_t *rows, struct error *err)
{
    struct csv_reader *reader = csv_reader_open(path, fields, ACTIVITY_COUNT, err);
    if (!reader)
        return false;
    struct reading reading = {.path = path};
    for (size_t i = 0; i < ACTIVITY_COUNT; i++)
        reading.numbers[i].separator = csv_reader_header(reader)->separator;
    bool ok = csv_reader_run(reader, 1, NULL, on_step, &reading, err);
    csv_reader_close(reader);
    double total = reading.times[COMPUTING] + reading.times[COMMUNICATING] + reading.times[FREE];
    if (ok && !(total > 0 && isfinite(total)))
        ok = error_at(err, path, 0, "it records no time; profile at least one whole step");
    *shares = (struct step_shares){.files = 1};
    for (size_t i = 0; ok && i < ACTIVITY_COUNT; i++)
        shares->sums[i] = reading.times[i] / total;
    *rows = reading.rows;
    return ok;
}

void steps_merge(struct step_shares *into, const struct step_shares *from)
{
    for (size_t i = 0; i < ACTIVITY_COUNT; i++)
        into->sums[i] += from->sums[i];
    into->files += from->files;
}

double steps_share(const struct step_shares *shares, enum activity activity)
{
    return shares->files ? shares->sums[activity] / (double)shares->files : (double)NAN;
}

/* The margin keeps a rounding error from crossing the limit. */
static bool exceeds(const struct step_shares *shares, enum activity activity, double limit)
{
    return steps_share(shares, activity) > limit + 1e-12;
}

enum verdict steps_verdict(const struct step_shares *shares)
{
    if (!shares->files)
        return VERDICT_UNKNOWN;
    if (exceeds(shares, FREE, 0.20))
        return VERDICT_HOST_BOUND;
    if (exceeds(shares, COMPUTING, 0.85))
        return VERDICT_COMPUTE_BOUND;
    return exceeds(shares, COMMUNICATING, 0.10) ? VERDICT_COMMUNICATION_BOUND : VERDICT_BALANCED;
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {NULL, "host-bound", "compute-bound", "communication-bound",
                                        "balanced"};
    return names[verdict];
}
