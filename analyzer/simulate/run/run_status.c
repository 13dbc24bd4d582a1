#include "simulate/run/run_status.h"

const char *run_status_label(enum run_status status)
{
    static const char *const names[] = {"passed",       "late",           "deadlock",
                                        "wrong_output", "source_refused", "assertion_failed",
                                        "never_ends"};
    return names[status];
}

bool stream_is_short(const struct stream_result *stream)
{
    return stream->total != NO_COUNT && stream->words < stream->total;
}

static bool gauge_is_short(const struct testbench *bench, const struct run_spec *spec,
                           const struct run_result *result, size_t i)
{
    return spec->reference && bench->gauges[i].is_output &&
           result->gauges[i].words_out < spec->reference->gauges[i].words_out;
}

static bool has_outstanding(const struct testbench *bench, const struct run_spec *spec,
                            const struct run_result *result)
{
    bool outstanding =
        spec->reference && spec->reference->ending == ENDED_FINISH && result->ending == ENDED_IDLE;
    for (size_t i = 0; i < result->stream_count; i++)
        outstanding |= stream_is_short(&result->streams[i]) &&
                       (result->ending == ENDED_IDLE || !bench->port_map.streams[i].is_source);
    for (size_t i = 0; i < result->gauge_count; i++)
        outstanding |= gauge_is_short(bench, spec, result, i);
    return outstanding;
}

/* A sink may run on past a count that the user gave, but not past all that the reference gave. */
bool stream_is_wrong(const struct run_spec *spec, const struct run_result *result, size_t i)
{
    const struct stream_result *before = spec->reference ? &spec->reference->streams[i] : NULL;
    return result->streams[i].wrong_words ||
           (before && before->total == NO_COUNT && result->streams[i].words > before->words);
}

bool gauge_is_wrong(const struct testbench *bench, const struct run_spec *spec,
                    const struct run_result *result, size_t i)
{
    return spec->reference && bench->gauges[i].is_output &&
           result->gauges[i].digest != spec->reference->gauges[i].digest;
}

enum run_status run_status_of(const struct testbench *bench, const struct run_spec *spec,
                              const struct run_result *result)
{
    if (result->ending == ENDED_FAILED)
        return RUN_ASSERTION;
    if (result->ending == ENDED_REFUSED)
        return RUN_REFUSED;
    if (result->ending == ENDED_ENDLESS || result->ending == ENDED_MAX_CYCLES)
        return RUN_NEVER_ENDS;
    if (result->ending == ENDED_IDLE && has_outstanding(bench, spec, result))
        return RUN_DEADLOCK;
    for (size_t i = 0; i < result->stream_count; i++)
        if (stream_is_wrong(spec, result, i))
            return RUN_WRONG_OUTPUT;
    if (result->ending == ENDED_LATE)
        return RUN_LATE;
    for (size_t i = 0; i < result->gauge_count; i++)
        if (gauge_is_wrong(bench, spec, result, i))
            return RUN_WRONG_OUTPUT;
    if (has_outstanding(bench, spec, result))
        return RUN_WRONG_OUTPUT; /* It called $finish too soon. */
    return spec->deadline && testbench_cycles(bench, result) > spec->deadline ? RUN_LATE
                                                                              : RUN_PASSED;
}
