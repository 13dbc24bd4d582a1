/* Requirements, and trials through the journal. */
#include "simulate/size/sizer.h"

#include <stdlib.h>
#include <string.h>

uint64_t *sizer_copy(const struct sizer *sizer, const uint64_t *values)
{
    return mem_duplicate(values, sizer->design->setting_count, sizeof *values);
}

bool sizer_are_same(const struct sizer *sizer, const uint64_t *a, const uint64_t *b)
{
    return memcmp(a, b, sizer->design->setting_count * sizeof *a) == 0;
}

struct requirement *sizer_add_scenario(struct sizer *sizer, struct scenario scenario, char *label)
{
    struct requirement *requirement = mem_alloc(1, sizeof *requirement);
    requirement->scenario = scenario;
    requirement->label = label;
    return *ARRAY_PUSH(sizer->known, sizer->known_count) = requirement;
}

/* Trials of other settings, or of gauges that stood for other FIFOs, are not this search's. */
static uint64_t digest_design(const struct design *design)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < design->fifo_count; i++)
        digest = digest * 31 + design->fifos[i].latency;
    for (const struct depth_setting *setting = design->settings;
         setting < design->settings + design->setting_count; setting++) {
        char *place = setting_describe(setting);
        uint64_t facts[] = {setting->origin.value, setting->is_exact,
                            setting->fifo_count ? setting->fifos[0].number : INDEX_NONE};
        digest = hash_bytes(place, strlen(place), hash_bytes(facts, sizeof facts, digest));
        free(place);
    }
    return digest;
}

void sizer_require(struct sizer *sizer, struct requirement *requirement)
{
    size_t count = sizer->required_count++;
    uint64_t before = count ? sizer->required[count - 1]->digest : digest_design(sizer->design);
    requirement->digest = hash_bytes(&requirement->scenario, sizeof requirement->scenario,
                                     before ^ requirement->reference.digest);
    sizer->required = mem_resize(sizer->required, sizer->known_count, sizeof(struct requirement *));
    sizer->required[count] = requirement;
    sizer->budget.runs_per_trial = sizer->required_count;
}

void sizer_drop_stress(struct sizer *sizer, bool all)
{
    size_t count = sizer->required_count;
    sizer->required_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct requirement *required = sizer->required[i];
        if (!required->is_given_up && !(all && required->twin))
            sizer_require(sizer, required);
        else if (required->reference.levels)
            sizer->referenced_count--;
    }
}

bool sizer_are_references(const struct sizer *sizer, const uint64_t *values)
{
    return sizer->required_count == sizer->referenced_count &&
           sizer_are_same(sizer, values, sizer->full_speed);
}

/* A run that is a little late goes on to its end, to show by how much. */
struct trial sizer_trial(const struct sizer *sizer, const struct requirement *requirement,
                         const uint64_t *values, enum fifo_kind fifos, double slack)
{
    enum { OVERTIME_DIVISOR = 8, LEAST_OVERTIME = 1000 };
    bool keeps_interval = sizer->goal->keep == KEEP_INTERVAL;
    uint64_t limit = scenario_is_timed(&requirement->scenario) && !keeps_interval
                         ? goal_limit(sizer->goal, &requirement->reference, slack)
                         : 0;
    return (struct trial){
        values,
        fifos,
        requirement->scenario,
        .reference = requirement->twin ? requirement->twin : &requirement->reference,
        .deadline = limit ? limit + MAX(limit / OVERTIME_DIVISOR, LEAST_OVERTIME) : 0,
        .times_frames = keeps_interval && !requirement->twin};
}

/* What was required earlier still is. So a trial that failed then still does, and one that passed
 * has only the later requirements to meet; `met` gets how many those are not. */
static const struct journal_entry *find_latest(const struct sizer *sizer, struct trial trial,
                                               double slack, size_t *met)
{
    for (*met = sizer->required_count; *met >= sizer_stimuli(sizer); --*met) {
        struct journal_key key = {trial.values, trial.fifos, sizer->required[*met - 1]->digest};
        const struct journal_entry *entry = journal_find(&sizer->answer->journal, key, slack);
        if (entry && (entry->status != RUN_BEHIND || trial.pace == PACE_REQUIRED))
            return entry;
    }
    *met = 0;
    return NULL;
}

static bool is_settled(const struct sizer *sizer, const struct journal_entry *latest, size_t met)
{
    return latest && (latest->status != RUN_PASSED || met == sizer->required_count);
}

const struct journal_entry *sizer_find(const struct sizer *sizer, struct trial trial, double slack)
{
    size_t met;
    const struct journal_entry *entry = find_latest(sizer, trial, slack, &met);
    return is_settled(sizer, entry, met) ? entry : NULL;
}

struct sized_fifo answer_size_fifo(const struct design *design, const struct depth_setting *setting,
                                   const struct setting_fifo *fifo, uint64_t value,
                                   const struct fifo_level *levels)
{
    const struct fifo_level *level = levels ? &levels[fifo->number] : &(struct fifo_level){0};
    /* A gauge that is one deeper than its peak is never full, so the run stays the same. */
    struct sized_fifo sized =
        design_size_fifo(design, setting, fifo, value ? value : level->peak + 1);
    if (design->fifos[fifo->number].is_own && level->entries && !sized.is_wire) {
        sized.depth = level->capacity ? level->capacity
                                      : (uint64_t)MAX((int64_t)level->entries + fifo->extra, 1);
        sized.latency = level->latency;
        sized.memory_entries = level->memory_bits ? level->memory_entries : level->entries;
        sized.memory_bits = level->memory_bits ? level->memory_bits : level->entries * sized.width;
    }
    return sized;
}

