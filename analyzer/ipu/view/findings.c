/* What to act on. Findings are about the whole device, so that --tile cannot hide one from CI. */
#include "ipu/view/views.h"

#include <stdlib.h>

enum { MOST_EXPLAINED_TILES = 3, MOST_NAMED_TILES = 1000, MOST_NAMED_PARTS = 3, MOST_STEPS = 5 };

/* docs/profilers/ipu.md lists these. */
static const double TIGHT = 0.8, UNEVEN_MEMORY = 1.5, MUCH_IN_GAPS = 0.1;
static const double POOR_BALANCE = 0.7, NOTABLE_LOSS = 0.05, MUCH_SYNC = 0.1, MUCH_TILE_SYNC = 0.4;
static const double MUCH_HOST = 0.25;

struct ranked {
    size_t place;
    uint64_t amount;
};

static int compare_ranked(const void *a, const void *b)
{
    const struct ranked *left = a, *right = b;
    return left->amount != right->amount ? COMPARE(right->amount, left->amount)
                                         : COMPARE(left->place, right->place);
}

static const char *tile_subject(struct ipu_model *model, size_t tile)
{
    return ipu_keep_format(model, "tile %zu", tile);
}

static void name_categories(struct text *out, const struct ipu_model *model, size_t tile)
{
    struct ranked parts[IPU_MOST_CATEGORIES];
    size_t count = 0;
    for (size_t i = 0; i < model->category_count; i++)
        if (model->categories[i].bytes && model->categories[i].bytes[tile])
            parts[count++] = (struct ranked){i, model->categories[i].bytes[tile]};
    array_sort(parts, count, sizeof *parts, compare_ranked);
    for (size_t i = 0; i < MIN(count, MOST_NAMED_PARTS); i++)
        text_format(out, "%s %s (%s)", i ? "," : " By category, most is",
                    model->categories[parts[i].place].name, number_grouped(parts[i].amount).text);
    text_append(out, count ? "." : "");
}

static bool name_variables(struct text *out, struct ipu_model *model, size_t tile,
                           struct error *err)
{
    struct ipu_usage usage;
    bool ok = ipu_usage_of(model, ipu_one_tile(tile), &usage, err);
    if (ok && usage.peak_step != INDEX_NONE && usage.share_count) {
        size_t count;
        struct ipu_variable_size *sizes =
            ipu_usage_variables(model, &usage, usage.peak_step, &count);
        text_format(out, " It is fullest at %s", ipu_step_name(model, usage.peak_step));
        for (size_t i = 0; i < MIN(count, MOST_NAMED_PARTS); i++)
            text_format(out, ", %s%s (%s)", i ? "" : "with ",
                        model->variables[sizes[i].variable].name,
                        number_grouped(sizes[i].bytes).text);
        text_append(out, ".");
        free(sizes);
    }
    ipu_usage_free(&usage);
    return ok;
}

static bool add_full_tile(struct ipu_analysis *analysis, size_t tile, bool explained,
                          struct error *err)
{
    struct ipu_model *model = analysis->model;
    uint64_t excess = ipu_excess_bytes(model, tile);
    uint64_t gaps = ipu_gap_bytes(model, ipu_one_tile(tile));
    struct text message = {0};
    text_format(&message, "It needs %s bytes, which is %s more than its %s.",
                number_grouped(ipu_needed_bytes(model)[tile]).text, number_grouped(excess).text,
                number_grouped(model->bytes_per_tile).text);
    if (gaps != IPU_UNKNOWN && gaps >= excess)
        text_format(&message, " It would fit without its %s byte%s of gaps.",
                    number_grouped(gaps).text, plural(gaps));
    name_categories(&message, model, tile);
    bool ok = !explained || name_variables(&message, model, tile, err);
    report_add_finding(analysis->report, "out_of_memory", SEVERITY_ERROR, tile_subject(model, tile),
                       "%s Shrink these or spread them over more tiles; --tile %zu lists them all.",
                       text_string(&message), tile);
    text_free(&message);
    return ok;
}

static bool find_full_tiles(struct ipu_analysis *analysis, struct error *err)
{
    const struct ipu_model *model = analysis->model;
    struct ranked *tiles = NULL;
    size_t count = 0;
    for (size_t tile = 0; tile < model->tiles; tile++) {
        uint64_t excess = ipu_excess_bytes(model, tile);
        if (excess && excess != IPU_UNKNOWN)
            *ARRAY_PUSH(tiles, count) = (struct ranked){tile, excess};
    }
    array_sort(tiles, count, sizeof *tiles, compare_ranked);
    bool ok = true;
    for (size_t i = 0; ok && i < MIN(count, MOST_NAMED_TILES); i++)
        ok = add_full_tile(analysis, tiles[i].place, i < MOST_EXPLAINED_TILES, err);
    if (count > MOST_NAMED_TILES)
        report_add_note(analysis->report,
                        "Only the %d fullest tiles have a finding; --table tiles has every one.",
                        MOST_NAMED_TILES);
    free(tiles);
    return ok;
}

