#include "base/number.h"
#include "base/os/path.h"
#include "ops/read/refusal.h"
#include "ops/section/sections.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { RANKS_PREVIEW = 8 };
static const double SLOW_FACTOR = 1.05;

/* The run's folder below the one that was searched, or else its own name. */
static const char *folder_label(const struct profile *profile, const struct rank *rank)
{
    const char *folder = profile->sources.runs[rank->run].folder;
    char *prefix = path_join(profile->sources.request.path, "");
    const char *label =
        string_starts_with(folder, prefix) ? folder + strlen(prefix) : path_name(folder);
    free(prefix);
    return label;
}

static char *rank_name(const struct profile *profile, const struct rank *rank)
{
    int64_t id = profile->sources.runs[rank->run].place.rank;
    bool shares_id = false, shares_run = false;
    for (const struct rank *other = profile->ranks; other < profile->ranks + profile->rank_count;
         other++) {
        shares_run |= other != rank && other->run == rank->run;
        shares_id |= other->run != rank->run && profile->sources.runs[other->run].place.rank == id;
    }
    struct text name = {0};
    if (id != ID_UNKNOWN && !shares_id)
        text_format(&name, "rank %" PRId64, id);
    else if (shares_id || !shares_run)
        text_append(&name, folder_label(profile, rank));
    if (shares_run && rank->device != ID_UNKNOWN)
        text_format(&name, "%sdevice %" PRId64, name.length ? ", " : "", rank->device);
    return text_take(&name);
}

/* A rank among those that it is compared with. */
struct standing {
    const struct rank *rank;
    int64_t peers; /* equal for ranks that do the same work */
    double time;   /* NaN if unknown */
    bool is_slowest;
};

struct standings {
    struct standing *items;
    size_t count;
    bool by_steps; /* the times are the profiler's for the steps, as some rank has no calls */
    bool per_step; /* they are means, as the ranks' numbers of steps differ */
};

static int64_t peers_of(const struct placement *place)
{
    if (place->stage >= 0)
        return place->stage;
    return place->first_replica >= 0 ? -2 - place->first_replica : -1;
}

static double known_or_last(double time)
{
    return isnan(time) ? -(double)INFINITY : time;
}

static int compare_standings(const void *a, const void *b)
{
    const struct standing *left = a, *right = b;
    int order = COMPARE(left->peers, right->peers);
    order = order ? order : COMPARE(known_or_last(right->time), known_or_last(left->time));
    return order ? order : COMPARE(left->rank, right->rank);
}

/* A run's steps are of all its devices together, so they time only a rank that is alone in it. */
static double time_of(const struct profile *profile, const struct rank *rank, bool by_steps,
                      size_t *step_count)
{
    const struct step_shares *steps = &profile->run_steps[rank->run];
    for (size_t i = 0; by_steps && i < profile->rank_count; i++)
        by_steps = &profile->ranks[i] == rank || profile->ranks[i].run != rank->run;
    *step_count = by_steps && steps->files ? steps->steps : rank->step_count;
    if (by_steps && steps->files)
        return steps->computing;
    return rank_has_calls(rank) ? rank->compute.time : (double)NAN;
}

/* In order of peers, then slowest first. The caller frees the items. */
static struct standings find_standings(const struct profile *profile)
{
    struct standings all = {.items = mem_alloc(profile->rank_count, sizeof *all.items),
                            .count = profile->rank_count};
    size_t *steps = mem_alloc(all.count, sizeof *steps), fewest = SIZE_MAX, most = 0;
    for (size_t i = 0; i < all.count; i++)
        all.by_steps |=
            !rank_has_calls(&profile->ranks[i]) && profile->run_steps[profile->ranks[i].run].files;
    for (size_t i = 0; i < all.count; i++) {
        const struct rank *rank = &profile->ranks[i];
        double time = time_of(profile, rank, all.by_steps, &steps[i]);
        all.items[i] =
            (struct standing){rank, peers_of(&profile->sources.runs[rank->run].place), time, false};
        fewest = isnan(time) ? fewest : MIN(fewest, steps[i]);
        most = MAX(most, steps[i]);
    }
    all.per_step = fewest > 0 && fewest < most;
    for (size_t i = 0; all.per_step && i < all.count; i++)
        all.items[i].time /= (double)MAX(steps[i], 1);
    free(steps);
    array_sort(all.items, all.count, sizeof *all.items, compare_standings);
    return all;
}

/* `peers` are two or more, slowest first. Gives the slowest's time over the others' median. */
static double compare_peers(struct report *report, const struct profile *profile,
                            const struct standings *all, const struct standing *peers, size_t count)
{
    double typical = (peers[count / 2].time + peers[(count + 1) / 2].time) / 2;
    double factor = typical > 0 ? peers->time / typical : 1;
    char *name = rank_name(profile, peers->rank);
    if (factor > SLOW_FACTOR)
        report_add_finding(
            report, "slow_rank", SEVERITY_WARNING, name,
            "It computes for %s µs%s, %.1f%% longer than the median of the other ranks%s wait for "
            "it. %s to see which shapes differ.",
            number_fixed(peers->time, 1).text, all->per_step ? " per step" : "", 100 * (factor - 1),
            peers->peers == -1 ? ". If they are of one job and pipeline stage, those"
                               : " of its pipeline stage, which",
            rank_has_calls(peers->rank)
                ? "Run 'flowgauge ops' on its folder, with another rank's as --baseline,"
                : "That is by the times of their steps; profile its calls");
    free(name);
    return factor;
}

