#include "ops/read/call_file.h"

#include "base/csv/csv_number.h"
#include "base/csv/csv_reader.h"
#include "base/index.h"
#include "base/number.h"
#include "base/os/path.h"
#include "ops/dimensions/dimensions.h"
#include "ops/read/type_name.h"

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
    UTILIZATION,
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
    [UTILIZATION] = "cube_utilization(%)",
};

static const double COUNTER_SLACK =
    1.01; /* Rounding can put a fully busy pipe's ratio slightly above 1. */
static const double LARGEST_AMOUNT = 1e15;

struct call_file {
    const char *path;
    char *stem; /* of its name: the type, in a table of one operator that has no column for it */
    struct csv_field fields[FIELD_COUNT];
    struct csv_reader *reader;
    const struct csv_header *header;
    struct call_columns columns;
    struct csv_numbers numbers[FIELD_COUNT];

    uint64_t rows_wanted;
    call_fn *on_call;
    void *context;
    struct text type, input_shapes, output_shapes, fault, counter; /* of the current row */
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
    for (size_t field = FIRST_RATIO; field < FIELD_COUNT; field++)
        columns->has_310_ratios |= has(file, field) && strncasecmp(headings[field], "ai", 2) != 0;
    if (has(file, SHAPE_ROWS_MARK))
        columns->kind = HOLDS_SHAPE_ROWS;
    else if (has(file, PIVOT_MARK))
        columns->kind = HOLDS_PIVOT;
    else if (has(file, DURATION) && strncasecmp(headings[DURATION], "Total", 5) == 0)
        columns->kind = HOLDS_SUMMARY;
}

struct call_file *call_file_open(const char *path, bool needs_duration, struct error *err)
{
    struct call_file *file = mem_alloc(1, sizeof *file);
    file->path = path;
    for (size_t i = 0; i < FIELD_COUNT; i++)
        file->fields[i].name = i < FIRST_RATIO ? field_names[i] : pipe_kinds[i - FIRST_RATIO].names;
    file->stem = mem_strndup(path_name(path), strcspn(path_name(path), "."));
    file->fields[!needs_duration && shape_rule_for(file->stem) ? INPUT_SHAPES : TYPE].required =
        true;
    file->fields[DURATION].required = needs_duration;
    file->reader = csv_reader_open(path, file->fields, FIELD_COUNT, err);
    if (!file->reader) {
        call_file_close(file);
        return NULL;
    }
    file->header = csv_reader_header(file->reader);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        file->numbers[i].separator = file->header->separator;
    describe_columns(file);
    return file;
}

/* NULL for an empty cell or N/A. */
static const char *known(const char *cell)
{
    return csv_cell_is_unknown(cell) ? NULL : cell;
}

static enum core core_named(const char *name)
{
    static const struct {
        const char *name;
        enum core core;
    } cores[] = {
        {"AI_VECTOR_CORE", CORE_VECTOR},
        {"AI_CORE", CORE_CUBE},
        {"MIX_AIV", CORE_VECTOR},
        {"MIX_AIC", CORE_CUBE},
        {"HCCL", CORE_COMMUNICATION},
        {"COMMUNICATION", CORE_COMMUNICATION},
        {"AI_CPU", CORE_CPU},
    };
    for (size_t i = 0; i < COUNT_OF(cores); i++)
        if (strcasecmp(name, cores[i].name) == 0)
            return cores[i].core;
    return CORE_OTHER;
}

static int64_t read_id(struct call_file *file, const char *const *cells, enum field field)
{
    const char *cell = cells[field];
    double id;
    bool ok = known(cell) && !csv_number_parse(&file->numbers[field], cell, &id);
    return ok && id >= 0 && id <= INT32_MAX ? (int64_t)id : ID_UNKNOWN;
}

/* The profiler puts its own quotes around shapes, inside those of the CSV. */
static const char *read_shapes(const char *cell, struct text *unquoted)
{
    if (cell[0] != '"')
        return strcmp(cell, "scalar") == 0 ? "" : known(cell);
    cell += strspn(cell, "\"");
    text_clear(unquoted);
    text_append_bytes(unquoted, cell, strcspn(cell, "\""));
    return unquoted->length ? known(unquoted->data) : "";
}

