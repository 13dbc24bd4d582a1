#include "fifo/latency/unit_cause.h"

#include <stdlib.h>

/* A unit's inputs, or its outputs. */
struct ports {
    const size_t *links;
    size_t count;
    enum side side;  /* of those FIFOs, that faces the unit */
    uint64_t words;  /* of all */
    bool take_turns; /* as in a multiplexer, so their words count as one stream */
};

struct unit_ports {
    bool is_known;
    struct ports inputs, outputs;
};

void unit_causes_open(struct unit_causes *causes, struct traffic *traffic, uint64_t frames)
{
    *causes = (struct unit_causes){traffic, frames,
                                   mem_alloc(traffic->graph->unit_count, sizeof *causes->ports)};
}

void unit_causes_close(struct unit_causes *causes)
{
    free(causes->ports);
}

static uint64_t words_of(struct traffic *traffic, const struct ports *ports, size_t port)
{
    return traffic_index(traffic, ports->links[port])->words[ports->side];
}

static bool ever_move_together(const struct traffic *traffic, const struct ports *ports)
{
    struct activity_cursor *cursors = mem_alloc(ports->count, sizeof *cursors);
    for (size_t i = 0; i < ports->count; i++)
        activity_cursor_open(
            &cursors[i], fifo_transfers(traffic_fifo(traffic, ports->links[i]), ports->side), 0);
    uint64_t together = 0;
    for (uint64_t block = 0, next; block != UINT64_MAX && !together; block = next) {
        uint64_t moved = 0;
        next = UINT64_MAX;
        for (size_t i = 0; i < ports->count; i++) {
            struct block_state state = activity_cursor_take(&cursors[i], block);
            uint64_t bits = ports->side == SIDE_IN ? state.in : state.out;
            together |= moved & bits;
            moved |= bits;
            next = MIN(next, cursors[i].next_number);
        }
    }
    for (size_t i = 0; i < ports->count; i++)
        activity_cursor_close(&cursors[i]);
    free(cursors);
    return together != 0;
}

/* A join or a fork may serve its ports one after another too, but each then has as many words as
 * the unit's other side. */
static bool do_take_turns(struct traffic *traffic, const struct ports *ports,
                          const struct ports *other)
{
    bool match_all = true, match_one = true;
    for (size_t i = 0; i < ports->count; i++) {
        match_all &= words_of(traffic, ports, i) == other->words;
        match_one &= words_of(traffic, ports, i) == words_of(traffic, other, 0);
    }
    return ports->count > 1 && !match_all && (!match_one || ports->words == other->words) &&
           !ever_move_together(traffic, ports);
}

static const struct unit_ports *ports_of(struct unit_causes *causes, size_t number)
{
    struct traffic *traffic = causes->traffic;
    const struct unit *unit = &traffic->graph->units[number];
    struct unit_ports *ports = &causes->ports[number];
    if (ports->is_known)
        return ports;
    *ports = (struct unit_ports){true,
                                 {unit->inputs, unit->input_count, SIDE_OUT, 0, false},
                                 {unit->outputs, unit->output_count, SIDE_IN, 0, false}};
    for (size_t i = 0; i < unit->input_count; i++)
        ports->inputs.words += words_of(traffic, &ports->inputs, i);
    for (size_t i = 0; i < unit->output_count; i++)
        ports->outputs.words += words_of(traffic, &ports->outputs, i);
    ports->inputs.take_turns = do_take_turns(traffic, &ports->inputs, &ports->outputs);
    ports->outputs.take_turns = do_take_turns(traffic, &ports->outputs, &ports->inputs);
    return ports;
}

static uint64_t count_until(struct traffic *traffic, const struct ports *ports, uint64_t cycle)
{
    uint64_t count = 0;
    for (size_t i = 0; i < ports->count; i++)
        count += activity_index_count(traffic_index(traffic, ports->links[i]), ports->side, cycle);
    return count;
}

/* A write, as the `count`-th of the `total` in its stream. */
struct counted_write {
    uint64_t cycle, count, total;
};

