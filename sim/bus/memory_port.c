/* Answers an AXI4 master from an address space. */
#include "../fault.h"
#include "../random.h"
#include "axi_burst.h"

#include <stdlib.h>
#include <string.h>

enum { REORDER_WINDOW = 8 };

/* A ring whose capacity is a power of two. */
struct burst_queue {
    struct burst *items;
    size_t first, count, capacity;
};

struct beat {
    uint64_t data[WIDEST_BUS_BYTES / 8], strobes[WIDEST_BUS_BYTES / 64];
    uint64_t cycle;
    bool is_last;
};

struct memory_port {
    struct burst_queue reads, writes, responses; /* a write joins the last once it has its data */
    struct standing_offer offers[CHANNEL_COUNT];
    bool offers_data, offers_response;
    bool has_room[CHANNEL_COUNT];     /* but for random stalls */
    struct beat beats[LONGEST_BURST]; /* a ring of write data that waits for its address */
    size_t first_beat, beat_count;
    uint64_t stopped_until;  /* of the read data */
    uint64_t response_pause; /* the cycles of it so far */
};

static struct burst *queue_at(const struct burst_queue *queue, size_t place)
{
    return &queue->items[(queue->first + place) & (queue->capacity - 1)];
}

static void queue_add(struct burst_queue *queue, struct burst burst)
{
    if (queue->count == queue->capacity) {
        struct burst_queue larger = {.count = queue->count,
                                     .capacity = queue->capacity ? 2 * queue->capacity : 16};
        larger.items = flowgauge_alloc(larger.capacity, sizeof *larger.items);
        for (size_t i = 0; i < queue->count; i++)
            larger.items[i] = *queue_at(queue, i);
        free(queue->items);
        *queue = larger;
    }
    *queue_at(queue, queue->count++) = burst;
}

static void queue_drop_first(struct burst_queue *queue)
{
    queue->first++;
    queue->count--;
}

static bool is_due(const struct burst_queue *queue, size_t place, uint64_t cycle)
{
    return place < queue->count && queue_at(queue, place)->due <= cycle;
}

/* Brings a burst that is due to the front, but never ahead of one with the same ID. */
static void overtake(struct burst_queue *queue, uint64_t cycle, uint64_t *random_state)
{
    size_t drawn = next_random(random_state) % REORDER_WINDOW, place = 0;
    while (!is_due(queue, drawn, cycle))
        drawn--;
    while (queue_at(queue, place)->id != queue_at(queue, drawn)->id)
        place++;
    struct burst chosen = *queue_at(queue, place);
    for (; place > 0; place--)
        *queue_at(queue, place) = *queue_at(queue, place - 1);
    *queue_at(queue, 0) = chosen;
}

static void count_burst(struct bus_counts *counts, uint64_t in_flight)
{
    counts->bursts++;
    if (in_flight > counts->most_in_flight)
        counts->most_in_flight = in_flight;
}

static void open_port(struct stream *stream)
{
    if (!stream->bus->port)
        stream->bus->port = flowgauge_alloc(1, sizeof(struct memory_port));
    stream_begin(stream);
}

/* The reset has only just ended, so this is what the master showed in it. */
static void check_reset(struct stream *stream, enum channel channel)
{
    if (signal_bit(&stream->bus->pins[channel][PIN_VALID]))
        bus_note_violation(stream->bus, RULE_QUIET_IN_RESET, channel, 0, 0);
}

static void leave_reset_for_reads(struct stream *stream)
{
    check_reset(stream, CHANNEL_AR);
}

static void leave_reset_for_writes(struct stream *stream)
{
    check_reset(stream, CHANNEL_AW);
    check_reset(stream, CHANNEL_W);
}

static bool are_reads_paused(const struct stream *stream)
{
    return stream->paused_cycles < stream->pause && stream->bus->reads.beats >= stream->pause_after;
}

/* A narrow beat gets the whole word, of which its lanes are a part. */
static void offer_data(const struct bus *bus, const struct burst *burst)
{
    const struct signal *pins = bus->pins[CHANNEL_R];
    uint64_t data[WIDEST_BUS_BYTES / 8] = {0}, bus_bytes = pins[PIN_DATA].width / 8,
                                     address = burst_next_address(burst) & ~(bus_bytes - 1);
    for (size_t at = 0; at < bus_bytes; at += LINE_BYTES)
        address_space_read(bus->space, address + at,
                           bus_bytes < LINE_BYTES ? bus_bytes : LINE_BYTES,
                           (unsigned char *)data + at);
    signal_write(&pins[PIN_DATA], data);
    pin_set_bit(&pins[PIN_LAST], burst->beats_done + 1 == burst->beats);
    if (!burst->beats_done)
        pin_set(&pins[PIN_ID], burst->id);
}

