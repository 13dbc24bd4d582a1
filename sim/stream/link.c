/* Brings the words of an output back to an input after a delay, as a loopback cable does. */
#include "../fault.h"
#include "stream.h"

/* A ring with a place for each cycle of the delay, and one more. A word is its first cycle at the
 * input, and then the limbs of its signals. */
struct link {
    uint64_t *words;
    size_t limbs, first, count, capacity;
};

enum { MARKS = 3 };

static uint64_t *word_at(const struct link *link, size_t place)
{
    return link->words + (link->first + place) % link->capacity * link->limbs;
}

/* The signals that a word has in both ends, in the same order. */
static const struct signal *signal_at(const struct stream *end, size_t number)
{
    const struct signal *marks[MARKS] = {&end->last, &end->keep, &end->strobe};
    return number < MARKS ? marks[number] : &end->fields[number - MARKS];
}

static void open_input(struct stream *input)
{
    struct link *link = input->link = input->other_end->link = flowgauge_alloc(1, sizeof *link);
    strobed_agent.begin(input);
    link->limbs = 1;
    for (size_t i = 0; i < MARKS + input->field_count; i++)
        link->limbs += signal_limbs(signal_at(input, i));
    link->capacity = input->delay + 1;
    link->words = flowgauge_alloc(link->capacity, link->limbs * sizeof *link->words);
}

static void drive_input(struct stream *input, uint64_t cycle)
{
    const uint64_t *limbs = word_at(input->link, 0);
    if (!input->active && input->link->count && *limbs++ <= cycle) {
        for (size_t i = 0; i < MARKS + input->field_count;
             limbs += signal_limbs(signal_at(input, i++)))
            if (signal_at(input, i)->width)
                signal_write(signal_at(input, i), limbs);
        input->active = true;
    }
    strobed_agent.drive(input, cycle);
}

static enum stream_event sample_input(struct stream *input, uint64_t cycle)
{
    struct link *link = input->link;
    enum stream_event event = strobed_agent.sample(input, cycle);
    if (event == STREAM_MOVED) {
        link->first++;
        link->count--;
    }
    return !event && link->count && !input->active ? STREAM_PAUSED : event;
}

static void open_output(struct stream *output)
{
    strobed_agent.begin(output);
}

static void drive_output(struct stream *output, uint64_t cycle)
{
    strobed_agent.drive(output, cycle);
    output->active &= output->link->count < output->link->capacity;
}

static enum stream_event sample_output(struct stream *output, uint64_t cycle)
{
    struct link *link = output->link;
    const struct stream *input = output->other_end;
    bool was_full = link->count == link->capacity;
    enum stream_event event = strobed_agent.sample(output, cycle);
    if (event != STREAM_MOVED)
        return was_full ? STREAM_QUIET : event;
    uint64_t *limbs = word_at(link, link->count++);
    *limbs++ = cycle + input->delay;
    for (size_t i = 0; i < MARKS + input->field_count; limbs += signal_limbs(signal_at(input, i++)))
        if (signal_at(input, i)->width)
            signal_read(signal_at(output, i), limbs);
    return event;
}

/* What goes over a link follows the timing, and is neither input nor output of the design. */
static void end_link(struct stream *end)
{
    stream_end(end);
    end->words = end->moved_until = end->stalled_cycles = 0;
}

const struct agent link_input_agent = {open_input, NULL, drive_input, sample_input, end_link};
const struct agent link_output_agent = {open_output, NULL, drive_output, sample_output, end_link};