struct candidate {
    struct word word;
    enum basis basis;
    uint64_t arrival;
    bool exists;
};

/* How many of the `total` words of `inputs` the unit needed for that write. */
static uint64_t count_needed(const struct unit_causes *causes, const struct ports *inputs,
                             struct counted_write write, enum basis *basis)
{
    __extension__ typedef unsigned __int128 wide;
    uint64_t read = count_until(causes->traffic, inputs, write.cycle),
             needed =
                 (uint64_t)(((wide)write.count * inputs->words + write.total - 1) / write.total);
    bool has_ratio = write.count == write.total ||
                     (inputs->words % causes->frames == 0 && write.total % causes->frames == 0);
    *basis = needed > read                  ? BASIS_NEAREST_READ
             : inputs->words == write.total ? BASIS_IN_ORDER
             : has_ratio                    ? BASIS_BY_RATIO
                                            : BASIS_NEAREST_READ;
    return *basis == BASIS_NEAREST_READ ? read : needed;
}

/* The `count`-th word read from inputs that are never read together, no later than `cycle`. */
static struct word find_read(struct traffic *traffic, const struct ports *inputs, uint64_t count,
                             uint64_t cycle)
{
    for (uint64_t low = 0; inputs->count > 1 && low < cycle;) {
        uint64_t middle = low + (cycle - low) / 2;
        if (count_until(traffic, inputs, middle) >= count)
            cycle = middle;
        else
            low = middle + 1;
    }
    for (size_t i = 0; inputs->count > 1 && i < inputs->count; i++) {
        struct activity_index *index = traffic_index(traffic, inputs->links[i]);
        uint64_t read = activity_index_count(index, SIDE_OUT, cycle);
        if (read && activity_index_cycle(index, SIDE_OUT, read - 1) == cycle)
            return (struct word){inputs->links[i], read - 1};
    }
    return (struct word){inputs->links[0], count - 1};
}

static struct candidate find_candidate(const struct unit_causes *causes, const struct ports *inputs,
                                       struct counted_write write)
{
    struct candidate found = {0};
    uint64_t count = count_needed(causes, inputs, write, &found.basis);
    if ((found.exists = count > 0)) {
        found.word = find_read(causes->traffic, inputs, count, write.cycle);
        struct activity_index *index = traffic_index(causes->traffic, found.word.link);
        const struct fifo *fifo = traffic_fifo(causes->traffic, found.word.link);
        found.arrival =
            activity_index_cycle(index, SIDE_IN, activity_index_origin(index, found.word.number)) +
            clock_main_cycles(fifo_clock(fifo, SIDE_OUT), fifo->latency);
    }
    return found;
}

bool unit_causes_find(struct unit_causes *causes, struct word written, struct word *read,
                      enum basis *basis)
{
    struct traffic *traffic = causes->traffic;
    size_t writer = traffic->graph->links[written.link].from;
    if (!traffic->graph->units[writer].input_count)
        return false;
    const struct unit_ports *ports = ports_of(causes, writer);
    const struct ports *inputs = &ports->inputs;
    struct activity_index *output = traffic_index(traffic, written.link);
    struct counted_write write = {activity_index_cycle(output, SIDE_IN, written.number),
                                  written.number + 1, output->words[SIDE_IN]};
    if (ports->outputs.take_turns) {
        write.count = count_until(traffic, &ports->outputs, write.cycle);
        write.total = ports->outputs.words;
    }
    struct candidate latest = {0};
    if (inputs->take_turns)
        latest = find_candidate(causes, inputs, write);
    for (size_t i = 0; !inputs->take_turns && i < inputs->count; i++) {
        struct ports one = {&inputs->links[i], 1, SIDE_OUT, words_of(traffic, inputs, i), false};
        struct candidate other = find_candidate(causes, &one, write);
        if (other.exists && (!latest.exists || other.arrival > latest.arrival))
            latest = other;
    }
    *read = latest.word;
    *basis = latest.basis;
    return latest.exists;
}
