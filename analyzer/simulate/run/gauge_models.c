#include "simulate/run/gauge_models.h"

#include "rtl/families/models.h"
#include "simulate/build/finn_sources.h"
#include "simulate/run/run_spec.h"

#include <inttypes.h>
#include <stdlib.h>

/* A memory other than the one that Vitis picks by itself was bound by the user, and stays. */
static enum memory_style asked_memory(struct fifo_model model, const struct generated_fifo *fifo)
{
    enum memory_style built = memory_style_named(fifo->memory);
    return model.kind == MODEL_VITIS && !fifo->is_memory_bound &&
                   built == fifo_model_build(model, fifo->depth, fifo->width).style
               ? MEMORY_AUTO
               : built;
}

static void adopt_replaced(const struct testbench *bench, struct bench_gauge *gauge,
                           bool is_model_given)
{
    const struct netlist *netlist = &bench->netlist;
    size_t parent =
        gauge->instance == INDEX_NONE ? INDEX_NONE : netlist->instances[gauge->instance].parent;
    const struct replaced_fifo *replaced =
        parent == INDEX_NONE
            ? NULL
            : replaced_fifos_get(&(bench->original ? bench->original : bench)->replaced,
                                 netlist_module_name(netlist, parent));
    if (!replaced)
        return;
    const struct generated_fifo *fifo = &replaced->generated;
    gauge->is_replacement = true;
    gauge->built_capacity = fifo->depth;
    gauge->width = fifo->width;
    if (!is_model_given)
        gauge->model.kind = model_kind_named(fifo->model);
    gauge->model.asked = asked_memory(gauge->model, fifo);
    if (!is_model_given && replaced->model.kind == MODEL_MEASURED)
        gauge->model = replaced->model;
    gauge->as_generated = fifo_model_build(gauge->model, fifo->depth, fifo->width);
    if (gauge->model.kind == MODEL_VITIS && fifo->capacity) /* It may be below the model's least. */
        gauge->as_generated.capacity = fifo->capacity;
}

bool gauge_models_adopt(struct testbench *bench, struct error *err)
{
    for (struct bench_gauge *gauge = bench->gauges; gauge < bench->gauges + bench->gauge_count;
         gauge++) {
        struct config_query query = {"gauge", gauge->name, gauge->long_name, NULL};
        const struct config_entry *latency = config_find(bench->config, query, "latency");
        gauge->model.kind = (enum model_kind)gauge->settings.model;
        adopt_replaced(bench, gauge, config_find(bench->config, query, "model"));
        gauge->is_modelled = gauge->model.kind != MODEL_NONE && gauge->mode != FIFO_WATCHED;
        if (gauge->is_modelled && latency)
            return config_error(err, latency,
                                "%s follows a model, which sets its latency; remove this, or "
                                "give it 'model = none'",
                                gauge->name);
        gauge_model_start(gauge, 0);
    }
    return true;
}

void gauge_model_start(struct bench_gauge *gauge, uint64_t depth)
{
    gauge->timing = (struct built_fifo){0};
    gauge_model_fit(gauge, depth ? depth : gauge->mode == FIFO_FIXED ? gauge->settings.depth : 1);
}

bool gauge_model_fit(struct bench_gauge *gauge, uint64_t depth)
{
    if (!gauge->is_modelled || !depth ||
        fifo_model_build(gauge->model, depth, gauge->width).latency <= gauge->timing.latency)
        return false;
    gauge->timing = fifo_model_build(
        gauge->model, fifo_model_least_alike(gauge->model, depth, gauge->width), gauge->width);
    gauge->latency = gauge->timing.latency;
    return true;
}

void gauge_model_copy(struct bench_gauge *to, const struct bench_gauge *from)
{
    to->model = from->model;
    to->timing = from->timing;
    to->latency = from->is_modelled ? from->latency : to->latency;
}

/* A depth with another latency is only passed through by a search, and is taken at its word. */
struct built_fifo gauge_model_at(const struct bench_gauge *gauge, uint64_t depth)
{
    struct built_fifo built = gauge->timing;
    if (gauge->is_modelled && depth &&
        fifo_model_build(gauge->model, depth, gauge->width).latency == built.latency)
        return fifo_model_build(gauge->model, depth, gauge->width);
    built.capacity = built.entries[0] = depth;
    built.entries[1] = 0;
    return built;
}

bool gauge_models_fit_peaks(struct testbench *bench, struct error *err)
{
    bool ok = true, has_changed = false;
    for (size_t i = 0; i < bench->gauge_count; i++)
        has_changed |= bench->gauges[i].is_modelled && bench->gauges[i].mode == FIFO_SIZED;
    while (ok && has_changed) {
        struct run_result result = {0};
        ok = run_simulator(bench, &(struct run_spec){.is_search = true}, &result, err);
        has_changed = false;
        for (size_t i = 0; ok && i < result.gauge_count; i++)
            if (bench->gauges[i].mode == FIFO_SIZED)
                has_changed |=
                    gauge_model_fit(&bench->gauges[i], MAX(result.gauges[i].required_depth,
                                                           bench->gauges[i].settings.min_depth));
        run_result_free(&result);
    }
    return ok;
}

static void note_measurements(struct testbench *bench, const struct run_result *result)
{
    struct measurements *all = &bench->replaced.measurements;
    for (size_t i = 0; i < MIN(bench->gauge_count, result->gauge_count); i++) {
        const struct observation *seen = &result->gauges[i].seen;
        size_t number = index_find(&all->modules, result->gauges[i].probed_module);
        if (number == INDEX_NONE)
            continue;
        struct measured_fifo *fifo = &all->fifos[number];
        if (seen->full_cycles)
            fifo->capacity =
                MAX(fifo->capacity, observation_capacity(seen, result->gauges[i].peak));
        if (seen->latency && (!fifo->latency || seen->latency < fifo->latency))
            fifo->latency = seen->latency;
    }
}

