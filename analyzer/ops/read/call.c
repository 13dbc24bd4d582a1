#include "ops/read/call.h"

#include "base/csv/csv_number.h"
#include "ops/read/type_name.h"

#include <math.h>
#include <string.h>

/* Sound profiles of 2023 have a core's time at twice the duration. */
static const double CORRUPT_TIME_FACTOR = 3;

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
        {"vector", CORE_VECTOR},
        {"cube", CORE_CUBE},
        {"mix", CORE_CUBE},
    };
    for (size_t i = 0; i < COUNT_OF(cores); i++)
        if ((name[0] | ' ') == (cores[i].name[0] | ' ') && strcasecmp(name, cores[i].name) == 0)
            return cores[i].core;
    return CORE_OTHER;
}

/* The profiler puts its own quotes around shapes, inside those of the CSV. */
static const char *read_shapes(const char *cell, struct text *unquoted)
{
    if (cell[0] != '"')
        return strcmp(cell, "scalar") == 0 ? "" : known(cell);
    while (*cell == '"')
        cell++;
    text_clear(unquoted);
    text_append_bytes(unquoted, cell, (size_t)(strchrnul(cell, '"') - cell));
    return unquoted->length ? known(unquoted->data) : "";
}

void call_identify(struct call *call, struct call_labels labels, struct call_texts *texts)
{
    static const char DRIVES_COLLECTIVE[] = "AicpuKernel";
    call->name = labels.name;
    call->type = known(labels.type);
    call->type_from_name = !call->type && known(call->name);
    if (call->type_from_name)
        type_from_name(call->name, &texts->type);
    if (!call->type)
        call->type = call->type_from_name ? texts->type.data : "N/A";
    call->core = core_named(labels.core);
    if ((call->core == CORE_CPU || call->core == CORE_OTHER) &&
        (string_ends_with(call->name, DRIVES_COLLECTIVE) ||
         string_ends_with(call->type, DRIVES_COLLECTIVE)))
        call->core = CORE_COMMUNICATION;
    call->inputs = (struct tensor_list){read_shapes(labels.inputs.shapes, &texts->input_shapes),
                                        known(labels.inputs.types), known(labels.inputs.formats)};
    call->outputs = (struct tensor_list){read_shapes(labels.outputs.shapes, &texts->output_shapes),
                                         NULL, known(labels.outputs.formats)};
}

void call_mark_counter(struct call *call, const char *name, double counter,
                       struct call_texts *texts)
{
    if (call->impossible_counter)
        return;
    text_clear(&texts->counter);
    text_format(&texts->counter, isinf(counter) ? "%s is not a number" : "%s is %.10g", name,
                counter);
    call->impossible_counter = texts->counter.data;
}

void call_check_core_times(struct call *call, bool has_one_core, struct call_texts *texts)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (!(call->core_times[side] > CORRUPT_TIME_FACTOR * call->duration))
            continue;
        text_clear(&texts->counter);
        text_format(&texts->counter,
                    "the %s core counted %.10g µs in a call of %.10g µs, which spoils all of its "
                    "ratios",
                    side == CUBE_SIDE ? "cube" : "vector", call->core_times[side], call->duration);
        call->impossible_counter = texts->counter.data;
        call->core_times[side] = NAN;
        for (enum pipe_id pipe = 0; pipe < PIPE_COUNT; pipe++)
            if (has_one_core || pipe_side(pipe) == side)
                call->ratios[pipe] = NAN;
    }
}

void call_texts_free(struct call_texts *texts)
{
    text_free(&texts->type);
    text_free(&texts->input_shapes);
    text_free(&texts->output_shapes);
    text_free(&texts->counter);
}

bool call_has_exact_start(const struct call *call)
{
    return call->start && !strpbrk(call->start, "eE");
}

int64_t call_start_nanoseconds(const struct call *call)
{
    enum { NANOSECOND_DIGITS = 3 };
    enum { MOST_DIGITS = 18 };
    static const uint64_t LATEST_MICROSECOND = INT64_MAX / 2000;
    uint64_t time = 0, fraction = 0;
    if (!call->start)
        return ID_UNKNOWN;
    const char *mark = csv_add_digits(call->start, &time);
    const char *at = mark + (*mark == '.' || *mark == ',');
    if (mark - call->start > MOST_DIGITS || time > LATEST_MICROSECOND ||
        *csv_add_digits(at, &fraction))
        return ID_UNKNOWN;
    for (int i = 0; i < NANOSECOND_DIGITS; i++)
        time = 10 * time + (uint64_t)(*at ? *at++ - '0' : 0);
    return (int64_t)time;
}
