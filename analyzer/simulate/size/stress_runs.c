/* Runs of stress traffic, and their grades. */
#include "simulate/size/stress.h"

#include <stdlib.h>

/* A run whose words are not counted yet may never end. */
enum { MOST_SLOWDOWN = 64 };

const struct outcome *stress_reference(const struct stress *stress)
{
    return &stress->sizer->required[stress->stimulus]->reference;
}

/* The share of a run that it takes to fill each FIFO in turn. */
static double runs_to_fill(const struct stress *stress, const uint64_t *values)
{
    const struct sizer *sizer = stress->sizer;
    double runs = 0;
    for (size_t i = 0; i < sizer->design->fifo_count; i++) {
        const struct setting_fifo *fifo = NULL;
        const struct depth_setting *setting = design_setting_of(sizer->design, i, &fifo);
        uint64_t words = stress_reference(stress)->levels[i].words_in,
                 capacity = setting ? setting_capacity(setting, fifo,
                                                       values[setting - sizer->design->settings])
                                    : sizer->design->fifos[i].written_entries;
        runs += words ? (double)(capacity + 2) / (double)words : 0;
    }
    return runs;
}

uint64_t stress_gap_for(const struct stress *stress, const uint64_t *values)
{
    enum { CYCLES_PER_ENTRY = 8 }; /* for a count that is taken for a pointer or a level */
    const struct design *design = stress->sizer->design;
    uint64_t gap = 0;
    for (size_t i = 0; i < design->setting_count; i++) {
        const struct depth_setting *setting = &design->settings[i];
        if (setting->is_exact || values[i] >= setting->written)
            continue;
        gap = MAX(gap, 2 * setting->time_out);
        for (size_t fifo = 0; fifo < setting->fifo_count; fifo++)
            gap = MAX(gap, CYCLES_PER_ENTRY *
                               setting_capacity(setting, &setting->fifos[fifo], setting->written));
    }
    return gap;
}

struct scenario stress_gap_scenario(const struct stress *stress, size_t place, uint64_t gap)
{
    const struct outcome *reference = stress_reference(stress);
    struct stress_scale twice = {reference->frame_count > 1 ? 1 : 2, .stimulus = stress->stimulus,
                                 .flipped = stress->flipped};
    struct scenario scenario = with_pause(stress_scenario(&twice), stress->sources, gap, false);
    uint64_t frame = stress_packet_words(stress, stress->sources);
    for (size_t i = 0; !frame && i < stress->sizer->backend->stream_count; i++)
        if (stress->sources & stream_bit(i))
            frame = reference->streams[i].words / MAX(reference->frame_count, 1);
    if (place)
        scenario.timing.pause_after = MAX(frame + place, 3) - 2;
    return scenario;
}

/* A number that reaches beyond its FIFOs may set a time-out too, which only a long pause shows. */
struct stress_scale stress_scale_for(const struct stress *stress, const uint64_t *values)
{
    enum { MOST_CYCLES = 1 << 22, LEAST_PAUSE = 256 };
    enum { LEAST_STOP = 32, WORDS_PER_STOP = 8 };
    const struct sizer *sizer = stress->sizer;
    const struct outcome *reference = stress_reference(stress);
    double wanted = 2 * runs_to_fill(stress, values),
           runs = fmin(wanted, fmax((double)MOST_CYCLES / (double)reference->cycles, 1));
    struct stress_scale scale = {MAX((uint64_t)ceil(runs), reference->frame_count > 1 ? 1 : 2),
                                 .is_capped = runs < wanted, .stimulus = stress->stimulus,
                                 .flipped = stress->flipped};
    scale.longest_stop =
        MAX(LEAST_STOP, WORDS_PER_STOP * reference->cycles / MAX(reference->words, 1));
    scale.pause = scale.filling_pause = 2 * scale.frames_factor * reference->cycles + LEAST_PAUSE;
    for (size_t i = 0; i < sizer->design->setting_count; i++)
        if (sizer->design->settings[i].is_coupled || sizer->design->settings[i].time_out)
            scale.pause = MAX(scale.pause, PAUSE_FOR_TIMEOUTS);
    for (size_t i = 0; i < sizer->backend->stream_count; i++) {
        const struct backend_stream *stream = &sizer->backend->streams[i];
        if (!stream->is_input || !stream->can_vary)
            continue;
        double frames = runs * (double)reference->streams[i].words / (double)stream->packet_words;
        scale.packet_words =
            MAX(scale.packet_words, MIN(((uint64_t)frames + 2) * stream->packet_words, UINT32_MAX));
    }
    return scale;
}

static bool is_unused(const struct sizer *sizer, size_t stream)
{
    for (size_t i = 0; i < sizer_stimuli(sizer); i++)
        if (!sizer->required[i]->reference.streams[stream].is_unused)
            return false;
    return true;
}