/* The stimulus, and then more of it with the outputs held, so that the FIFOs fill. */
static bool run_as_generated(struct testbench *bench, struct run_result results[2],
                             struct error *err)
{
    enum { LEAST_CYCLES = 1000, FRAMES_FACTOR = 8 };
    struct run_spec spec = {.digests = true, .is_as_generated = true, .is_search = true};
    if (!run_simulator(bench, &spec, &results[0], err))
        return false;
    spec.stalls_outputs = true;
    spec.frames_factor = FRAMES_FACTOR;
    spec.max_cycles = FRAMES_FACTOR * testbench_cycles(bench, &results[0]) + LEAST_CYCLES;
    return run_simulator(bench, &spec, &results[1], err);
}

static bool reopen_with_models(struct testbench *bench, struct error *err)
{
    struct testbench next = {bench->config,   bench->folder,   bench->jobs,
                             bench->progress, bench->launcher, .replaces_generated = true};
    next.replaced.measurements = bench->replaced.measurements;
    next.replaced.measurements.are_taken = true;
    bench->launcher = (struct strings){0};
    bench->replaced.measurements = (struct measurements){0};
    testbench_close(bench);
    *bench = next;
    return testbench_open(bench, err);
}

/* NULL if the two runs are the same at the design's streams. The caller frees it. */
static char *compare_runs(const struct testbench *bench, const struct run_result *real,
                          const struct run_result *modelled)
{
    for (size_t i = 0; i < MIN(real->stream_count, modelled->stream_count); i++) {
        const struct stream_result *a = &real->streams[i], *b = &modelled->streams[i];
        if (a->words != b->words || a->moved_until != b->moved_until)
            return mem_format("%s moves %" PRIu64 " word%s in %" PRIu64
                              " cycle%s, and with the models %" PRIu64 " in %" PRIu64,
                              bench->port_map.streams[i].name, a->words, plural(a->words),
                              a->moved_until, plural(a->moved_until), b->words, b->moved_until);
        if (a->order_digest != b->order_digest)
            return mem_format("%s gives other words than with the models",
                              bench->port_map.streams[i].name);
    }
    return real->ending != modelled->ending ||
                   (!real->stream_count && real->cycles_run != modelled->cycles_run)
               ? mem_strdup("the run ends in another way than with the models")
               : NULL;
}

bool gauge_models_measure(struct testbench *bench, struct error *err)
{
    struct run_result real[2] = {0}, modelled[2] = {0};
    if (!bench->replaced.measurements.modules.count)
        return true;
    progress_say(bench->progress, "Measuring the FIFOs that have a hard-coded depth");
    bool ok = run_as_generated(bench, real, err);
    for (size_t i = 0; ok && i < COUNT_OF(real); i++)
        note_measurements(bench, &real[i]);
    ok = ok && reopen_with_models(bench, err) && run_as_generated(bench, modelled, err);
    for (size_t i = 0; i < COUNT_OF(real); i++) {
        if (ok && !bench->replaced.why_inexact)
            bench->replaced.why_inexact = compare_runs(bench, &real[i], &modelled[i]);
        run_result_free(&real[i]);
        run_result_free(&modelled[i]);
    }
    return ok;
}

static bool has_module_from(const struct netlist *netlist, const char *ending)
{
    for (size_t i = 0; i < netlist->module_count; i++)
        if (string_ends_with(netlist->modules[i].place.file, ending))
            return true;
    return false;
}

static void note_vendor_models(const struct netlist *netlist, struct report *report)
{
    struct strings names = {0};
    models_list(netlist, &names);
    char *list = strings_summary(&names, 8);
    if (names.count)
        report_add_note(report,
                        "The sources lack %s, so our own model of the documented behaviour ran in "
                        "its place. To run the vendor's, add that file to 'sources'.",
                        list);
    free(list);
    strings_free(&names);
}

void gauge_models_report(const struct testbench *bench, struct report *report)
{
    bool has_vivados = has_module_from(&bench->netlist, "/" VIVADO_FIFO_MODEL);
    bool has_measured = false;
    for (size_t i = 0; i < bench->gauge_count; i++) {
        has_vivados |= bench->gauges[i].timing.is_vivados;
        has_measured |= bench->gauges[i].model.kind == MODEL_MEASURED;
    }
    if (has_module_from(&bench->netlist, "/" FINN_FIFO_MODEL))
        report_add_note(report, "FINN's fifo.sv was replaced by a model with the same timing, "
                                "since not every Verilator can compile that file.");
    if (has_vivados)
        report_add_note(
            report,
            "FINN leaves a FIFO that is deeper than %d to Vivado. That one is "
            "modelled on the XPM FIFO inside it: 2 more words, and a latency of 3 cycles.",
            Q_SRL_MOST_DEPTH);
    note_vendor_models(&bench->netlist, report);
    if (has_measured)
        report_add_action(report,
                          "Each FIFO with a hard-coded depth ran as a model with its measured "
                          "capacity and latency. Generate it again with the depth shown, or the "
                          "next larger one that its generator allows. With 'generate' in [design], "
                          "minimize patches the generator's source.");
    if (bench->replaced.why_inexact)
        report_add_action(report,
                          "The models of those FIFOs are not exact: with the real ones, %s.",
                          bench->replaced.why_inexact);
    char *list = strings_summary(&bench->replaced.kept, 4);
    if (bench->replaced.kept.count)
        report_add_note(report, "flowgauge cannot model %s. Each such FIFO keeps its depth.", list);
    free(list);
}
