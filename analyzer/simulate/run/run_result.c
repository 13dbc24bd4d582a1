#include "simulate/run/run_result.h"
#include "base/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Sets a member from the field of the same name. */
#define TAKE(owner, member) ((owner)->member = strtoull(text_of(record, #member), NULL, 10))
#define TAKE_TEXT(owner, member) ((owner)->member = text_of(record, #member))

/* In the form of sim/record.h. */
struct record {
    const char *fields, *next, *end_of_file;
    bool lacks_field;
};

/* Gives its keyword, which is empty at the end of the file. */
static const char *next_record(struct record *record)
{
    if (record->next >= record->end_of_file)
        return "";
    const char *keyword = record->next;
    record->next = record->fields = keyword + strlen(keyword) + 1;
    while (record->next < record->end_of_file && strchr(record->next, '='))
        record->next += strlen(record->next) + 1;
    return keyword;
}

static const char *text_of(struct record *record, const char *name)
{
    for (const char *field = record->fields; field < record->next; field += strlen(field) + 1)
        if (string_starts_with(field, name) && field[strlen(name)] == '=')
            return field + strlen(name) + 1;
    record->lacks_field = true;
    return "";
}

/* Its unit comes later. */
static struct clock take_clock(struct record *record, const char *period, const char *start)
{
    return (struct clock){.period = strtoull(text_of(record, period), NULL, 10),
                          .start = (int64_t)strtoull(text_of(record, start), NULL, 10)};
}

static void take_gauge(struct record *record, struct gauge_result *gauge)
{
    TAKE_TEXT(gauge, path);
    TAKE_TEXT(gauge, name);
    TAKE_TEXT(gauge, from);
    TAKE_TEXT(gauge, to);
    TAKE(gauge, depth);
    TAKE(gauge, latency);
    TAKE(gauge, cycles);
    TAKE(gauge, words_in);
    TAKE(gauge, words_out);
    TAKE(gauge, peak);
    TAKE(gauge, width);
    TAKE(gauge, required_depth);
    TAKE(gauge, occupancy);
    TAKE(gauge, full_cycles);
    TAKE(gauge, resets);
    TAKE(gauge, moved_until);
    TAKE(gauge, digest);
    TAKE(gauge, offers_in_reset);
    TAKE(gauge, refusing);
    TAKE(gauge, refused_cycles);
    TAKE(gauge, first_refused_cycle);
    TAKE(gauge, refused_until);
    TAKE(gauge, abandoned_offers);
    TAKE(gauge, misses_word);
    TAKE(gauge, words_past_missing);
    gauge->sides.clocks[SIDE_IN] = gauge->sides.clocks[SIDE_OUT] =
        take_clock(record, "period", "start");
    gauge->own_moved_until[SIDE_IN] = gauge->moved_until;
}

static void take_probe(struct record *record, struct gauge_result *gauge)
{
    struct observation *seen = &gauge->seen;
    gauge->probed_module = text_of(record, "section");
    seen->kind = OBSERVED_HANDSHAKES;
    seen->full_cycles = gauge->full_cycles;
    TAKE(seen, declared_depth);
    TAKE(seen, full_level);
    TAKE(seen, stall_cycles);
    TAKE(seen, longest_stall);
    TAKE(seen, latency);
    TAKE(seen, withheld_cycles);
    TAKE(seen, wrong_words);
    TAKE(seen, first_wrong_cycle);
    TAKE(seen, overflows);
    TAKE(seen, first_overflow_cycle);
    TAKE(seen, early_refusals);
    TAKE(seen, early_until);
    TAKE(seen, has_read_strobe);
    TAKE(seen, empty_reads);
    TAKE(seen, first_empty_read_cycle);
    TAKE(gauge, words_flushed);
    TAKE(seen, has_packets);
    TAKE(seen, packets_in);
    TAKE(seen, packets_out);
    TAKE(seen, largest_packet);
    TAKE(seen, has_two_clocks);
    TAKE(gauge, has_out_clock_port);
    TAKE(gauge, seems_one_to_one);
    TAKE(gauge, out_clock_runs);
    TAKE(gauge, out_cycle);
    TAKE(&gauge->sides, out_width);
    gauge->own_moved_until[SIDE_OUT] = strtoull(text_of(record, "out_moved_until"), NULL, 10);
    if (seen->has_two_clocks)
        gauge->sides.clocks[SIDE_OUT] = take_clock(record, "out_period", "out_start");
    seen->obstacle = (enum obstacle)strtoul(text_of(record, "obstacle"), NULL, 10);
    if (seen->obstacle) { /* Its counts would only blame the design. */
        *seen = (struct observation){.kind = seen->kind, .obstacle = seen->obstacle};
        gauge->sides.clocks[SIDE_OUT] = gauge->sides.clocks[SIDE_IN];
        gauge->occupancy = gauge->peak = gauge->abandoned_offers = 0;
    }
}

