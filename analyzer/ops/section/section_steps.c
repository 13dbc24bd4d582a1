#include "base/number.h"
#include "ops/section/sections.h"

#include <inttypes.h>
#include <stdlib.h>

enum { STEPS_PREVIEW = 6 };
static const double WARM_UP_FACTOR = 1.5, NOTABLE_OVERLAP = 0.01;

static int compare_ids(const void *a, const void *b)
{
    return COMPARE((*(const struct step *const *)a)->id, (*(const struct step *const *)b)->id);
}

/* Ranks may have been profiled in different steps. */
static double time_per_rank(const struct step *step, bool has_calls)
{
    if (!has_calls)
        return step->is_timed ? step->times[COMPUTING] : (double)NAN;
    return step->ranks ? step->compute.time / (double)step->ranks : (double)NAN;
}

static void report_warm_up(struct report *report, const struct step **steps, size_t count)
{
    struct durations later = {0};
    bool has_calls = steps[0]->ranks > 0;
    for (size_t i = 1; i < count; i++)
        if (!isnan(time_per_rank(steps[i], has_calls)))
            durations_add(&later, time_per_rank(steps[i], has_calls));
    durations_sort(&later);
    double first = time_per_rank(steps[0], has_calls), usual = durations_percentile(&later, 50);
    char *subject = mem_format("step %" PRId64, steps[0]->id);
    if (usual > 0 && first > WARM_UP_FACTOR * usual)
        report_add_finding(report, "warm_up", SEVERITY_WARNING, subject,
                           "It computes %.1f times as long as the median of the later steps, so it "
                           "is probably a warm-up. Leave it out with '--steps %" PRId64 "..'.",
                           first / usual, steps[1]->id);
    free(subject);
    durations_free(&later);
}

static void add_table(struct report *report, const struct step **steps, size_t count)
{
    static const struct column columns[] = {
        {.name = "step", .style = STYLE_ID},
        CALLS_COLUMN,
        {.name = "compute_us",
         .heading = "compute µs",
         .help = "The sum of its calls, over all ranks"},
        {.name = "communication_us", .heading = "communication µs"},
        {.name = "computing_us",
         .heading = "computing µs",
         .help = "In which some call computes",
         .detail = true},
        {.name = "communicating_us",
         .heading = "not overlapped µs",
         .help = "Communication that no computing hides"},
        {.name = "free_us", .heading = "free µs"},
    };
    struct table *table =
        REPORT_ADD_TABLE(report, "steps", "Steps", columns, count > 1 ? STEPS_PREVIEW : 0);
    for (size_t i = 0; i < count; i++) {
        const struct step *step = steps[i];
        TABLE_ADD_ROW(table, NULL, value_int(step->id),
                      value_if(step->ranks, value_calls(step->compute.calls)),
                      value_if(step->ranks, value_time(step->compute.time)),
                      value_if(step->ranks, value_time(step->communication.time)),
                      value_if(step->is_timed, value_time(step->times[COMPUTING])),
                      value_if(step->is_timed, value_time(step->times[COMMUNICATING])),
                      value_if(step->is_timed, value_time(step->times[FREE])));
    }
    table->columns[table_find_column(table, "computing_us")].detail = table_sum(table, "calls") > 0;
}

/* Without starts in order, the profiler's own time for the run's steps shows the overlap. */
static double compute_overlap(const struct profile *profile, const struct rank *rank)
{
    const struct step_shares *steps = &profile->run_steps[rank->run];
    if (!isnan(rank->compute_overlap.time) || !steps->files ||
        steps->steps != MAX(rank->step_count, 1))
        return rank->compute_overlap.time;
    return fmax(rank->compute.time - steps->computing, 0);
}

static void note_overlap(struct report *report, const char *kind, double sum, double overlap)
{
    if (overlap > 0 && overlap >= NOTABLE_OVERLAP * sum)
        report_add_note(report,
                        "%s calls overlap, as on several streams: they add up to %s µs, but cover "
                        "%s µs. Totals and shares are of the sum, so a faster call may save less.",
                        kind, number_fixed(sum, 1).text, number_fixed(sum - overlap, 1).text);
}

static void report_overlap(struct report *report, const struct profile *profile)
{
    double compute = profile->has_calls ? 0 : (double)NAN, communication = 0;
    for (size_t i = 0; i < profile->rank_count; i++) {
        compute += compute_overlap(profile, &profile->ranks[i]);
        communication += profile->ranks[i].communication_overlap.time;
    }
    report_set_fact(report, "overlap_us", NULL, value_time(compute));
    note_overlap(report, "Compute", profile->compute.time, compute);
    note_overlap(report, "Communication", profile->communication.time, communication);
}

void section_steps(struct report *report, const struct profile *profile)
{
    const char *choice = profile->sources.request.steps.text;
    uint64_t outside = profile->calls_outside_steps;
    size_t count = profile->step_count;
    const struct step **steps = mem_alloc(count, sizeof *steps);
    for (size_t i = 0; i < count; i++)
        steps[i] = &profile->step_list[i];
    array_sort(steps, count, sizeof *steps, compare_ids);
    add_table(report, steps, count);
    if (count > 1)
        report_warm_up(report, steps, count);
    free(steps);
    report_set_fact(report, "steps", count > 1 ? "Steps" : NULL,
                    value_if(count > 0, value_count(count)));
    if (choice)
        report_add_note(report, "--steps %s leaves %s call%s out of every figure.", choice,
                        number_grouped(outside).text, plural(outside));
    else if (outside && profile->last_step != ID_UNKNOWN)
        report_add_note(report, "Table steps leaves out %s call%s with no step.",
                        number_grouped(outside).text, plural(outside));
    report_overlap(report, profile);
}
