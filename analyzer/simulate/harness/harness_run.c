/* Turns a trial into a run of the simulator, and its result into an outcome. */
#include "simulate/harness/harness.h"
#include "simulate/run/bench_clocks.h"

#include "base/os/path.h"
#include "simulate/build/build_manifest.h"
#include "simulate/effects/variant_fifos.h"
#include "simulate/run/run_checks.h"
#include "simulate/run/run_drops.h"
#include "simulate/run/run_frames.h"
#include "simulate/run/run_status.h"

#include "simulate/stimulus/stress_stimulus.h"

#include <stdlib.h>
#include <string.h>

static uint64_t *choose_depths(const struct design *design, const struct testbench *bench,
                               const struct trial *trial)
{
    uint64_t *depths = mem_alloc(bench->gauge_count, sizeof *depths);
    for (size_t i = 0; i < design->setting_count; i++) {
        const struct depth_setting *setting = &design->settings[i];
        if (trial->scenario.frees_gauges && !setting->written && !setting->is_fixed)
            continue;
        bool is_acted =
            setting->is_exact || (trial->built_at && trial->values[i] != trial->built_at[i]);
        for (const struct setting_fifo *fifo = setting->fifos;
             fifo < setting->fifos + setting->fifo_count; fifo++) {
            const struct bench_gauge *gauge = &bench->gauges[fifo->number];
            depths[fifo->number] = is_acted ? setting_capacity(setting, fifo, trial->values[i])
                                   : gauge->mode == FIFO_WATCHED ? 0
                                                                 : gauge->built_capacity;
        }
    }
    return depths;
}

static bool make_spec(struct harness *harness, const struct trial *trial, struct harness_run *run,
                      struct error *err)
{
    const struct scenario *scenario = &trial->scenario;
    struct testbench *bench = harness->bench;
    const struct harness_run *other =
        trial->reference && trial->purpose == TRIAL_COMPARES ? trial->reference->detail : NULL;
    bool records = trial->purpose == TRIAL_RECORDS, fills = trial->purpose == TRIAL_FILLS,
         is_stress = scenario_is_stress(scenario), is_bounded = false;
    for (size_t i = 0; i < bench->gauge_count; i++)
        is_bounded |= run->depths[i] > 0;
    run->spec = (struct run_spec){.stimulus = scenario->stimulus,
                                  .frames_factor = scenario->frames_factor,
                                  .digests = !scenario_is_timed(scenario),
                                  .stalls_outputs = fills,
                                  .drains = is_stress || (records && scenario->frames_factor > 1),
                                  .records = records,
                                  .is_search = true,
                                  .is_as_generated = trial->fifos == FIFOS_AS_WRITTEN,
                                  .times_frames = trial->times_frames,
                                  .pace = trial->pace,
                                  .is_one_of_many = trial->is_one_of_many,
                                  .depths = is_bounded ? run->depths : NULL};
    *(is_stress ? &run->spec.counted : &run->spec.reference) = other ? &other->result : NULL;
    *(is_stress || fills ? &run->spec.max_cycles : &run->spec.deadline) =
        trial->deadline + (is_stress && trial->deadline ? 4 * bench->config->run.idle_cycles : 0);
    if (!is_stress && !scenario->stated_pause && !scenario_is_what_if(scenario))
        return true;
    char *stem = mem_format("%s/lengths-%zu", bench->scratch, (size_t)++bench->files);
    bool ok = stress_stimulus_make(&run->derived, &bench->stimuli.items[scenario->stimulus],
                                   &bench->port_map, scenario, stem, err);
    run->spec.derived = &run->derived;
    free(stem);
    return ok;
}

static void read_digests(const struct testbench *bench, const struct run_result *result,
                         uint64_t *digests)
{
    memset(digests, 0, SAME_NOTHING * sizeof *digests);
    for (const struct stream_result *stream = result->streams;
         stream < result->streams + result->stream_count; stream++) {
        digests[SAME_ORDER] = digests[SAME_ORDER] * 31 + stream->order_digest;
        digests[SAME_PACKETS] = digests[SAME_PACKETS] * 31 + stream->packets_digest;
        digests[SAME_WORDS] += stream->words_digest;
    }
    for (size_t i = 0; i < result->gauge_count; i++)
        for (size_t kind = 0; bench->gauges[i].is_output && kind < SAME_COUNT; kind++)
            digests[kind] = digests[kind] * 31 + result->gauges[i].digest;
    digests[SAME_COUNT] = run_output_words(bench, result);
}

