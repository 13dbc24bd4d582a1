#include "ops/read/call_file.h"

#include "base/csv/csv_number.h"
#include "base/csv/csv_reader.h"
#include "base/index.h"
#include "base/input/file_format.h"
#include "base/number.h"
#include "base/os/path.h"
#include "ops/dimensions/dimensions.h"
#include "ops/read/call_database.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum field {
    TYPE,
    DURATION,
    NAME,
    CORE,
    START,
    DEVICE,
    STEP,
    STREAM,
    BLOCKS,
    INPUT_SHAPES,
    INPUT_TYPES,
    INPUT_FORMATS,
    OUTPUT_SHAPES,
    OUTPUT_FORMATS,
    COUNT,
    SHORTEST,
    LONGEST,
    PIVOT_MARK,
    SHAPE_ROWS_MARK,
    KERNEL_INFO_MARK,
    UTILIZATION,
    CUBE_TIME,
    VECTOR_TIME,
    FIRST_RATIO,
    FIELD_COUNT = FIRST_RATIO + PIPE_COUNT,
};

static const char *const field_names[FIRST_RATIO] = {
    [TYPE] = "OP Type|Type|type_value",
    [DURATION] = "Duration(us)|Task Duration(us)|Total Time(us)",
    [NAME] = "Op Name|Name",
    [CORE] = "Accelerator Core|Task Type|Core Type",
    [START] = "Start Time(us)|Task Start Time(us)|Task Start Time",
    [DEVICE] = "Device_id",
    [STEP] = "Step Id",
    [STREAM] = "Stream ID",
    [BLOCKS] = "Block Dim|Block Num",
    [INPUT_SHAPES] = "Input Shapes",
    [INPUT_TYPES] = "Input Data Types",
    [INPUT_FORMATS] = "Input Formats",
    [OUTPUT_SHAPES] = "Output Shapes",
    [OUTPUT_FORMATS] = "Output Formats",
    [COUNT] = "Count",
    [SHORTEST] = "Min Time(us)",
    [LONGEST] = "Max Time(us)",
    [PIVOT_MARK] = "total_us",
    [SHAPE_ROWS_MARK] = "source_path",
    [KERNEL_INFO_MARK] = "Current Freq|Rated Freq",
    [UTILIZATION] = "cube_utilization(%)",
    [CUBE_TIME] = "aicore_time(us)",
    [VECTOR_TIME] = "aiv_time(us)",
};

static const double LARGEST_AMOUNT = 1e15;

struct call_file {
    const char *path;
    struct database *database; /* then there is no reader */
    bool needs_duration;
    char *stem; /* of its name: the type, in a table of one operator that has no column for it */
    struct csv_field fields[FIELD_COUNT];
    struct csv_reader *reader;
    const struct csv_header *header;
    struct call_columns columns;
    struct csv_numbers numbers[FIELD_COUNT];

    uint64_t rows_wanted;
    call_fn *on_call;
    void *context;
    struct call_texts texts;
    uint64_t line;     /* of the current row */
    struct text fault; /* of the same */
    char *doubt;
};

static bool has(const struct call_file *file, size_t field)
{
    return file->header->columns[field] != INDEX_NONE;
}

static void describe_columns(struct call_file *file)
{
    struct call_columns *columns = &file->columns;
    char *const *headings = file->header->headings;
    columns->type_heading = headings[TYPE];
    columns->has_shapes = has(file, INPUT_SHAPES);
    columns->has_steps = has(file, STEP);
    columns->is_kernel_info = has(file, KERNEL_INFO_MARK) || strcasestr(file->stem, "OpBasicInfo");
    for (size_t field = FIRST_RATIO; field < FIELD_COUNT; field++)
        columns->has_310_ratios |= has(file, field) && strncasecmp(headings[field], "ai", 2) != 0;
    if (has(file, SHAPE_ROWS_MARK))
        columns->kind = HOLDS_SHAPE_ROWS;
    else if (has(file, PIVOT_MARK))
        columns->kind = HOLDS_PIVOT;
    else if (has(file, DURATION) && strncasecmp(headings[DURATION], "Total", 5) == 0)
        columns->kind = HOLDS_SUMMARY;
}

static bool open_table(struct call_file *file, struct error *err)
{
    const char *name = path_name(file->path);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        file->fields[i].name = i < FIRST_RATIO ? field_names[i] : pipe_kinds[i - FIRST_RATIO].names;
    file->stem = mem_strndup(name, strcspn(name, "."));
    bool stem_is_type = !file->needs_duration && shape_rule_for(file->stem);
    file->fields[stem_is_type ? INPUT_SHAPES : TYPE].required = true;
    file->fields[DURATION].required = file->needs_duration;
    file->reader = csv_reader_open(file->path, file->fields, FIELD_COUNT, err);
    if (!file->reader)
        return false;
    file->header = csv_reader_header(file->reader);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        file->numbers[i].separator = file->header->separator;
    describe_columns(file);
    return true;
}

