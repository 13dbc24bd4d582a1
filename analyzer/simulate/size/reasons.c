/* Why each setting is no lower, and those that therefore stay as written. */
#include "simulate/size/stress.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>

void sizer_leave_unused(struct sizer *sizer)
{
    const struct design *design = sizer->design;
    for (struct depth_setting *setting = design->settings;
         setting < design->settings + design->setting_count; setting++) {
        for (size_t i = 0; i < setting->fifo_count; i++) {
            size_t fifo = setting->fifos[i].number;
            const char *name = design->fifos[fifo].described.name;
            if (!setting->written || setting->why_left || setting->is_fixed ||
                design->fifos[fifo].is_floor_given || sizer->answer->peaks[fifo].words_in ||
                sizer->answer->peaks[fifo].is_unseen)
                continue;
            setting_leave_as_written(
                setting, mem_format("No word passed through %s, so no run shows the depth that it "
                                    "needs. Send traffic that uses it; or give its minimum depth, "
                                    "as with 'min_depth = 2' in [gauge %s].",
                                    name, name));
        }
    }
}

void sizer_leave_filled(struct sizer *sizer, const uint64_t *values, const struct outcome *stuck,
                        const char *data)
{
    const struct design *design = sizer->design;
    for (struct depth_setting *setting = design->settings;
         setting < design->settings + design->setting_count; setting++) {
        for (size_t i = 0; i < setting->fifo_count; i++) {
            const struct design_fifo *fifo = &design->fifos[setting->fifos[i].number];
            const struct fifo_level *level = &stuck->levels[setting->fifos[i].number];
            /* One that only feeds it has passed on more than it holds. */
            if (values[setting - design->settings] >= setting->written || setting->why_left ||
                setting->is_fixed || fifo->is_floor_given || !(level->ran_full || level->drops) ||
                level->words_out >= level->peak)
                continue;
            setting_leave_as_written(
                setting,
                mem_format(
                    "With %s, %s fills up and blocks even in the original RTL. So the depth that "
                    "it needs depends on the data, as when a certain word ends a packet. Give the "
                    "most words that it must hold, as with 'min_depth = %" PRIu64
                    "' in [gauge %s].",
                    data, fifo->described.name, (level->peak + 1) / 2, fifo->described.name));
        }
    }
}

static char *explain_limit(const struct sizer *sizer, const struct requirement *limit,
                           enum run_status below)
{
    const struct scenario *scenario = &limit->scenario;
    if (limit->limit == LIMIT_RUN)
        return mem_format("Its FIFO keeps filling for as long as the run lasts: with a smaller "
                          "value, the design %s on %s. If your real runs are no longer than the "
                          "configured one, 'stress = false' in [run] lets it shrink.",
                          run_status_verb(below), limit->label);
    bool is_pause = limit->limit == LIMIT_PAUSE;
    uint64_t streams = is_pause ? scenario->timing.paused : scenario->words.inputs;
    const struct backend_stream *first = &sizer->backend->streams[__builtin_ctzll(streams)];
    char *names = stress_name_streams(sizer->backend, streams);
    char *line =
        !is_pause
            ? mem_format("packet_words = 1..%" PRIu64, stress_packet_words(sizer->stress, streams))
        : first->is_reads ? mem_format("latency = %" PRIu64, sizer->backend->assumed_latency)
                          : mem_format("%s = %" PRIu64, first->is_input ? "max_gap" : "max_pause",
                                       MIN(scenario->timing.pause / 2, 16));
    char *why =
        mem_format("The original RTL tolerates %s; with a smaller value, it %s. If %s %s "
                   "are shorter, say so and it can shrink: add a line such as '%s' to [%s %s]%s.",
                   limit->label, run_status_verb(below),
                   !is_pause         ? "the packets of"
                   : first->is_input ? "the gaps at"
                                     : "the pauses at",
                   names, line, first->section, first->heading,
                   streams & (streams - 1) ? ", and to the others" : "");
    free(names);
    free(line);
    return why;
}

static bool is_lower_only_in(const struct journal *journal, const struct journal_entry *low,
                             const struct journal_entry *high, size_t number)
{
    bool is = low->values[number] < high->values[number];
    for (size_t i = 0; is && i < journal->setting_count; i++)
        is = i == number || low->values[i] == high->values[i];
    return is;
}

/* Many FIFOs refuse to be tiny whether they are used or not, and a bench need not say which it was.
 */
static bool shows_use(const struct depth_setting *setting, uint64_t value,
                      const struct journal_entry *low, const struct journal_entry *high)
{
    enum { LEAST_TELLING_DEPTH = 4 };
    if (low->status == RUN_BENCH_FAILED)
        return setting->is_threshold || value >= LEAST_TELLING_DEPTH;
    return low->status == RUN_PASSED
               ? low->cycles > high->cycles
               : low->status != RUN_NOT_BUILT && low->status != RUN_OTHER_TRAFFIC;
}

