#include "simulate/stimulus/stress_stimulus.h"

#include "base/index.h"
#include "simulate/stimulus/packet_streams.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* Three packets, so that one which is stuck leaves input unsent. */
enum { LEAST_PACKETS = 3, LEAST_MIXED_PACKETS = 24, MOST_PACKETS = 1 << 20, MOST_WORDS = 1 << 22 };

uint64_t stream_stimulus_words(const struct stream_stimulus *stream, uint64_t frames)
{
    if (stream->packets.count)
        return packets_words(&stream->packets, stream->packets.in_run);
    return stream->frame_words == SETTING_NOT_GIVEN ? 0 : stream->frame_words * frames;
}

static bool is_varied(const struct port_map *port_map, const struct stress_words *words, size_t i)
{
    const struct mapped_stream *mapped = &port_map->streams[i];
    return words->longest && (words->inputs & stream_bit(i)) && mapped->is_source &&
           mapped->last.width && stream_has_own_words(mapped);
}

/* The shortest come first, and fill whatever holds a word for each packet. Then the longest; the
 * rest are spread evenly over the powers of two. */
static uint32_t draw_length(const struct stress_words *words, uint64_t number, uint64_t leading)
{
    if (number <= leading)
        return (uint32_t)(number < leading ? words->shortest : words->longest);
    double share =
               (double)(hash_bytes(&number, sizeof number, 0) >> 11) / (double)(UINT64_C(1) << 53),
           range = (double)(words->longest + 1) / (double)words->shortest;
    return (uint32_t)MIN((uint64_t)((double)words->shortest * pow(range, share)), words->longest);
}

/* Every input sends as many frames, since one may be the headers of another. */
static struct packets draw_packets(const struct stimulus *base, const struct port_map *port_map,
                                   const struct stress_words *words)
{
    uint64_t wanted = 0, block = 1, least = LEAST_PACKETS, most = MOST_PACKETS, sum = 0;
    for (size_t i = 0; i < port_map->stream_count; i++) {
        const struct stream_stimulus *stream = &base->streams[i];
        uint64_t own = words->frames_factor * stream_stimulus_words(stream, base->frames);
        if (is_varied(port_map, words, i) && own > wanted) {
            wanted = own;
            block = stream->packets.count ? 1 : stream->frame_words;
        } else if (port_map->streams[i].is_source && !is_varied(port_map, words, i) && own) {
            least =
                MAX(least, MIN(words->frames_factor * base->frames, MOST_WORDS / words->longest));
            most = MIN(most, MAX(4 * own / stream->frame_words, LEAST_MIXED_PACKETS));
        }
    }
    bool is_mixed = words->shortest < words->longest;
    uint64_t leading = is_mixed ? MIN(wanted / 4 / words->shortest, most / 2) : 0;
    least = MAX(least, is_mixed ? leading + LEAST_MIXED_PACKETS : 0);
    struct packets packets = {0};
    while (packets.count < least || (sum < wanted && packets.count < most)) {
        uint32_t length = draw_length(words, packets.count, leading);
        sum += *ARRAY_PUSH(packets.lengths, packets.count) = length;
    }
    /* A design that works in blocks, and ignores tlast, must be left with none unfinished. */
    while (words->shortest == 1 && sum % block && packets.count < MOST_PACKETS) {
        uint32_t length = (uint32_t)MIN(block - sum % block, words->longest);
        sum += *ARRAY_PUSH(packets.lengths, packets.count) = length;
    }
    packets.in_run = packets.count;
    return packets;
}

static void stress_source(struct stream_stimulus *stream, const struct scenario *scenario,
                          uint64_t bit)
{
    stream->pause = scenario->timing.paused & bit ? scenario->timing.pause : 0;
    stream->pause_after = scenario->timing.pause_after;
    stream->settings.stallable |= !scenario->timing.forbids_waiting;
    stream->settings.idle_percent =
        fmax(stream->settings.idle_percent, (double)scenario->timing.gap_percent);
    stream->draws_sidebands = scenario->words.has_random_sidebands;
    if (scenario->words.pattern) {
        stream->settings.pattern = scenario->words.pattern;
        stream->word_file = NULL;
    }
}

/* With no input, only an output's count can end the run. Without that, only a tlast shows between
 * which words a sink cannot wait. */