static bool read_amount(struct call_file *file, const char *const *cells, enum field field,
                        uint64_t line, double *amount, struct error *err)
{
    *amount = NAN;
    if (!known(cells[field]))
        return true;
    const char *fault = csv_number_parse(&file->numbers[field], cells[field], amount);
    if (!fault && (*amount < 0 || *amount > LARGEST_AMOUNT))
        fault = "is negative or impossibly large; correct it, or write N/A";
    if (!fault && field == COUNT &&
        (*amount != floor(*amount) || number_may_be_thousands(cells[field])))
        fault = "is not plainly a whole number; save the file without thousands separators";
    return !fault || error_at(err, file->path, line, "%s '%.60s' %s", file->header->headings[field],
                              cells[field], fault);
}

static double read_counter(struct call_file *file, const char *const *cells, size_t field,
                           double full, struct call *call)
{
    double counter;
    if (!known(cells[field]))
        return NAN;
    if (!csv_number_parse(&file->numbers[field], cells[field], &counter) && counter >= 0 &&
        counter <= full * COUNTER_SLACK)
        return counter;
    if (!call->impossible_counter) {
        text_clear(&file->counter);
        text_format(&file->counter, "%s is %.40s", file->header->headings[field], cells[field]);
        call->impossible_counter = file->counter.data;
    }
    return NAN;
}

/* A short row does not show which cells it lost. Its last cell may be truncated, and if the shapes
 * are not in their column, the cells after them have shifted too. Leaves in `kept` what can be
 * trusted. */
static const char *repair_short_row(struct call_file *file, const char *const *cells, size_t width,
                                    const char **kept)
{
    const char *shapes = known(cells[INPUT_SHAPES]);
    bool shifted = shapes && shapes[strspn(shapes, "0123456789,;\"- ")];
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
    call->name = cells[NAME];
    call->type = has(file, TYPE) ? known(cells[TYPE]) : file->stem;
    call->type_from_name = !call->type && known(call->name);
    if (call->type_from_name)
        type_from_name(call->name, &file->type);
    if (!call->type)
        call->type = call->type_from_name ? file->type.data : "N/A";
    call->core = core_named(cells[CORE]);
    call->start = known(cells[START]);
    call->device = read_id(file, cells, DEVICE);
    call->blocks = read_id(file, cells, BLOCKS);
    call->inputs = (struct tensor_list){read_shapes(cells[INPUT_SHAPES], &file->input_shapes),
                                        known(cells[INPUT_TYPES]), known(cells[INPUT_FORMATS])};
    call->outputs = (struct tensor_list){read_shapes(cells[OUTPUT_SHAPES], &file->output_shapes),
                                         NULL, known(cells[OUTPUT_FORMATS])};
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
    for (size_t pipe = 0; pipe < PIPE_COUNT; pipe++)
        call->ratios[pipe] = read_counter(file, cells, FIRST_RATIO + pipe, 1, call);
    read_counter(file, cells, UTILIZATION, 100, call);
    return true;
}

static bool on_record(void *context, const char *const *cells, uint64_t line, struct error *err)
{
    struct call_file *file = context;
    struct call call = {.line = line, .is_summary = file->columns.kind == HOLDS_SUMMARY};
    const char *kept[FIELD_COUNT];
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
    else if (isnan(call.duration) && file->fields[DURATION].required)
        call.left_out = call.damage ? call.damage : "its duration is unknown";
    if (--file->rows_wanted == 0)
        csv_reader_stop(file->reader);
    return file->on_call(file->context, &call, err);
}

bool call_file_read(struct call_file *file, uint64_t most, size_t jobs,
                    const struct progress *progress, call_fn *on_call, void *context,
                    struct error *err)
{
    file->rows_wanted = most;
    file->on_call = on_call;
    file->context = context;
    return csv_reader_run(file->reader, jobs, progress, on_record, file, err);
}

const struct call_columns *call_file_columns(const struct call_file *file)
{
    return &file->columns;
}

bool call_has_exact_start(const struct call *call)
{
    return call->start && !strpbrk(call->start, "eE");
}

void call_file_close(struct call_file *file)
{
    if (!file)
        return;
    csv_reader_close(file->reader);
    free(file->stem);
    text_free(&file->type);
    text_free(&file->input_shapes);
    text_free(&file->output_shapes);
    text_free(&file->fault);
    text_free(&file->counter);
    free(file);
}
