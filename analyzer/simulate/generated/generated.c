#include "simulate/generated/generated.h"

#include "base/number.h"
#include "base/os/interrupt.h"
#include "rtl/finn.h"
#include "simulate/generated/hls_files.h"
#include "simulate/resize/resize.h"
#include "simulate/run/gauge_models.h"
#include "simulate/run/run_spec.h"
#include "simulate/run/run_status.h"

#include <stdlib.h>

struct generation {
    struct testbench *bench;
    struct hls_streams streams;
    uint64_t *depths;                            /* for each gauge */
    uint64_t bits_as_written, cycles_as_written; /* each 0 if it is not known */
    bool fails_as_written;
};

/* The most of any stimulus; 0 if one fails. */
static bool count_cycles(struct testbench *bench, const uint64_t *depths, uint64_t *cycles,
                         struct error *err)
{
    bool ok = true, has_failed = false;
    *cycles = 0;
    for (size_t i = 0; ok && !has_failed && i < bench->stimuli.count; i++) {
        struct run_spec spec = {.stimulus = i, .depths = depths, .is_search = true};
        struct run_result result = {0};
        ok = run_simulator(bench, &spec, &result, err);
        has_failed = !ok || run_status_of(bench, &spec, &result) != RUN_PASSED;
        *cycles = has_failed ? 0 : MAX(*cycles, testbench_cycles(bench, &result));
        run_result_free(&result);
    }
    return ok;
}

/* FINN's own gauges do not know the depths that it would have built. */
static bool run_as_written(struct generation *work, struct error *err)
{
    struct testbench *bench = work->bench;
    for (size_t i = 0; i < bench->gauge_count; i++)
        if (!bench->gauges[i].is_replacement)
            return true;
    for (size_t i = 0; i < bench->gauge_count; i++) {
        work->depths[i] = bench->gauges[i].built_capacity;
        work->bits_as_written += work->depths[i] * bench->gauges[i].width;
        gauge_model_start(&bench->gauges[i], work->depths[i]);
    }
    bool ok = count_cycles(bench, work->depths, &work->cycles_as_written, err);
    work->fails_as_written = !work->cycles_as_written;
    return ok;
}

/* Start tokens and scalars keep their depths if that costs no cycle; else they may only grow. */
static bool settle_control(struct generation *work, struct error *err)
{
    struct testbench *bench = work->bench;
    uint64_t unbounded = 0, bounded = 0;
    bool any = false;
    for (size_t i = 0; i < bench->gauge_count; i++) {
        bool is_free =
            hls_streams_is_control(&work->streams, i) && bench->gauges[i].mode == FIFO_SIZED;
        work->depths[i] = is_free ? bench->gauges[i].built_capacity : 0;
        any |= is_free;
    }
    if (any && (!count_cycles(bench, NULL, &unbounded, err) ||
                !count_cycles(bench, work->depths, &bounded, err)))
        return false;
    for (size_t i = 0; i < bench->gauge_count; i++) {
        struct bench_gauge *gauge = &bench->gauges[i];
        gauge->settings.min_depth = MAX(gauge->settings.min_depth, work->depths[i]);
        if (work->depths[i] && bounded == unbounded) {
            gauge->mode = FIFO_FIXED;
            gauge->settings.depth = work->depths[i];
        }
    }
    return true;
}

static void raise_floor(struct bench_gauge *gauge, uint64_t depth)
{
    gauge->settings.min_depth = MAX(gauge->settings.min_depth, depth);
    gauge_model_fit(gauge, gauge->mode == FIFO_SIZED ? gauge->settings.min_depth : 0);
    gauge->settings.min_depth = MAX(gauge->settings.min_depth, gauge->timing.depth);
}

/* Gives whether the generator would build other FIFOs than those that the answer was found with. */
static bool adopt_answer(struct generation *work)
{
    struct testbench *bench = work->bench;
    bool differs = false;
    for (size_t i = 0; i < bench->gauge_count; i++) {
        struct bench_gauge *gauge = &bench->gauges[i];
        uint64_t shared = hls_streams_depth(&work->streams, i, work->depths);
        if (gauge->mode != FIFO_SIZED)
            continue;
        differs |= gauge_model_fit(gauge, shared) || shared > work->depths[i];
        raise_floor(gauge, shared > work->depths[i] ? shared : 0);
    }
    return differs;
}

/* The result borrows from the testbench; free its `fifos`. */
static struct sizing read_answer(struct generation *work, const struct report *report)
{
    const struct table *table = report_find_table(report, "depths");
    struct sizing sizing = {mem_alloc(table->row_count, sizeof *sizing.fifos), table->row_count,
                            !report_fact(report, "verified").truth};
    for (size_t row = 0; row < table->row_count; row++) {
        const struct graph *graph = &work->bench->graph;
        size_t number =
            (size_t)(graph_find_link(graph, table_cell(table, row, "fifo").text) - graph->links);
        const struct bench_gauge *gauge = &work->bench->gauges[number];
        work->depths[number] = (uint64_t)table_cell(table, row, "depth").integer;
        sizing.fifos[row] =
            (struct sized_fifo){gauge->name, FINN_MAIN_SCOPE, gauge->width,
                                .depth = work->depths[number], .model = gauge->model};
    }
    return sizing;
}

