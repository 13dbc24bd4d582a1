/* Writes the plan of a run, in the form of sim/record.h. */
#include "simulate/run/calls.h"
#include "simulate/run/gauge_models.h"
#include "simulate/run/run_spec.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHANCE_PER_PERCENT = 10000, MILESTONE_OVERTIME_DIVISOR = 16 };

static void put_keyword(struct text *plan, const char *keyword)
{
    text_append_bytes(plan, keyword, strlen(keyword) + 1);
}

static void put_text(struct text *plan, const char *name, const char *text)
{
    text_format(plan, "%s=", name);
    put_keyword(plan, text);
}

static void put(struct text *plan, const char *name, uint64_t number)
{
    text_format(plan, "%s=%" PRIu64, name, number);
    put_keyword(plan, "");
}

static void put_signal(struct text *plan, const char *keyword, const struct testbench *bench,
                       struct bits bits)
{
    bits = ports_locate(&bench->ports, bits);
    const struct port *port = &bench->ports.items[bits.port];
    put_keyword(plan, keyword);
    put(plan, "port", bits.port);
    put(plan, "elements", port->elements);
    put(plan, "element", bits.element);
    put(plan, "first_bit", bits.first);
    put(plan, "width", bits.width);
    put(plan, "is_whole", bits.width == port->width);
}

static void put_pins(struct text *plan, const struct testbench *bench,
                     const struct clock_rates *rates, uint64_t flipped)
{
    const struct port_map *map = &bench->port_map;
    for (size_t i = 0; i < map->clock_count; i++) {
        put_signal(plan, "clock", bench, map->clocks[i]);
        put(plan, "period", rates->items[i].period);
        put(plan, "phase", rates->items[i].phase);
    }
    for (size_t i = 0; i < map->reset_count; i++) {
        put_signal(plan, "reset", bench, map->resets[i].bits);
        put(plan, "active_level", map->resets[i].active_high);
    }
    for (const struct tie *tie = map->ties; tie < map->ties + map->tie_count; tie++) {
        put_signal(plan, "tie", bench, tie->bits);
        text_append(plan, "limbs=");
        for (size_t i = 0; 64 * i < tie->bits.width; i++)
            text_format(plan, " %" PRIu64, tie->limbs[i] ^ (tie->bits.port + 1 == flipped));
        put_keyword(plan, "");
    }
}

char *plan_recording_path(const struct testbench *bench, size_t run, size_t stream)
{
    return mem_format("%s/recording-%zu-%zu", bench->scratch, run, stream);
}

/* Run 0 is none. */
static void put_recording(struct text *plan, const char *name, const struct testbench *bench,
                          size_t run, size_t stream)
{
    char *path = plan_recording_path(bench, run, stream);
    put_text(plan, name, run ? path : "");
    free(path);
}

static void put_stream_signal(struct text *plan, const struct testbench *bench, const char *role,
                              struct bits bits)
{
    if (!bits.width)
        return;
    put_signal(plan, "stream_signal", bench, bits);
    put_text(plan, "role", role);
}

static const struct stimulus *stimulus_of(const struct testbench *bench,
                                          const struct run_spec *spec)
{
    return spec->derived ? spec->derived : &bench->stimuli.items[spec->stimulus];
}

static uint64_t length_factor(const struct run_spec *spec)
{
    return MAX(spec->frames_factor, 1);
}

static void put_frame_marks(struct text *plan, const struct testbench *bench,
                            const struct run_spec *spec, size_t run, size_t stream)
{
    const struct stimulus *stimulus = stimulus_of(bench, spec);
    bool is_timed = spec->times_frames || !(spec->reference || length_factor(spec) > 1 ||
                                            spec->stalls_outputs || spec->calls || spec->derived),
         is_counted = stimulus->streams[stream].frame_words != SETTING_NOT_GIVEN;
    char *path = mem_format("%s/transfers-%zu-%zu", bench->scratch, run, stream);
    uint64_t frames = stimulus->frames * length_factor(spec);
    put(plan, "frames", is_timed ? frames : 0);
    put(plan, "leading", LEADING_FRAMES);
    put(plan, "stride", frames_stride(frames));
    put_text(plan, "transfers", run && is_timed && !is_counted ? path : "");
    free(path);
}