static void stress_sink(struct stream_stimulus *stream, const struct mapped_stream *mapped,
                        const struct stress_timing *timing, uint64_t bit, bool keeps_count)
{
    bool cannot_wait = timing->forbids_waiting && !stream->settings.stallable &&
                       mapped->last.width && !((timing->stalled | timing->paused) & bit);
    *stream = (struct stream_stimulus){
        {.interval = cannot_wait ? stream->settings.interval : 1,
         .start = cannot_wait ? stream->settings.start : 0,
         .stallable = !cannot_wait,
         .backpressure_percent = timing->stalled & bit ? (double)timing->stall_percent : 0},
        keeps_count ? stream->frame_words : SETTING_NOT_GIVEN,
        .seed = stream->seed,
        .pause = timing->paused & bit ? timing->pause : 0,
        .pause_after = timing->pause_after,
        .longest_stop = timing->stalled & bit ? timing->longest_stop : 0};
}

/* One whose `outstanding` is stated is known to take that many. */
static void stress_memory(struct bus_stimulus *bus, const struct stress_timing *timing)
{
    bus->strictness = timing->strictness;
    if (bus->memory.outstanding < MOST_OUTSTANDING)
        bus->strictness &= ~(uint64_t)STRICT_ONE_AT_A_TIME;
    else if (timing->most_in_flight)
        bus->memory.outstanding = timing->most_in_flight;
}

/* Where an output has no count, its middle is guessed from the input. */
static void take_stated_pauses(struct stimulus *derived, const struct port_map *port_map,
                               bool is_midway)
{
    uint64_t sent = 0;
    for (size_t i = 0; i < port_map->stream_count; i++)
        if (port_map->streams[i].is_source)
            sent = MAX(sent, stream_stimulus_words(&derived->streams[i], derived->frames));
    for (size_t i = 0; i < port_map->stream_count; i++) {
        struct stream_stimulus *stream = &derived->streams[i];
        uint64_t words = stream_stimulus_words(stream, derived->frames);
        stream->pause = port_map->streams[i].is_source ? 0 : stream_max_pause(stream);
        stream->pause_after = 1 + (is_midway ? (words ? words : sent) / 2 : 0);
    }
}

bool stress_stimulus_make(struct stimulus *derived, const struct stimulus *base,
                          const struct port_map *port_map, const struct scenario *scenario,
                          const char *stem, struct error *err)
{
    const struct stress_words *words = &scenario->words;
    *derived = *base;
    derived->streams = mem_duplicate(base->streams, port_map->stream_count, sizeof *base->streams);
    derived->buses = mem_duplicate(base->buses, port_map->bus_count, sizeof *base->buses);
    derived->assumed_latency = scenario->latency;
    if (scenario->stated_pause)
        take_stated_pauses(derived, port_map, scenario->stated_pause > 1);
    if (!scenario_is_stress(scenario))
        return true;
    derived->memory_pattern = words->pattern;
    derived->flipped = words->flipped;
    for (size_t i = 0; i < port_map->bus_count; i++)
        stress_memory(&derived->buses[i], &scenario->timing);
    /* In only one kind of stalls, so that a master that cannot bear it still meets the other. */
    derived->reorders_responses = scenario->timing.gap_percent > scenario->timing.stall_percent;
    struct packets drawn =
        words->longest ? draw_packets(base, port_map, words) : (struct packets){0};
    bool ok = true, has_source = false;
    derived->frames = drawn.count ? drawn.count : base->frames * words->frames_factor;
    for (size_t i = 0; i < port_map->stream_count; i++)
        has_source |= port_map->streams[i].is_source;
    for (size_t i = 0; i < port_map->stream_count; i++) {
        struct stream_stimulus *stream = &derived->streams[i];
        stream->packets.in_run =
            drawn.count ? drawn.count : stream->packets.in_run * words->frames_factor;
        if (!port_map->streams[i].is_source)
            stress_sink(stream, &port_map->streams[i], &scenario->timing, stream_bit(i),
                        !has_source || !stream_has_own_words(&port_map->streams[i]));
        else if (!port_map->streams[i].is_control && stream_has_own_words(&port_map->streams[i]))
            stress_source(stream, scenario, stream_bit(i));
        if (!ok || !is_varied(port_map, words, i))
            continue;
        stream->packets = drawn;
        stream->packets.lengths = mem_duplicate(drawn.lengths, drawn.count, sizeof *drawn.lengths);
        ok = packet_stream_save(stream, mem_format("%s-%zu", stem, i), err);
    }
    free(drawn.lengths);
    return ok;
}

void stress_stimulus_free(struct stimulus *derived, const struct stimulus *base,
                          size_t stream_count)
{
    for (size_t i = 0; derived->streams && i < stream_count; i++) {
        struct stream_stimulus *stream = &derived->streams[i];
        if (!stream->length_file || stream->length_file == base->streams[i].length_file)
            continue;
        unlink(stream->length_file);
        free(stream->length_file);
        free(stream->packets.lengths);
    }
    free(derived->streams);
    free(derived->buses);
}