/* Only a stimulus must keep its order. In other runs, an arbiter may change that. */
static void accept_any_order(const struct testbench *bench, const struct trial *trial,
                             struct run_result *result)
{
    uint64_t digests[SAME_NOTHING];
    read_digests(bench, result, digests);
    for (size_t i = 0;
         digests[SAME_WORDS] == trial->reference->digests[SAME_WORDS] && i < result->stream_count;
         i++)
        result->streams[i].wrong_words = 0;
}

/* The driver judges its words, and what its FIFOs drop. */
static enum run_status stress_status(const struct testbench *bench, const struct run_result *result)
{
    if (result->ending == ENDED_FAILED)
        return RUN_ASSERTION;
    if (result->ending == ENDED_ENDLESS || result->ending == ENDED_MAX_CYCLES)
        return RUN_NEVER_ENDS;
    for (size_t i = 0; i < result->stream_count; i++)
        if (bench->port_map.streams[i].is_source && stream_is_short(&result->streams[i]))
            return RUN_DEADLOCK;
    if (run_has_underrun(result))
        return RUN_UNDERRUN;
    return run_output_words(bench, result) ? RUN_PASSED : RUN_NO_OUTPUT;
}

/* A count that is right for the run may be off for more frames, so the run itself decides. Gives
 * whether it was. */
static bool accept_surplus(const struct testbench *bench, struct run_result *result)
{
    bool has_surplus = false;
    for (size_t i = 0; i < result->stream_count; i++) {
        if (stream_surplus(bench, result, i)) {
            has_surplus = true;
            result->streams[i].total = result->streams[i].words;
        }
    }
    return has_surplus;
}

/* A kernel's ports have their write channels, whether it writes there or not. */
static bool has_idle_output(const struct testbench *bench, const struct run_result *usual,
                            const struct run_result *longer)
{
    for (size_t i = 0; i < usual->stream_count; i++)
        if (usual->streams[i].total == NO_COUNT &&
            (usual->streams[i].words || !stream_is_bus(&bench->port_map.streams[i])) &&
            usual->streams[i].words == longer->streams[i].words)
            return true;
    return false;
}

/* A run of more frames may give cause to look at the usual one again. */
static bool cross_check(const struct trial *trial, struct harness_run *run, struct error *err)
{
    struct testbench *bench = run->rebuild->bench;
    struct harness_run *usual = trial->reference ? trial->reference->detail : NULL;
    bool has_surplus = trial->scenario.frames_factor > 1 && accept_surplus(bench, &run->result);
    if (run->spec.reference && run->spec.digests)
        accept_any_order(bench, trial, &run->result);
    if (trial->purpose != TRIAL_RECORDS)
        return true;
    if (usual && (has_surplus || has_idle_output(bench, &usual->result, &run->result))) {
        if (!run_cross_check(bench, &usual->spec, &usual->result, true, err))
            return false;
        run->blamed =
            run_status_of(bench, &usual->spec, &usual->result) != RUN_PASSED ? usual : NULL;
    }
    return run_cross_check(bench, &run->spec, &run->result, false, err);
}

/* Where a trial that was stopped as late would have ended at the pace of its outputs; 0 if it seems
 * to have been stuck. */
static uint64_t projected_cycles(const struct testbench *bench, const struct run_result *result)
{
    double cycles = 0;
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct stream_result *sink = &result->streams[i];
        if (bench->port_map.streams[i].is_source || sink->words >= sink->total)
            continue;
        if (sink->words == 0 || sink->moved_until < result->cycles_run / 2)
            return 0;
        cycles =
            fmax(cycles, (double)result->cycles_run * (double)sink->total / (double)sink->words);
    }
    return (uint64_t)fmin(cycles, 1e18);
}

/* On more frames than were configured. Fewer words than `words` promises, with nothing left
 * anywhere, may only mean that the count depends on the data; and a design may end the run itself.
 */
