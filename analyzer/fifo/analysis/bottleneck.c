#include "fifo/analysis/bottleneck.h"

#include "base/number.h"
#include "fifo/analysis/limit.h"
#include "fifo/analysis/limit_wording.h"
#include "fifo/analysis/units.h"

#include <stdlib.h>

const struct unit *bottleneck_part(struct bottleneck found)
{
    return found.unit && limit_role(found.unit) == found.unit->role ? found.unit : NULL;
}

/* Gives the first of the FIFOs whose depths seem to cost speed, or NULL if there is none. */
static const struct fifo *guess_depths(struct text *message, const struct fifo_set *set,
                                       const struct graph *graph, const struct unit *limit,
                                       struct report *report)
{
    struct undersized undersized = {0};
    const char *cause =
        limit_find_undersized(&undersized, set, graph, limit)
            ? "Words pass there as fast as the depth allows, since a FIFO must be "
              "deeper than its latency to pass one in every cycle."
            : "A writer is often blocked there although the reader is often starved.";
    char *names = strings_summary(&undersized.names, LIMIT_MOST_NAMED),
         *remedies = strings_summary(&undersized.remedies, LIMIT_MOST_NAMED),
         *busiest = limit_describe(graph, limit);
    if (undersized.first)
        text_format(message,
                    "Deepen %s, and compare the cycles. %s This is a guess: depths that are just "
                    "enough can look the same. 'flowgauge minimize' finds the least depths that "
                    "cost no speed. The slowest part seems to be %s, which works in %.0f%% of the "
                    "run.",
                    remedies, cause, busiest, 100 * unit_share(limit->stats.working, limit));
    if (undersized.first && set->design_count == 1 && !report->headline)
        report_set_headline(report, "Too little depth may limit the throughput: try deepening %s.",
                            names);
    free(names);
    free(remedies);
    free(busiest);
    undersized_free(&undersized);
    return undersized.first;
}

static void explain_deepened(struct text *message, const struct depth_trials *trials,
                             const struct unit *limit, struct report *report)
{
    char *names = strings_summary(&trials->deepened, LIMIT_MOST_NAMED),
         *busiest = limit_describe(&trials->unbounded->designs[0].graph, limit);
    text_format(message, "Deepen %s. The run takes %s cycles, and %s with %s unbounded", names,
                number_grouped(trials->cycles).text, number_grouped(trials->deepened_cycles).text,
                trials->deepened.count == 1 ? "that FIFO" : "those FIFOs");
    if (trials->unbounded_cycles != trials->deepened_cycles)
        text_format(message, ", or %s with all", number_grouped(trials->unbounded_cycles).text);
    text_format(
        message,
        ". 'flowgauge minimize' finds the least depths that cost no speed. The slowest part "
        "then %s %s, which works in %.0f%% of the unbounded run.",
        limit_is_sure(trials->unbounded, 0, limit) ? "is" : "seems to be", busiest,
        100 * unit_share(limit->stats.working, limit));
    if (!report->headline)
        report_set_headline(report, "Too little depth limits the throughput: deepen %s.", names);
    free(names);
    free(busiest);
}

static void add_finding(const struct fifo_set *set, size_t design, const struct unit *unit,
                        const struct fifo *shown, const char *message, struct report *report)
{
    struct finding *finding =
        report_add_finding(report, "bottleneck", SEVERITY_INFO, limit_subject(unit), "%s", message);
    char *key = fifo_set_unit_key(set, design, unit);
    bool has_row = unit->role == ROLE_UNIT;
    finding->key = string_pool_text(&report->pool, has_row || !shown ? key : shown->key);
    free(key);
}