static uint64_t total_of(const struct mapped_stream *mapped, const struct stream_stimulus *stream,
                         const struct stimulus *stimulus, const struct run_spec *spec,
                         size_t number)
{
    const struct packets *lead = &stimulus->streams[stream->packet_stream].packets;
    if (stream->settings.per_packet && lead->count && !spec->calls)
        return lead->in_run * length_factor(spec);
    if (spec->calls && (stream->frame_words || stream_has_own_words(mapped)))
        return !mapped->is_source ? NO_COUNT
                                  : spec->calls * (mapped->is_control ? 1 : MOST_WORDS_PER_CALL);
    if (stream->packets.count)
        return packets_words(&stream->packets, stream->packets.in_run * length_factor(spec));
    if (stream->frame_words != SETTING_NOT_GIVEN)
        return stream->frame_words * stimulus->frames * length_factor(spec);
    const struct run_result *counted = spec->counted ? spec->counted : spec->reference;
    return counted ? counted->streams[number].words : NO_COUNT;
}

/* In that clock. The design's reset was timed in the first stimulus, and may follow any clock. */
static uint64_t first_input_cycle(const struct testbench *bench, const struct stimulus *stimulus,
                                  size_t clock)
{
    const struct clock_rate *rates = stimulus->clocks.items,
                            *timed = bench->stimuli.items[0].clocks.items;
    double stretch = 1, lead = bench->first_input_cycle && stimulus != bench->stimuli.items;
    if (bench->port_map.clock_count < 2)
        return bench->first_input_cycle;
    for (size_t i = 1; i < bench->port_map.clock_count; i++) {
        double length = (double)rates[i].period / (double)rates[0].period;
        stretch = fmax(stretch, length / ((double)timed[i].period / (double)timed[0].period));
        lead = lead > 0 ? fmax(lead, length) : 0;
    }
    return (uint64_t)ceil(((double)bench->first_input_cycle * stretch + lead) *
                          (double)rates[0].period / (double)rates[clock].period);
}

static void put_stream(struct text *plan, const struct testbench *bench,
                       const struct run_spec *spec, size_t run, size_t number)
{
    const struct mapped_stream *mapped = &bench->port_map.streams[number];
    const struct stimulus *stimulus = stimulus_of(bench, spec);
    const struct stream_stimulus *stream = &stimulus->streams[number];
    const struct stream_settings *given = &stream->settings;
    bool counted = stream->frame_words != SETTING_NOT_GIVEN, is_sink = !mapped->is_source;
    bool is_compared = is_sink && !stream_is_link(mapped);
    double pause_percent = is_sink ? given->backpressure_percent : given->idle_percent;
    /* The user's expected words say nothing of frames that they did not ask for. */
    bool uses_file = stream->word_file && !(is_sink && (length_factor(spec) > 1 || spec->calls));

    put_keyword(plan, "stream");
    put(plan, "kind", mapped->kind);
    put(plan, "bus", stream_is_bus(mapped) ? mapped->bus : INDEX_NONE);
    put(plan, "other_number", stream_is_link(mapped) ? mapped->other_end : INDEX_NONE);
    put(plan, "delay", given->delay);
    put(plan, "is_source", mapped->is_source);
    put(plan, "is_strobe_low", is_sink ? mapped->is_ready_low : mapped->is_valid_low);
    put(plan, "is_flag_low", is_sink ? mapped->is_valid_low : mapped->is_ready_low);
    put(plan, "waits_for_flag", mapped->is_strobe);
    put(plan, "is_data_late", mapped->is_data_late);
    put(plan, "clock", mapped->clock);
    put(plan, "total", total_of(mapped, stream, stimulus, spec, number));
    put(plan, "frame_words", counted ? stream->frame_words : 0);
    put(plan, "start",
        is_sink ? spec->stalls_outputs && is_compared ? NO_COUNT : given->start
                : MAX(given->start, first_input_cycle(bench, &bench->stimuli.items[spec->stimulus],
                                                      mapped->clock)));
    put(plan, "interval", given->interval);
    put(plan, "frame_gap", given->frame_gap);
    put(plan, "pause_chance", (uint64_t)(pause_percent * CHANCE_PER_PERCENT + 0.5));
    put(plan, "seed", stream->seed);
    put(plan, "stallable", given->stallable || spec->stalls_outputs);
    put(plan, "pattern", given->pattern);
    put(plan, "pause", stream->pause);
    put(plan, "pause_after", stream->pause_after);
    put(plan, "longest_stop", stream->longest_stop);
    put(plan, "digests", is_compared && spec->digests);
    put(plan, "word_bytes", stream->packets.word_bytes);
    put_text(plan, "given", uses_file ? stream->word_file : "");
    put(plan, "given_limbs", stream->word_limbs);
    put_text(plan, "lengths", stream->length_file ? stream->length_file : "");
    put_recording(plan, "recording", bench, is_compared && spec->records ? run : 0, number);
    put_recording(
        plan, "reference", bench,
        is_compared && spec->reference && !bench->checks_random_words ? spec->reference->number : 0,
        number);
    put_frame_marks(plan, bench, spec, run, number);
    put_stream_signal(plan, bench, "valid", mapped->valid);
    put_stream_signal(plan, bench, "ready", mapped->ready);
    put_stream_signal(plan, bench, "last", mapped->last);
    if (stream->draws_sidebands) {
        put_stream_signal(plan, bench, "user", mapped->user);
        put_stream_signal(plan, bench, "id", mapped->id);
        put_stream_signal(plan, bench, "destination", mapped->destination);
    }
    if (is_sink || stream->packets.word_bytes || stream_is_link(mapped)) {
        put_stream_signal(plan, bench, "keep", mapped->keep);
        put_stream_signal(plan, bench, "strobe", mapped->strobe);
    }
    for (size_t i = 0; i < mapped->field_count; i++)
        put_stream_signal(plan, bench, "payload", mapped->fields[i]);
}

