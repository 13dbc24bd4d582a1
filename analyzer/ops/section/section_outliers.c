/* Calls that take far longer than equal calls do. */
#include "base/number.h"
#include "ops/section/sections.h"

enum { OUTLIER_FACTOR = 5, FEWEST_CALLS = 3 };
static const double NOTABLE_SHARE = 0.01;

struct outliers {
    uint64_t count;
    double excess;          /* their time above the median */
    double longest, median; /* of the variant that has the longest */
};

/* These count as computing, but spend their time waiting for the other ranks' tokens. */
static bool waits_for_peers(const struct op_type *type)
{
    return string_starts_with(type->name, "MoeDistributeDispatch") ||
           string_starts_with(type->name, "MoeDistributeCombine");
}

/* Without shapes, calls of one type may differ in size by any factor. */
static struct outliers find_outliers(const struct shape_group *group)
{
    struct outliers found = {0};
    for (size_t i = 0; (group->shapes || waits_for_peers(group->type)) && i < group->variant_count;
         i++) {
        const struct variant *variant = group->variants[i];
        double median = durations_percentile(&variant->durations, 50), time;
        uint64_t count = durations_above(&variant->durations, OUTLIER_FACTOR * median, &time);
        if (variant->usage.calls < FEWEST_CALLS || !count)
            continue;
        found.count += count;
        found.excess += time - median * (double)count;
        found.median = variant->longest > found.longest ? median : found.median;
        found.longest = fmax(found.longest, variant->longest);
    }
    return found;
}

bool shape_mostly_waits(const struct shape_group *group)
{
    return waits_for_peers(group->type) || find_outliers(group).excess > group->usage.time / 2;
}

static void report_group(struct report *report, const struct shape_group *group, double whole)
{
    struct outliers found = find_outliers(group);
    bool waits = waits_for_peers(group->type);
    if (found.count && found.excess >= NOTABLE_SHARE * whole)
        add_shape_finding(
            report, "outlier", SEVERITY_WARNING, group,
            "%s of its %s calls %s: %s%s µs against a median of %s µs, which adds %.1f%% of "
            "compute time. %s",
            number_grouped(found.count).text, number_fixed(group->usage.calls, 0).text,
            found.count == 1 ? "is an outlier" : "are outliers", found.count == 1 ? "" : "up to ",
            number_fixed(found.longest, 1).text, number_fixed(found.median, 1).text,
            100 * found.excess / whole,
            waits ? "That is probably a wait for another rank: look for the one that arrives late."
                  : "That is probably a warm-up or a wait, unless its work depends on its data. "
                    "Judge it by the median; --steps leaves a step out.");
    else if (waits && group->usage.time >= NOTABLE_SHARE * whole)
        add_shape_finding(report, "peer_wait", SEVERITY_INFO, group,
                          "%.1f%% of compute time, but this operator exchanges tokens and mostly "
                          "waits for other ranks. Look at the experts' balance, not at its pipes.",
                          100 * group->usage.time / whole);
}

void section_outliers(struct report *report, const struct pivot *pivot)
{
    double whole = pivot->profile->compute.time;
    for (size_t i = 0; whole > 0 && i < pivot->compute_count; i++)
        for (size_t k = 0; k < pivot->types[i].group_count; k++)
            report_group(report, &pivot->types[i].groups[k], whole);
}
