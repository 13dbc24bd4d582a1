/* A stream whose words move by a strobe, such as push, which may be raised only while a flag, such
 * as full, allows it. */
#include "stream.h"

static void set_strobe(const struct strobed_pins *pins, bool moves)
{
    signal_set_bit(&pins->strobe, moves != pins->is_strobe_low);
}

static bool is_strobing(const struct strobed_pins *pins)
{
    return signal_bit(&pins->strobe) != pins->is_strobe_low;
}

static bool flag_allows(const struct strobed_pins *pins)
{
    return signal_bit(&pins->flag) != pins->is_flag_low;
}

static void open_strobed(struct stream *stream)
{
    struct strobed_pins *pins = &stream->strobed;
    pins->strobe = stream->is_source ? stream->valid : stream->ready;
    pins->flag = stream->is_source ? stream->ready : stream->valid;
    /* An end of a link may have no ready. */
    static unsigned char ignored, high = 1;
    pins->strobe.bytes = pins->strobe.bytes ? pins->strobe.bytes : &ignored;
    pins->flag.bytes = pins->flag.bytes ? pins->flag.bytes : &high;
    stream->valid = (struct signal){&pins->valid, .width = 1};
    stream->ready = (struct signal){&pins->ready, .width = 1};
    set_strobe(pins, false);
    stream_begin(stream);
}

static void drive_strobed(struct stream *stream, uint64_t cycle)
{
    stream_drive(stream, cycle);
    set_strobe(&stream->strobed, false);
}

bool strobed_follow_flag(struct stream *stream)
{
    const struct strobed_pins *pins = &stream->strobed;
    bool moves = stream->active && (!pins->waits_for_flag || flag_allows(pins)),
         changes = moves != is_strobing(pins);
    set_strobe(pins, moves);
    return changes;
}

/* The word of the last cycle's read comes now, whatever the sink does in this one. */
static enum stream_event sample_late_data(struct stream *stream, uint64_t cycle)
{
    struct strobed_pins *pins = &stream->strobed;
    bool has_word = pins->has_read, reads = pins->valid && pins->ready;
    uint64_t next_cycle = reads ? cycle + stream->interval : stream->next_cycle;
    pins->valid &= !reads;
    enum stream_event event = stream_sample_timing(stream, cycle);
    if (has_word) {
        stream_take_word(stream, cycle);
        stream_count_word(stream, cycle);
    }
    if (!has_word || stream->next_cycle == cycle + stream->interval) /* so no gap or stop began */
        stream->next_cycle = next_cycle;
    stream->is_busy = pins->has_read = reads;
    return has_word || reads ? STREAM_MOVED : event;
}

static enum stream_event sample_strobed(struct stream *stream, uint64_t cycle)
{
    struct strobed_pins *pins = &stream->strobed;
    bool is_allowed = flag_allows(pins) || (pins->waits_for_flag && is_strobing(pins));
    pins->ready = is_strobing(pins) && (is_allowed || !stream->is_source);
    pins->valid = stream->is_source ? stream->active : is_allowed;
    return pins->is_data_late ? sample_late_data(stream, cycle) : stream_sample(stream, cycle);
}

const struct agent strobed_agent = {open_strobed, NULL, drive_strobed, sample_strobed, stream_end};
