/* Describes a testbench to the driver. */
#include "simulate/harness/harness.h"

#include "base/number.h"
#include "base/os/path.h"
#include "fifo/sizing/folding_merge.h"
#include "rtl/families/memory_style.h"
#include "rtl/families/models.h"
#include "rtl/finn.h"
#include "rtl/source/bus_adapter.h"
#include "simulate/assumptions/assumptions.h"
#include "simulate/bus/bus_report.h"
#include "simulate/design/gauge_rules.h"
#include "simulate/effects/variant_fifos.h"
#include "simulate/failure/failure.h"
#include "simulate/run/gauge_models.h"
#include "simulate/run/run_checks.h"
#include "simulate/run/run_frames.h"
#include "simulate/run/run_report.h"
#include "simulate/run/run_traffic.h"
#include "simulate/run/unread_ready.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void raise_floor(struct bench_gauge *gauge, uint64_t depth)
{
    gauge->settings.min_depth = MAX(gauge->settings.min_depth, depth);
    gauge_model_fit(gauge, gauge->mode == FIFO_SIZED ? gauge->settings.min_depth : 0);
    gauge->settings.min_depth = MAX(gauge->settings.min_depth, gauge->timing.depth);
}

/* Each gauge starts in the fastest memory that its model and the device allow. */
static bool choose_models(struct harness *harness, struct error *err)
{
    struct testbench *bench = harness->bench;
    struct strings names = {0};
    for (size_t i = 0; i < bench->gauge_count; i++)
        strings_add(&names, bench->gauges[i].name);
    bool ok = !harness->folding || folding_match_names(harness->folding, &names, err);
    for (struct bench_gauge *gauge = bench->gauges; gauge < bench->gauges + bench->gauge_count;
         gauge++) {
        if (harness->folding)
            folding_complete_model(harness->folding, gauge->name, FINN_MAIN_SCOPE, &gauge->model);
        goal_fit_model(harness->goal, &gauge->model);
        gauge_model_start(gauge, 0);
        raise_floor(gauge, 0);
    }
    strings_free(&names);
    return ok;
}

/* A stream_fifo reads its memory at once only at a latency of 1. */
static enum memory_style written_memory(struct harness *harness, size_t number)
{
    const struct netlist *netlist = &harness->bench->netlist;
    const struct bench_gauge *gauge = &harness->bench->gauges[number];
    if (!gauge->ports)
        return testbench_stream_fifo(harness->bench, number) != INDEX_NONE && gauge->latency == 1
                   ? MEMORY_DISTRIBUTED
                   : MEMORY_AUTO;
    const struct fifo_family *family = family_of(netlist, gauge->instance);
    return memory_style_named(
        family->memory ? family->memory(netlist, gauge->instance)
                       : memory_style_of(netlist, &harness->files,
                                         fifo_storage(harness->bench, number, netlist).largest));
}

static struct design_fifo describe_fifo(struct harness *harness, size_t number)
{
    const struct testbench *bench = harness->bench;
    const struct bench_gauge *gauge = &bench->gauges[number];
    struct design_fifo fifo = {
        {gauge->name, FINN_MAIN_SCOPE, gauge->width, .rule = parameter_rule_of(&gauge->settings),
         .model = gauge->model, .is_modelled = gauge->is_modelled},
        gauge->width,
        gauge->latency,
        gauge->ports ? fifo_entries(bench, number, &bench->netlist) : gauge->built_capacity,
        .is_own = gauge->ports,
        .is_vendor_model = gauge->ports && !bench->config->bench.command &&
                           models_run_in(&bench->netlist, gauge->instance),
        .is_ready_unread = gauge->is_ready_unread,
        .is_floor_given = config_find(
            bench->config, (struct config_query){"gauge", gauge->name, gauge->long_name, NULL},
            "min_depth")};
    struct netlist_storage storage =
        gauge->ports ? fifo_storage(bench, number, &bench->netlist) : (struct netlist_storage){0};
    if (gauge->model.kind == MODEL_NONE && (gauge->ports || gauge->built_capacity)) {
        fifo.described.model.is_plain = true;
        fifo.described.model.written = written_memory(harness, number);
    }
    fifo.written_bits = storage.bits ? storage.bits : fifo.written_entries * gauge->width;
    if (storage.entries && storage.bits)
        fifo.stored_width = (storage.bits + storage.entries - 1) / storage.entries;
    return fifo;
}

/* A stream_fifo that no patch can give its depth. */
static bool lacks_number(const struct harness *harness, size_t gauge)
{
    const struct depth_setting *setting = design_setting_of(&harness->design, gauge, NULL);
    return !(setting && setting->has_origin) &&
           testbench_stream_fifo(harness->bench, gauge) != INDEX_NONE;
}

