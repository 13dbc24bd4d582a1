#include "simulate/run/run_checks.h"

#include "base/number.h"
#include "simulate/run/run_status.h"

static struct run_spec silent_copy(const struct run_spec *spec)
{
    return (struct run_spec){.stimulus = spec->stimulus,
                             .twice_the_frames = spec->twice_the_frames,
                             .depths = spec->depths,
                             .is_search = true};
}

static bool check_drops(struct testbench *bench, const struct run_spec *spec,
                        struct run_result *result, struct error *err)
{
    bool has_failed = run_status_of(bench, spec, result) != RUN_PASSED, has_cause = false;
    for (size_t i = 0; i < result->gauge_count; i++)
        has_cause |=
            bench->gauges[i].mode != FIFO_WATCHED &&
            (result->gauges[i].abandoned_offers ||
             (has_failed && result->gauges[i].refused_cycles && !result->gauges[i].refusing));
    if (!has_cause || spec->reference ||
        (result->ending != ENDED_IDLE && result->ending != ENDED_FINISH))
        return true;
    struct run_spec unbounded = silent_copy(spec);
    struct run_result other = {0};
    unbounded.depths = NULL;
    bool ok = run_simulator(bench, &unbounded, &other, err);
    if (ok)
        run_count_drops(bench, spec, result, &other);
    run_result_free(&other);
    return ok;
}

/* Not those that a FIFO of the design's own has dropped, or keeps as an unfinished frame. */
static bool has_words_left(const struct gauge_result *gauge)
{
    return gauge->occupancy && !observation_has_lost_words(&gauge->seen, gauge->occupancy);
}

static bool has_any_words_left(const struct run_result *result)
{
    for (size_t i = 0; i < result->gauge_count; i++)
        if (has_words_left(&result->gauges[i]))
            return true;
    return false;
}

static bool check_surplus(struct testbench *bench, const struct run_spec *spec,
                          struct run_result *result, struct error *err)
{
    struct run_spec draining = silent_copy(spec);
    struct run_result other = {0};
    draining.drains = true;
    bool ok = run_simulator(bench, &draining, &other, err);
    for (size_t i = 0; ok && i < result->stream_count; i++)
        result->streams[i].words_when_drained = other.streams[i].words;
    run_result_free(&other);
    return ok;
}

/* Whether words went on moving after the last one came out, with no count to say that it was due.
 */
static bool has_output_ended_early(const struct testbench *bench, const struct run_result *result)
{
    uint64_t last_output = testbench_cycles(bench, result);
    bool moved_later = false;
    for (size_t i = 0; i < result->gauge_count; i++)
        moved_later |= result->gauges[i].moved_until > last_output;
    for (size_t i = 0; i < result->stream_count; i++) {
        if (!bench->port_map.streams[i].is_source && result->streams[i].total != NO_COUNT)
            return false;
        moved_later |= result->streams[i].moved_until > last_output;
    }
    return moved_later && last_output && testbench_has_sinks(bench);
}

/* Words that wait for the next frame move when it comes. Those of a unit that has stopped do not.
 */
static bool check_more_frames(struct testbench *bench, const struct run_spec *spec,
                              struct run_result *result, struct error *err)
{
    struct run_spec longer = silent_copy(spec);
    struct run_result other = {0};
    longer.twice_the_frames = true;
    bool ok = run_simulator(bench, &longer, &other, err),
         can_tell = ok && (other.ending == ENDED_IDLE || other.ending == ENDED_COMPLETE);
    for (size_t i = 0; can_tell && i < result->gauge_count; i++)
        result->gauges[i].is_stuck = has_words_left(&result->gauges[i]) &&
                                     other.gauges[i].words_out == result->gauges[i].words_out;
    result->output_stops = can_tell && has_output_ended_early(bench, result) &&
                           testbench_cycles(bench, &other) == testbench_cycles(bench, result);
    run_result_free(&other);
    return ok;
}

static bool may_be_sound(const struct testbench *bench, const struct run_spec *spec,
                         const struct run_result *result)
{
    enum run_status status = run_status_of(bench, spec, result);
    return status == RUN_PASSED || status == RUN_NO_OUTPUT;
}

bool run_cross_check(struct testbench *bench, const struct run_spec *spec,
                     struct run_result *result, bool always_drains, struct error *err)
{
    if (!check_drops(bench, spec, result, err))
        return false;
    if (!testbench_has_sources(bench) || result->ending == ENDED_FINISH)
        return true;
    bool has_left = has_any_words_left(result);
    if (result->ending == ENDED_COMPLETE && !spec->drains && (always_drains || has_left) &&
        may_be_sound(bench, spec, result) && !check_surplus(bench, spec, result, err))
        return false;
    return spec->twice_the_frames || !may_be_sound(bench, spec, result) ||
           (!has_left && !has_output_ended_early(bench, result)) ||
           check_more_frames(bench, spec, result, err);
}

static bool report_unsent_input(const struct testbench *bench, const struct run_result *result,
                                struct report *report)
{
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct stream_result *stream = &result->streams[i];
        if (!bench->port_map.streams[i].is_source || !stream_is_short(stream))
            continue;
        report_add_finding(
            report, "not_verified", SEVERITY_WARNING, bench->port_map.streams[i].name,
            "The design called $finish in cycle %s, when this input had sent only %s of "
            "its %s words. If that is a time-out, raise it; if the design is done, "
            "send no more words than it takes.",
            number_grouped(result->cycles_run).text, number_grouped(stream->words).text,
            number_grouped(stream->total).text);
        return true;
    }
    return false;
}

/* Where no further frame can be sent. A bench may well end with a few words on their way. */
static bool may_be_stuck(const struct testbench *bench, const struct run_result *result,
                         const struct gauge_result *gauge)
{
    if (testbench_has_sources(bench))
        return result->ending == ENDED_FINISH;
    return result->ending != ENDED_COMPLETE &&
           (result->ending == ENDED_IDLE || gauge->moved_until < gauge->cycles / 2 ||
            gauge->occupancy > gauge->words_out);
}

bool run_report_doubts(const struct testbench *bench, const struct run_result *result,
                       struct report *report)
{
    if (report_unsent_input(bench, result, report))
        return true;
    for (size_t i = 0; i < result->gauge_count; i++) {
        const struct gauge_result *gauge = &result->gauges[i];
        if (!has_words_left(gauge) || !may_be_stuck(bench, result, gauge))
            continue;
        report_add_finding(
            report, "not_verified", SEVERITY_WARNING, bench->gauges[i].name,
            "It still held %s word%s when the design %s, and no further frame can be "
            "sent to tell whether its reader has stopped for good. Let the design "
            "run until it is empty.",
            number_grouped(gauge->occupancy).text, plural(gauge->occupancy),
            result->ending == ENDED_FINISH ? "called $finish" : "fell silent");
        return true;
    }
    return false;
}