static bool is_inconclusive(const struct harness_run *run, const struct outcome *outcome)
{
    const struct run_result *result = &run->result;
    bool holds_words = false;
    for (size_t i = 0; i < result->gauge_count; i++)
        holds_words |= result->gauges[i].occupancy > 0;
    for (size_t i = 0; i < result->stream_count; i++)
        holds_words |= run->rebuild->bench->port_map.streams[i].is_source &&
                       stream_is_short(&result->streams[i]);
    return outcome->status == RUN_NEVER_ENDS || (outcome->status == RUN_DEADLOCK && !holds_words) ||
           (result->ending == ENDED_FINISH && !outcome->has_other_words);
}

static struct fifo_level level_of(const struct gauge_result *gauge)
{
    const struct observation *seen = &gauge->seen;
    return (struct fifo_level){
        gauge->words_in,
        gauge->words_out,
        gauge->cycles,
        gauge->peak,
        gauge->required_depth,
        .capacity =
            seen->full_cycles && !seen->wrong_words ? observation_capacity(seen, gauge->peak) : 0,
        .latency = seen->latency,
        .ran_full = gauge->full_cycles,
        .drops = gauge_drops(gauge),
        .has_lost_words = seen->wrong_words || seen->overflows ||
                          observation_has_lost_words(seen, gauge->occupancy)};
}

void fifo_note_memory(const struct testbench *bench, size_t gauge, const struct netlist *netlist,
                      struct fifo_level *level)
{
    struct netlist_storage storage = fifo_storage(bench, gauge, netlist);
    level->entries = fifo_entries(bench, gauge, netlist);
    level->memory_entries = storage.entries;
    level->memory_bits = storage.bits;
}

static bool is_unused_bus(const struct mapped_stream *stream, const struct run_result *result)
{
    if (!stream_is_bus(stream))
        return false;
    const struct bus_result *bus = &result->buses[stream->bus];
    return !(stream->kind == STREAM_READS ? bus->reads.bursts : bus->writes.bursts);
}

static void read_outcome(const struct harness *harness, const struct trial *trial,
                         const struct harness_run *run, struct outcome *outcome)
{
    const struct testbench *bench = run->rebuild->bench;
    const struct run_result *result = &run->result;
    const struct harness_run *judged = run->blamed ? run->blamed : run;
    read_digests(bench, result, outcome->digests);
    outcome->status = scenario_is_stress(&trial->scenario)
                          ? stress_status(bench, result)
                          : run_status_of(bench, &judged->spec, &judged->result);
    outcome->cycles_behind = result->cycles_behind;
    if (outcome->status == RUN_LATE && trial->pace == PACE_REQUIRED && result->cycles_behind)
        outcome->status = RUN_BEHIND;
    outcome->breaks_protocol = run_breaks_protocol(result);
    outcome->was_stopped = result->ending == ENDED_LATE;
    outcome->cycles =
        outcome->was_stopped ? projected_cycles(bench, result) : testbench_cycles(bench, result);
    outcome->words = run_output_words(bench, result);
    outcome->frame_count =
        result->stream_count ? bench->stimuli.items[run->spec.stimulus].frames : 0;
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct stream_result *stream = &result->streams[i];
        outcome->streams[i] = (struct stream_level){
            stream->words,        stream->stalled_cycles,
            stream->first_cycle,  stream->moved_until,
            stream->words_digest, is_unused_bus(&bench->port_map.streams[i], result)};
        outcome->has_other_words |= stream->wrong_words > 0;
        outcome->most_words =
            MAX(outcome->most_words, stream->total == NO_COUNT ? 0 : stream->total);
    }
    for (size_t i = 0; i < result->bus_count; i++)
        outcome->most_words = MAX(outcome->most_words, result->buses[i].reads.beats);
    for (size_t i = 0; i < result->gauge_count; i++) {
        struct fifo_level *level = &outcome->levels[i];
        *level = level_of(&result->gauges[i]);
        outcome->most_words = MAX(outcome->most_words, level->words_in);
        if (!harness->design.fifos[i].is_own)
            continue;
        const struct clock *clocks = result->gauges[i].sides.clocks;
        if (result->gauges[i].out_clock_runs && bench_clocks_may_drift(bench, &run->spec, i))
            level->late_words = 1 + (uint64_t)ceil(clock_cycle_length(&clocks[SIDE_OUT]) /
                                                   clock_cycle_length(&clocks[SIDE_IN]));
        /* Words that it took, did not give, and cannot hold. */
        uint64_t entries = fifo_entries(harness->bench, i, &bench->netlist);
        level->drops |=
            level->has_lost_words && entries && result->gauges[i].occupancy > 2 * entries + 8;
        if (trial->fifos != FIFOS_STAND_INS)
            fifo_note_memory(harness->bench, i, &bench->netlist, level);
    }
    outcome->is_inconclusive = !run->blamed && is_inconclusive(run, outcome);
    if (trial->times_frames || (scenario_is_timed(&trial->scenario) && run->spec.records))
        run_frames_find(bench, &run->spec, result, &outcome->frames, NULL);
    /* Rounded up, or frames of a word or two could lose a third of their rate unseen. */
    if (trial->times_frames)
        outcome->interval = (uint64_t)ceil(frames_steady_interval(&outcome->frames));
}

