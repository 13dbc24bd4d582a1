/* What the design bears, as written and patched. */
#include "simulate/size/stress.h"

#include <stdlib.h>
#include <string.h>

static bool has_stream_that_cannot_wait(const struct backend *backend)
{
    for (size_t i = 0; i < backend->stream_count; i++)
        if (backend->streams[i].cannot_wait)
            return true;
    return false;
}

/* Other stress traffic lets every stream wait. Here that would hide the limit which counts. */
static struct scenario measuring_scenario(const struct stress *stress,
                                          const struct stress_scale *scale)
{
    struct scenario scenario = stress_scenario(scale);
    scenario.timing.forbids_waiting = has_stream_that_cannot_wait(stress->sizer->backend);
    return scenario;
}

bool stress_measure_limit(struct stress *stress, struct stressed design, struct scenario scenario,
                          enum limit_kind kind, bool passes_stimuli, uint64_t *limit,
                          struct error *err)
{
    uint64_t mildest = kind == LIMIT_PACKET && passes_stimuli
                           ? stress_packet_words(stress, scenario.words.inputs)
                           : 0;
    struct grade demand = {RUN_PASSED, .agreement = SAME_WORDS}, mild = demand;
    if (!stress_find_limit(stress, design, scenario, kind, mildest, demand, limit, err))
        return false;
    /* Words that change with the shortest pause, such as time stamps, are not lost. */
    if (kind == LIMIT_PAUSE && !*limit &&
        !stress_grade(stress, design, scenario_eased(scenario, kind, 1), &mild, err))
        return false;
    return mild.status != RUN_PASSED || mild.agreement < SAME_COUNT ||
           (mild.miscounted & scenario.timing.paused) ||
           stress_find_limit(stress, design, scenario, kind, 1, mild, limit, err);
}

/* Of one output alone, since a pause of all may hold back the words that it would lose. Where the
 * shortest pause sends words to another output, only a pause of all can be judged. */
static bool measure_pause(struct stress *stress, struct stressed design,
                          const struct stress_scale *scale, uint64_t output, uint64_t *limit,
                          struct error *err)
{
    struct scenario base = measuring_scenario(stress, scale);
    struct grade grade;
    if (!stress_measure_limit(stress, design, with_pause(base, output, scale->pause, false),
                              LIMIT_PAUSE, false, limit, err))
        return false;
    if (*limit || output == stress->outputs)
        return true;
    if (!stress_grade(stress, design, with_pause(base, stress->outputs, scale->pause, false),
                      &grade, err))
        return false;
    *limit = stress_is_perfect(stress, grade) ? NO_LIMIT : 0;
    return true;
}

/* An input's packets grow with those of all the others, or alone if it then bears more. */
static bool measure_stream(struct stress *stress, struct stressed design,
                           const struct stress_scale *scale, size_t stream, bool passes_stimuli,
                           uint64_t *limit, struct error *err)
{
    if (!stress->sizer->backend->streams[stream].is_input)
        return measure_pause(stress, design, scale, stream_bit(stream), limit, err);
    uint64_t sets[] = {stress->inputs, stream_bit(stream)}, own = 0;
    struct scenario base = measuring_scenario(stress, scale);
    bool ok = true;
    *limit = 0;
    for (size_t i = 0; ok && *limit != NO_LIMIT && i < COUNT_OF(sets); i++) {
        ok = stress_measure_limit(
            stress, design, with_packets(base, sets[i], scale->packet_words, scale->packet_words),
            LIMIT_PACKET, passes_stimuli, &own, err);
        *limit = MAX(*limit, own);
    }
    if (!ok || *limit != NO_LIMIT || !stress->sizer->backend->streams[stream].has_sidebands)
        return ok;
    base.words.has_random_sidebands = true;
    const struct outcome *twin = stress_twin(stress, base, err);
    return twin && (twin->status != RUN_PASSED ||
                    stress_measure_limit(stress, design,
                                         with_packets(base, stress->inputs, scale->packet_words,
                                                      scale->packet_words),
                                         LIMIT_PACKET, passes_stimuli, limit, err));
}

/* Of all sources together. A design that bears none has no such limit to give up. */
static bool measure_gaps(struct stress *stress, struct stressed written, struct stressed patched,
                         struct error *err)
{
    const struct backend *backend = stress->sizer->backend;
    struct answer *answer = stress->sizer->answer;
    struct tolerance row = {NULL, false, NO_LIMIT, NO_LIMIT, stress->limited_gap};
    for (size_t place = 0; place < GAP_PLACES; place++) {
        struct scenario gap = stress_gap_scenario(stress, place, stress->limited_gap);
        uint64_t before, after;
        if (!stress_measure_limit(stress, written, gap, LIMIT_PAUSE, false, &before, err) ||
            !stress_measure_limit(stress, patched, gap, LIMIT_PAUSE, false, &after, err))
            return false;
        row.written = MIN(row.written, before);
        row.patched = MIN(row.patched, after);
    }
    for (size_t i = 0; row.written && i < backend->stream_count; i++) {
        row.stream = &backend->streams[i];
        if (row.stream->is_input && (stress->sources & stream_bit(i)))
            *ARRAY_PUSH(answer->tolerances, answer->tolerance_count) = row;
    }
    return true;
}