static void take_stream(struct record *record, struct stream_result *stream)
{
    TAKE_TEXT(stream, got);
    TAKE_TEXT(stream, expected);
    stream->clock = take_clock(record, "period", "start");
    TAKE(stream, total);
    TAKE(stream, words);
    TAKE(stream, stalled_cycles);
    TAKE(stream, moved_until);
    TAKE(stream, first_cycle);
    TAKE(stream, order_digest);
    TAKE(stream, packets_digest);
    TAKE(stream, words_digest);
    TAKE(stream, wrong_words);
    TAKE(stream, first_wrong);
    TAKE(stream, first_wrong_cycle);
    TAKE(stream, wrong_against_reference);
    TAKE(stream, shifted_words);
    TAKE(stream, first_shifted);
    TAKE(stream, first_shifted_cycle);
    TAKE(stream, first_shifted_from);
    TAKE(stream, cut);
    TAKE(stream, is_uneven);
}

static void take_underruns(struct record *record, struct underruns *underruns)
{
    TAKE(underruns, count);
    TAKE(underruns, cycles);
    TAKE(underruns, first_word);
    TAKE(underruns, first_cycle);
    TAKE(underruns, first_wait);
    TAKE(underruns, due);
    TAKE(underruns, due_by_first);
    TAKE(underruns, due_by_last);
    TAKE(underruns, last_wait);
}

static void take_frame(struct record *record, struct stream_result *stream)
{
    struct frame_span *span = ARRAY_PUSH(stream->frames, stream->frame_count);
    TAKE(span, first);
    TAKE(span, last);
    TAKE(span, previous_last);
}

static void take_counts(struct record *record, struct bus_counts *counts)
{
    TAKE(counts, bursts);
    TAKE(counts, beats);
    TAKE(counts, bytes);
    TAKE(counts, most_in_flight);
}

static void take_step(struct record *record, struct script_step *step)
{
    TAKE(step, kind);
    TAKE(step, line);
    TAKE(step, address);
    TAKE(step, mask);
    TAKE(step, value);
}

static void take_violation(struct record *record, struct bus_result *bus)
{
    struct violation *violation =
        &bus->violations[strtoull(text_of(record, "rule"), NULL, 10) % RULE_COUNT];
    TAKE(violation, count);
    TAKE(violation, cycle);
    TAKE(violation, address);
    TAKE(violation, channel);
    violation->channel %= AXI_CHANNEL_COUNT;
}

static void take_bus(struct record *record, struct bus_result *bus)
{
    TAKE(bus, stalled_cycles);
    TAKE(bus, unfinished_writes);
    TAKE(bus, step_cycle);
    TAKE(bus, answers);
    TAKE(bus, value);
    TAKE(bus, wrong_value);
    TAKE(bus, wrong_response);
}

/* More about the bus above it. */
static void take_bus_part(struct record *record, const char *keyword, struct bus_result *bus)
{
    if (strcmp(keyword, "bus_violation") == 0)
        take_violation(record, bus);
    else if (string_ends_with(keyword, "step"))
        take_step(record, strcmp(keyword, "bus_step") == 0 ? &bus->step : &bus->wrong_step);
    else
        take_counts(record, strcmp(keyword, "bus_reads") == 0 ? &bus->reads : &bus->writes);
}

static bool take_run(struct record *record, struct run_result *result)
{
    static const char *const endings[] = {"complete", "finish",     "idle",    "refused",
                                          "wrong",    "late",       "endless", "max_cycles",
                                          "failed",   "interrupted"};
    const char *keyword = next_record(record), *ending = text_of(record, "ending");
    size_t number = 0;
    while (number < COUNT_OF(endings) && strcmp(endings[number], ending) != 0)
        number++;
    result->ending = (enum ending)number;
    TAKE_TEXT(result, detail);
    TAKE(result, cycles_run);
    TAKE(result, resumed_at);
    TAKE(result, cycles_behind);
    TAKE(result, reset_until);
    TAKE(result, period);
    TAKE(result, has_clocks);
    return strcmp(keyword, "run") == 0 && number < COUNT_OF(endings);
}

static bool is_off_main(const struct run_result *result, const struct clock *clock)
{
    return clock->period && result->period && clock->period != result->period;
}

/* One that never ticked twice is taken for the main one. */
static void place_clock(const struct run_result *result, struct clock *clock)
{
    if (!clock->period || !result->period)
        *clock = (struct clock){.unit = 1, .period = 1};
    else
        clock->unit = result->period;
    uint64_t divisor = number_common_divisor(number_common_divisor(clock->unit, clock->period),
                                             (uint64_t)llabs(clock->start));
    divisor *= 1 + (MAX(clock->unit, clock->period) / divisor - 1) / CLOCK_LARGEST_TERM;
    *clock = (struct clock){.unit = MAX(clock->unit / divisor, 1),
                            .period = MAX(clock->period / divisor, 1),
                            .start = clock->start / (int64_t)divisor};
}