static void describe_raised(struct text *message, const struct depth_trials *trials)
{
    const struct raised_setting *raised = &trials->raised;
    if (raised->held->may_bound_requests)
        text_append(message, "It is too shallow to cover the memory's latency, and its depth is");
    else if (raised->held == raised->fifo && raised->fifo->may_follow_depth)
        text_append(message,
                    "Its writer never looks at ready, and waits for credits or a watermark");
    else
        text_format(message, "The writer of %s waits for its credits or its watermark,",
                    raised->held->key);
    text_format(message, " set by %s. The run takes %s cycles with that at %s, and %s at %s",
                raised->place, number_grouped(trials->cycles).text,
                number_grouped(raised->written).text, number_grouped(trials->unbounded_cycles).text,
                number_grouped(raised->tried).text);
    if (raised->enough)
        text_format(message, ", as it does at %s", number_grouped(raised->enough).text);
    text_append(message, ".");
    if (raised->depth_place)
        text_format(
            message,
            " Its depth, %s, was raised in proportion, since its writer never looks at ready.",
            raised->depth_place);
    if (raised->is_depth)
        text_append(message, " 'flowgauge minimize' finds the least value that costs no speed.");
}

static void report_credits(const struct depth_trials *trials, struct report *report)
{
    const struct raised_setting *raised = &trials->raised;
    const char *name = raised->fifo->key;
    bool bounds_requests = raised->held->may_bound_requests;
    struct text message = {0}, remedy = {0};
    describe_raised(&message, trials);
    report_add_finding(report, "bottleneck", SEVERITY_INFO, raised->fifo->name, "%s", message.data)
        ->key = string_pool_text(&report->pool, name);
    text_format(&remedy, "raise %s from %s", raised->place, number_grouped(raised->written).text);
    if (raised->enough)
        text_format(&remedy, " to %s", number_grouped(raised->enough).text);
    if (raised->depth_place)
        text_format(&remedy, ", and %s with it", raised->depth_place);
    if (!report->headline)
        report_set_headline(report, "%s %s %s: %s.",
                            bounds_requests ? "The FIFO" : "The credits or the watermark of", name,
                            bounds_requests ? "does not cover the memory's latency"
                                            : "limit the throughput",
                            remedy.data);
    text_free(&message);
    text_free(&remedy);
}

/* `limit` is that of the unbounded run. */
static bool explain_trials(struct text *message, const struct depth_trials *trials,
                           const struct unit *limit, struct report *report)
{
    if (trials->deepened.count) {
        explain_deepened(message, trials, limit, report);
        return !limit_is_sure(trials->unbounded, 0, limit);
    }
    if (trials->raised.place)
        text_format(message, "Raising %s from %s to %s gains almost nothing. In that run: ",
                    trials->raised.place, number_grouped(trials->raised.written).text,
                    number_grouped(trials->raised.tried).text);
    else if (trials->cycles > trials->unbounded_cycles)
        text_format(message, "The depths cost only %s of %s cycles. In the unbounded run: ",
                    number_grouped(trials->cycles - trials->unbounded_cycles).text,
                    number_grouped(trials->cycles).text);
    else
        text_append(message, "The depths cost no cycles. In the unbounded run: ");
    bool is_guess = limit_explain(message, trials->unbounded, 0, limit);
    text_append(message, " A faster design may need deeper FIFOs.");
    return is_guess;
}

struct bottleneck bottleneck_report(const struct fifo_set *set, size_t design,
                                    const struct depth_trials *trials, bool spares_sources,
                                    struct report *report)
{
    const struct graph *graph = &set->designs[design].graph;
    if (trials && trials->raised.place && trials->deepened.count) {
        report_credits(trials, report);
        return (struct bottleneck){.shallow = trials->raised.fifo};
    }
    const struct unit *unbounded = trials ? limit_find(trials->unbounded, 0, false) : NULL;
    struct bottleneck found = {
        .unit = unbounded ? &graph->units[unbounded - trials->unbounded->designs[0].graph.units]
                          : limit_find(set, design, spares_sources),
        .is_guess = true};
    if (!found.unit)
        return found;
    struct text message = {0};
    const struct fifo *shallow = NULL;
    if (set->design_count > 1)
        text_format(&message, "In %s: ", set->designs[design].label);
    if (unbounded)
        found.is_guess = explain_trials(&message, trials, unbounded, report);
    else if (!(shallow = guess_depths(&message, set, graph, found.unit, report)))
        found.is_guess = limit_explain(&message, set, design, found.unit);
    add_finding(set, design, found.unit, shallow ? shallow : limit_backlog(set, graph, found.unit),
                message.data, report);
    text_free(&message);
    return found;
}