/* As an arbiter does, it grants a request that it has seen, and not twice in a row while another
 * waits. */
static bool has_turn(const struct stream *stream, enum channel channel, size_t in_flight)
{
    struct address_space *space = stream->bus->space;
    if (!(stream->bus->strictness & STRICT_ONE_AT_A_TIME))
        return true;
    if (space->yielding == stream)
        space->yielding = NULL;
    else if (!space->served && stream->bus->port->offers[channel].is_waiting)
        space->served = stream;
    return space->served == stream && !in_flight;
}

static void end_turn(const struct stream *stream)
{
    struct address_space *space = stream->bus->space;
    if (space->served == stream) {
        space->served = NULL;
        space->yielding = stream;
    }
}

static void drive_reads(struct stream *stream, uint64_t cycle)
{
    const struct bus *bus = stream->bus;
    struct memory_port *port = bus->port;
    bool takes = !stream_pauses(stream), gives = !stream_pauses(stream);
    port->has_room[CHANNEL_AR] =
        has_turn(stream, CHANNEL_AR, port->reads.count) && port->reads.count < bus->outstanding;
    signal_set_bit(&bus->pins[CHANNEL_AR][PIN_READY], takes && port->has_room[CHANNEL_AR]);
    if (!port->offers_data && gives && is_due(&port->reads, 0, cycle) &&
        cycle >= port->stopped_until && !are_reads_paused(stream)) {
        if (bus->reorders && !queue_at(&port->reads, 0)->beats_done)
            overtake(&port->reads, cycle, &stream->data_state);
        offer_data(bus, queue_at(&port->reads, 0));
        port->offers_data = true;
    }
    signal_set_bit(&bus->pins[CHANNEL_R][PIN_VALID], port->offers_data);
}

static enum stream_event sample_data(struct stream *stream, uint64_t cycle)
{
    struct bus *bus = stream->bus;
    struct memory_port *port = bus->port;
    if (!port->offers_data) {
        stream->paused_cycles += port->reads.count && are_reads_paused(stream);
        return port->reads.count ? STREAM_PAUSED : STREAM_QUIET;
    }
    if (!pin_is_high(&bus->pins[CHANNEL_R][PIN_READY], true)) {
        bus_note_stall(bus, cycle);
        return STREAM_QUIET;
    }
    struct burst *burst = queue_at(&port->reads, 0);
    bus->reads.bytes += burst->beat_bytes - (burst_next_address(burst) & (burst->beat_bytes - 1));
    bus->reads.beats++;
    port->offers_data = false;
    port->stopped_until = stream->longest_stop ? cycle + 1 + stream_draw_stop(stream) : 0;
    if (++burst->beats_done == burst->beats) {
        queue_drop_first(&port->reads);
        end_turn(stream);
    }
    return STREAM_MOVED;
}

static enum stream_event sample_reads(struct stream *stream, uint64_t cycle)
{
    struct bus *bus = stream->bus;
    struct memory_port *port = bus->port;
    enum stream_event event = sample_data(stream, cycle);
    if (!bus_check_offer(bus, CHANNEL_AR, &port->offers[CHANNEL_AR], cycle))
        return !event && port->offers[CHANNEL_AR].is_waiting && port->has_room[CHANNEL_AR]
                   ? STREAM_PAUSED
                   : event;
    struct burst burst =
        burst_take(bus, CHANNEL_AR, bus->pins[CHANNEL_R][PIN_DATA].width / 8, cycle);
    burst.due = cycle + bus->latency;
    queue_add(&port->reads, burst);
    count_burst(&bus->reads, port->reads.count);
    return STREAM_MOVED;
}

/* The stream's own valid and ready are those of the write data. */
static void open_writes(struct stream *stream)
{
    struct address_space *space = stream->bus->space;
    open_port(stream);
    space->writers =
        flowgauge_resize(space->writers, space->writer_count + 1, sizeof(struct stream *));
    space->writers[space->writer_count++] = stream;
}