struct call_file *call_file_open(const char *path, bool needs_duration, struct error *err)
{
    struct call_file *file = mem_alloc(1, sizeof *file);
    file->path = path;
    file->needs_duration = needs_duration;
    bool is_database = file_is_sqlite(path) || string_ends_with(path, ".db");
    if (is_database)
        file->database = call_database_open(path, &file->columns, err);
    if (is_database ? file->database != NULL : open_table(file, err))
        return file;
    call_file_close(file);
    return NULL;
}

/* NaN if it is unknown, and infinite if it is no number. */
__attribute__((always_inline)) static inline double
read_number(struct call_file *file, const char *const *cells, size_t field)
{
    const char *cell = cells[field];
    double number;
    if ((cell[0] < '0' || cell[0] > '9') && csv_cell_is_unknown(cell))
        return NAN;
    return csv_number_parse(&file->numbers[field], cell, file->line, &number) ? (double)INFINITY
                                                                              : number;
}

__attribute__((always_inline)) static inline int64_t
read_id(struct call_file *file, const char *const *cells, enum field field)
{
    double id = read_number(file, cells, field);
    return id >= 0 && id <= INT32_MAX ? (int64_t)id : ID_UNKNOWN;
}

static bool read_amount(struct call_file *file, const char *const *cells, enum field field,
                        uint64_t line, double *amount, struct error *err)
{
    *amount = NAN;
    if (csv_cell_is_unknown(cells[field]))
        return true;
    const char *fault = csv_number_parse(&file->numbers[field], cells[field], line, amount);
    if (!fault && (*amount < 0 || *amount > LARGEST_AMOUNT))
        fault = "is negative or impossibly large; correct it, or write N/A";
    if (!fault && field == COUNT &&
        (*amount != floor(*amount) || number_may_be_thousands(cells[field])))
        fault = "is not plainly a whole number; save the file without thousands separators";
    return !fault || error_at(err, file->path, line, "%s '%.60s' %s", file->header->headings[field],
                              cells[field], fault);
}

static void read_counters(struct call_file *file, const char *const *cells, struct call *call)
{
    char *const *headings = file->header->headings;
    for (size_t field = FIRST_RATIO; field < FIELD_COUNT; field++)
        call->ratios[field - FIRST_RATIO] = call_check_counter(
            call, headings[field], read_number(file, cells, field), 1, &file->texts);
    double utilization = read_number(file, cells, UTILIZATION);
    call_check_counter(call, headings[UTILIZATION], utilization, 100, &file->texts);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        double time = read_number(file, cells, CUBE_TIME + side);
        call->core_times[side] = isfinite(time) ? time : (double)NAN;
    }
    /* The utilisation is the cube core's time over the duration, less any idle cores. */
    if (isnan(call->core_times[CUBE_SIDE]) && isfinite(utilization) && utilization > 100)
        call->core_times[CUBE_SIDE] = call->duration * utilization / 100;
    call_check_core_times(call, file->columns.has_310_ratios, &file->texts);
}

/* A short row does not show which cells it lost. Its last cell may be truncated, and if the shapes
 * are not in their column, the cells after them have shifted too. Leaves in `kept` what can be
 * trusted. */
static const char *repair_short_row(struct call_file *file, const char *const *cells, size_t width,
                                    const char **kept)
{
    const char *shapes = cells[INPUT_SHAPES];
    bool shifted = !csv_cell_is_unknown(shapes) && shapes[strspn(shapes, "0123456789,;\"- ")];
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        bool trusted = file->header->columns[field] + 1 < width && !(shifted && field >= BLOCKS);
        kept[field] = trusted ? cells[field] : "";
    }
    text_clear(&file->fault);
    text_format(&file->fault, "it has %zu of the %zu cells", width, file->header->width);
    if (shifted)
        text_format(&file->fault,
                    ", and some have moved, so its shapes and ratios are unknown and its duration "
                    "of %.40s may be another column's",
                    cells[DURATION]);
    return file->fault.data;
}

static bool is_total_row(const char *const *cells)
{
    const char *type = cells[TYPE];
    return !cells[CORE][0] && (!type[0] || strcasecmp(type, "Total") == 0 ||
                               strcasecmp(type, "Sum") == 0 || strcmp(type, "合计") == 0);
}

