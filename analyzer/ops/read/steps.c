#include "ops/read/steps.h"

#include "base/csv/csv_number.h"
#include "base/csv/csv_reader.h"
#include "base/number.h"
#include "ops/read/export.h"

#include <math.h>
#include <string.h>

enum { STEP = ACTIVITY_COUNT, FIELD_COUNT };

static const struct csv_field fields[FIELD_COUNT] = {
    [COMPUTING] = {"Computing", true},
    [COMMUNICATING] = {"Communication(Not Overlapped)", true},
    [FREE] = {"Free", true},
    [STEP] = {"Step", false},
};

/* An empty `text` leaves the bound open. */
static bool parse_bound(const char *text, int64_t *bound)
{
    uint64_t number = (uint64_t)*bound;
    bool ok = !*text || number_parse_count(text, &number);
    *bound = (int64_t)number;
    return ok;
}

static bool parse_range(char *text, struct step_range *range)
{
    char *mark = strstr(text, "..") ? strstr(text, "..") : strchr(text, '-');
    const char *last = !mark ? text : mark + (*mark == '.' ? 2 : 1);
    if (mark)
        *mark = '\0';
    *range = (struct step_range){0, INT64_MAX};
    /* "-1" would be the last step to some, and all up to step 1 to others. */
    return (*text || (*last && last == text + 2)) && parse_bound(text, &range->first) &&
           parse_bound(last, &range->last) && range->first <= range->last;
}

bool step_choice_parse(struct step_choice *choice, const char *text, struct error *err)
{
    struct strings parts = {0};
    strings_split(&parts, text, ", ");
    bool ok = parts.count > 0;
    choice->text = text;
    for (size_t i = 0; ok && i < parts.count; i++)
        ok = parse_range(parts.items[i], ARRAY_PUSH(choice->ranges, choice->range_count));
    strings_free(&parts);
    return ok || error_set(err,
                           "--steps is '%s'; give the profile's step numbers, such as 3, 2..5 or "
                           "2,4, or 2.. for all from step 2 on",
                           text);
}

bool step_is_chosen(const struct step_choice *choice, int64_t step)
{
    for (size_t i = 0; i < choice->range_count; i++)
        if (step >= choice->ranges[i].first && step <= choice->ranges[i].last)
            return true;
    return !choice->range_count;
}

struct reading {
    const char *path;
    const struct step_choice *choice;
    struct step_file *file;
    struct csv_numbers numbers[FIELD_COUNT];
    double times[ACTIVITY_COUNT];
};

/* As a spreadsheet adds it under the steps. */
static bool is_total(const struct reading *reading, const double times[ACTIVITY_COUNT])
{
    bool equal = reading->file->shares.steps > 1;
    for (size_t i = 0; i < ACTIVITY_COUNT; i++)
        equal &= fabs(times[i] - reading->times[i]) <= 1e-6 * reading->times[i];
    return equal;
}

/* A step with an unknown part has no shares, so none of it counts. */
static bool add_step(struct reading *reading, const double values[FIELD_COUNT], struct error *err)
{
    struct step_file *file = reading->file;
    int64_t step = values[STEP] >= 0 && values[STEP] <= INT32_MAX ? (int64_t)values[STEP] : -1;
    if (isnan(values[COMPUTING] + values[COMMUNICATING] + values[FREE]) ||
        !step_is_chosen(reading->choice, step) || is_total(reading, values))
        return true;
    for (size_t i = 0; i < ACTIVITY_COUNT; i++)
        reading->times[i] += values[i];
    *ARRAY_PUSH(file->rows, file->shares.steps) =
        (struct step_row){step, {values[COMPUTING], values[COMMUNICATING], values[FREE]}};
    return file->shares.steps <= MOST_STEPS ||
           error_at(err, reading->path, 0,
                    "it has more steps than the limit of 100,000; choose some with --steps");
}

static bool on_row(void *context, const char *const *cells, uint64_t line, struct error *err)
{
    struct reading *reading = context;
    double values[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        values[i] = NAN;
        const char *fault =
            csv_cell_is_unknown(cells[i])
                ? NULL
                : csv_number_parse(&reading->numbers[i], cells[i], line, &values[i]);
        if (fault && i != STEP)
            return error_at(err, reading->path, line, "%s '%.60s' %s", fields[i].name, cells[i],
                            fault);
    }
    return add_step(reading, values, err);
}

static bool read_table(struct reading *reading, struct error *err)
{
    struct step_file *file = reading->file;
    struct csv_reader *reader = csv_reader_open(reading->path, fields, FIELD_COUNT, err);
    if (!reader)
        return false;
    for (size_t i = 0; i < FIELD_COUNT; i++)
        reading->numbers[i].separator = csv_reader_header(reader)->separator;
    bool ok = csv_reader_run(reader, 1, NULL, on_row, reading, err);
    csv_reader_close(reader);
    for (size_t i = 0; ok && i < FIELD_COUNT; i++) {
        enum csv_reading result = csv_numbers_settle(reading->numbers, FIELD_COUNT, i,
                                                     reading->path, fields[i].name, err);
        if (result == CSV_READING_LIKELY && !file->doubt)
            file->doubt = mem_strdup(err->message);
        ok = result != CSV_READING_AMBIGUOUS;
    }
    return ok;
}

static bool read_database(struct reading *reading, struct error *err)
{
    const char *path = reading->path;
    struct database *database = database_open(path, path, err);
    if (!database)
        return false;
    bool ok = database_has_table(database, "StepTraceTime") ||
              error_at(err, path, 0,
                       "it has no table StepTraceTime; give the profiler's own analysis.db");
    struct query query = query_table(database, "StepTraceTime",
                                     "computing communication_not_overlapped free step", " ");
    while (ok && query_next(&query)) {
        double values[FIELD_COUNT] = {[STEP] = (double)export_number(&query, STEP)};
        for (int i = 0; i < ACTIVITY_COUNT; i++)
            values[i] = query_real(&query, i);
        ok = add_step(reading, values, err);
    }
    query_close(&query);
    ok = ok && database_check(database, err);
    database_close(database);
    return ok;
}

bool steps_read(const char *path, const struct step_choice *choice, struct step_file *file,
                struct error *err)
{
    struct reading reading = {.path = path, .choice = choice, .file = file};
    *file = (struct step_file){0};
    if (!(string_ends_with(path, ".db") ? read_database : read_table)(&reading, err))
        return false;
    double total = reading.times[COMPUTING] + reading.times[COMMUNICATING] + reading.times[FREE];
    if (!(total > 0 && isfinite(total)))
        return error_at(err, path, 0, "it records no time%s",
                        choice->text ? " in the steps of --steps; choose others"
                                     : "; profile at least one whole step");
    file->shares.files = 1;
    file->shares.computing = reading.times[COMPUTING];
    for (size_t i = 0; i < ACTIVITY_COUNT; i++)
        file->shares.sums[i] = reading.times[i] / total;
    return true;
}

void steps_merge(struct step_shares *into, const struct step_shares *from)
{
    for (size_t i = 0; i < ACTIVITY_COUNT; i++)
        into->sums[i] += from->sums[i];
    into->files += from->files;
    into->computing += from->computing;
    into->steps += from->steps;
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