/* Whether a word was seen in its FIFOs, or some lower value of it made a result worse. */
static bool is_seen_in_use(const struct sizer *sizer, size_t number)
{
    const struct journal *journal = &sizer->answer->journal;
    const struct depth_setting *setting = &sizer->design->settings[number];
    bool is = !sizer->backend->is_users;
    for (size_t i = 0; i < setting->fifo_count; i++)
        is |= sizer->answer->peaks[setting->fifos[i].number].words_in > 0;
    for (size_t i = 0; !is && i < journal->count * journal->count; i++) {
        const struct journal_entry *low = journal->entries[i / journal->count],
                                   *high = journal->entries[i % journal->count];
        is = high->status == RUN_PASSED && is_lower_only_in(journal, low, high, number) &&
             shows_use(setting, low->values[number], low, high);
    }
    return is;
}

/* Why a setting that was found at that value must stay as written, or NULL. `run` is the trial of
 * the step below, and optional. */
static char *why_left_unchanged(const struct sizer *sizer, size_t number, uint64_t value,
                                const struct journal_entry *run)
{
    const struct depth_setting *setting = &sizer->design->settings[number];
    if (setting->why_left || setting->is_fixed)
        return NULL;
    if (run && run->status == RUN_OTHER_TRAFFIC)
        return mem_strdup(
            "With a smaller value, the bench sends less traffic, so the runs cannot be compared. "
            "Give the bench a fixed amount of traffic, or use --slack any.");
    if (value < setting->written && !is_seen_in_use(sizer, number))
        return mem_strdup(
            "No legal value made the bench slower or made it fail, so nothing shows that the bench "
            "uses it. Add a test that fills its FIFO. If the bench overrides it, as with -G, -P or "
            "-g, name that number with 'file' and 'match'.");
    return run && run->status != RUN_PASSED && sizer->required[run->failed_on]->limit != LIMIT_NONE
               ? explain_limit(sizer, sizer->required[run->failed_on], run->status)
               : NULL;
}

/* The trial of the step below an answer: of the real FIFOs, or else one that stand-ins failed. */
static const struct journal_entry *find_below(const struct sizer *sizer, const uint64_t *lower,
                                              double slack, bool *is_of_stand_in)
{
    const struct journal_entry *real = sizer_find(
                                   sizer, (struct trial){lower, .fifos = sizer->fifos}, slack),
                               *acted = sizer_find(
                                   sizer, (struct trial){lower, .fifos = FIFOS_STAND_INS}, slack);
    *is_of_stand_in = !real && acted && acted->status != RUN_PASSED;
    return *is_of_stand_in ? acted : real;
}

static void hold_at(struct depth_setting *setting, uint64_t value)
{
    free(setting->why_left);
    setting->why_left = NULL;
    setting->is_fixed = true;
    setting->ladder.least = setting->ladder.most = value;
}

bool sizer_leave_at_limits(struct sizer *sizer, struct solution *solution, enum next_step *next,
                           struct error *err)
{
    struct search_space space;
    uint64_t *lower = sizer_copy(sizer, solution->values);
    bool ok = sizer_open_space(sizer, solution->slack, &space, err);
    for (size_t i = 0; ok && i < space.count; i++) {
        struct depth_setting *setting = &sizer->design->settings[i];
        uint64_t value = lower[i], below = lower[i] = search_step_below(&space.variables[i], value);
        bool is_of_stand_in;
        const struct journal_entry *run =
            below ? find_below(sizer, lower, solution->slack, &is_of_stand_in) : NULL;
        ok = sizer_leave_if_assumed(sizer, i, run, next, err);
        lower[i] = value;
        char *why = why_left_unchanged(sizer, i, value, below < setting->written ? run : NULL);
        if (!why)
            continue;
        setting_leave_as_written(setting, why);
        *next = MAX(*next, value != setting->written ? STEP_SEARCH : STEP_DONE);
        solution->values[i] = setting->written;
    }
    /* With an arbiter, deeper can be worse. The values that were found then stay. */
    const struct journal_entry *run = NULL;
    ok = ok && (*next != STEP_SEARCH ||
                (run = sizer_try(sizer, (struct trial){solution->values, .fifos = sizer->fifos},
                                 solution->slack, err)));
    if (run && run->status != RUN_PASSED) {
        for (size_t i = 0; i < space.count; i++)
            if (solution->values[i] != lower[i])
                hold_at(&sizer->design->settings[i], solution->values[i] = lower[i]);
        *next = STEP_DONE;
    }
    sizer_close_space(&space);
    free(lower);
    return ok;
}

/* A trial that was stopped as late while no word came out may have been a deadlock. It is worth
 * running to its end, if the budget has room. */