static bool has_patch(const struct design *design)
{
    for (size_t i = 0; i < design->setting_count; i++)
        if (design->settings[i].has_origin)
            return true;
    return false;
}

static void keep_as_generated(struct bench_gauge *gauge, struct depth_setting *setting,
                              const char *why)
{
    setting_leave_as_written(setting, mem_strdup(why));
    gauge_model_fit(gauge, setting->written);
}

/* One define makes every stream_fifo real, so none may be left at a DEPTH that is not its own. */
static void survey_settings(struct harness *harness)
{
    struct design *design = &harness->design;
    struct testbench *bench = harness->bench;
    bool has_fifo_without_number = false;
    for (size_t i = 0; i < bench->gauge_count; i++) {
        struct depth_setting *setting = (struct depth_setting *)design_setting_of(design, i, NULL);
        struct bench_gauge *gauge = &bench->gauges[i];
        bool is_patched = setting && setting->has_origin;
        gauge->may_follow_depth &= !is_patched;
        has_fifo_without_number |= lacks_number(harness, i);
        design->has_patched_gauges |= is_patched && gauge->mode != FIFO_WATCHED;
        design->fifos[i].has_stand_in = is_patched && !bench->config->bench.command &&
                                        !bench->config->design.generate &&
                                        rebuild_can_stand_in(harness, i);
        if (!setting || !gauge->is_replacement)
            continue;
        size_t stream = harness->streams.stream_of[i];
        setting->written = gauge->built_capacity;
        if (stream == INDEX_NONE || setting->is_fixed)
            continue;
        setting->only_grows = harness->streams.items[stream].option;
        if (harness->streams.items[stream].why_unsure)
            keep_as_generated(gauge, setting, harness->streams.items[stream].why_unsure);
        design->fifos[i].latency = gauge->latency;
    }
    design->generate = bench->config->bench.command ? NULL : bench->config->design.generate;
    design->has_real_fifos = has_patch(design) && !has_fifo_without_number;
}

static void leave_bus_adapters(struct harness *harness)
{
    const struct testbench *bench = harness->bench;
    for (size_t i = 0; i < bench->gauge_count; i++) {
        struct depth_setting *setting =
            (struct depth_setting *)design_setting_of(&harness->design, i, NULL);
        if (setting && setting->written && bench->gauges[i].instance != INDEX_NONE &&
            is_in_bus_adapter(&bench->netlist, bench->gauges[i].instance))
            setting_leave_as_written(
                setting,
                mem_strdup("It is in a bus adapter of Vitis. To change it, set the burst "
                           "length or the outstanding transfers in the INTERFACE pragma."));
    }
}

static void list_sources(struct harness *harness)
{
    const struct source_files *read[] = {&harness->files, &harness->streams.sources};
    const struct strings *built = &harness->bench->netlist.files;
    for (size_t i = 0; i < built->count; i++)
        strings_add(&harness->sources, built->items[i]);
    for (size_t which = 0; which < COUNT_OF(read); which++)
        for (size_t i = 0; i < read[which]->count; i++)
            if (!strings_contain(built, read[which]->items[i]->path))
                strings_add(&harness->sources, read[which]->items[i]->path);
    harness->sources_digest = harness_digest_sources(harness);
}

/* With 0 for each that is not a gauge's own. The caller frees them. */
static uint64_t *gauge_depths(const struct design *design, const uint64_t *values)
{
    uint64_t *depths = mem_alloc(design->fifo_count, sizeof *depths);
    for (size_t i = 0; i < design->setting_count; i++)
        if (!design->settings[i].has_origin)
            depths[design->settings[i].fifos[0].number] = values[i];
    return depths;
}

static bool adapt(void *self, const uint64_t *values)
{
    struct harness *harness = self;
    struct design *design = &harness->design;
    uint64_t *depths = gauge_depths(design, values);
    bool differs = false;
    for (struct depth_setting *setting = design->settings;
         setting < design->settings + design->setting_count; setting++) {
        if (setting->has_origin || setting->is_fixed)
            continue;
        size_t number = setting->fifos[0].number;
        struct bench_gauge *gauge = &harness->bench->gauges[number];
        uint64_t shared = hls_streams_depth(&harness->streams, number, depths);
        if (!gauge_model_fit(gauge, shared) && shared <= depths[number])
            continue;
        differs = true;
        raise_floor(gauge, shared > depths[number] ? shared : 0);
        setting->ladder.least = MAX(setting->ladder.least, gauge->settings.min_depth);
        setting->ladder.most = MAX(setting->ladder.most, setting->ladder.least);
        design->fifos[number].latency = gauge->latency;
    }
    harness->generation += differs;
    free(depths);
    return differs;
}

