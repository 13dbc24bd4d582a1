/* Which stress traffic an answer meets. A few runs combine it all, at the answer's own size. Only
 * if one shows a flaw is each kind tried apart, at the size of the RTL as written. */
#include "simulate/size/stress.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_SHORTEST_PACKET = 16 };

struct probing {
    struct stress *stress;
    struct stressed answer;
    struct error *err;
    struct stress_scale scale;
    uint64_t lossy;       /* the outputs that cannot stall for ever */
    uint64_t least_reach; /* the pause that all of those bear, but for the stated ones */
    /* The first of each kind that the answer failed. More would only slow every trial. */
    struct requirement *failed[LIMIT_KIND_COUNT];
};

/* The first stream of the set, which loses it. */
static uint64_t take_stream(uint64_t *streams)
{
    uint64_t first = *streams & (~*streams + 1);
    *streams ^= first;
    return first;
}

static bool has_several_outputs(const struct backend *backend)
{
    size_t outputs = 0;
    for (size_t i = 0; i < backend->stream_count; i++)
        outputs += !backend->streams[i].is_input && !backend->streams[i].is_bus;
    return outputs > 1;
}

static uint64_t longest_stated_pause(const struct backend *backend, uint64_t outputs)
{
    uint64_t longest = 0;
    for (size_t i = 0; i < backend->stream_count; i++)
        longest = MAX(longest, outputs & stream_bit(i) ? backend->streams[i].max_pause : 0);
    return longest;
}

static bool has_sidebands(const struct backend *backend)
{
    bool has = false;
    for (size_t i = 0; i < backend->stream_count; i++)
        has |= backend->streams[i].has_sidebands;
    return has;
}

static bool is_perfect(const struct probing *probing, struct scenario scenario, bool *perfect)
{
    struct grade grade;
    bool ok = stress_grade(probing->stress, probing->answer, scenario, &grade, probing->err);
    *perfect = ok && stress_is_perfect(probing->stress, grade);
    return ok;
}

/* Holds the answer to what the baseline does in that traffic. */
static bool compare(struct probing *probing, struct scenario scenario, enum limit_kind kind)
{
    struct stress *stress = probing->stress;
    struct grade own, demand;
    if (probing->failed[kind])
        return true;
    if (!stress_grade(stress, probing->answer, scenario, &own, probing->err))
        return false;
    if (stress_is_perfect(stress, own))
        return true;
    if (!stress_grade(stress, stress->baseline, scenario, &demand, probing->err))
        return false;
    if (demand.status != RUN_PASSED || grade_meets(own, demand))
        return true;
    struct requirement *failed = probing->failed[kind] = sizer_add_scenario(
        stress->sizer, scenario, stress_describe(stress->sizer->backend, &scenario));
    failed->twin = stress_twin(stress, scenario, probing->err);
    failed->demand = demand;
    failed->limit = kind;
    return true;
}

/* Where the baseline fails that traffic too, it has a limit, and the answer is held to that unless
 * the user has stated the traffic. `reach` gets the severest that the answer must bear. */
