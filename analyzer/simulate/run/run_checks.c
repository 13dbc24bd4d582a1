#include "simulate/run/run_checks.h"

#include "base/number.h"
#include "simulate/run/run_drops.h"
#include "simulate/run/run_status.h"

static struct run_spec copy_without_logs(const struct run_spec *spec)
{
    return (struct run_spec){.stimulus = spec->stimulus,
                             .derived = spec->derived,
                             .frames_factor = spec->frames_factor,
                             .depths = spec->depths,
                             .is_search = true};
}

static bool has_uncounted_output(const struct testbench *bench, const struct run_result *result)
{
    for (size_t i = 0; i < result->stream_count; i++)
        if (!bench->port_map.streams[i].is_source && result->streams[i].total == NO_COUNT)
            return true;
    return false;
}

/* Equal words in a row look like one that waits, so with no count any refusal may be a loss. */
static bool check_drops(struct testbench *bench, const struct run_spec *spec,
                        struct run_result *result, struct error *err)
{
    bool may_miss_words = run_status_of(bench, spec, result) != RUN_PASSED ||
                          (bench->config->run.verify && has_uncounted_output(bench, result)),
         has_cause = false;
    for (size_t i = 0; i < result->gauge_count; i++) {
        const struct gauge_result *gauge = &result->gauges[i];
        has_cause |=
            bench->gauges[i].mode != FIFO_WATCHED &&
            (gauge->misses_word || (may_miss_words && gauge->refused_cycles && !gauge->refusing));
    }
    if (!has_cause || spec->reference ||
        (result->ending != ENDED_IDLE && result->ending != ENDED_FINISH &&
         result->ending != ENDED_COMPLETE))
        return true;
    struct run_spec unbounded = copy_without_logs(spec);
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
                          struct run_result *result, struct run_result *drained, struct error *err)
{
    struct run_spec draining = copy_without_logs(spec);
    draining.drains = true;
    bool ok = run_simulator(bench, &draining, drained, err);
    for (size_t i = 0; ok && i < result->stream_count; i++)
        result->streams[i].words_when_drained = drained->streams[i].words;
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

/* Read, or flushed. */
static uint64_t words_removed(const struct gauge_result *gauge)
{
    return gauge->words_in - gauge->occupancy;
}

/* A design that does one job and then takes no more has not stopped writing: it is done. */
static bool has_gone_on_reading(const struct testbench *bench, const struct run_result *before,
                                const struct run_result *longer)
{
    bool has_read = !run_is_jammed(bench, longer);
    for (size_t i = 0; i < longer->gauge_count; i++)
        has_read &= longer->gauges[i].occupancy <= before->gauges[i].occupancy ||
                    words_removed(&longer->gauges[i]) > words_removed(&before->gauges[i]);
    return has_read;
}

static void compare_outputs(const struct testbench *bench, struct run_result *result,
                            const struct run_result *longer)
{
    if (!has_output_ended_early(bench, result) && !has_gone_on_reading(bench, result, longer))
        return;
    for (size_t i = 0; i < result->stream_count; i++) {
        struct stream_result *stream = &result->streams[i];
        stream->has_stopped =
            stream->total == NO_COUNT && longer->streams[i].words == stream->words;
    }
    result->output_stops = has_uncounted_output(bench, result) && testbench_cycles(bench, result) &&
                           run_output_words(bench, longer) == run_output_words(bench, result);
}

/* Words that wait for the next frame move when it comes. Those of a unit that has stopped do not.
 * `settled` is the run itself, or the same run drained. */
static bool check_more_frames(struct testbench *bench, const struct run_spec *spec,
                              struct run_result *result, const struct run_result *settled,
                              struct error *err)
{
    struct run_spec longer = copy_without_logs(spec);
    struct run_result other = {0};
    longer.frames_factor = 2 * MAX(spec->frames_factor, 1);
    longer.drains = has_any_words_left(settled);
    bool ok = run_simulator(bench, &longer, &other, err),
         can_tell = other.ending == ENDED_IDLE || other.ending == ENDED_COMPLETE;
    for (size_t i = 0; ok && i < result->gauge_count; i++) {
        bool stays = has_words_left(&settled->gauges[i]) &&
                     words_removed(&other.gauges[i]) == words_removed(&settled->gauges[i]);
        result->gauges[i].is_stuck = stays && can_tell;
        result->gauges[i].may_be_stuck = stays && !can_tell;
    }
    if (ok && can_tell)
        compare_outputs(bench, result, &other);
    run_count_drops(bench, spec, result, NULL); /* A probe's may explain what is stuck. */
    run_result_free(&other);
    return ok;
}

static bool passed_or_gave_nothing(const struct testbench *bench, const struct run_spec *spec,
                                   const struct run_result *result)
{
    enum run_status status = run_status_of(bench, spec, result);
    return status == RUN_PASSED || status == RUN_NO_OUTPUT;
}

/* With no count, only more frames show whether an output has stopped. A search runs more frames in
 * any case, and asks again if they bring no more. */
static bool needs_more_frames(const struct testbench *bench, const struct run_spec *spec,
                              const struct run_result *settled, bool is_asked)
{
    bool looks = is_asked || (bench->config->run.verify && !spec->is_search);
    return has_any_words_left(settled) ||
           (spec->frames_factor <= 1 && (has_output_ended_early(bench, settled) ||
                                         (looks && has_uncounted_output(bench, settled))));
}

bool run_cross_check(struct testbench *bench, const struct run_spec *spec,
                     struct run_result *result, bool always_drains, struct error *err)
{
    if (!check_drops(bench, spec, result, err))
        return false;
    if (!testbench_has_sources(bench) || result->ending == ENDED_FINISH ||
        !passed_or_gave_nothing(bench, spec, result))
        return true;
    struct run_result drained = {0};
    bool drains = result->ending == ENDED_COMPLETE && !spec->drains &&
                  (always_drains || has_any_words_left(result));
    const struct run_result *settled = drains ? &drained : result;
    bool ok = (!drains || check_surplus(bench, spec, result, &drained, err)) &&
              (!passed_or_gave_nothing(bench, spec, result) ||
               !needs_more_frames(bench, spec, settled, always_drains) ||
               check_more_frames(bench, spec, result, settled, err));
    run_result_free(&drained);
    return ok;
}

static bool doubt_unsent_input(const struct testbench *bench, const struct run_result *result,
                               struct verdict *verdict)
{
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct stream_result *stream = &result->streams[i];
        if (!bench->port_map.streams[i].is_source || !stream_is_short(stream))
            continue;
        verdict_doubt(verdict, bench->port_map.streams[i].name,
                      "The design called $finish in cycle %s, when this input had sent only %s of "
                      "its %s word%s. If that is a time-out, raise it; if the design is done, send "
                      "no more words than it takes.",
                      number_grouped(result->cycles_run).text, number_grouped(stream->words).text,
                      number_grouped(stream->total).text, plural(stream->total));
        return true;
    }
    return false;
}

