#include "simulate/run/run_spec.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { CHANCE_A_PERCENT = 10000 };

#define PUT_NUMBERS(plan, ...)                         \
    put_numbers(plan, (const uint64_t[]){__VA_ARGS__}, \
                sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static void put_text(struct text *plan, const char *text)
{
    text_append_bytes(plan, text, strlen(text) + 1);
}

static void put_numbers(struct text *plan, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text_format(plan, "%" PRIu64, numbers[i]);
        put_text(plan, "");
    }
}

static void put_bits(struct text *plan, const struct testbench *bench, struct bits bits)
{
    PUT_NUMBERS(plan, bits.width);
    if (bits.width) {
        const struct port *port = &bench->ports.items[bits.port];
        PUT_NUMBERS(plan, bits.port, port->elements, bits.element, bits.first,
                    bits.width == port->width);
    }
}

static void put_pins(struct text *plan, const struct testbench *bench)
{
    const struct port_map *port_map = &bench->port_map;
    for (size_t i = 0; i < port_map->clock_count; i++) {
        put_text(plan, "clock");
        put_bits(plan, bench, port_map->clocks[i].bits);
        PUT_NUMBERS(plan, port_map->clocks[i].multiple);
    }
    for (size_t i = 0; i < port_map->reset_count; i++) {
        put_text(plan, "reset");
        put_bits(plan, bench, port_map->resets[i].bits);
        PUT_NUMBERS(plan, port_map->resets[i].active_high);
    }
    for (size_t i = 0; i < port_map->tie_count; i++) {
        put_text(plan, "tie");
        put_bits(plan, bench, port_map->ties[i].bits);
        put_numbers(plan, port_map->ties[i].limbs, (port_map->ties[i].bits.width + 63) / 64);
    }
}

char *plan_recording_path(const struct testbench *bench, size_t run, size_t stream)
{
    return mem_format("%s/recording-%zu-%zu", bench->scratch, run, stream);
}

static void put_recording(struct text *plan, const struct testbench *bench, bool wanted, size_t run,
                          size_t stream)
{
    char *path = plan_recording_path(bench, run, stream);
    put_text(plan, wanted ? path : "");
    free(path);
}

static void put_stream(struct text *plan, const struct testbench *bench,
                       const struct run_spec *spec, size_t run, size_t number)
{
    const struct mapped_stream *mapped = &bench->port_map.streams[number];
    const struct stimulus *stimulus = &bench->stimuli.items[spec->stimulus];
    const struct stream_stimulus *stream = &stimulus->streams[number];
    const struct stream_settings *given = &stream->settings;
    bool counted = stream->frame_words != SETTING_NOT_GIVEN, is_sink = !mapped->is_source;
    uint64_t total = counted
                         ? stream->frame_words * stimulus->frames * (spec->twice_the_frames ? 2 : 1)
                     : spec->reference ? spec->reference->streams[number].words
                                       : NO_COUNT;
    double pause_percent = is_sink ? given->backpressure_percent : given->idle_percent;
    /* The user's expected words say nothing of frames that they did not ask for. */
    bool uses_file = stream->word_file && !(is_sink && spec->twice_the_frames);

    put_text(plan, "stream");
    PUT_NUMBERS(plan, mapped->is_source);
    put_bits(plan, bench, mapped->valid);
    put_bits(plan, bench, mapped->ready);
    put_bits(plan, bench, mapped->last);
    PUT_NUMBERS(plan, mapped->field_count);
    for (size_t i = 0; i < mapped->field_count; i++)
        put_bits(plan, bench, mapped->fields[i]);
    PUT_NUMBERS(plan, total, counted ? stream->frame_words : 0, given->start, given->interval,
                given->frame_gap, (uint64_t)(pause_percent * CHANCE_A_PERCENT + 0.5), stream->seed,
                given->stallable, given->pattern == PATTERN_COUNT);
    put_text(plan, uses_file ? stream->word_file : "");
    PUT_NUMBERS(plan, stream->word_limbs);
    put_recording(plan, bench, is_sink && spec->records, run, number);
    put_recording(plan, bench, is_sink && spec->reference,
                  spec->reference ? spec->reference->number : 0, number);
}

static void put_gauge(struct text *plan, const struct testbench *bench, const struct run_spec *spec,
                      size_t number)
{
    const struct bench_gauge *gauge = &bench->gauges[number];
    const struct log_settings *log = &bench->config->log;
    put_text(plan, "gauge");
    put_text(plan, gauge->path);
    PUT_NUMBERS(plan, spec->depths && !gauge->is_probe ? spec->depths[number] : 0, gauge->latency,
                gauge->is_output && (spec->records || spec->reference));
    put_text(plan, spec->log_paths ? spec->log_paths->items[number] : "");
    PUT_NUMBERS(plan, log->fifo_log_verbose, log->writer == WRITER_FWRITE, log->fifo_log_flush,
                log->fifo_log_flush_cycles);
}

void plan_write(const struct testbench *bench, const struct run_spec *spec, size_t number,
                const char *results_path, struct text *plan)
{
    const struct run_settings *run = &bench->config->run;
    put_text(plan, "run");
    put_text(plan, results_path);
    put_text(plan, bench->workdir);
    PUT_NUMBERS(plan, spec->only_describe, spec->is_search, run->reset_cycles, run->idle_cycles,
                run->max_cycles * (spec->twice_the_frames ? 2 : 1), spec->deadline);
    put_pins(plan, bench);
    for (size_t i = 0; !spec->only_describe && i < bench->port_map.stream_count; i++)
        put_stream(plan, bench, spec, number, i);
    for (size_t i = 0; i < bench->gauge_count; i++)
        put_gauge(plan, bench, spec, i);
    put_text(plan, "end");
}
