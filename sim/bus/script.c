/* Runs a script on an AXI4-Lite slave, one access at a time. Its stream counts the runs, and the
 * one after it the polls that ended. */
#include "../fault.h"
#include "../random.h"
#include "axi_burst.h"

struct script_run {
    bool is_running;
    uint64_t first_cycle;
    bool offers[CHANNEL_COUNT];
};

static void offer_address(const struct bus *bus, enum channel channel, enum channel data)
{
    const struct signal *pins = bus->pins[channel];
    pin_set(&pins[PIN_ADDRESS], bus->step.address);
    pin_set(&pins[PIN_SIZE], (uint64_t)__builtin_ctzll(bus->pins[data][PIN_DATA].width / 8));
    pin_set(&pins[PIN_BURST], BURST_INCR);
    bus->script->offers[channel] = true;
}

static void offer_write(const struct bus *bus)
{
    const struct signal *pins = bus->pins[CHANNEL_W];
    offer_address(bus, CHANNEL_AW, CHANNEL_W);
    pin_set(&pins[PIN_DATA], bus->step.value);
    pin_set(&pins[PIN_STROBES], UINT64_MAX);
    pin_set(&pins[PIN_LAST], 1);
    bus->script->offers[CHANNEL_W] = true;
}

/* It begins in `cycle`, unless the run has had its last. */
static void take_step(struct stream *stream, uint64_t cycle)
{
    struct bus *bus = stream->bus;
    bus->step_cycle = cycle;
    bus->answers = 0;
    if (fread(&bus->step, sizeof bus->step, 1, bus->steps.stream) != 1) {
        if (ferror(bus->steps.stream))
            word_file_refuse(&bus->steps, "read");
        rewind(bus->steps.stream);
        bus->script->is_running = false;
        stream_count_word(stream, bus->script->first_cycle);
    } else if (bus->step.kind == STEP_WRITE) {
        offer_write(bus);
    } else if (bus->step.kind != STEP_WAIT) {
        offer_address(bus, CHANNEL_AR, CHANNEL_R);
    }
}

static void open_script(struct stream *stream)
{
    stream->bus->script = flowgauge_alloc(1, sizeof(struct script_run));
    stream_begin(stream);
}

static bool has_answer(const struct bus *bus, enum channel channel)
{
    const bool *offers = bus->script->offers;
    return !offers[CHANNEL_AW] && !offers[CHANNEL_W] && !offers[CHANNEL_AR] &&
           pin_is_high(&bus->pins[channel][PIN_VALID], true);
}

static void drive_script(struct stream *stream, uint64_t cycle)
{
    static const enum channel requests[] = {CHANNEL_AW, CHANNEL_W, CHANNEL_AR};
    struct bus *bus = stream->bus;
    struct script_run *run = bus->script;
    if (stream->active)
        take_step(stream, cycle);
    if (!run->is_running && stream->words < stream->total && cycle >= stream->start) {
        *run = (struct script_run){true, .first_cycle = cycle};
        take_step(stream, cycle);
    }
    stream->active = false;
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++)
        pin_set_bit(&bus->pins[requests[i]][PIN_VALID], run->offers[requests[i]]);
    pin_set_bit(&bus->pins[CHANNEL_B][PIN_READY], true);
    pin_set_bit(&bus->pins[CHANNEL_R][PIN_READY], true);
}

static void note_failure(struct stream *polls, uint64_t response, uint64_t cycle)
{
    struct bus *bus = polls->bus;
    if (polls->wrong_words++)
        return;
    polls->first_wrong_cycle = cycle;
    bus->wrong_step = bus->step;
    bus->wrong_value = bus->value;
    bus->wrong_response = response;
}

static void count_access(struct bus_counts *counts, const struct signal *data)
{
    *counts = (struct bus_counts){counts->bursts + 1, counts->beats + 1,
                                  counts->bytes + data->width / 8, 1};
}

/* Gives whether the step is done. A poll that is refused is, so that it fails as that. */
static bool take_answer(struct stream *polls, enum channel channel, uint64_t cycle)
{
    enum { FIRST_ERROR_RESPONSE = 2 };
    struct bus *bus = polls->bus;
    const struct step *step = &bus->step;
    uint64_t response = pin_value(&bus->pins[channel][PIN_RESPONSE], 0);
    bool is_refused = response >= FIRST_ERROR_RESPONSE;
    if (channel == CHANNEL_B) {
        count_access(&bus->writes, &bus->pins[CHANNEL_W][PIN_DATA]);
    } else {
        count_access(&bus->reads, &bus->pins[CHANNEL_R][PIN_DATA]);
        bus->value = pin_value(&bus->pins[CHANNEL_R][PIN_DATA], 0);
        bus->answers++;
    }
    if (step->kind == STEP_POLL && !is_refused && (bus->value & step->mask) != step->value) {
        offer_address(bus, CHANNEL_AR, CHANNEL_R);
        return false;
    }
    if (is_refused || (step->kind == STEP_READ && bus->value != step->value))
        note_failure(polls, is_refused ? response : 0, cycle);
    if (step->kind == STEP_READ || is_refused)
        polls->order_digest = polls->packets_digest = polls->words_digest =
            mix(polls->words_digest, is_refused ? response : bus->value);
    if (step->kind == STEP_POLL)
        stream_count_word(polls, cycle);
    return true;
}

/* Polling is no sign of life, or a design that is stuck would never fall quiet. `active` says that
 * the step is done. */
static enum stream_event sample_script(struct stream *stream, uint64_t cycle)
{
    struct bus *bus = stream->bus;
    enum channel answer = bus->step.kind == STEP_WRITE ? CHANNEL_B : CHANNEL_R;
    if (!bus->script->is_running)
        return stream->words < stream->total ? STREAM_PAUSED : STREAM_QUIET;
    if (bus->step.kind == STEP_WAIT) {
        stream->active = cycle + 1 >= bus->step_cycle + bus->step.value;
        return STREAM_PAUSED;
    }
    for (enum channel channel = CHANNEL_AW; channel < CHANNEL_COUNT; channel++)
        if (bus->script->offers[channel] &&
            (bus->script->offers[channel] = !signal_bit(&bus->pins[channel][PIN_READY])))
            bus_note_stall(bus, cycle);
    stream->active = has_answer(bus, answer) && take_answer(stream + 1, answer, cycle);
    return stream->active ? STREAM_MOVED : STREAM_QUIET;
}

static void drive_nothing(struct stream *stream, uint64_t cycle)
{
    (void)stream;
    (void)cycle;
}

static enum stream_event sample_nothing(struct stream *stream, uint64_t cycle)
{
    drive_nothing(stream, cycle);
    return STREAM_QUIET;
}

const struct agent script_agent = {open_script, NULL, drive_script, sample_script, stream_end};
const struct agent polls_agent = {stream_begin, NULL, drive_nothing, sample_nothing, stream_end};
