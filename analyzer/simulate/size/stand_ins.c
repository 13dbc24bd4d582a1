/* Stand-ins propose values in one build, and where the real FIFOs agree, speak for the step below.
 */
#include "simulate/size/lowering.h"

#include <stdlib.h>

/* For so few settings, a real FIFO's word on the step below is worth a build of each. */
enum { MOST_STEP_BUILDS = 5 };

static bool has_stand_in(const struct design *design, const struct depth_setting *setting)
{
    bool has = setting->fifo_count && !setting->is_fixed && !setting->why_left;
    for (size_t i = 0; i < setting->fifo_count; i++)
        has &= setting->is_exact || design->fifos[setting->fifos[i].number].has_stand_in;
    return has;
}

/* A guess at the builds that follow a search with stand-ins in that space. */
static size_t count_rebuilt(const struct sizer *sizer, const struct search_space *space)
{
    enum { BUILDS_WITHOUT_STAND_IN = 3 };
    size_t proposed = 0, others = 0;
    for (size_t i = 0; i < space->count; i++) {
        const struct depth_setting *setting = &sizer->design->settings[i];
        proposed += !space->variables[i].is_fixed;
        others += space->variables[i].is_fixed && !setting->is_fixed && !setting->why_left;
    }
    return (proposed > MOST_STEP_BUILDS ? 0 : proposed) + BUILDS_WITHOUT_STAND_IN * others;
}

bool stand_ins_propose(struct sizer *sizer, const uint64_t *built, uint64_t *proposal, double slack,
                       struct error *err)
{
    const struct design *design = sizer->design;
    struct lowering lowering = {sizer, slack,
                                .kind = {.fifos = FIFOS_STAND_INS, .built_at = built}};
    bool ok = sizer_open_space(sizer, slack, &lowering.space, err), any = false;
    for (size_t i = 0; i < design->setting_count; i++) {
        lowering.space.variables[i].is_fixed = !has_stand_in(design, &design->settings[i]);
        any |= !lowering.space.variables[i].is_fixed;
    }
    const struct journal_entry *first = NULL;
    ok = ok && (!any || (first = lowering_try(&lowering, built, err)));
    if (ok && first && first->status == RUN_PASSED) {
        struct search_result found;
        uint64_t left = budget_trials_left(&sizer->budget);
        lowering.most = left - left / 3;
        budget_begin_stage(&sizer->budget, 0, 1 + count_rebuilt(sizer, &lowering.space));
        progress_say(sizer->problem->progress,
                     "Searching in one build, whose deep FIFOs emulate smaller depths");
        ok = lowering_search_from(&lowering, first, proposal, &found, err);
        search_result_free(&found);
    }
    for (size_t i = 0; i < design->setting_count; i++)
        proposal[i] = lowering.space.variables[i].is_fixed ? 0 : proposal[i];
    sizer_close_space(&lowering.space);
    return ok;
}

static bool have_same_timing(const struct journal *journal, const struct journal_entry *a,
                             const struct journal_entry *b)
{
    bool does = a->status == b->status && a->cycles == b->cycles;
    for (size_t i = 0; i < journal->stream_count; i++)
        does &= a->streams[i].stalls == b->streams[i].stalls &&
                a->streams[i].moved_until == b->streams[i].moved_until;
    return does;
}

bool stand_ins_adopt(struct lowering *lowering, uint64_t *values, const uint64_t *proposal,
                     struct error *err)
{
    size_t count = lowering->space.count;
    uint64_t *part = mem_alloc(count, sizeof *part);
    bool ok = lowering_adopt(lowering, values, proposal, err);
    for (size_t size = (count + 1) / 2; size > MOST_STEP_BUILDS; size = (size + 1) / 2) {
        for (size_t first = 0; ok && first < count; first += size) {
            for (size_t i = 0; i < count; i++)
                part[i] = i >= first && i < first + size ? proposal[i] : 0;
            ok = !budget_trials_left(&lowering->sizer->budget) ||
                 lowering_adopt(lowering, values, part, err);
        }
    }
    free(part);
    return ok;
}

bool stand_ins_trust(const struct lowering *lowering, const uint64_t *deep,
                     const uint64_t *proposal, const struct journal_entry *real, bool *is_trusted,
                     struct error *err)
{
    struct sizer *sizer = lowering->sizer;
    const struct depth_setting *settings = sizer->design->settings;
    size_t count = 0;
    for (size_t i = 0; i < lowering->space.count; i++)
        count += is_trusted[i] = real->values[i] == proposal[i] && !settings[i].is_exact &&
                                 !settings[i].is_coupled &&
                                 search_step_below(&lowering->space.variables[i], proposal[i]);
    const struct journal_entry *acted = NULL;
    bool ok =
        count <= MOST_STEP_BUILDS ||
        (acted = sizer_try(sizer, (struct trial){real->values, FIFOS_STAND_INS, .built_at = deep},
                           lowering->slack, err));
    bool agrees = acted && have_same_timing(&sizer->answer->journal, acted, real);
    for (size_t i = 0; i < lowering->space.count; i++)
        for (size_t fifo = 0; fifo < settings[i].fifo_count; fifo++) {
            size_t number = settings[i].fifos[fifo].number;
            is_trusted[i] &= agrees && acted->peaks[number] == real->peaks[number];
        }
    return ok;
}

bool stand_ins_ask_again(struct lowering *real, const uint64_t *deep, const uint64_t *values,
                         bool *is_trusted, bool *goes_on, struct error *err)
{
    struct sizer *sizer = real->sizer;
    uint64_t *built = sizer_copy(sizer, values), *lower = sizer_copy(sizer, values);
    struct lowering lowering = {sizer, real->slack, real->space,
                                .kind = {.fifos = FIFOS_STAND_INS, .built_at = built}};
    bool is_any_trusted = false;
    for (size_t i = 0; i < lowering.space.count; i++) {
        is_any_trusted |= is_trusted[i];
        lowering.space.variables[i].is_fixed = !is_trusted[i];
        built[i] = is_trusted[i] ? deep[i] : values[i];
    }
    struct search_evaluator evaluator = lowering_evaluator(&lowering);
    size_t count = 0;
    budget_begin_stage(&sizer->budget, 0, 0);
    /* A step lower says nothing of stand-ins that fail at the values themselves. */
    const struct journal_entry *start = NULL;
    bool ok = !is_any_trusted || (start = lowering_try(&lowering, values, err)),
         have_failed = start && start->status != RUN_PASSED;
    ok = ok &&
         (have_failed || search_ladders(&lowering.space, lower, values, &evaluator, &count, err));
    budget_charge(&sizer->budget, count);
    for (size_t i = 0; i < lowering.space.count; i++) {
        is_trusted[i] &= lower[i] == values[i] && !have_failed;
        *goes_on |= lower[i] != values[i] || have_failed;
    }
    free(built);
    free(lower);
    return ok;
}