/* Stages do different work, so with several the slowest rank is one that is slow for its own. */
static void name_slowest(struct report *report, const struct profile *profile,
                         struct standings *all)
{
    bool has_stages = all->items[0].peers != all->items[all->count - 1].peers;
    struct standing *slowest = NULL;
    double largest = has_stages ? SLOW_FACTOR : 0;
    for (size_t first = 0, end = 0; first < all->count; first = end) {
        struct standing *peers = &all->items[first];
        size_t timed = 0;
        for (; end < all->count && all->items[end].peers == peers->peers; end++)
            timed += isnan(all->items[end].time) ? 0 : 1;
        double factor = timed > 1 ? compare_peers(report, profile, all, peers, timed) : 0;
        peers->is_slowest = factor > (has_stages ? SLOW_FACTOR : 0);
        slowest = factor > largest ? peers : slowest;
        largest = fmax(largest, factor);
    }
    char *name = slowest ? rank_name(profile, slowest->rank) : NULL;
    report_set_fact(report, "slowest_rank", name ? "Slowest rank" : NULL, value_text(name));
    free(name);
    if (has_stages)
        report_add_note(report,
                        "Pipeline stages do different work, so a rank is compared only with "
                        "those that profiler_metadata.json puts in its stage.");
}

static void report_missing_calls(struct report *report, const struct profile *profile,
                                 const struct rank *rank, const char *name)
{
    bool has_steps = profile->run_steps[rank->run].files > 0;
    const char *why = WHEN_CALLS_ARE_WRITTEN "; copy its whole folder, or profile again";
    if (rank->all_compute.calls > 0)
        why = "None is in the steps of --steps";
    else if (!has_steps && profile->sources.runs[rank->run].has_raw_data)
        why = "Its folder holds raw data; " HOW_TO_EXPORT;
    report_add_finding(report, "missing_calls", SEVERITY_WARNING, name,
                       "It has %sno calls from a kernel_details, op_summary or database, so the "
                       "figures of operators leave it out. %s.",
                       has_steps ? "steps but " : "", why);
}

static void add_row(struct report *report, struct table *table, struct chart *chart,
                    const struct profile *profile, const struct standing *standing)
{
    const struct rank *rank = standing->rank;
    const struct placement *place = &profile->sources.runs[rank->run].place;
    const struct step_shares *steps = &profile->run_steps[rank->run];
    bool has_calls = rank_has_calls(rank);
    char *name = rank_name(profile, rank);
    TABLE_ADD_ROW(table, name, value_text(name), value_size(place->rank), value_size(rank->device),
                  value_text(folder_label(profile, rank)),
                  value_if(has_calls, value_calls(rank->compute.calls)),
                  value_emphasised(value_if(has_calls, value_time(rank->compute.time)),
                                   standing->is_slowest ? EMPHASIS_BAD : EMPHASIS_NONE),
                  value_if(has_calls && (!profile->has_summary || rank->communication.calls > 0),
                           value_time(rank->communication.time)),
                  value_real(steps_share(steps, COMPUTING)),
                  value_real(steps_share(steps, COMMUNICATING)),
                  value_real(steps_share(steps, FREE)), value_size(place->stage));
    if (!has_calls)
        report_missing_calls(report, profile, rank, name);
    if (chart && !isnan(standing->time))
        chart_add_point(chart, 0, (double)chart_add_category(chart, name, name), standing->time);
    free(name);
}

static struct chart *add_chart(struct report *report, bool per_step)
{
    struct chart *chart =
        report_add_chart(report, (struct chart_spec){
                                     .kind = CHART_BARS,
                                     .name = "time_by_rank",
                                     .title = "Compute time by rank",
                                     .y_label = per_step ? "Time per step (µs)" : "Time (µs)",
                                 });
    chart_add_series(chart, "compute", NULL, SERIES_LINE);
    return chart;
}

void section_ranks(struct report *report, const struct profile *profile)
{
    static const struct column columns[] = {
        {.name = "name"},
        {.name = "rank", .style = STYLE_ID, .detail = true},
        {.name = "device", .style = STYLE_ID, .detail = true},
        {.name = "folder", .detail = true},
        CALLS_COLUMN,
        {.name = "compute_us", .heading = "compute µs"},
        {"communication_us", "communication µs", "With the waits for other ranks", 0, 0, false},
        {"computing_share", "computing", "Of its steps", STYLE_PERCENT, 0, false},
        {"communication_share", "communicating", "And not computing", STYLE_PERCENT, 0, false},
        {"free_share", "free", "Of its steps", STYLE_PERCENT, 0, false},
        {.name = "stage", .help = "Of the pipeline", .style = STYLE_ID},
    };
    struct standings all = find_standings(profile);
    size_t count = all.count;
    struct table *table =
        REPORT_ADD_TABLE(report, "ranks", "Ranks", columns, count > 1 ? RANKS_PREVIEW : 0);
    struct chart *chart = count > 1 ? add_chart(report, all.per_step) : NULL;
    report_set_fact(report, "ranks", count > 1 ? "Ranks" : NULL, value_count(count));
    name_slowest(report, profile, &all);
    for (size_t i = 0; i < count; i++)
        add_row(report, table, chart, profile, &all.items[i]);
    free(all.items);
}