static uint64_t digest_files(const char *folder, const struct strings *files)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < files->count; i++) {
        char *path = path_join(folder, files->items[i]);
        digest = digest * 31 + build_manifest_file_hash(path);
        free(path);
    }
    return digest;
}

uint64_t harness_digest_sources(const struct harness *harness)
{
    return digest_files(".", &harness->sources);
}

/* Its own results are in it, for an input that we do not see being read. */
static uint64_t digest_reference(const struct harness_run *run)
{
    const struct testbench *bench = run->rebuild->bench;
    const struct text *fields = &run->result.fields;
    struct text plan = {0};
    plan_write(bench,
               &(struct run_spec){.stimulus = run->spec.stimulus, .derived = run->spec.derived}, 0,
               "", &plan);
    uint64_t digest = hash_bytes(fields->data, fields->length,
                                 hash_bytes(plan.data, plan.length, run->inputs_digest));
    text_free(&plan);
    for (size_t stream = 0; stream < bench->port_map.stream_count; stream++) {
        char *recording = plan_recording_path(bench, run->result.number, stream);
        digest = digest * 31 + build_manifest_file_hash(recording);
        free(recording);
    }
    return digest;
}

static bool refuse_change(const struct harness *harness, struct error *err)
{
    return error_at(err, harness->bench->config->path, 0,
                    "a source, or a file that the design reads, changed during the search; run it "
                    "again, and leave the files as they are until it ends");
}

bool harness_check_sources(const struct harness *harness, struct error *err)
{
    return harness_digest_sources(harness) == harness->sources_digest ||
           refuse_change(harness, err);
}

static bool check_unchanged(const struct harness *harness, const struct trial *trial,
                            struct error *err)
{
    const struct harness_run *reference = trial->reference ? trial->reference->detail : NULL;
    return harness_check_sources(harness, err) &&
           (!reference ||
            digest_files(harness->bench->workdir, &reference->result.input_files) ==
                reference->inputs_digest ||
            refuse_change(harness, err));
}

bool harness_run(void *self, const struct trial *trial, struct outcome *outcome, struct error *err)
{
    struct harness *harness = self;
    struct rebuild *rebuild = rebuild_get(harness, trial, err);
    if (!rebuild)
        return false;
    struct harness_run *run = outcome->detail = mem_alloc(1, sizeof *run);
    struct testbench *bench = rebuild->bench;
    run->rebuild = rebuild;
    if (!bench) {
        outcome->status = RUN_NOT_BUILT;
        outcome->complaint = mem_strdup(rebuild->complaint);
        return check_unchanged(harness, trial, err);
    }
    run->depths = choose_depths(&harness->design, bench, trial);
    if (!make_spec(harness, trial, run, err) ||
        !run_simulator(bench, &run->spec, &run->result, err) || !cross_check(trial, run, err))
        return false;
    read_outcome(harness, trial, run, outcome);
    if (run->spec.records || !trial->reference)
        run->inputs_digest = digest_files(bench->workdir, &run->result.input_files);
    if (run->spec.records)
        outcome->digest = digest_reference(run);
    if (run->spec.records && !trial->scenario.stimulus && !run->spec.derived &&
        scenario_is_timed(&trial->scenario))
        harness->trial_cycles = run->result.cycles_run * bench->stimuli.count;
    return check_unchanged(harness, trial, err);
}

void harness_forget(void *self, void *detail)
{
    struct harness_run *run = detail;
    const struct testbench *bench = ((struct harness *)self)->bench;
    stress_stimulus_free(&run->derived, &bench->stimuli.items[run->spec.stimulus],
                         bench->port_map.stream_count);
    rebuild_release(self, run->rebuild);
    run_result_free(&run->result);
    free(run->depths);
    free(run);
}
