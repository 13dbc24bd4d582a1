#include "fifo/latency/latency_path.h"

#include <stdlib.h>

struct walk {
    struct traffic *traffic;
    struct latency_path passes; /* one part for each, the latest first */
    uint64_t cycle, start;      /* how far back it has come, and the frame's first cycle */
};

static uint64_t cycle_of(struct traffic *traffic, struct word word, enum side side)
{
    return activity_index_cycle(traffic_index(traffic, word.link), side, word.number);
}

/* What came before the frame began, as in a loop that earlier frames keep busy, is not its time. */
static void go_back(struct walk *walk, uint64_t cycle, enum part_kind kind, size_t place,
                    enum basis basis)
{
    cycle = MIN(MAX(cycle, walk->start), walk->cycle);
    *ARRAY_PUSH(walk->passes.parts, walk->passes.count) =
        (struct path_part){kind, place, walk->cycle - cycle, 1, basis};
    walk->cycle = cycle;
}

/* How many words of that output FIFO belong to the frame and those before it. */
static uint64_t count_through_frame(struct traffic *traffic, size_t link,
                                    const struct frames *frames, const struct frame *frame)
{
    struct activity_index *index = traffic_index(traffic, link);
    uint64_t words = index->words[SIDE_OUT],
             by_then = activity_index_count(index, SIDE_OUT, frame->out.last);
    if (frames->is_uneven || words % frames->total)
        return by_then;
    return MIN(by_then, words / frames->total * (frame->number + 1));
}

static bool find_last_word(struct traffic *traffic, const struct frames *frames,
                           const struct frame *frame, struct word *last)
{
    bool is_found = false;
    for (size_t link = 0; link < traffic->graph->link_count; link++) {
        if (!link_is_output(traffic->graph, &traffic->graph->links[link]) ||
            traffic_fifo(traffic, link)->is_start_token)
            continue;
        uint64_t count = count_through_frame(traffic, link, frames, frame);
        struct word word = {link, count - 1};
        if (count && cycle_of(traffic, word, SIDE_OUT) >= frame->in.first &&
            (!is_found || cycle_of(traffic, word, SIDE_OUT) > cycle_of(traffic, *last, SIDE_OUT))) {
            *last = word;
            is_found = true;
        }
    }
    return is_found;
}

/* The latency counts its first cycle as well as its last, and that one goes here. */
static void reach_input(struct walk *walk, size_t link)
{
    const struct graph *graph = walk->traffic->graph;
    bool is_source = graph->units[graph->links[link].from].role == ROLE_SOURCE;
    go_back(walk, walk->start, PART_INPUT, link, is_source ? BASIS_EXACT : BASIS_REMAINDER);
    walk->passes.parts[walk->passes.count - 1].cycles++;
}

static bool follow(struct walk *walk, struct unit_causes *causes, struct word word)
{
    struct traffic *traffic = walk->traffic;
    if (cycle_of(traffic, word, SIDE_OUT) < walk->cycle)
        go_back(walk, cycle_of(traffic, word, SIDE_OUT), PART_OUTPUT, word.link, BASIS_REMAINDER);
    for (size_t step = 0; step < MOST_PATH_STEPS; step++) {
        word.number = activity_index_origin(traffic_index(traffic, word.link), word.number);
        uint64_t entered = cycle_of(traffic, word, SIDE_IN);
        size_t writer = traffic->graph->links[word.link].from;
        struct word read;
        enum basis basis;
        go_back(walk, entered, PART_FIFO, word.link,
                traffic_fifo(traffic, word.link)->sides.out_width ? BASIS_BY_RATIO : BASIS_EXACT);
        if (entered < walk->start || !unit_causes_find(causes, word, &read, &basis)) {
            reach_input(walk, word.link);
            return true;
        }
        uint64_t cycle = cycle_of(traffic, read, SIDE_OUT);
        if (traffic->graph->units[writer].role != ROLE_WIRE || cycle != entered)
            go_back(walk, cycle, PART_UNIT, writer, basis);
        word = read;
    }
    return false;
}

static void sum_passes(const struct walk *walk, struct latency_path *path)
{
    struct index places = {0};
    for (size_t i = walk->passes.count; i-- > 0;) {
        const struct path_part *pass = &walk->passes.parts[i];
        size_t place[] = {pass->kind, pass->place},
               number = index_add_bytes(&places, place, sizeof place);
        if (number == path->count) {
            *ARRAY_PUSH(path->parts, path->count) = *pass;
            continue;
        }
        path->parts[number].cycles += pass->cycles;
        path->parts[number].passes++;
        path->parts[number].basis = MAX(path->parts[number].basis, pass->basis);
    }
    index_free(&places);
}

bool latency_path_find(struct unit_causes *causes, const struct frames *frames,
                       const struct frame *frame, struct latency_path *path)
{
    struct walk walk = {causes->traffic, {0}, frame->out.last, frame->in.first};
    struct word last = {0};
    bool is_found =
        find_last_word(causes->traffic, frames, frame, &last) && follow(&walk, causes, last);
    *path = (struct latency_path){0};
    if (is_found)
        sum_passes(&walk, path);
    free(walk.passes.parts);
    return is_found;
}