struct stress *stress_open(struct sizer *sizer, const uint64_t *values)
{
    const struct design *design = sizer->design;
    bool works_as_written = sizer->answer->written.status == RUN_PASSED;
    struct stress *stress = mem_alloc(1, sizeof *stress);
    uint64_t *largest = sizer_copy(sizer, values), *baseline = sizer_copy(sizer, values);
    *stress = (struct stress){
        sizer, baseline, largest,
        .baseline = {baseline, works_as_written ? FIFOS_AS_WRITTEN : FIFOS_MODELLED}};
    for (size_t i = 0; i < design->setting_count; i++) {
        const struct depth_setting *setting = &design->settings[i];
        /* One that costs nothing, such as a margin, repairs the design as far as it can. */
        bool is_free = !setting->fifo_count && !setting->is_threshold;
        largest[i] = MAX(is_free ? sizer->full_speed[i] : values[i], setting->written);
        baseline[i] = !setting->written  ? setting->is_fixed ? values[i] : 0
                      : works_as_written ? setting->written
                                         : largest[i];
        stress->has_gauges |= !baseline[i];
    }
    size_t inputs = 0;
    for (size_t i = 0; i < sizer->backend->stream_count; i++) {
        const struct backend_stream *stream = &sizer->backend->streams[i];
        *(stream->is_input ? &stress->inputs : &stress->outputs) |=
            stream->can_vary && !is_unused(sizer, i) ? stream_bit(i) : 0;
        stress->buses |= stream->is_bus ? stream_bit(i) : 0;
        stress->stated |= stream->is_stated ? stream_bit(i) : 0;
        stress->sources |=
            stream->is_input && !stream->is_bus && !is_unused(sizer, i) ? stream_bit(i) : 0;
        inputs += stream->is_input;
    }
    /* An arbiter may reorder. Behind unbounded gauges it never waits, and so never shows that. */
    stress->best = stress->has_gauges ? SAME_WORDS : inputs > 1 ? SAME_PACKETS : SAME_ORDER;
    return stress;
}

void stress_close(struct stress *stress)
{
    if (!stress)
        return;
    for (size_t i = 0; i < stress->by_key.count; i++) {
        problem_forget(stress->sizer->problem, stress->runs[i]);
        free(stress->runs[i]);
    }
    index_free(&stress->by_key);
    free(stress->runs);
    free(stress->baseline_values);
    free(stress->largest);
    free(stress);
}

struct scenario stress_scenario(const struct stress_scale *scale)
{
    return (struct scenario){scale->stimulus, 1,
                             .words = {scale->frames_factor, .flipped = scale->flipped}};
}

const struct outcome *stress_run(struct stress *stress, struct stressed design,
                                 struct scenario scenario, const struct outcome *twin,
                                 struct error *err)
{
    const struct sizer *sizer = stress->sizer;
    scenario.frees_gauges &= stress->has_gauges && design.values != stress->baseline.values;
    uint64_t key = hash_bytes(design.values, sizer->design->setting_count * sizeof *design.values,
                              hash_bytes(&scenario, sizeof scenario, design.fifos));
    size_t count = stress->by_key.count,
           number = index_add_bytes(&stress->by_key, &key, sizeof key);
    if (number < count)
        return stress->runs[number];
    struct outcome *outcome = *ARRAY_PUSH(stress->runs, count) = mem_alloc(1, sizeof *outcome);
    struct trial trial = {design.values, design.fifos, scenario, .reference = twin,
                          .deadline = twin ? 0
                                           : MOST_SLOWDOWN * scenario.words.frames_factor *
                                                 stress_reference(stress)->cycles};
    return problem_run(sizer->problem, &trial, outcome, err) ? outcome : NULL;
}

const struct outcome *stress_twin(struct stress *stress, struct scenario scenario,
                                  struct error *err)
{
    scenario.timing = (struct stress_timing){0};
    return stress_run(stress, stress->baseline, scenario, NULL, err);
}

/* A FIFO may drop by design: words that the stimuli show it to, or packets that a sideband marks.
 */
static bool has_new_drops(const struct stress *stress, const struct scenario *scenario,
                          const struct outcome *outcome, const struct outcome *twin)
{
    for (size_t i = 0; i < stress->sizer->design->fifo_count; i++)
        if (outcome->levels[i].drops && !stress->sizer->answer->peaks[i].drops &&
            !(scenario->words.has_random_sidebands && twin->levels[i].drops))
            return true;
    return false;
}