static bool compare_up_to_limit(struct probing *probing, struct scenario scenario,
                                enum limit_kind kind, uint64_t *reach)
{
    struct stress *stress = probing->stress;
    uint64_t streams = kind == LIMIT_PAUSE ? scenario.timing.paused : scenario.words.inputs,
             mildest = kind == LIMIT_PAUSE ? 1 : stress_packet_words(stress, streams), limit = 0;
    struct grade mild;
    bool perfect;
    scenario.frees_gauges = true;
    *reach = scenario_severity(&scenario, kind);
    if (!stress->sizer->answer->written.first)
        return true;
    if (!is_perfect(probing, scenario, &perfect))
        return false;
    if (perfect)
        return true;
    if (!stress_grade(stress, stress->baseline, scenario_eased(scenario, kind, kind == LIMIT_PAUSE),
                      &mild, probing->err))
        return false;
    mild.agreement = MAX(mild.agreement, SAME_WORDS);
    bool is_stated =
        streams & stress->stated & (kind == LIMIT_PAUSE ? stress->outputs : stress->inputs);
    if (mild.status == RUN_PASSED &&
        !stress_find_limit(stress, stress->baseline, scenario, kind,
                           is_stated ? *reach - 1 : mildest, mild, &limit, probing->err))
        return false;
    /* What fails only once every FIFO has long been full is a time-out, and the baseline's own is
     * beyond this pause. The answer must not be fitted to that. */
    uint64_t filling = probing->scale.filling_pause;
    if (limit == NO_LIMIT && kind == LIMIT_PAUSE && !is_stated && !probing->scale.is_capped &&
        *reach > filling)
        return compare(probing, scenario_eased(scenario, kind, filling), LIMIT_NONE) &&
               compare(probing, scenario, kind);
    if (limit == NO_LIMIT)
        return compare(probing, scenario,
                       probing->scale.is_capped && !is_stated ? kind : LIMIT_NONE);
    uint64_t stated_pause =
        kind == LIMIT_PAUSE ? longest_stated_pause(stress->sizer->backend, streams) : 0;
    if (stated_pause && !compare(probing, scenario_eased(scenario, kind, stated_pause), LIMIT_NONE))
        return false;
    *reach = is_stated || (kind == LIMIT_PACKET && limit == mildest) ? 0 : limit;
    return !*reach || compare(probing, scenario_eased(scenario, kind, limit), kind);
}

/* All together, and each alone unless that shows no limit. A stream that is stated must not hide
 * the limit of one that is not. */
static bool try_long_packets(struct probing *probing, struct scenario base, uint64_t *reach)
{
    uint64_t inputs = probing->stress->inputs, longest = probing->scale.packet_words, own;
    bool ok = !(*reach = inputs ? longest : 0) ||
              compare_up_to_limit(probing, with_packets(base, inputs, longest, longest),
                                  LIMIT_PACKET, reach);
    for (uint64_t rest = inputs; ok && *reach < longest && rest && (inputs & (inputs - 1));)
        ok = compare_up_to_limit(probing, with_packets(base, take_stream(&rest), longest, longest),
                                 LIMIT_PACKET, &own);
    return ok;
}

/* Gauges are left unbounded there, so a loss that theirs bring shows only in another run. */
static bool note_loss(struct probing *probing, struct scenario paused, uint64_t reach)
{
    struct grade grade = {0};
    bool ok = !probing->stress->has_gauges ||
              stress_grade(probing->stress, probing->answer, paused, &grade, probing->err);
    if (reach < paused.timing.pause ||
        (grade.status != RUN_DEADLOCK && !stress_is_perfect(probing->stress, grade)))
        probing->lossy |= paused.timing.paused;
    if (!(paused.timing.paused & probing->stress->stated))
        probing->least_reach = MIN(probing->least_reach, reach);
    return ok;
}

static bool try_pause(struct probing *probing, struct scenario base, uint64_t outputs,
                      uint64_t *reach)
{
    struct scenario paused = with_pause(base, outputs, probing->scale.pause, false);
    return compare_up_to_limit(probing, paused, LIMIT_PAUSE, reach) &&
           ((outputs & (outputs - 1)) || note_loss(probing, paused, *reach));
}

/* A consumer may wait for a word of one output before it reads another, even to a packet's end. */
static bool try_held_alone(struct probing *probing, struct scenario base, uint64_t output,
                           uint64_t pause, uint64_t longest)
{
    struct scenario held = with_pause(base, output, pause, true);
    held.frees_gauges = (probing->lossy & output) != 0;
    return compare(probing, held, pause < probing->scale.pause ? LIMIT_PAUSE : LIMIT_NONE) &&
           (!longest || compare_up_to_limit(
                            probing, with_packets(held, probing->stress->inputs, longest, longest),
                            LIMIT_PACKET, &longest));
}