static bool give_reason(struct sizer *sizer, const struct search_space *space, size_t number,
                        struct error *err)
{
    const struct solution *solution = sizer->answer->solutions;
    const struct depth_setting *setting = &sizer->design->settings[number];
    uint64_t *lower = sizer_copy(sizer, solution->values),
             below = lower[number] = search_step_below(&space->variables[number], lower[number]);
    bool is_of_stand_in = false;
    const struct journal_entry *run = below ? find_below(sizer, lower, solution->slack,
                                                         &is_of_stand_in)
                                            : NULL,
                               *whole = NULL;
    struct trial trial = {lower, is_of_stand_in ? FIFOS_STAND_INS : sizer->fifos,
                          .built_at = is_of_stand_in ? solution->values : NULL};
    bool ok = !run || !run->was_stopped || run->cycles || !budget_trials_left(&sizer->budget) ||
              (whole = sizer_try(sizer, trial, SLACK_ANY, err));
    run = whole && whole->status != RUN_PASSED ? whole : run;
    struct reason *reason = &sizer->answer->reasons[number];
    if (run && run->status != RUN_PASSED)
        *reason = (struct reason){
            REASON_FAILS, below, run,
            run->failed_on < sizer_stimuli(sizer) ? NULL : sizer->required[run->failed_on]->label,
            is_of_stand_in};
    else if (!below)
        reason->kind = setting->why_left                             ? REASON_LEFT
                       : setting->is_fixed                           ? REASON_FIXED
                       : design_keeps_memory(sizer->design, setting) ? REASON_KEEPS_MEMORY
                                                                     : REASON_LEAST;
    free(lower);
    return ok;
}

bool sizer_give_reasons(struct sizer *sizer, struct error *err)
{
    struct search_space space;
    bool ok = sizer_open_space(sizer, SLACK_ANY, &space, err);
    for (size_t i = 0; ok && i < space.count; i++)
        ok = give_reason(sizer, &space, i, err);
    sizer_close_space(&space);
    return ok;
}

/* In hardware, each synchronizer may take a cycle longer than in any run. To its writer, the FIFO
 * holds its peak, and at most the words that have come since it last saw a read. */
static uint64_t value_with_margin(const struct sizer *sizer, const struct solution *solution,
                                  size_t number)
{
    const struct depth_setting *setting = &sizer->design->settings[number];
    uint64_t value = solution->values[number], raised = value;
    for (const struct setting_fifo *fifo = setting->fifos;
         fifo < setting->fifos + setting->fifo_count; fifo++) {
        const struct fifo_level *level = &sizer->answer->peaks[fifo->number];
        uint64_t need = MIN(setting_capacity(setting, fifo, value),
                            solution->run->peaks[fifo->number] + level->latency + 1);
        if (level->late_words)
            raised = MAX(raised, setting_value_for(setting, fifo, need + level->late_words));
    }
    return raised;
}

/* A search that was cut short gives no reasons, so any FIFO may then be at its limit. So may one
 * at a floor that the user gave, unless it holds its writer back there and no harm comes of it. */
static bool may_lose_words_below(const struct sizer *sizer, size_t number, uint64_t value)
{
    const struct depth_setting *setting = &sizer->design->settings[number];
    const struct reason *reason = &sizer->answer->reasons[number];
    enum run_status below = reason->trial ? reason->trial->status : RUN_PASSED;
    bool may = !sizer->answer->is_minimal || below == RUN_REFUSED || below == RUN_DROPPED ||
               below == RUN_UNDERRUN || below == RUN_ASSERTION || below == RUN_WRONG_OUTPUT;
    for (const struct setting_fifo *fifo = setting->fifos;
         reason->kind == REASON_LEAST && fifo < setting->fifos + setting->fifo_count; fifo++)
        may |= (setting->is_ladder_given || sizer->design->fifos[fifo->number].is_floor_given) &&
               sizer->answer->peaks[fifo->number].peak <= setting_capacity(setting, fifo, value);
    return may && !setting->is_fixed && !setting->why_left;
}

bool sizer_raise_crossings(struct sizer *sizer, struct solution *solution)
{
    bool any = false;
    for (size_t i = 0; i < sizer->design->setting_count; i++) {
        struct depth_setting *setting = &sizer->design->settings[i];
        uint64_t value = solution->values[i], raised = value_with_margin(sizer, solution, i);
        if (raised <= value || !may_lose_words_below(sizer, i, value))
            continue;
        bool is_capped = value <= setting->written && raised > setting->written;
        if (is_capped)
            setting_leave_as_written(
                setting, mem_format("That passes, but a full margin for metastability takes %s.",
                                    number_grouped(setting_number(setting, raised)).text));
        else
            hold_at(setting, raised);
        solution->values[i] = is_capped ? setting->written : raised;
        sizer->answer->reasons[i] =
            (struct reason){.kind = is_capped ? REASON_LEFT : REASON_MARGIN};
        any |= solution->values[i] != value;
    }
    return any;
}
