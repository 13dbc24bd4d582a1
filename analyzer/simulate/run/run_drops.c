#include "simulate/run/run_drops.h"

#include "simulate/run/run_status.h"

/* With so few bits per word, a later word soon passes for the one that was lost. */
enum { NARROW_BITS = 8 };

static bool ends_full(const struct gauge_result *gauge)
{
    uint64_t capacity = gauge->depth ? gauge->depth : gauge->seen.full_level;
    return capacity && gauge->occupancy >= capacity;
}

/* A writer may withdraw its offer for a while, so the last cycle alone does not tell. */
static bool is_still_offered(const struct testbench *bench, const struct gauge_result *gauge)
{
    return gauge->refused_until &&
           gauge->cycles - gauge->refused_until <= bench->config->run.idle_cycles / 2;
}

bool run_is_jammed(const struct testbench *bench, const struct run_result *result)
{
    bool jammed = false;
    for (size_t i = 0; i < result->stream_count; i++)
        jammed |= bench->port_map.streams[i].is_source && stream_is_short(&result->streams[i]);
    for (size_t i = 0; i < result->gauge_count; i++)
        jammed |= is_still_offered(bench, &result->gauges[i]) || ends_full(&result->gauges[i]);
    return jammed;
}

uint64_t run_output_words(const struct testbench *bench, const struct run_result *result)
{
    uint64_t words = 0;
    for (size_t i = 0; i < result->stream_count; i++)
        words += bench->port_map.streams[i].is_source ? 0 : result->streams[i].words;
    for (size_t i = 0; i < result->gauge_count; i++)
        words += bench->gauges[i].is_output ? result->gauges[i].words_out : 0;
    return words;
}

static bool never_waits(const struct gauge_result *gauge)
{
    return gauge->abandoned_offers &&
           gauge->abandoned_offers >= gauge->refused_cycles - gauge->refused_cycles / 8;
}

static bool writer_skipped_word(const struct gauge_result *gauge)
{
    return gauge->misses_word && gauge->words_past_missing && never_waits(gauge);
}

/* In a jam, an arbiter may have let other words go first, and still hold the missing one. */
static bool is_lost_in_spite_of_jam(const struct gauge_result *gauge, bool is_exact)
{
    if (!ends_full(gauge))
        return gauge->words_past_missing || never_waits(gauge);
    return never_waits(gauge) &&
           (is_exact || (!gauge->words_past_missing && gauge->abandoned_offers > 1));
}

/* How strongly a FIFO's own counts point at its writer, in a run that misses words. */
enum suspicion {
    NO_SUSPICION,
    COUNTS_FIT,      /* all that there is to go by where many words are equal */
    WORD_IS_MISSING, /* a refused word never came back */
};

/* `missing` is how many fewer words it took than unbounded; NO_COUNT for a probe. */
static enum suspicion rate_suspicion(const struct testbench *bench, const struct run_result *result,
                                     const struct gauge_result *gauge, uint64_t missing,
                                     bool is_jammed)
{
    bool is_exact = missing == gauge->refused_cycles;
    if (!missing || !gauge->refused_cycles)
        return NO_SUSPICION;
    /* In a run that is cut off, a writer that waits also falls short by a word for each refusal. */
    if (result->ending != ENDED_IDLE)
        return is_exact && writer_skipped_word(gauge) ? WORD_IS_MISSING : NO_SUSPICION;
    if (is_still_offered(bench, gauge))
        return NO_SUSPICION;
    if (gauge->misses_word && (!is_jammed || is_lost_in_spite_of_jam(gauge, is_exact)))
        return WORD_IS_MISSING;
    bool may_hide_loss = gauge->width <= NARROW_BITS && never_waits(gauge);
    return !is_jammed && (is_exact || may_hide_loss) ? COUNTS_FIT : NO_SUSPICION;
}

/* Words that one FIFO refused may have gone through another. */
static bool has_taken_other_path(const struct run_result *result,
                                 const struct run_result *unbounded)
{
    bool has_more = false;
    for (size_t i = 0; i < result->gauge_count; i++)
        has_more |= result->gauges[i].words_in > unbounded->gauges[i].words_in;
    for (size_t i = 0; i < result->stream_count; i++)
        has_more |= result->streams[i].words > unbounded->streams[i].words;
    return has_more;
}

static bool is_missing_output(const struct testbench *bench, const struct run_spec *spec,
                              const struct run_result *result)
{
    enum run_status status = run_status_of(bench, spec, result);
    return result->ending == ENDED_IDLE && (status == RUN_DEADLOCK || status == RUN_NO_OUTPUT ||
                                            run_has_outstanding(bench, spec, result));
}

static void set_overflows(struct gauge_result *gauge, uint64_t words)
{
    gauge->seen.overflows = words;
    gauge->seen.first_overflow_cycle = gauge->first_refused_cycle;
}

/* Blames the FIFOs that are suspected just so strongly, and gives whether there was one. A gauge
 * is compared with the unbounded run. A probe has none, so an output must miss words. */
static bool blame_suspects(const struct testbench *bench, const struct run_spec *spec,
                           struct run_result *result, const struct run_result *unbounded,
                           enum suspicion suspicion)
{
    bool is_jammed = run_is_jammed(bench, result), has_blamed = false,
         misses_output = is_missing_output(bench, spec, result),
         has_fewer = unbounded &&
                     (run_output_words(bench, result) < run_output_words(bench, unbounded) ||
                      (suspicion == WORD_IS_MISSING && !has_taken_other_path(result, unbounded)));
    for (size_t i = 0; i < result->gauge_count; i++) {
        struct gauge_result *gauge = &result->gauges[i];
        bool is_probe = bench->gauges[i].mode == FIFO_WATCHED;
        if (is_probe ? !misses_output || gauge->seen.overflows : !has_fewer)
            continue;
        uint64_t all = is_probe ? 0 : unbounded->gauges[i].words_in,
                 missing = is_probe ? NO_COUNT : all - MIN(gauge->words_in, all);
        if (rate_suspicion(bench, result, gauge, missing, is_jammed) != suspicion)
            continue;
        set_overflows(gauge,
                      is_probe ? gauge->abandoned_offers : MIN(missing, gauge->refused_cycles));
        has_blamed = true;
    }
    return has_blamed;
}

/* A fork or an arbiter may also withdraw an offer, so that alone is a drop only where the writer
 * cannot see ready at all. */
void run_count_drops(const struct testbench *bench, const struct run_spec *spec,
                     struct run_result *result, const struct run_result *unbounded)
{
    for (size_t i = 0; i < result->gauge_count; i++)
        if (bench->gauges[i].mode == FIFO_WATCHED && bench->gauges[i].is_ready_unread &&
            !result->gauges[i].seen.overflows)
            set_overflows(&result->gauges[i], result->gauges[i].refused_cycles);
    if ((result->ending == ENDED_IDLE || result->ending == ENDED_FINISH ||
         result->ending == ENDED_COMPLETE) &&
        !blame_suspects(bench, spec, result, unbounded, WORD_IS_MISSING))
        blame_suspects(bench, spec, result, unbounded, COUNTS_FIT);
}