static bool time_stalls(struct stress *stress, struct stressed design, uint64_t *cycles,
                        struct error *err)
{
    struct scenario scenario =
        with_stalls(measuring_scenario(stress, &(struct stress_scale){.frames_factor = 1}),
                    stress->outputs, HEAVY_PERCENT, 0);
    const struct outcome *run = stress_run(stress, design, scenario, NULL, err);
    bool is_whole =
        run && run->status == RUN_PASSED && run->words >= stress_reference(stress)->words;
    *cycles = is_whole ? run->cycles : 0;
    return run != NULL;
}

/* Where the answer has no limit, one run mostly shows that the RTL as written has none either. */
static bool has_no_limit(struct stress *stress, struct stressed design, bool *has_none,
                         struct error *err)
{
    const struct stress_scale *scale = &stress->scale;
    struct scenario lengthy = with_packets(stress_scenario(scale), stress->inputs,
                                           scale->packet_words, scale->packet_words);
    struct grade grade;
    bool ok = stress_grade(stress, design,
                           with_pause(lengthy, stress->outputs, scale->pause, false), &grade, err);
    *has_none = ok && stress_is_perfect(stress, grade);
    return ok;
}

/* Beside a stream that cannot wait, even a flawless answer has limits to bisect. */
static bool can_afford_limits(const struct sizer *sizer)
{
    enum { RUNS_PER_STREAM = 20 };
    return !sizer->stress->is_flawless || !has_stream_that_cannot_wait(sizer->backend) ||
           budget_trials_left(&sizer->budget) >= RUNS_PER_STREAM * sizer->backend->stream_count;
}

bool stress_measure(struct sizer *sizer, const uint64_t *values, struct error *err)
{
    struct stress *stress = sizer->stress;
    struct answer *answer = sizer->answer;
    uint64_t *as_written = sizer_written_values(sizer);
    bool has_written = answer->written.first, works = answer->written.status == RUN_PASSED,
         is_flawless = stress->is_flawless && !has_stream_that_cannot_wait(sizer->backend),
         is_unlimited = is_flawless;
    struct stressed patched = {values, sizer_real_fifos(sizer)},
                    written =
                        works ? stress->baseline : (struct stressed){as_written, FIFOS_AS_WRITTEN};
    struct stress_scale scale = has_written ? stress->scale : stress_scale_for(stress, values);
    bool ok = !is_unlimited || !has_written || has_no_limit(stress, written, &is_unlimited, err);
    for (size_t i = 0; i < sizer->backend->flag_count; i++)
        if (sizer->backend->flags[i].id == stress->flipped)
            answer->flipped = &sizer->backend->flags[i];
    bool has_limits = can_afford_limits(sizer);
    for (size_t i = 0; ok && has_limits && i < sizer->backend->stream_count; i++) {
        const struct backend_stream *stream = &sizer->backend->streams[i];
        if (!stream->can_vary || !((stress->inputs | stress->outputs) & stream_bit(i)))
            continue;
        struct tolerance *row = ARRAY_PUSH(answer->tolerances, answer->tolerance_count);
        const struct stress_scale *tried = is_flawless ? &stress->flawless_scale : &scale;
        *row = (struct tolerance){stream, stream->is_input, NO_LIMIT, NO_LIMIT,
                                  stream->is_input ? tried->packet_words : tried->pause};
        ok =
            (is_flawless || measure_stream(stress, patched, &scale, i, true, &row->patched, err)) &&
            (is_unlimited || (!has_written && row->patched == NO_LIMIT) ||
             measure_stream(stress, written, &scale, i, works, &row->written, err));
    }
    ok = ok && (!stress->limited_gap || measure_gaps(stress, written, patched, err));
    if (ok && stress->outputs)
        ok = (!has_written || time_stalls(stress, written, &answer->stalled_cycles[0], err)) &&
             time_stalls(stress, patched, &answer->stalled_cycles[1], err);
    answer->is_stressed = ok;
    for (size_t i = 0; i < answer->solutions[0].verdict.count; i++)
        answer->is_stressed &=
            strcmp(answer->solutions[0].verdict.doubts[i].subject, "stress") != 0;
    free(as_written);
    return ok;
}
