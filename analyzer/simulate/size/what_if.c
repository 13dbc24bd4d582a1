/* What we assume of the traffic decides no depth: a latency is varied, and a script's guess cannot
 * be. */
#include "simulate/size/sizer.h"

#include "base/number.h"

#include <inttypes.h>

/* Beyond a DDR or HBM memory's, and about that of a host's over PCIe. */
enum { LONG_LATENCY = 1024 };

static void require(struct sizer *sizer, struct scenario scenario)
{
    const char *stimulus = sizer->backend->stimuli.items[scenario.stimulus];
    char *label =
        mem_format("a memory latency of %s cycle%s%s%s", number_grouped(scenario.latency).text,
                   plural(scenario.latency), stimulus[0] ? ", and " : "", stimulus);
    scenario.frames_factor = scenario.frees_gauges = 1;
    sizer_require(sizer, sizer_add_scenario(sizer, scenario, label));
}

/* No other value shows that a FIFO does not follow an argument: its need may begin at any. */
static void leave_for_guess(const struct sizer *sizer)
{
    const struct design *design = sizer->design;
    for (struct depth_setting *setting = design->settings;
         setting < design->settings + design->setting_count; setting++)
        if (setting->written && !setting->why_left && !setting->is_fixed)
            setting_leave_as_written(
                setting,
                mem_format("The depth that it needs may depend on %s. To have it sized, %s.",
                           sizer->backend->guess_cause, sizer->backend->guess_remedy));
}

void sizer_require_what_ifs(struct sizer *sizer)
{
    const struct backend *backend = sizer->backend;
    if (backend->guess) {
        leave_for_guess(sizer);
        return;
    }
    for (size_t i = 0; design_is_written(sizer->design) && i < sizer_stimuli(sizer); i++) {
        if (backend->assumed_latency && !(backend->is_repeat && backend->is_repeat[i])) {
            require(sizer, (struct scenario){i, .latency = LONG_LATENCY});
            require(sizer, (struct scenario){i, .latency = 1});
        }
    }
}

/* A design may have a time-out, or feed a sink that cannot wait. */
bool sizer_ease_what_ifs(struct sizer *sizer)
{
    enum { EASING = 4 };
    uint64_t usual = sizer->backend->assumed_latency;
    bool has_eased = false;
    for (size_t i = 0, count = sizer->required_count; i < count; i++) {
        struct requirement *required = sizer->required[i];
        struct scenario milder = required->scenario;
        if (required->reference.status == RUN_PASSED || !scenario_is_what_if(&milder) ||
            sizer->required[milder.stimulus]->reference.status != RUN_PASSED)
            continue;
        has_eased = required->is_given_up = true;
        milder.latency = usual + (MAX(milder.latency, usual) - usual) / EASING;
        if (milder.latency > usual)
            require(sizer, milder);
    }
    sizer_drop_stress(sizer, false);
    return has_eased;
}

/* A setting that grew may have done so as far as it can, and then a longer latency asks no more.
 * `cause` gets the least latency if that does with the step below. */
static bool try_least_latency(const struct sizer *sizer, const struct journal_entry *below,
                              const struct requirement **cause, struct error *err)
{
    uint64_t stimulus = sizer->required[below->failed_on]->scenario.stimulus;
    const struct requirement *least = NULL;
    for (size_t i = 0; i < sizer->required_count; i++)
        if (sizer->required[i]->scenario.latency == 1 &&
            sizer->required[i]->scenario.stimulus <= stimulus)
            least = sizer->required[i];
    if (!least)
        return true;
    struct trial trial = sizer_trial(sizer, least, below->values, sizer->fifos, below->slack);
    struct outcome outcome;
    bool ok = problem_run(sizer->problem, &trial, &outcome, err);
    if (ok && goal_judge(sizer->goal, &outcome, &least->reference, below->slack) == RUN_PASSED)
        *cause = least;
    problem_forget(sizer->problem, &outcome);
    return ok;
}

bool sizer_leave_if_assumed(struct sizer *sizer, size_t number, const struct journal_entry *below,
                            enum next_step *next, struct error *err)
{
    struct depth_setting *setting = &sizer->design->settings[number];
    if (!below || below->status == RUN_PASSED || !setting->written || setting->why_left ||
        setting->is_fixed)
        return true;
    const struct requirement *failed = sizer->required[below->failed_on],
                             *cause = scenario_is_what_if(&failed->scenario) ? failed : NULL;
    if (below->failed_on < sizer_stimuli(sizer) && below->values[number] >= setting->written &&
        !try_least_latency(sizer, below, &cause, err))
        return false;
    if (cause) {
        setting_leave_as_written(
            setting,
            mem_format(
                "The depth that it needs depends on the memory's latency, which the configuration "
                "does not give. To have it sized, add a line such as 'latency = %" PRIu64
                "' to [memory %s].",
                sizer->backend->assumed_latency, sizer->backend->assumed_memory));
        sizer->full_speed[number] = setting->written;
        *next = STEP_START_OVER;
    }
    return true;
}

void sizer_doubt_what_ifs(const struct sizer *sizer, struct verdict *verdict)
{
    const struct backend *backend = sizer->backend;
    bool has_longer = false;
    for (size_t i = 0; i < sizer->required_count; i++)
        has_longer |= sizer->required[i]->scenario.latency > backend->assumed_latency;
    if (design_is_written(sizer->design) && backend->assumed_latency && !backend->guess &&
        !has_longer)
        verdict_doubt(
            verdict, backend->assumed_memory,
            "Its latency is a guess, and the design fails at any longer one, so no run shows which "
            "depths depend on it. Give the real one as 'latency' in [memory %s].",
            backend->assumed_memory);
}