static struct effort effort(const void *self)
{
    const struct harness *harness = self;
    return (struct effort){harness->bench->runs, harness->bench->builds, harness->bench->cycles};
}

static bool explain(void *self, const struct outcome *outcome, struct report *report,
                    struct error *err)
{
    const struct harness_run *run = outcome->detail;
    (void)self;
    run = run->blamed ? run->blamed : run;
    const struct testbench *bench = run->rebuild->bench;
    if (!run_report_failure(bench, &run->spec, &run->result, report, err) ||
        !run_report_fifo_failure(bench, &run->spec, &run->result, report, err))
        return false;
    run_report_bus_failure(bench, &run->spec, &run->result, report);
    bus_report_assumed_latency(&bench->port_map, bench->stimuli.items, report);
    return true;
}

static void doubt_reference(void *self, const struct outcome *reference, struct verdict *verdict)
{
    const struct harness_run *run = reference->detail;
    (void)self;
    if (!run_doubt_drops(run->rebuild->bench, &run->result, verdict))
        run_doubt_ending(run->rebuild->bench, &run->result, verdict);
}

static void doubt_values(void *self, const uint64_t *values, struct verdict *verdict)
{
    const struct harness *harness = self;
    uint64_t *depths = gauge_depths(&harness->design, values);
    unread_ready_doubt(harness->bench, depths, verdict);
    for (size_t i = 0; i < harness->bench->gauge_count; i++)
        if (lacks_number(harness, i) && has_patch(&harness->design))
            verdict_doubt(verdict, harness->bench->gauges[i].name,
                          "The patch cannot set its DEPTH, so the patched sources were not built "
                          "with the real FIFOs. Write its DEPTH as a number at the instance, give "
                          "it no model or other latency in [gauge], and search again.");
    if (harness->bench->replaced.why_inexact)
        verdict_doubt(verdict, "model",
                      "The FIFOs with a hard-coded depth ran as models, which are not exact: with "
                      "the real ones, %s. Name the generator's numbers with [parameter], and its "
                      "command with 'generate' in [design], so that each trial has the real ones.",
                      harness->bench->replaced.why_inexact);
    free(depths);
}

static void describe(void *self, const struct outcome *reference, const struct outcome *answer_run,
                     const struct stream_level *streams, struct report *report)
{
    const struct harness_run *run = reference->detail;
    const struct testbench *bench = ((const struct harness *)self)->bench;
    struct run_result shown = run->result;
    struct frames frames = {0};
    struct strings stalled = {0};
    const struct harness_run *final = answer_run->detail;
    shown.buses = final && final->result.buses ? final->result.buses : shown.buses;
    shown.streams = mem_duplicate(shown.streams, shown.stream_count, sizeof *shown.streams);
    for (size_t i = 0; i < shown.stream_count; i++) {
        const struct mapped_stream *mapped = &bench->port_map.streams[i];
        shown.streams[i].stalled_cycles = streams[i].stalls;
        shown.streams[i].moved_until = streams[i].moved_until;
        if (mapped->is_source && !mapped->is_control && streams[i].stalls)
            strings_add(&stalled, mapped->name);
    }
    char *names = strings_summary(&stalled, 4);
    if (stalled.count)
        report_add_action(
            report,
            "At these depths the design sometimes stalls %s. For a source that cannot wait, such "
            "as an ADC, set stallable = false in its [stream] section.",
            names);
    free(names);
    strings_free(&stalled);
    run_report_streams(bench, &shown, report);
    testbench_report_graph(bench, NULL, report);
    run_frames_find(run->rebuild->bench, &run->spec, &run->result, &frames, report);
    if (bench->stimuli.count > 1)
        report_add_note(report,
                        "All %zu seeds%s and stimuli pass. The cycles and stalls shown are the "
                        "worst of any, and the frames are those of %s.",
                        bench->stimuli.count,
                        bench->stimuli.items[0].clocks.any_drifts ? ", phases" : "",
                        bench->stimuli.items[0].label);
    frames_free(&frames);
    free(shown.streams);
}