static struct grade grade_against(const struct stress *stress, const struct scenario *scenario,
                                  const struct outcome *outcome, const struct outcome *twin)
{
    const struct sizer *sizer = stress->sizer;
    const struct stress_timing *timing = &scenario->timing;
    struct grade grade = {outcome->status, stress->best,
                          .breaks_protocol = outcome->breaks_protocol};
    while (grade.agreement < SAME_NOTHING &&
           outcome->digests[grade.agreement] != twin->digests[grade.agreement])
        grade.agreement++;
    /* Words that no output needs may as well wait at the source as in a deep FIFO. */
    for (size_t i = 0; i < sizer->design->fifo_count; i++)
        if (grade.status == RUN_DEADLOCK && twin->status == RUN_PASSED &&
            grade.agreement < SAME_NOTHING && twin->levels[i].words_in > twin->levels[i].words_out)
            grade.status = RUN_PASSED;
    if (grade.status != RUN_ASSERTION && has_new_drops(stress, scenario, outcome, twin))
        grade.status = RUN_DROPPED;
    for (size_t i = 0; timing->pause && !timing->pause_after && i < sizer->backend->stream_count;
         i++)
        if (!sizer->backend->streams[i].is_input &&
            !((timing->paused | stress->buses) & stream_bit(i)) &&
            (timing->paused & ~stress->buses) && twin->streams[i].words &&
            (!outcome->streams[i].words || outcome->streams[i].first_cycle >= timing->pause))
            grade.silent |= stream_bit(i);
    for (size_t i = 0; i < sizer->backend->stream_count; i++) {
        uint64_t bit = sizer->backend->streams[i].is_input ? 0 : stream_bit(i);
        grade.changed |= outcome->streams[i].digest != twin->streams[i].digest ? bit : 0;
        grade.miscounted |= outcome->streams[i].words != twin->streams[i].words ? bit : 0;
    }
    return grade;
}

bool stress_grade(struct stress *stress, struct stressed design, struct scenario scenario,
                  struct grade *grade, struct error *err)
{
    const struct outcome *twin = stress_twin(stress, scenario, err);
    if (!twin)
        return false;
    struct scenario calm = {.frames_factor = 1, .words = scenario.words};
    *grade = grade_against(stress, &calm, twin, twin);
    if (grade->status != RUN_PASSED)
        return true;
    const struct outcome *outcome = stress_run(stress, design, scenario, twin, err);
    if (outcome)
        *grade = grade_against(stress, &scenario, outcome, twin);
    return outcome != NULL;
}

/* One output that follows the timing, such as a monitor, must not excuse the others. */
bool grade_meets(struct grade grade, struct grade demand)
{
    bool spoils_another = grade.agreement > SAME_WORDS && ((grade.changed & ~demand.changed) ||
                                                           (grade.miscounted & ~demand.miscounted));
    return grade.status == RUN_PASSED && !spoils_another && grade.agreement <= demand.agreement &&
           !(grade.silent & ~demand.silent) && grade.breaks_protocol <= demand.breaks_protocol;
}

bool stress_is_perfect(const struct stress *stress, struct grade grade)
{
    return grade_meets(grade, (struct grade){RUN_PASSED, .agreement = stress->best});
}

enum run_status stress_judge(const struct stress *stress, const struct requirement *requirement,
                             const struct outcome *outcome)
{
    struct grade grade = grade_against(stress, &requirement->scenario, outcome, requirement->twin);
    if (grade.status != RUN_PASSED || grade_meets(grade, requirement->demand))
        return grade.status;
    if (grade.breaks_protocol > requirement->demand.breaks_protocol)
        return RUN_BREAKS_PROTOCOL;
    return grade.silent & ~requirement->demand.silent  ? RUN_DEADLOCK
           : outcome->words < requirement->twin->words ? RUN_DROPPED
                                                       : RUN_WRONG_OUTPUT;
}

struct scenario scenario_eased(struct scenario scenario, enum limit_kind kind, uint64_t severity)
{
    if (kind == LIMIT_PAUSE) {
        scenario.timing.pause = severity;
    } else {
        scenario.words.shortest = scenario.words.longest = severity;
        scenario.words.inputs = severity ? scenario.words.inputs : 0;
    }
    return scenario;
}

uint64_t scenario_severity(const struct scenario *scenario, enum limit_kind kind)
{
    return kind == LIMIT_PAUSE ? scenario->timing.pause : scenario->words.longest;
}

/* A design whose frames have a fixed length fails at the very next. Otherwise the powers of two
 * are halved first, since the scale is far above most limits. */
bool stress_find_limit(struct stress *stress, struct stressed design, struct scenario scenario,
                       enum limit_kind kind, uint64_t mildest, struct grade demand, uint64_t *limit,
                       struct error *err)
{
    uint64_t severest = scenario_severity(&scenario, kind), failing = severest + 1;
    *limit = mildest;
    for (uint64_t tried = severest; *limit + 1 < failing;) {
        struct grade grade;
        if (!stress_grade(stress, design, scenario_eased(scenario, kind, tried), &grade, err))
            return false;
        *(grade_meets(grade, demand) ? limit : &failing) = tried;
        tried = *limit == mildest && kind == LIMIT_PACKET ? mildest + 1
                : failing > 4 * (*limit + 1)
                    ? (uint64_t)sqrt((double)failing * (double)(*limit + 1))
                    : (*limit + failing) / 2;
    }
    *limit = *limit >= severest ? NO_LIMIT : *limit;
    return true;
}

uint64_t stress_packet_words(const struct stress *stress, uint64_t inputs)
{
    const struct backend *backend = stress->sizer->backend;
    uint64_t longest = 0;
    for (size_t i = 0; i < backend->stream_count; i++)
        if (inputs & stream_bit(i))
            longest = MAX(longest, backend->streams[i].packet_words);
    return longest;
}