static size_t writes_in_flight(const struct memory_port *port)
{
    return port->writes.count + port->responses.count;
}

/* A pause holds the data back, and then the responses for as long again. */
static bool are_responses_paused(const struct stream *stream)
{
    return stream->paused_cycles == stream->pause &&
           stream->bus->port->response_pause < stream->pause;
}

static void drive_writes(struct stream *stream, uint64_t cycle)
{
    const struct bus *bus = stream->bus;
    struct memory_port *port = bus->port;
    bool takes = !stream_pauses(stream), answers = !stream_pauses(stream);
    stream_drive(stream, cycle);
    port->has_room[CHANNEL_W] = bus->strictness & (STRICT_ADDRESS_FIRST | STRICT_ONE_AT_A_TIME)
                                    ? port->writes.count > 0
                                    : port->beat_count < LONGEST_BURST;
    port->has_room[CHANNEL_AW] =
        has_turn(stream, CHANNEL_AW, writes_in_flight(port)) &&
        writes_in_flight(port) < bus->outstanding &&
        (!(bus->strictness & STRICT_DATA_FIRST) ||
         (!port->writes.count && (port->beat_count || port->offers[CHANNEL_W].is_waiting)));
    if (!port->has_room[CHANNEL_W])
        signal_set_bit(&stream->ready, false);
    signal_set_bit(&bus->pins[CHANNEL_AW][PIN_READY], takes && port->has_room[CHANNEL_AW]);
    if (!port->offers_response && answers && is_due(&port->responses, 0, cycle) &&
        !are_responses_paused(stream)) {
        if (bus->reorders)
            overtake(&port->responses, cycle, &stream->data_state);
        pin_set(&bus->pins[CHANNEL_B][PIN_ID], queue_at(&port->responses, 0)->id);
        port->offers_response = true;
    }
    pin_set_bit(&bus->pins[CHANNEL_B][PIN_VALID], port->offers_response);
}

static enum stream_event sample_response(struct stream *stream, uint64_t cycle)
{
    struct memory_port *port = stream->bus->port;
    if (!port->offers_response) {
        port->response_pause += port->responses.count && are_responses_paused(stream);
        return port->responses.count ? STREAM_PAUSED : STREAM_QUIET;
    }
    if (!pin_is_high(&stream->bus->pins[CHANNEL_B][PIN_READY], true)) {
        bus_note_stall(stream->bus, cycle);
        return STREAM_QUIET;
    }
    port->offers_response = false;
    queue_drop_first(&port->responses);
    end_turn(stream);
    return STREAM_PAUSED;
}

static void keep_beat(const struct bus *bus, uint64_t cycle)
{
    const struct signal *pins = bus->pins[CHANNEL_W];
    struct memory_port *port = bus->port;
    struct beat *beat = &port->beats[(port->first_beat + port->beat_count++) % LONGEST_BURST];
    signal_read(&pins[PIN_DATA], beat->data);
    if (pins[PIN_STROBES].bytes)
        signal_read(&pins[PIN_STROBES], beat->strobes);
    beat->cycle = cycle;
    beat->is_last = pin_is_high(&pins[PIN_LAST], false);
}

/* Of the LINE_BYTES lanes from `first` on, those from `low` up to `high`. */
static uint64_t lanes_between(uint64_t first, uint64_t low, uint64_t high)
{
    low = low > first ? low - first : 0;
    high = high > first + LINE_BYTES ? LINE_BYTES : high > first ? high - first : 0;
    return low < high ? UINT64_MAX >> (LINE_BYTES - (high - low)) << low : 0;
}

/* In any order, and with what was later overwritten. */
static void digest_bytes(struct stream *stream, uint64_t address, const unsigned char *bytes,
                         uint64_t strobes)
{
    for (; strobes; strobes &= strobes - 1) {
        unsigned lane = (unsigned)__builtin_ctzll(strobes);
        stream->order_digest += mix(mix(0, address + lane), bytes[lane]);
    }
}