static uint64_t count_bits(const struct design *design, const uint64_t *values,
                           const struct fifo_level *levels)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < design->setting_count; i++) {
        const struct depth_setting *setting = &design->settings[i];
        for (size_t fifo = 0; fifo < setting->fifo_count; fifo++) {
            struct sized_fifo sized =
                answer_size_fifo(design, setting, &setting->fifos[fifo], values[i], levels);
            bits += sized_bits(&sized);
        }
    }
    return bits;
}

static void note_speed(const struct sizer *sizer, struct journal_entry *entry,
                       const struct trial *trial, const struct outcome *outcome)
{
    bool is_shown = !scenario_is_what_if(&trial->scenario);
    entry->was_stopped = is_shown && outcome->was_stopped;
    if (is_shown)
        entry->cycles =
            outcome->was_stopped ? outcome->cycles : MAX(entry->cycles, outcome->cycles);
    for (size_t i = 0; is_shown && i < sizer->backend->stream_count; i++) {
        struct stream_level *most = &entry->streams[i];
        most->stalls = MAX(most->stalls, outcome->streams[i].stalls);
        most->moved_until = MAX(most->moved_until, outcome->streams[i].moved_until);
    }
    struct outcome projected = *outcome;
    if (outcome->was_stopped)
        projected.cycles = MAX(outcome->cycles, trial->deadline + 1);
    entry->cycles_lost = entry->status == RUN_LATE ? goal_time_lost(sizer->goal, &projected,
                                                                    trial->reference, entry->slack)
                                                   : 0;
}

static bool run_requirement(const struct sizer *sizer, struct journal_entry *entry,
                            struct trial asked, size_t number, struct error *err)
{
    const struct requirement *requirement = sizer->required[number];
    struct trial trial = sizer_trial(sizer, requirement, asked.values, asked.fifos, entry->slack);
    struct outcome outcome;
    trial.built_at = asked.built_at;
    /* With slack, a run may be behind and still pass. */
    trial.pace = trial.deadline && entry->slack == 0 ? MAX(asked.pace, PACE_NOTED) : PACE_IGNORED;
    trial.is_one_of_many = asked.is_one_of_many && number < sizer_stimuli(sizer);
    bool ok = problem_run(sizer->problem, &trial, &outcome, err);
    entry->status =
        requirement->twin
            ? stress_judge(sizer->stress, requirement, &outcome)
            : goal_judge(sizer->goal, &outcome, trial.reference,
                         scenario_is_timed(&requirement->scenario) ? entry->slack : SLACK_ANY);
    entry->failed_on = number;
    entry->cycles_behind = entry->cycles_behind ? entry->cycles_behind : outcome.cycles_behind;
    entry->bits = number ? entry->bits : count_bits(sizer->design, asked.values, outcome.levels);
    journal_note_levels(&sizer->answer->journal, entry, &outcome);
    if (scenario_is_timed(&requirement->scenario))
        note_speed(sizer, entry, &trial, &outcome);
    entry->cycles = entry->status <= RUN_LATE ? entry->cycles : 0;
    problem_forget(sizer->problem, &outcome);
    return ok;
}

bool sizer_record(struct sizer *sizer, struct trial trial, double slack, struct error *err)
{
    struct journal *journal = &sizer->answer->journal;
    struct journal_key key = {trial.values, trial.fifos,
                              sizer->required[sizer->required_count - 1]->digest};
    size_t met;
    const struct journal_entry *earlier = find_latest(sizer, trial, slack, &met);
    if (is_settled(sizer, earlier, met)) /* by another thread, meanwhile */
        return true;
    struct journal_entry *entry = journal_new_entry(journal, key, slack);
    if (earlier)
        journal_carry_over(journal, entry, earlier);
    bool ok = true;
    for (; ok && entry->status == RUN_PASSED && met < sizer->required_count; met++)
        ok = run_requirement(sizer, entry, trial, met, err);
    if (ok)
        return journal_add(journal, entry, err);
    free(entry);
    return false;
}

const struct journal_entry *sizer_try(struct sizer *sizer, struct trial trial, double slack,
                                      struct error *err)
{
    uint64_t builds = problem_effort(sizer->problem).builds;
    double began_at = progress_clock();
    budget_charge(&sizer->budget, 1);
    if (!sizer_find(sizer, trial, slack) && !sizer_record(sizer, trial, slack, err))
        return NULL;
    if (problem_effort(sizer->problem).builds > builds)
        sizer->budget.build_seconds = progress_clock() - began_at;
    return sizer_find(sizer, trial, slack);
}

bool sizer_fill(const struct sizer *sizer, struct trial trial, struct fifo_level *levels,
                struct error *err)
{
    enum { LEAST_CYCLES = 1000 };
    struct outcome outcome;
    trial = (struct trial){trial.values,
                           trial.fifos,
                           {.frames_factor = 2},
                           TRIAL_FILLS,
                           .deadline = 2 * sizer->required[0]->reference.cycles + LEAST_CYCLES};
    bool ok = problem_run(sizer->problem, &trial, &outcome, err);
    for (size_t i = 0; i < sizer->design->fifo_count; i++)
        levels[i].capacity = MAX(levels[i].capacity, outcome.levels[i].capacity);
    problem_forget(sizer->problem, &outcome);
    return ok;
}

void sizer_fail(struct sizer *sizer, const struct outcome *outcome, char *circumstance)
{
    sizer->answer->has_failed = true;
    sizer->answer->failure = outcome;
    sizer->answer->circumstance = circumstance;
}
