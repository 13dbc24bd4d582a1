#include "simulate/run/run_status.h"

const char *run_status_label(enum run_status status)
{
    static const char *const names[] = {
        "passed",           "late",       "deadlock",      "wrong_output", "source_refused",
        "assertion_failed", "never_ends", "words_dropped", "no_output",    "not_built"};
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

bool run_has_outstanding(const struct testbench *bench, const struct run_spec *spec,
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

uint64_t stream_surplus(const struct testbench *bench, const struct run_result *result, size_t i)
{
    const struct stream_result *stream = &result->streams[i];
    uint64_t words = MAX(stream->words, stream->words_when_drained);
    /* A design with no input may give words for ever, and `words` is then what ends the run. */
    return words > stream->total && testbench_has_sources(bench) ? words : 0;
}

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

/* Whether backpressure remains at the end, so that missing words may only be waiting. */
static bool is_jammed(const struct testbench *bench, const struct run_result *result)
{
    bool jammed = false;
    for (size_t i = 0; i < result->stream_count; i++)
        jammed |= bench->port_map.streams[i].is_source && stream_is_short(&result->streams[i]);
    for (const struct gauge_result *gauge = result->gauges;
         gauge < result->gauges + result->gauge_count; gauge++)
        jammed |= gauge->refusing || (gauge->depth && gauge->occupancy >= gauge->depth);
    return jammed;
}

static uint64_t output_words(const struct testbench *bench, const struct run_result *result)
{
    uint64_t words = 0;
    for (size_t i = 0; i < result->stream_count; i++)
        words += bench->port_map.streams[i].is_source ? 0 : result->streams[i].words;
    for (size_t i = 0; i < result->gauge_count; i++)
        words += bench->gauges[i].is_output ? result->gauges[i].words_out : 0;
    return words;
}

/* A probed FIFO has no unbounded run to compare with. Its writer's abandoned offers are drops if it
 * cannot see ready at all, or if it never waits and words are missing for no other reason. */
static void count_probes_drops(const struct testbench *bench, const struct run_spec *spec,
                               struct run_result *result)
{
    bool misses_words = result->ending == ENDED_IDLE && run_has_outstanding(bench, spec, result) &&
                        !is_jammed(bench, result);
    for (size_t i = 0; i < result->gauge_count; i++) {
        struct gauge_result *gauge = &result->gauges[i];
        bool never_waits =
            gauge->abandoned_offers >= gauge->refused_cycles - gauge->refused_cycles / 8;
        if (bench->gauges[i].mode == FIFO_WATCHED && !gauge->seen.overflows &&
            (bench->gauges[i].is_ready_unread || (misses_words && never_waits))) {
            gauge->seen.overflows = gauge->abandoned_offers;
            gauge->seen.first_overflow_cycle = gauge->first_refused_cycle;
        }
    }
}

/* A fork or an arbiter may also withdraw an offer, so that alone is no drop. Words must be missing
 * too: either just those that were refused, or some, with no FIFO left full to explain it. */
void run_count_drops(const struct testbench *bench, const struct run_spec *spec,
                     struct run_result *result, const struct run_result *unbounded)
{
    count_probes_drops(bench, spec, result);
    if (!unbounded || (result->ending != ENDED_IDLE && result->ending != ENDED_FINISH) ||
        output_words(bench, result) >= output_words(bench, unbounded))
        return;
    bool may_be_waiting = is_jammed(bench, result) || result->ending == ENDED_FINISH;
    for (size_t i = 0; i < result->gauge_count; i++) {
        struct gauge_result *gauge = &result->gauges[i];
        uint64_t all = unbounded->gauges[i].words_in, missing = all - MIN(gauge->words_in, all);
        if (bench->gauges[i].mode != FIFO_WATCHED && !gauge->refusing &&
            (missing == gauge->refused_cycles || (gauge->abandoned_offers && !may_be_waiting))) {
            gauge->seen.overflows = MIN(missing, gauge->refused_cycles);
            gauge->seen.first_overflow_cycle = gauge->first_refused_cycle;
        }
    }
}

/* A FIFO may drop words by design, so that fails only a run that misses them. One that only keeps
 * words back, in a design that is jammed, holds an unfinished frame. */
static bool has_dropped(const struct testbench *bench, const struct run_spec *spec,
                        const struct run_result *result)
{
    bool misses_words = result->ending == ENDED_IDLE && run_has_outstanding(bench, spec, result);
    for (size_t i = 0; i < result->gauge_count; i++) {
        const struct gauge_result *gauge = &result->gauges[i];
        if (gauge->seen.overflows ||
            (misses_words && observation_has_lost_words(&gauge->seen, gauge->occupancy) &&
             (gauge->seen.wrong_words || !is_jammed(bench, result))))
            return true;
    }
    return false;
}

static bool expects_output(const struct testbench *bench, const struct run_result *result)
{
    bool expects = !testbench_has_sinks(bench);
    for (size_t i = 0; i < result->stream_count; i++)
        expects |= !bench->port_map.streams[i].is_source && result->streams[i].total > 0;
    return expects;
}

static bool has_stuck_words(const struct run_result *result)
{
    for (size_t i = 0; i < result->gauge_count; i++)
        if (result->gauges[i].is_stuck)
            return true;
    return false;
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
    if (has_dropped(bench, spec, result))
        return RUN_DROPPED;
    if ((result->ending == ENDED_IDLE && run_has_outstanding(bench, spec, result)) ||
        has_stuck_words(result))
        return RUN_DEADLOCK;
    for (size_t i = 0; i < result->stream_count; i++)
        if (stream_is_wrong(spec, result, i) || stream_surplus(bench, result, i))
            return RUN_WRONG_OUTPUT;
    if (result->ending == ENDED_LATE)
        return RUN_LATE;
    for (size_t i = 0; i < result->gauge_count; i++)
        if (gauge_is_wrong(bench, spec, result, i))
            return RUN_WRONG_OUTPUT;
    if (run_has_outstanding(bench, spec, result))
        return RUN_WRONG_OUTPUT; /* It called $finish too soon. */
    if (result->output_stops || (!testbench_cycles(bench, result) && expects_output(bench, result)))
        return RUN_NO_OUTPUT;
    return spec->deadline && testbench_cycles(bench, result) > spec->deadline ? RUN_LATE
                                                                              : RUN_PASSED;
}