static void describe_traffic(const struct testbench *bench, struct backend *backend)
{
    const struct port_map *map = &bench->port_map;
    for (size_t i = 0; i < map->stream_count; i++) {
        const struct mapped_stream *mapped = &map->streams[i];
        const struct stream_stimulus *first = &bench->stimuli.items[0].streams[i];
        uint64_t words =
            first->packets.count ? packets_longest(&first->packets) : first->frame_words;
        bool has_packets = mapped->last.width && words && !first->is_measured;
        *ARRAY_PUSH(backend->streams, backend->stream_count) = (struct backend_stream){
            mapped->name,
            mapped->is_source,
            mapped->is_source ? has_packets
                              : mapped->ready.width > 0 && mapped->kind != STREAM_POLLS,
            run_traffic_is_stated(bench, i),
            mapped->is_source && has_packets ? words : 0,
            !first->settings.stallable && (mapped->is_source || mapped->last.width),
            .has_sidebands = mapped->user.width || mapped->id.width || mapped->destination.width,
            .max_gap = UINT64_MAX,
            .section = stream_section(mapped),
            .heading = stream_is_bus(mapped) ? map->buses[mapped->bus].name : mapped->name,
            .is_bus = !stream_has_own_words(mapped),
            .is_reads = mapped->kind == STREAM_READS};
    }
    backend->is_repeat = mem_alloc(bench->stimuli.count, sizeof *backend->is_repeat);
    for (const struct stimulus *stimulus = bench->stimuli.items;
         stimulus < bench->stimuli.items + bench->stimuli.count; stimulus++) {
        struct text pauses = {0};
        for (size_t i = 0; i < map->stream_count; i++) {
            uint64_t pause =
                map->streams[i].is_source ? 0 : stream_max_pause(&stimulus->streams[i]);
            uint64_t gap = stimulus->streams[i].settings.max_gap,
                     *longest = &backend->streams[i].max_gap;
            backend->streams[i].max_pause = MAX(backend->streams[i].max_pause, pause);
            if (gap != SETTING_NOT_GIVEN)
                *longest = *longest == UINT64_MAX ? gap : MAX(*longest, gap);
            if (pause)
                text_format(&pauses, "%s %s cycle%s at %s",
                            pauses.length ? ", and of" : "a pause of", number_grouped(pause).text,
                            plural(pause), map->streams[i].name);
        }
        backend->is_repeat[backend->stimuli.count] = stimulus->is_repeat;
        strings_add(&backend->stimuli, stimulus->label);
        strings_adopt(&backend->pauses, text_take(&pauses));
    }
    run_traffic_list(bench, false, &backend->traffic);
}

bool harness_open_design(struct harness *harness, struct error *err)
{
    struct testbench *bench = harness->bench;
    const struct config *config = bench->config;
    pthread_mutex_init(&harness->lock, NULL);
    harness->design = (struct design){config->design.top,
                                      config->path,
                                      config->folder,
                                      config->bench.command ? NULL : &bench->graph,
                                      mem_alloc(bench->gauge_count, sizeof(struct design_fifo)),
                                      .fifo_count = bench->gauge_count};
    if (!harness_find_streams(harness, err) || !choose_models(harness, err))
        return false;
    for (size_t i = 0; i < bench->gauge_count; i++) {
        harness->design.fifos[i] = describe_fifo(harness, i);
        if (!parameter_rule_check(&harness->design.fifos[i].described, config->path, err))
            return false;
    }
    if (bench->netlist.instance_count)
        objections_find(&harness->objections, &bench->netlist, text_string(&bench->lint));
    if (!harness_find_settings(harness, err))
        return false;
    survey_settings(harness);
    leave_bus_adapters(harness);
    list_sources(harness);
    return true;
}

bool harness_open(struct harness *harness, struct error *err)
{
    struct testbench *bench = harness->bench;
    const struct config *config = bench->config;
    harness->backend =
        (struct backend){harness,
                         bench->build.digest ^ bench->stimuli.digest,
                         .can_lengthen = testbench_has_sources(bench),
                         .can_stress = config->run.stress && bench->port_map.stream_count,
                         .run = harness_run,
                         .forget = harness_forget,
                         .effort = effort,
                         .explain = explain,
                         .adapt = adapt,
                         .doubt_reference = doubt_reference,
                         .doubt_values = doubt_values,
                         .describe = describe};
    describe_traffic(bench, &harness->backend);
    backend_list_assumptions(bench, &harness->backend);
    return harness_open_design(harness, err);
}

void harness_close(struct harness *harness)
{
    for (size_t i = 0; i < harness->rebuild_count; i++)
        rebuild_free(harness->rebuilds[i]);
    free(harness->rebuilds);
    for (size_t i = 0; i < harness->number_count; i++)
        free(harness->numbers[i]);
    free(harness->numbers);
    design_free(&harness->design);
    hls_streams_free(&harness->streams);
    objections_free(&harness->objections);
    source_files_free(&harness->files);
    strings_free(&harness->sources);
    backend_free(&harness->backend);
}