static uint64_t main_until(const struct clock *clock, uint64_t until)
{
    return clock_cycle_in(&MAIN_CLOCK, clock, until - 1) + 1;
}

static void place_stream(const struct run_result *result, struct stream_result *stream)
{
    place_clock(result, &stream->clock);
    stream->moved_until = main_until(&stream->clock, stream->moved_until);
    stream->first_cycle = main_until(&stream->clock, stream->first_cycle);
    for (struct frame_span *span = stream->frames; span < stream->frames + stream->frame_count;
         span++)
        *span =
            (struct frame_span){clock_cycle_in(&MAIN_CLOCK, &stream->clock, span->first),
                                clock_cycle_in(&MAIN_CLOCK, &stream->clock, span->last),
                                clock_cycle_in(&MAIN_CLOCK, &stream->clock, span->previous_last)};
}

/* Under one clock, a FIFO's cycles count as the main clock's even if its reset ends later. */
static void place_clocks(struct run_result *result)
{
    struct gauge_result *end = result->gauges + result->gauge_count;
    for (const struct gauge_result *gauge = result->gauges; gauge < end; gauge++)
        result->has_clocks |= gauge->seen.has_two_clocks || gauge->sides.out_width ||
                              is_off_main(result, &gauge->sides.clocks[SIDE_IN]);
    for (size_t i = 0; result->has_clocks && i < result->stream_count; i++)
        place_stream(result, &result->streams[i]);
    for (struct gauge_result *gauge = result->gauges; gauge < end; gauge++) {
        gauge->moved_until = 0;
        for (enum side side = SIDE_IN; side <= SIDE_OUT; side++) {
            struct clock *clock = &gauge->sides.clocks[side];
            if (result->has_clocks)
                place_clock(result, clock);
            else
                *clock = MAIN_CLOCK;
            gauge->moved_until =
                MAX(gauge->moved_until, main_until(clock, gauge->own_moved_until[side]));
        }
    }
}

static bool read_records(struct run_result *result, const char *path)
{
    FILE *in = fopen(path, "rbe");
    if (!in)
        return false;
    char chunk[16 << 10];
    for (size_t length; (length = fread(chunk, 1, sizeof chunk, in)) > 0;)
        text_append_bytes(&result->fields, chunk, length);
    fclose(in);

    struct record record = {.fields = text_string(&result->fields),
                            .next = text_string(&result->fields),
                            .end_of_file = text_string(&result->fields) + result->fields.length};
    if (!take_run(&record, result))
        return false;
    for (;;) {
        const char *keyword = next_record(&record);
        if (strcmp(keyword, "gauge") == 0)
            take_gauge(&record, ARRAY_PUSH(result->gauges, result->gauge_count));
        else if (strcmp(keyword, "probe") == 0 && result->gauge_count)
            take_probe(&record, &result->gauges[result->gauge_count - 1]);
        else if (strcmp(keyword, "stream") == 0)
            take_stream(&record, ARRAY_PUSH(result->streams, result->stream_count));
        else if (strcmp(keyword, "underruns") == 0 && result->stream_count)
            take_underruns(&record, &result->streams[result->stream_count - 1].underruns);
        else if (strcmp(keyword, "frame") == 0 && result->stream_count)
            take_frame(&record, &result->streams[result->stream_count - 1]);
        else if (strcmp(keyword, "bus") == 0)
            take_bus(&record, ARRAY_PUSH(result->buses, result->bus_count));
        else if (string_starts_with(keyword, "bus_") && result->bus_count)
            take_bus_part(&record, keyword, &result->buses[result->bus_count - 1]);
        else if (strcmp(keyword, "input_file") == 0)
            strings_add(&result->input_files, text_of(&record, "path"));
        else if (strcmp(keyword, "output_file") == 0)
            result->wrote_files = true;
        else if (strcmp(keyword, "input_variable") != 0) /* which counts as part of `fields` */
            return strcmp(keyword, "end") == 0 && !record.lacks_field;
    }
}

bool run_result_read(struct run_result *result, const char *path)
{
    if (!read_records(result, path))
        return false;
    place_clocks(result);
    return true;
}

void run_result_free(struct run_result *result)
{
    free(result->gauges);
    for (size_t i = 0; i < result->stream_count; i++)
        free(result->streams[i].frames);
    free(result->streams);
    free(result->buses);
    strings_free(&result->input_files);
    text_free(&result->fields);
    text_free(&result->printed);
    printed_free(&result->said);
    *result = (struct run_result){0};
}
