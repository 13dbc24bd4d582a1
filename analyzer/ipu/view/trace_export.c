/* The run in the Trace Event format: each IPU's steps, and each tile's. */
#include "ipu/view/views.h"
#include "report/data/trace_events.h"

#include <stdlib.h>

enum { MOST_TILE_EVENTS = 250000, MOST_LANES = 256 };

/* Spans on a thread may not overlap, so a track gets as many threads as it needs. */
struct track {
    uint64_t *lane_ends;
    size_t lane_count;
};

struct exporter {
    struct ipu_model *model;
    struct trace_events events;
    bool named[IPU_MOST_IPUS];
    struct index track_numbers;
    struct track *tracks;

    uint64_t *tile_ends, *tile_cycles;
    uint64_t tile_events;
    struct error *err;
    bool failed;
};

/* Without a clock frequency, a cycle is shown as a microsecond. */
static double microseconds(const struct ipu_model *model, uint64_t cycles)
{
    bool has_clock = model->clock_hz && model->clock_hz != IPU_UNKNOWN;
    return has_clock ? (double)cycles * 1e6 / (double)model->clock_hz : (double)cycles;
}

static void add_event(struct exporter *exporter, const struct ipu_span *span, uint64_t thread,
                      uint64_t from, uint64_t cycles)
{
    const struct trace_events_arg args[] = {
        {"from_cycle", value_count(from)},
        {"cycles", value_count(cycles)},
        {"type", value_text(span->type)},
        {"tile_balance", value_real(span->tile_balance)},
    };
    if (!exporter->named[span->ipu])
        trace_events_name_process(&exporter->events, span->ipu,
                                  ipu_span_owner(exporter->model, span->ipu));
    exporter->named[span->ipu] = true;
    trace_events_add_span(
        &exporter->events,
        (struct trace_events_span){span->ipu, thread, microseconds(exporter->model, from),
                                   microseconds(exporter->model, cycles), span->name,
                                   span->is_group ? "group" : ipu_kind_name(span->kind), args,
                                   exporter->tile_ends ? 2 : COUNT_OF(args)});
}

static bool write_step(void *context, const struct ipu_span *span)
{
    struct exporter *exporter = context;
    if (!ipu_is_selected(exporter->model, span->ipu))
        return true;
    uintptr_t key[] = {span->ipu, (uintptr_t)ipu_span_track(span)};
    size_t count = exporter->track_numbers.count;
    size_t number = index_add_bytes(&exporter->track_numbers, key, sizeof key), lane = 0;
    if (number == count)
        (void)ARRAY_PUSH(exporter->tracks, count);
    struct track *track = &exporter->tracks[number];
    while (lane < MIN(track->lane_count, MOST_LANES - 1) && track->lane_ends[lane] > span->from)
        lane++;
    uint64_t thread = number * MOST_LANES + lane + 1;
    if (lane == track->lane_count) {
        (void)ARRAY_PUSH(track->lane_ends, track->lane_count);
        trace_events_name_thread(&exporter->events, span->ipu, thread, ipu_span_track(span));
    }
    track->lane_ends[lane] = span->to;
    add_event(exporter, span, thread, span->from, span->to - span->from);
    return !ferror(exporter->events.out);
}

/* The file has each tile's cycles but not its start: it begins with the step, or when it is free.
 */
static bool write_tiles(void *context, const struct ipu_span *span)
{
    struct exporter *exporter = context;
    struct ipu_model *model = exporter->model;
    struct ipu_range tiles = ipu_span_tiles(model, span->ipu);
    if (span->tile_cycles_id == IPU_UNKNOWN || tiles.first == tiles.end ||
        !ipu_is_selected(model, span->ipu))
        return true;
    exporter->failed = !model->execution.tile_cycles(model->execution.reader, span->tile_cycles_id,
                                                     exporter->tile_cycles, tiles.end - tiles.first,
                                                     exporter->err);
    size_t end = exporter->failed ? 0 : MIN(tiles.end, model->selection.end);
    for (size_t tile = MAX(tiles.first, model->selection.first); tile < end; tile++) {
        uint64_t cycles = exporter->tile_cycles[tile - tiles.first];
        uint64_t from = MAX(span->from, exporter->tile_ends[tile]);
        if (!cycles || !ipu_holds(model->selection, tile))
            continue;
        if (!exporter->tile_ends[tile])
            trace_events_name_thread(&exporter->events, span->ipu, tile,
                                     ipu_keep_format(model, "tile %zu", tile));
        add_event(exporter, span, tile, from, cycles);
        exporter->tile_ends[tile] = from + cycles;
        exporter->tile_events++;
    }
    return !exporter->failed && exporter->tile_events < MOST_TILE_EVENTS &&
           !ferror(exporter->events.out);
}

static bool write_trace(struct exporter *exporter, FILE *out, ipu_span_fn *write, struct error *err)
{
    const struct ipu_execution_source *source = &exporter->model->execution;
    exporter->events = trace_events_begin(out);
    exporter->err = err;
    bool ok = source->each_span(source->reader, write, exporter, err) && !exporter->failed;
    trace_events_end(&exporter->events);
    return ok;
}

static bool write_step_trace(void *model, const struct report *report, FILE *out, struct error *err)
{
    (void)report;
    struct exporter exporter = {.model = model};
    bool ok = write_trace(&exporter, out, write_step, err);
    for (size_t i = 0; i < exporter.track_numbers.count; i++)
        free(exporter.tracks[i].lane_ends);
    free(exporter.tracks);
    index_free(&exporter.track_numbers);
    return ok;
}

static bool write_tile_trace(void *model, const struct report *report, FILE *out, struct error *err)
{
    (void)report;
    struct exporter exporter = {.model = model};
    exporter.tile_ends = mem_alloc(exporter.model->tiles, sizeof(uint64_t));
    exporter.tile_cycles = mem_alloc(exporter.model->tiles, sizeof(uint64_t));
    bool ok = write_trace(&exporter, out, write_tiles, err);
    free(exporter.tile_ends);
    free(exporter.tile_cycles);
    return ok;
}

static void release_model(void *model)
{
    ipu_model_free(model);
}

void ipu_attach_traces(struct ipu_analysis *analysis)
{
    struct ipu_model *model = analysis->model;
    report_attach(analysis->report,
                  (struct attachment){"trace.json", write_step_trace, model, release_model});
    if (model->clock_hz == IPU_UNKNOWN)
        report_add_note(analysis->report,
                        "These files give no clock, so a microsecond in trace.json is one cycle.");
    if (!model->execution.tile_cycles)
        return;
    report_attach(analysis->report,
                  (struct attachment){"trace_by_tile.json", write_tile_trace, model, NULL});
    size_t tiles = MIN(model->selection.end - model->selection.first, ipu_span_tiles(model, 0).end);
    if (analysis->cycles.span_count * tiles > MOST_TILE_EVENTS)
        report_add_note(analysis->report,
                        "trace_by_tile.json ends after about %s events; --ipu or --tile gets "
                        "further into the run.",
                        number_grouped(MOST_TILE_EVENTS).text);
}