static void put_space(struct text *plan, const struct stimulus *stimulus, size_t number)
{
    put_keyword(plan, "space");
    put(plan, "seed", hash_bytes(&number, sizeof number, stimulus->seed));
    put(plan, "pattern", stimulus->memory_pattern);
}

static void put_bus(struct text *plan, const struct testbench *bench,
                    const struct stimulus *stimulus, size_t number)
{
    const struct mapped_bus *mapped = &bench->port_map.buses[number];
    const struct bus_stimulus *bus = &stimulus->buses[number];
    for (const struct memory_load *load = bus->loads; load < bus->loads + bus->load_count; load++) {
        put_keyword(plan, "load");
        put(plan, "space", bus->space);
        put(plan, "address", load->address);
        put(plan, "word_bytes", load->word_bytes);
        put_text(plan, "words", load->converted);
    }
    put_keyword(plan, "bus");
    put_text(plan, "steps", mapped->is_master ? "" : bus->script.converted);
    put(plan, "idle_cycles", bus->idle_cycles);
    put(plan, "space", bus->space);
    put(plan, "latency", stimulus_latency(stimulus, number));
    put(plan, "outstanding", bus->memory.outstanding);
    put(plan, "strictness", bus->strictness);
    put(plan, "reorders", stimulus->reorders_responses);
    for (enum axi_channel channel = 0; channel < AXI_CHANNEL_COUNT; channel++) {
        for (enum axi_pin pin = 0; pin < AXI_PIN_COUNT; pin++) {
            if (!mapped->pins[channel][pin].width)
                continue;
            put_signal(plan, "bus_pin", bench, mapped->pins[channel][pin]);
            put(plan, "channel", channel);
            put(plan, "pin", pin);
        }
    }
}

static bool has_packets(const struct testbench *bench, const struct run_spec *spec)
{
    for (size_t i = 0; i < bench->port_map.stream_count; i++)
        if (stimulus_of(bench, spec)->streams[i].packets.count)
            return true;
    return false;
}

static void put_gauge(struct text *plan, const struct testbench *bench, const struct run_spec *spec,
                      size_t number)
{
    const struct bench_gauge *gauge = &bench->gauges[number];
    const struct log_settings *log = &bench->config->log;
    put_keyword(plan, "gauge");
    put_text(plan, "path", gauge->path);
    bool is_as_generated = spec->is_as_generated && gauge->is_replacement && gauge->is_modelled;
    struct built_fifo built = is_as_generated
                                  ? gauge->as_generated
                                  : gauge_model_at(gauge, spec->depths ? spec->depths[number] : 0);
    put(plan, "depth", built.capacity);
    put(plan, "has_read_stages", built.read_path != READ_PLAIN);
    put(plan, "memory_words", built.entries[0] + built.entries[1]);
    put(plan, "queue_words", built.queue_words);
    put(plan, "latency", is_as_generated ? built.latency : gauge->latency);
    put(plan, "digest", gauge->is_output && (spec->records || spec->reference || spec->digests));
    put_text(plan, "log_path", spec->log_paths ? spec->log_paths->items[number] : "");
    put(plan, "verbose", log->fifo_log_verbose);
    put(plan, "by_fwrite", log->writer == WRITER_FWRITE && !gauge->may_have_two_sides);
    put(plan, "is_one_to_one", gauge->is_one_to_one);
    put(plan, "logs_observation",
        bench->port_map.clock_count > 1 || has_packets(bench, spec) || gauge->may_wait_for_room);
    put(plan, "may_follow_depth", gauge->may_follow_depth);
    put(plan, "may_wait_for_room", gauge->may_wait_for_room);
    put(plan, "has_read_strobe", gauge->ports && gauge->ports->has_read);
    put(plan, "flush_lines", log->fifo_log_flush);
    put(plan, "flush_cycles", log->fifo_log_flush_cycles);
}

/* A probed FIFO that gives words after the design's last may drop those, and only waiting shows it.
 */
