#include "base/number.h"
#include "base/os/path.h"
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
    int64_t id = profile->sources.runs[rank->run].rank;
    bool shares_id = false, shares_run = false;
    for (const struct rank *other = profile->ranks; other < profile->ranks + profile->rank_count;
         other++) {
        shares_run |= other != rank && other->run == rank->run;
        shares_id |= other->run != rank->run && profile->sources.runs[other->run].rank == id;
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

static int compare_compute(const void *a, const void *b)
{
    const struct rank *left = *(const struct rank *const *)a;
    const struct rank *right = *(const struct rank *const *)b;
    int order = COMPARE(right->compute.time, left->compute.time);
    return order ? order : COMPARE(left, right);
}

/* `ranks` is in order of compute time, longest first. */
static void name_slowest(struct report *report, const struct profile *profile,
                         const struct rank **ranks)
{
    size_t count = profile->rank_count;
    double slowest = ranks[0]->compute.time;
    double typical = (ranks[count / 2]->compute.time + ranks[(count + 1) / 2]->compute.time) / 2;
    char *name = rank_name(profile, ranks[0]);
    report_set_fact(report, "slowest_rank", "Slowest rank", value_text(name));
    if (typical > 0 && slowest > SLOW_FACTOR * typical)
        report_add_finding(
            report, "slow_rank", SEVERITY_WARNING, name,
            "It computes for %s µs, %.1f%% longer than the median of the other ranks. If they are "
            "of one job, those wait for it. Run 'flowgauge ops' on its folder, with another rank's "
            "as --baseline, to see which shapes differ.",
            number_fixed(slowest, 1).text, 100 * (slowest / typical - 1));
    free(name);
}

static void add_row(struct table *table, struct chart *chart, const struct profile *profile,
                    const struct rank *rank, bool is_slowest)
{
    int64_t id = profile->sources.runs[rank->run].rank;
    const struct step_shares *steps = &profile->run_steps[rank->run];
    char *name = rank_name(profile, rank);
    TABLE_ADD_ROW(
        table, name, value_text(name), value_if(id != ID_UNKNOWN, value_int(id)),
        value_if(rank->device != ID_UNKNOWN, value_int(rank->device)),
        value_text(folder_label(profile, rank)), value_calls(rank->compute.calls),
        value_emphasised(value_time(rank->compute.time), is_slowest ? EMPHASIS_BAD : EMPHASIS_NONE),
        value_if(!profile->has_summary || rank->communication.calls > 0,
                 value_time(rank->communication.time)),
        value_real(steps_share(steps, COMPUTING)), value_real(steps_share(steps, COMMUNICATING)),
        value_real(steps_share(steps, FREE)));
    if (chart)
        chart_add_point(chart, 0, (double)chart_add_category(chart, name, name),
                        rank->compute.time);
    free(name);
}

static struct chart *add_chart(struct report *report)
{
    struct chart *chart = report_add_chart(report, (struct chart_spec){
                                                       .kind = CHART_BARS,
                                                       .name = "time_by_rank",
                                                       .title = "Compute time by rank",
                                                       .y_label = "Time (µs)",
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
    };
    size_t count = profile->rank_count;
    struct table *table = report_add_table(report, "ranks", "Ranks", columns, COUNT_OF(columns));
    struct chart *chart = count > 1 ? add_chart(report) : NULL;
    const struct rank **ranks = mem_alloc(count, sizeof *ranks);
    for (size_t i = 0; i < count; i++)
        ranks[i] = &profile->ranks[i];
    array_sort(ranks, count, sizeof *ranks, compare_compute);
    for (size_t i = 0; i < count; i++)
        add_row(table, chart, profile, ranks[i], count > 1 && i == 0);
    table->preview_rows = count > 1 ? RANKS_PREVIEW : 0;
    report_set_fact(report, "ranks", count > 1 ? "Ranks" : NULL, value_count(count));
    report_set_fact(report, "slowest_rank", NULL, value_null());
    if (count > 1)
        name_slowest(report, profile, ranks);
    free(ranks);
}