static void read_identity(struct call_file *file, const char *const *cells, struct call *call)
{
    struct call_labels labels = {
        .name = cells[NAME],
        .type = has(file, TYPE) ? cells[TYPE] : file->stem,
        .core = cells[CORE],
        .inputs = {cells[INPUT_SHAPES], cells[INPUT_TYPES], cells[INPUT_FORMATS]},
        .outputs = {cells[OUTPUT_SHAPES], NULL, cells[OUTPUT_FORMATS]},
    };
    if (file->columns.is_kernel_info) { /* Its "Op Type" is the kind of core. */
        labels.type = cells[NAME];
        labels.core = cells[TYPE];
    }
    call_identify(call, labels, &file->texts);
    call->start = csv_cell_is_unknown(cells[START]) ? NULL : cells[START];
    call->device = read_id(file, cells, DEVICE);
    call->step = read_id(file, cells, STEP);
    call->stream = read_id(file, cells, STREAM);
    call->blocks = read_id(file, cells, BLOCKS);
}

static bool read_figures(struct call_file *file, const char *const *cells, struct call *call,
                         struct error *err)
{
    if (!read_amount(file, cells, DURATION, call->line, &call->duration, err))
        return false;
    if (call->is_summary)
        return read_amount(file, cells, COUNT, call->line, &call->count, err) &&
               read_amount(file, cells, SHORTEST, call->line, &call->shortest, err) &&
               read_amount(file, cells, LONGEST, call->line, &call->longest, err);
    call->count = 1;
    call->shortest = call->longest = call->duration;
    read_counters(file, cells, call);
    /* A spreadsheet keeps the start as text, so it can confirm a decimal mark but not deny one. */
    if (!file->numbers[DURATION].is_certain && file->numbers[DURATION].decimal_mark &&
        strchr(cells[START], file->numbers[DURATION].decimal_mark))
        read_number(file, cells, START);
    return true;
}

static bool on_record(void *context, const char *const *cells, uint64_t line, struct error *err)
{
    struct call_file *file = context;
    struct call call = {.line = line, .is_summary = file->columns.kind == HOLDS_SUMMARY};
    const char *kept[FIELD_COUNT];
    file->line = line;
    size_t width = csv_reader_row_width(file->reader);
    if (width < file->header->width) {
        call.damage = repair_short_row(file, cells, width, kept);
        cells = kept;
    }
    read_identity(file, cells, &call);
    if (has(file, TYPE) && is_total_row(cells))
        call.left_out = call.damage ? call.damage : "it names no operator";
    else if (!read_figures(file, cells, &call, err))
        return false;
    else if (isnan(call.duration) && file->needs_duration)
        call.left_out = call.damage ? call.damage : "its duration is unknown";
    if (--file->rows_wanted == 0)
        csv_reader_stop(file->reader);
    return file->on_call(file->context, &call, err);
}

/* A ratio cannot reach the thousands, and the start only ever confirms a mark. */
static bool settle_numbers(struct call_file *file, struct error *err)
{
    static const enum field large[] = {DURATION, SHORTEST,  LONGEST,    STEP,
                                       BLOCKS,   CUBE_TIME, VECTOR_TIME};
    for (size_t i = 0; i < COUNT_OF(large); i++) {
        enum csv_reading reading =
            csv_numbers_settle(file->numbers, FIELD_COUNT, large[i], file->path,
                               file->header->headings[large[i]], err);
        if (reading == CSV_READING_AMBIGUOUS)
            return false;
        if (reading == CSV_READING_LIKELY && !file->doubt)
            file->doubt = mem_strdup(err->message);
    }
    return true;
}

bool call_file_read(struct call_file *file, uint64_t most, size_t jobs,
                    const struct progress *progress, call_fn *on_call, void *context,
                    struct error *err)
{
    if (file->database)
        return call_database_read(file->database, most, file->needs_duration, on_call, context,
                                  err);
    file->rows_wanted = most;
    file->on_call = on_call;
    file->context = context;
    return csv_reader_run(file->reader, jobs, progress, on_record, file, err) &&
           (most < UINT64_MAX || !file->needs_duration || settle_numbers(file, err));
}

const struct call_columns *call_file_columns(const struct call_file *file)
{
    return &file->columns;
}

const char *call_file_doubt(const struct call_file *file)
{
    return file->doubt;
}

void call_file_close(struct call_file *file)
{
    if (!file)
        return;
    csv_reader_close(file->reader);
    free(file->stem);
    database_close(file->database);
    call_texts_free(&file->texts);
    text_free(&file->fault);
    free(file->doubt);
    free(file);
}