static void find_memory_waste(struct ipu_analysis *analysis)
{
    struct ipu_model *model = analysis->model;
    size_t tile = ipu_fullest_tile(model, ipu_all_tiles(model));
    if (tile == INDEX_NONE)
        return;
    struct ipu_spread all = ipu_spread_of(ipu_needed_bytes(model), ipu_all_tiles(model));
    uint64_t mean = all.sum / model->tiles;
    uint64_t gaps = ipu_gap_bytes(model, ipu_one_tile(tile));
    bool known = model->bytes_per_tile != IPU_UNKNOWN;
    bool tight = known && (double)all.max >= TIGHT * (double)model->bytes_per_tile;
    enum severity severity = tight ? SEVERITY_WARNING : SEVERITY_INFO;
    const char *harmless = known && !tight ? "That does no harm while the tile has room." : NULL;
    if (mean && (double)all.max >= UNEVEN_MEMORY * (double)mean)
        report_add_finding(analysis->report, "imbalance", severity, tile_subject(model, tile),
                           "It needs %s bytes, %.1f times the mean of %s. %s",
                           number_grouped(all.max).text, (double)all.max / (double)mean,
                           number_grouped(mean).text,
                           harmless ? harmless : "Map its largest variables over more tiles.");
    if (gaps && gaps != IPU_UNKNOWN && (double)gaps >= MUCH_IN_GAPS * (double)all.max)
        report_add_finding(
            analysis->report, "waste_in_gaps", severity, tile_subject(model, tile),
            "Gaps take %s of its %s bytes (%.0f%%). %s", number_grouped(gaps).text,
            number_grouped(all.max).text, 100 * (double)gaps / (double)all.max,
            harmless ? harmless
                     : "They come from alignment, and from variables that must lie in interleaved "
                       "memory or in different memory elements; --tile shows where they are.");
}

static void find_uneven_steps(struct ipu_analysis *analysis)
{
    const struct ipu_cycles *cycles = &analysis->cycles;
    struct index named = {0};
    for (size_t i = 0; i < cycles->cost_count && named.count < MOST_STEPS; i++) {
        const struct ipu_cost *cost = &cycles->costs[i];
        double balance = ipu_cost_balance(cost), lost = (double)cost->cycles * (1 - balance);
        if (cost->kind != IPU_COMPUTE || !(balance < POOR_BALANCE) ||
            lost < NOTABLE_LOSS * (double)cycles->end ||
            index_find(&named, cost->name) != INDEX_NONE)
            continue;
        index_add(&named, cost->name);
        report_add_finding(analysis->report, "imbalance", SEVERITY_WARNING, cost->name,
                           "It takes %s cycle%s on %s with a tile balance of %.0f%%. Spreading its "
                           "vertices evenly could save up to %.0f%% of the run.",
                           number_grouped(cost->cycles).text, plural(cost->cycles),
                           ipu_span_owner(analysis->model, cost->ipu), 100 * balance,
                           100 * lost / (double)cycles->end);
    }
    index_free(&named);
}

/* An IPU that has no step at all waits for the others, and so counts as in sync. */
static uint64_t waiting_cycles(const struct ipu_cycles *cycles, size_t ipu, enum ipu_kind kind)
{
    const struct ipu_activity *activity = &cycles->ipus[ipu];
    bool waits_for_others = kind == IPU_SYNC && activity->covered[IPU_OTHER];
    return ipu_activity_cycles(activity, kind) +
           (waits_for_others ? cycles->end - activity->covered[IPU_OTHER] : 0);
}

/* Reports the IPU that spends most on the kind, if that is more than `limit` of the run. */
static bool find_wait(struct ipu_analysis *analysis, enum ipu_kind kind, double limit,
                      const char *finding, const char *activity, const char *advice)
{
    const struct ipu_cycles *cycles = &analysis->cycles;
    struct ranked worst = {0};
    for (size_t ipu = 0; ipu < cycles->ipu_count; ipu++)
        if (waiting_cycles(cycles, ipu, kind) > worst.amount)
            worst = (struct ranked){ipu, waiting_cycles(cycles, ipu, kind)};
    if (!worst.amount || (double)worst.amount < limit * (double)cycles->end)
        return false;
    report_add_finding(analysis->report, finding, SEVERITY_WARNING,
                       ipu_span_owner(analysis->model, worst.place),
                       "It only %s for %s cycle%s, %.0f%% of the run. %s", activity,
                       number_grouped(worst.amount).text, plural(worst.amount),
                       100 * (double)worst.amount / (double)cycles->end, advice);
    return true;
}

static void find_waits(struct ipu_analysis *analysis)
{
    const uint64_t *by_kind = analysis->model->tile_cycles;
    double all = 0;
    for (size_t kind = 0; kind < IPU_KINDS; kind++)
        all += by_kind[kind] == IPU_UNKNOWN ? 0 : (double)by_kind[kind];
    if (!find_wait(analysis, IPU_SYNC, MUCH_SYNC, "time_in_sync",
                   "waits, in sync or between steps,",
                   "Even out the work of the IPUs, or merge short steps.") &&
        by_kind[IPU_SYNC] != IPU_UNKNOWN && (double)by_kind[IPU_SYNC] > MUCH_TILE_SYNC * all)
        report_add_finding(analysis->report, "time_in_sync", SEVERITY_WARNING, "the device",
                           "Tiles spend %.0f%% of their cycles waiting in sync for slower ones. "
                           "Look for costly steps with a low tile balance in --view execution.",
                           100 * (double)by_kind[IPU_SYNC] / all);
    find_wait(analysis, IPU_HOST, MUCH_HOST, "time_in_host", "copies streams or waits for the host",
              "Prefetch the streams, or do more on the device for each copy.");
}

bool ipu_add_findings(struct ipu_analysis *analysis, struct error *err)
{
    const struct ipu_model *model = analysis->model;
    if (!find_full_tiles(analysis, err))
        return false;
    find_memory_waste(analysis);
    find_uneven_steps(analysis);
    find_waits(analysis);
    if (model->debug_was_cut)
        report_add_finding(
            analysis->report, "incomplete_debug_info", SEVERITY_WARNING, "debug.cbor",
            "It is cut short after %s context%s. Their names and source files come last, so they "
            "are missing; let the program end, or copy the file again.",
            number_grouped(model->debug_context_total).text, plural(model->debug_context_total));
    return true;
}