/* With `longest`, each is also held from the start, with packets of up to so many words. */
static bool try_pauses(struct probing *probing, struct scenario base, const uint64_t *longest)
{
    const struct stress *stress = probing->stress;
    uint64_t unstated = stress->outputs & ~stress->stated, reach;
    bool ok = true;
    for (uint64_t rest = stress->outputs; ok && rest;) {
        uint64_t output = take_stream(&rest);
        ok = try_pause(probing, base, output, &reach) &&
             (!longest || !reach || (output & stress->buses) ||
              !has_several_outputs(stress->sizer->backend) ||
              try_held_alone(probing, base, output, reach, *longest));
    }
    return ok && (!(unstated & (unstated - 1)) || try_pause(probing, base, unstated, &reach));
}

/* A protocol may need a header, so the shortest packet is the first that the baseline takes. */
static bool find_shortest(struct probing *probing, struct scenario base, uint64_t *shortest)
{
    struct stress *stress = probing->stress;
    uint64_t usual = stress_packet_words(stress, stress->inputs);
    for (*shortest = 1; *shortest < usual && *shortest <= LONGEST_SHORTEST_PACKET; *shortest *= 2) {
        struct grade grade;
        if (!stress_grade(stress, stress->baseline,
                          with_packets(base, stress->inputs, *shortest, *shortest), &grade,
                          probing->err))
            return false;
        if (grade.status == RUN_PASSED)
            return true;
    }
    *shortest = 0;
    return true;
}

/* An output with a time-out bears stops for ever, if each is well within that. */
static bool try_stops(struct probing *probing, struct scenario base)
{
    const struct stress *stress = probing->stress;
    uint64_t sound = stress->outputs & ~probing->lossy, timed = probing->lossy & ~stress->stated,
             stop = probing->scale.longest_stop,
             short_stop = MIN(stop, probing->least_reach / 4 * 3);
    struct scenario within_limits = with_stops(base, sound | timed, short_stop);
    within_limits.frees_gauges = true;
    return (!sound || compare(probing, with_stops(base, sound, stop), LIMIT_NONE)) &&
           (!timed || !short_stop || compare(probing, within_limits, LIMIT_NONE));
}

/* Packets stay within those configured, so that a limit is not taken for a need. */
static bool try_stalls(struct probing *probing, struct scenario base, uint64_t shortest)
{
    const struct stress *stress = probing->stress;
    uint64_t outputs = stress->outputs & ~probing->lossy;
    base = with_packets(base, shortest ? stress->inputs : 0, shortest,
                        base.words.longest ? base.words.longest
                                           : stress_packet_words(stress, stress->inputs));
    return compare(probing, with_stalls(base, outputs, HEAVY_PERCENT, LIGHT_PERCENT), LIMIT_NONE) &&
           compare(probing, with_stalls(base, outputs, LIGHT_PERCENT, HEAVY_PERCENT), LIMIT_NONE) &&
           try_stops(probing, base);
}

/* Data that is escaped may make the configured packets too long even as written. That would excuse
 * every run with such data, so they are halved until they pass. */
static bool shorten_to_pass(const struct probing *probing, struct scenario *base, uint64_t shortest)
{
    struct stress *stress = probing->stress;
    struct scenario tried = *base;
    for (uint64_t words = stress_packet_words(stress, stress->inputs);;) {
        struct grade grade;
        if (!stress_grade(stress, stress->baseline, tried, &grade, probing->err))
            return false;
        if (grade.status == RUN_PASSED)
            *base = tried;
        if (grade.status == RUN_PASSED || !shortest || words <= shortest)
            return true;
        words = MAX(words / 2, shortest);
        tried = with_packets(tried, stress->inputs, words, words);
    }
}