static bool may_hide_drops(const struct testbench *bench, const struct run_spec *spec)
{
    const struct run_result *reference = spec->reference;
    if (!spec->is_search || !reference || reference->ending != ENDED_IDLE ||
        !testbench_has_sources(bench))
        return false;
    uint64_t last_output = testbench_cycles(bench, reference);
    for (size_t i = 0; i < reference->gauge_count; i++)
        if (bench->gauges[i].mode == FIFO_WATCHED && reference->gauges[i].moved_until > last_output)
            return true;
    return false;
}

static void put_milestone(struct text *plan, size_t stream, uint64_t frames, uint64_t last_cycle)
{
    put_keyword(plan, "milestone");
    put(plan, "stream", stream);
    put(plan, "frames", frames);
    put(plan, "cycle", last_cycle + 1);
}

/* Those of the output that ends last. Under random traffic, a run that is behind often catches up.
 */
static void put_milestones(struct text *plan, const struct testbench *bench,
                           const struct run_spec *spec)
{
    const struct run_result *reference = spec->reference;
    size_t last = INDEX_NONE;
    for (size_t i = 0; i < reference->stream_count; i++) {
        const struct stream_settings *given = &stimulus_of(bench, spec)->streams[i].settings;
        if (given->idle_percent > 0 || given->backpressure_percent > 0)
            return;
        if (!bench->port_map.streams[i].is_source && reference->streams[i].words &&
            reference->streams[i].moved_until == testbench_cycles(bench, reference))
            last = i;
    }
    if (last == INDEX_NONE)
        return;
    const struct stream_result *sink = &reference->streams[last];
    put_milestone(plan, last, 0, sink->first_cycle);
    for (size_t frames = 1;
         sink->cut == CUT_BY_COUNT && frames < MIN(sink->frame_count, LEADING_FRAMES); frames *= 2)
        put_milestone(plan, last, frames, sink->frames[frames - 1].last);
}

/* A fork takes about as long as simulating so many signals for a cycle. Nothing could put back a
 * file that the design has written. */
static uint64_t checkpoint_cycles(const struct testbench *bench, const struct run_spec *spec)
{
    enum { CHECKPOINTS = 24, SIGNAL_CYCLES_OF_A_FORK = 1000000 };
    if (!spec->is_one_of_many || !spec->reference || spec->reference->wrote_files)
        return 0;
    return MAX(spec->reference->cycles_run / CHECKPOINTS,
               SIGNAL_CYCLES_OF_A_FORK / MAX(bench->netlist.variable_count, 1) + 1);
}

void plan_write(const struct testbench *bench, const struct run_spec *spec, size_t number,
                const char *results_path, struct text *plan)
{
    const struct run_settings *run = &bench->config->run;
    const struct clock_rates *rates = &bench->stimuli.items[spec->stimulus].clocks;
    put_keyword(plan, "run");
    put_text(plan, "results_path", results_path);
    put_text(plan, "workdir", bench->workdir);
    put(plan, "only_describe", spec->only_describe);
    put(plan, "finds_end_of_reset", spec->only_describe && testbench_has_sources(bench));
    put(plan, "drains", spec->drains || may_hide_drops(bench, spec));
    /* Runs that may overlap would all write the one file. */
    put(plan, "dumps",
        !spec->only_describe && !spec->is_search && length_factor(spec) == 1 && !spec->stimulus);
    put(plan, "stop_at_wrong_word", spec->is_search && !spec->digests);
    put(plan, "reset_cycles", run->reset_cycles);
    put(plan, "idle_cycles", run->idle_cycles);
    put(plan, "max_cycles",
        spec->max_cycles ? spec->max_cycles
        : spec->derived  ? 0
                         : run->max_cycles * length_factor(spec));
    put(plan, "deadline", spec->deadline);
    put(plan, "hertz", (uint64_t)llround(rates->mhz * 1e6));
    put(plan, "checkpoint_cycles", checkpoint_cycles(bench, spec));
    put(plan, "milestone_overtime", spec->deadline / MILESTONE_OVERTIME_DIVISOR);
    put(plan, "gives_up", spec->pace == PACE_REQUIRED);
    put_pins(plan, bench, rates, stimulus_of(bench, spec)->flipped);
    for (size_t i = 0; !spec->only_describe && i < bench->port_map.bus_count; i++) {
        put_space(plan, stimulus_of(bench, spec), i);
        put_bus(plan, bench, stimulus_of(bench, spec), i);
    }
    for (size_t i = 0; !spec->only_describe && i < bench->port_map.stream_count; i++)
        put_stream(plan, bench, spec, number, i);
    if (spec->pace && spec->reference)
        put_milestones(plan, bench, spec);
    for (size_t i = 0; i < bench->gauge_count; i++)
        put_gauge(plan, bench, spec, i);
    put_keyword(plan, "end");
}