static void write_beat(struct stream *stream, const struct burst *burst, const struct beat *beat)
{
    struct bus *bus = stream->bus;
    const struct signal *pins = bus->pins[CHANNEL_W];
    uint64_t bus_bytes = pins[PIN_DATA].width / 8, address = burst_next_address(burst),
             low = address & (bus_bytes - 1), high = (low | (burst->beat_bytes - 1)) + 1;
    if (pins[PIN_LAST].bytes && beat->is_last != (burst->beats_done + 1 == burst->beats))
        bus_note_violation(bus, RULE_LAST, CHANNEL_W, burst->address, beat->cycle);
    for (size_t at = 0; at < bus_bytes; at += LINE_BYTES) {
        const unsigned char *bytes = (const unsigned char *)beat->data + at;
        uint64_t lanes = lanes_between(at, low, high),
                 strobes = pins[PIN_STROBES].bytes ? beat->strobes[at / LINE_BYTES] : lanes;
        if (strobes & ~lanes)
            bus_note_violation(bus, RULE_STROBES, CHANNEL_W, address, beat->cycle);
        address_space_write(bus->space, address - low + at,
                            bus_bytes < LINE_BYTES ? bus_bytes : LINE_BYTES, bytes, strobes);
        bus->writes.bytes += strobes == lanes && bus_bytes <= LINE_BYTES
                                 ? high - low
                                 : (uint64_t)__builtin_popcountll(strobes);
        if (stream->digests)
            digest_bytes(stream, address - low + at, bytes, strobes);
    }
    bus->writes.beats++;
}

static void write_beats(struct stream *stream, uint64_t cycle)
{
    struct memory_port *port = stream->bus->port;
    for (; port->beat_count && port->writes.count; port->beat_count--) {
        struct burst *burst = queue_at(&port->writes, 0);
        write_beat(stream, burst, &port->beats[port->first_beat++ % LONGEST_BURST]);
        if (++burst->beats_done < burst->beats)
            continue;
        burst->due = cycle + stream->bus->latency;
        queue_add(&port->responses, *burst);
        queue_drop_first(&port->writes);
    }
    stream->is_busy = port->beat_count > 0;
}

static enum stream_event sample_writes(struct stream *stream, uint64_t cycle)
{
    struct bus *bus = stream->bus;
    struct memory_port *port = bus->port;
    bool is_alive = sample_response(stream, cycle) != STREAM_QUIET;
    enum stream_event event = stream_sample_timing(stream, cycle);
    bool has_address = bus_check_offer(bus, CHANNEL_AW, &port->offers[CHANNEL_AW], cycle);
    bus_check_offer(bus, CHANNEL_W, &port->offers[CHANNEL_W], cycle);
    is_alive |= (event && port->has_room[CHANNEL_W]) ||
                (port->has_room[CHANNEL_AW] && signal_bit(&bus->pins[CHANNEL_AW][PIN_VALID]));
    if (event == STREAM_MOVED)
        keep_beat(bus, cycle);
    if (has_address) {
        queue_add(&port->writes,
                  burst_take(bus, CHANNEL_AW, bus->pins[CHANNEL_W][PIN_DATA].width / 8, cycle));
        count_burst(&bus->writes, writes_in_flight(port));
    }
    write_beats(stream, cycle);
    return event == STREAM_MOVED ? event : is_alive ? STREAM_PAUSED : STREAM_QUIET;
}

static bool has_all_writes(const struct address_space *space)
{
    for (size_t i = 0; i < space->writer_count; i++)
        if (space->writers[i]->words < space->writers[i]->total &&
            space->writers[i]->total != STREAM_NO_COUNT)
            return false;
    return true;
}

/* The first port that wrote answers for the whole space. */
static void end_writes(struct stream *stream)
{
    struct address_space *space = stream->bus->space;
    stream->bus->unfinished_writes = stream->bus->port->writes.count + stream->is_busy;
    stream->packets_digest = stream->order_digest;
    if (stream->words && !space->is_settled) {
        space->is_settled = true;
        stream->words_digest = stream->digests ? address_space_digest(space) : 0;
        if (stream->recording.stream)
            address_space_record(space, stream->recording);
        if (stream->reference.stream && has_all_writes(space))
            address_space_compare(space, stream->reference, stream);
    }
    stream_end(stream);
}

const struct agent memory_reads_agent = {open_port, leave_reset_for_reads, drive_reads,
                                         sample_reads, stream_end};
const struct agent memory_writes_agent = {open_writes, leave_reset_for_writes, drive_writes,
                                          sample_writes, end_writes};