/* The fewest in flight that the baseline bears, or 0 if it needs more than any memory has. */
static bool find_least_in_flight(const struct probing *probing, struct scenario base,
                                 uint64_t *least)
{
    enum { MOST_IN_FLIGHT = 1024 };
    *least = 0;
    for (uint64_t failing = 0, tried = 1; failing + 1 != *least && tried <= MOST_IN_FLIGHT;
         tried = *least ? (failing + *least) / 2 : 2 * tried) {
        struct grade grade;
        if (!stress_grade(probing->stress, probing->stress->baseline,
                          with_strict_memory(base, 0, tried), &grade, probing->err))
            return false;
        *(grade.status == RUN_PASSED ? least : &failing) = tried;
    }
    return true;
}

/* Each apart, so that a design which cannot bear one as written still meets the others. A burst may
 * be as long as a packet. */
static bool try_strict_memories(struct probing *probing, struct scenario base, uint64_t longest)
{
    uint64_t least, reach, inputs = probing->stress->inputs;
    bool ok = find_least_in_flight(probing, base, &least);
    const struct scenario kinds[] = {with_strict_memory(base, STRICT_ADDRESS_FIRST, 0),
                                     with_strict_memory(base, STRICT_DATA_FIRST, 0),
                                     with_strict_memory(base, 0, least),
                                     with_strict_memory(base, STRICT_ONE_AT_A_TIME, 0)};
    for (size_t i = 0; ok && i < COUNT_OF(kinds); i++)
        ok = compare(probing, kinds[i], LIMIT_NONE) &&
             (!longest ||
              compare_up_to_limit(probing, with_packets(kinds[i], inputs, longest, longest),
                                  LIMIT_PACKET, &reach));
    return ok;
}

static bool try_pattern(struct probing *probing, struct scenario base, uint64_t shortest)
{
    uint64_t inputs = probing->stress->inputs, longest;
    return shorten_to_pass(probing, &base, shortest) && try_long_packets(probing, base, &longest) &&
           try_pauses(probing, base, base.words.pattern ? NULL : &longest) &&
           (base.words.pattern || !probing->stress->sizer->backend->has_memory ||
            try_strict_memories(probing, base, longest)) &&
           (base.words.pattern || !shortest ||
            try_pauses(probing, with_packets(base, inputs, shortest, shortest), NULL)) &&
           (longest < probing->scale.packet_words || !longest ||
            !probing->stress->sizer->answer->written.first ||
            try_pauses(probing, with_packets(base, inputs, longest, longest), NULL)) &&
           try_stalls(probing, base, 0) && (!shortest || try_stalls(probing, base, shortest));
}

/* Other stress traffic lets every stream wait, and so hides what a longer packet needs beside one
 * that cannot. This is tried whatever the combined runs showed. */
static bool try_without_waiting(struct probing *probing)
{
    const struct stress *stress = probing->stress;
    const struct backend *backend = stress->sizer->backend;
    struct scenario base = stress_scenario(&probing->scale);
    uint64_t longest, unstated = stress->inputs & ~stress->stated;
    for (size_t i = 0; i < backend->stream_count; i++)
        base.timing.forbids_waiting |=
            backend->streams[i].cannot_wait &&
            (backend->streams[i].is_input ? unstated & stream_bit(i) : unstated);
    return !base.timing.forbids_waiting || try_long_packets(probing, base, &longest);
}

/* A time-out may wait for a word as well as for room. Sources that pause together keep in step. */
static bool try_gaps(struct probing *probing)
{
    struct stress *stress = probing->stress;
    const struct backend *backend = stress->sizer->backend;
    uint64_t gap = stress_gap_for(stress, probing->answer.values), stated = 0;
    bool ok = true;
    for (size_t i = 0; i < backend->stream_count; i++)
        stated = MAX(stated, stress->sources & stream_bit(i) ? backend->streams[i].max_gap : 0);
    for (size_t place = 0; ok && stress->sources && place < GAP_PLACES; place++) {
        uint64_t reach = MIN(gap, stated);
        ok = !reach || compare_up_to_limit(probing, stress_gap_scenario(stress, place, reach),
                                           LIMIT_PAUSE, &reach);
        stress->limited_gap = reach < gap ? gap : stress->limited_gap;
    }
    return ok;
}