/* What its user saves is against the depths that they have, not against the peaks. */
static void compare_with_written(const struct generation *work, const struct goal *goal,
                                 struct report *report)
{
    uint64_t bits = (uint64_t)report_fact(report, "total_bits").integer,
             cycles = (uint64_t)report_fact(report, "cycles").integer;
    double saving = 1 - (double)bits / (double)work->bits_as_written;
    report_set_fact(report, "bits_as_written", "Bits as generated",
                    value_count(work->bits_as_written));
    report_set_fact(report, "cycles_as_written", "Cycles as generated",
                    value_if(work->cycles_as_written, value_count(work->cycles_as_written)));
    report_set_styled_fact(
        report,
        (struct fact){"memory_saved",
                      saving >= 0 && goal->cost == COST_BITS ? "Generated bits saved" : NULL,
                      value_real(saving), STYLE_PERCENT});
    struct table *depths = report->tables[0];
    depths->columns[table_find_column(depths, "bits_saved")].detail = true; /* against the peaks */
    struct text fault = {0};
    if (work->fails_as_written)
        text_append(&fault, " and fails");
    else if (work->cycles_as_written > cycles)
        text_format(&fault, " and takes %s cycles instead of %s",
                    number_grouped(work->cycles_as_written).text, number_grouped(cycles).text);
    report_set_headline(report, "%s They take %s bits, where the design as generated has %s%s.",
                        report->headline, number_grouped(bits).text,
                        number_grouped(work->bits_as_written).text, text_string(&fault));
    text_free(&fault);
}

static void extend_headline(const struct generation *work, const struct goal *goal,
                            struct report *report)
{
    if (work->bits_as_written)
        compare_with_written(work, goal, report);
    /* With other FIFOs patched and rebuilt, the headline ends in a command. */
    if (report_find_table(report, "edits"))
        report_add_note(
            report, "Where a gauge has a model, the runs used that, and not the generator's FIFO.");
    else
        report_set_headline(report,
                            "%s The runs used a model of the generator's FIFOs, and no rebuild.",
                            report->headline);
}

/* Latencies and floors only rise, so this ends. */
static bool search(struct generation *work, const struct minimize_options *options,
                   struct report *report, struct error *err)
{
    struct minimize_options plain = *options;
    plain.folding = NULL;
    for (bool is_settled = false; !is_settled;) {
        report_clear(report);
        if (!resize_run(work->bench, &plain, report, err))
            return false;
        if (!report_find_table(report, "depths"))
            return true;
        struct sizing sizing = read_answer(work, report);
        is_settled = interrupt_signal() || !adopt_answer(work);
        if (is_settled)
            extend_headline(work, &options->goal, report);
        else
            progress_say(
                work->bench->progress,
                "At those depths some FIFOs are built otherwise; searching again with those");
        if (is_settled && options->folding)
            folding_merge(options->folding, &sizing, report);
        free(sizing.fifos);
    }
    return hls_files_attach(&work->streams, work->depths, report, err);
}

static bool adopt_folding(struct testbench *bench, const struct folding *folding, struct error *err)
{
    struct strings names = {0};
    for (struct bench_gauge *gauge = bench->gauges; gauge < bench->gauges + bench->gauge_count;
         gauge++) {
        folding_complete_model(folding, gauge->name, FINN_MAIN_SCOPE, &gauge->model);
        strings_add(&names, gauge->name);
    }
    bool ok = folding_check_names(folding, &names, err);
    strings_free(&names);
    return ok;
}

bool generated_run(struct testbench *bench, const struct minimize_options *options,
                   const struct strings *hls_sources, struct report *report, struct error *err)
{
    struct generation work = {bench, .depths = mem_alloc(bench->gauge_count, sizeof(uint64_t))};
    bool is_modelled = false;
    for (size_t i = 0; i < bench->gauge_count; i++)
        is_modelled |= bench->gauges[i].is_modelled;
    bool ok = hls_streams_find(&work.streams, bench, hls_sources, err) &&
              run_as_written(&work, err) &&
              (!options->folding || adopt_folding(bench, options->folding, err));
    for (size_t i = 0; i < bench->gauge_count; i++) {
        goal_fit_model(&options->goal, &bench->gauges[i].model);
        gauge_model_start(&bench->gauges[i], 0);
        raise_floor(&bench->gauges[i], 0);
    }
    ok = ok && (is_modelled ? settle_control(&work, err) && search(&work, options, report, err)
                            : resize_run(bench, options, report, err));
    hls_streams_free(&work.streams);
    free(work.depths);
    return ok;
}