/* Where no further frame can be sent. A bench may well end with a few words on their way. */
static bool may_be_stuck(const struct testbench *bench, const struct run_result *result,
                         const struct gauge_result *gauge)
{
    if (testbench_has_sources(bench))
        return result->ending == ENDED_FINISH || gauge->may_be_stuck;
    return result->ending != ENDED_COMPLETE &&
           (result->ending == ENDED_IDLE ||
            gauge->moved_until <
                clock_main_cycles(&gauge->sides.clocks[SIDE_IN], gauge->cycles) / 2 ||
            gauge->occupancy > gauge->words_out);
}

static bool doubt_words_left(const struct testbench *bench, const struct run_result *result,
                             struct verdict *verdict)
{
    for (size_t i = 0; i < result->gauge_count; i++) {
        const struct gauge_result *gauge = &result->gauges[i];
        if (!has_words_left(gauge) || !may_be_stuck(bench, result, gauge))
            continue;
        verdict_doubt(
            verdict, bench->gauges[i].name,
            "It still held %s word%s when the design %s, and no longer run could show whether its "
            "reader has stopped for good. Let the design run until it is empty.",
            number_grouped(gauge->occupancy).text, plural(gauge->occupancy),
            result->ending == ENDED_FINISH ? "called $finish"
            : result->ending == ENDED_IDLE ? "went idle"
                                           : "gave its last word");
        return true;
    }
    return false;
}

/* One output among several may well be for a header, or for errors. */
static bool doubt_stopped_output(const struct testbench *bench, const struct run_result *result,
                                 struct verdict *verdict)
{
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct stream_result *stream = &result->streams[i];
        const char *name = bench->port_map.streams[i].name;
        if (!stream->has_stopped || !stream->words)
            continue;
        verdict_doubt(verdict, name,
                      "This output gave %s word%s, and no more in a run of twice the frames, so "
                      "its writer may have stopped for good. If that is meant, make the run one "
                      "frame and give the output its 'words'.",
                      number_grouped(stream->words).text, plural(stream->words));
        return true;
    }
    return false;
}

static bool doubt_withdrawn_words(const struct testbench *bench, const struct run_result *result,
                                  struct verdict *verdict)
{
    for (size_t i = 0; i < result->gauge_count; i++) {
        const struct gauge_result *gauge = &result->gauges[i];
        if (bench->gauges[i].mode != FIFO_WATCHED || !gauge->misses_word ||
            result->ending != ENDED_IDLE)
            continue;
        verdict_doubt(
            verdict, bench->gauges[i].name,
            "Its writer offered %s word%s while it was not ready, and did not hold valid; at least "
            "one was never offered again. Unless they took another path, they are lost. To find "
            "out, give each output the number of 'words' to expect.",
            number_grouped(gauge->abandoned_offers).text, plural(gauge->abandoned_offers));
        return true;
    }
    return false;
}

bool run_doubt_drops(const struct testbench *bench, const struct run_result *result,
                     struct verdict *verdict)
{
    bool any = false;
    for (size_t i = 0; has_uncounted_output(bench, result) && i < result->gauge_count; i++) {
        if (!gauge_drops(&result->gauges[i]) || !result->gauges[i].occupancy)
            continue;
        verdict_doubt(verdict, bench->gauges[i].name,
                      "It drops %s of its %s word%s, and no depth that could be tried cures that. "
                      "The patched design drops no more words than the deepest one did. If it is "
                      "meant to drop them, give each output its 'words' or 'expect' in [stream "
                      "NAME]; if not, allow larger 'values'.",
                      number_grouped(result->gauges[i].occupancy).text,
                      number_grouped(result->gauges[i].words_in).text,
                      plural(result->gauges[i].words_in));
        any = true;
    }
    return any;
}

bool run_doubt_ending(const struct testbench *bench, const struct run_result *result,
                      struct verdict *verdict)
{
    return doubt_unsent_input(bench, result, verdict) || doubt_words_left(bench, result, verdict) ||
           doubt_stopped_output(bench, result, verdict) ||
           doubt_withdrawn_words(bench, result, verdict);
}