/* With no tlast to say where a packet ends, no limit can be measured. */
static bool check_waits_for_data(const struct probing *probing, struct scenario base)
{
    struct stress *stress = probing->stress;
    if (!base.words.pattern || stress->inputs)
        return true;
    const struct outcome *twin = stress_twin(stress, base, probing->err);
    char *data = stress_describe(stress->sizer->backend, &base);
    if (twin && (twin->status == RUN_DEADLOCK || twin->status == RUN_NO_OUTPUT))
        sizer_leave_filled(stress->sizer, probing->answer.values, twin, data);
    free(data);
    return twin;
}

/* A design that does one job, and then takes no more, gets only the frames that are configured. */
static bool try_each_kind(struct probing *probing, bool *was_tried)
{
    static const enum pattern patterns[] = {PATTERN_CONFIGURED, PATTERN_ZEROS, PATTERN_ONES};
    const struct outcome *twin =
        stress_twin(probing->stress, stress_scenario(&probing->scale), probing->err);
    if (twin && twin->status != RUN_PASSED) {
        probing->scale.frames_factor = 1;
        probing->scale.is_capped = true;
    }
    struct scenario base = stress_scenario(&probing->scale), flagged = base;
    uint64_t shortest = 0;
    twin = twin ? stress_twin(probing->stress, base, probing->err) : NULL;
    *was_tried = twin && twin->status == RUN_PASSED;
    bool ok = twin && find_shortest(probing, base, &shortest);
    for (size_t i = 0; ok && i < COUNT_OF(patterns); i++) {
        base.words.pattern = patterns[i];
        ok = try_pattern(probing, base, shortest) &&
             (!*was_tried || check_waits_for_data(probing, base));
    }
    flagged.words.has_random_sidebands = true;
    if (!ok || !has_sidebands(probing->stress->sizer->backend))
        return ok;
    base.words.has_random_sidebands = true; /* With all ones, tuser is all ones too. */
    return try_pattern(probing, flagged, shortest) &&
           (!*was_tried || check_waits_for_data(probing, base));
}

static bool try_all_at_once(const struct probing *probing, const struct stress_scale *scale,
                            bool *perfect)
{
    const struct stress *stress = probing->stress;
    uint64_t inputs = stress->inputs, outputs = stress->outputs, longest = scale->packet_words;
    struct scenario lengthy = with_packets(stress_scenario(scale), inputs, longest, longest),
                    extreme = lengthy,
                    mixed = with_packets(stress_scenario(scale), inputs, 1,
                                         stress_packet_words(stress, inputs));
    extreme.words.pattern = PATTERN_EXTREMES;
    lengthy.words.has_random_sidebands = mixed.words.has_random_sidebands =
        has_sidebands(stress->sizer->backend);
    bool ok = true, holds_alone = has_several_outputs(stress->sizer->backend);
    uint64_t rest = outputs;
    do
        ok = is_perfect(probing, with_pause(lengthy, take_stream(&rest), scale->pause, holds_alone),
                        perfect);
    while (*perfect && rest);
    /* A FIFO with a word for each packet fills only under short ones. */
    for (rest = holds_alone && inputs ? outputs : 0; ok && *perfect && rest;)
        ok = is_perfect(probing, with_pause(mixed, take_stream(&rest), scale->pause, false),
                        perfect);
    return ok &&
           (!*perfect ||
            is_perfect(probing,
                       with_pause(with_stalls(mixed, outputs, HEAVY_PERCENT, LIGHT_PERCENT),
                                  outputs, scale->pause, false),
                       perfect)) &&
           (!*perfect ||
            is_perfect(probing, with_stalls(extreme, outputs, LIGHT_PERCENT, HEAVY_PERCENT),
                       perfect)) &&
           (!*perfect || !stress->sizer->backend->has_memory ||
            is_perfect(
                probing,
                with_strict_memory(
                    extreme, STRICT_ADDRESS_FIRST | STRICT_DATA_FIRST | STRICT_ONE_AT_A_TIME, 1),
                perfect)) &&
           (!*perfect || !outputs ||
            is_perfect(probing, with_stops(extreme, outputs, scale->longest_stop), perfect));
}

/* Of the stimulus that is being varied. `was_tried` only falls. */
static bool try_traffic(struct probing *probing, bool *is_flawless, bool *was_tried)
{
    struct stress *stress = probing->stress;
    const uint64_t *values = probing->answer.values;
    struct stress_scale own = stress_scale_for(stress, values);
    bool was = true;
    probing->scale = stress_scale_for(stress, stress->largest);
    probing->lossy = 0;
    probing->least_reach = NO_LIMIT;
    bool ok = try_without_waiting(probing) && try_all_at_once(probing, &own, is_flawless) &&
              (*is_flawless || sizer_are_same(stress->sizer, values, stress->baseline_values) ||
               try_each_kind(probing, &was)) &&
              try_gaps(probing);
    if (!stress->stimulus && !stress->flipped)
        stress->flawless_scale = own;
    *was_tried &= was || stress->flipped;
    return ok;
}

/* At its other value, an enable or a flush only turns the design off. */
static bool try_flipped(struct probing *probing, bool *is_flawless, bool *was_tried)
{
    struct stress *stress = probing->stress;
    if (sizer_are_same(stress->sizer, probing->answer.values, stress->baseline_values))
        return true;
    struct stress_scale once = {1, .stimulus = stress->stimulus, .flipped = stress->flipped};
    const struct outcome *twin = stress_twin(stress, stress_scenario(&once), probing->err);
    return twin && (twin->status != RUN_PASSED || try_traffic(probing, is_flawless, was_tried));
}

bool stress_check(struct sizer *sizer, const uint64_t *values,
                  struct requirement *failed[LIMIT_KIND_COUNT], bool *was_tried, struct error *err)
{
    const struct backend *backend = sizer->backend;
    struct stress *stress = sizer->stress =
        sizer->stress ? sizer->stress : stress_open(sizer, values);
    struct probing probing = {stress, {values, sizer_real_fifos(sizer)}, .err = err};
    struct stress_scale first_flawed = {0};
    bool ok = true;
    progress_say(sizer->problem->progress, "Checking the result under stress traffic");
    *was_tried = stress->is_flawless = true;
    /* Once a need is found, no other is looked for, and the next would be taken for a limit. */
    for (size_t i = 0, count = sizer_stimuli(sizer);
         ok && !probing.failed[LIMIT_NONE] && i < count * (1 + backend->flag_count); i++) {
        stress->stimulus = i % count;
        stress->flipped = i < count ? 0 : backend->flags[i / count - 1].id;
        if (backend->is_repeat && backend->is_repeat[stress->stimulus])
            continue;
        bool is_flawless = true;
        ok = (stress->flipped ? try_flipped : try_traffic)(&probing, &is_flawless, was_tried);
        first_flawed = stress->is_flawless && !is_flawless ? probing.scale : first_flawed;
        stress->is_flawless &= is_flawless;
    }
    stress->stimulus = first_flawed.stimulus;
    stress->flipped = first_flawed.flipped;
    stress->scale = stress_scale_for(stress, stress->largest);
    memcpy(failed, probing.failed, sizeof probing.failed);
    for (size_t kind = 0; kind < LIMIT_KIND_COUNT; kind++)
        if (failed[kind])
            return ok;
    return ok && stress_leave_unseen_time_outs(stress, values, err);
}
