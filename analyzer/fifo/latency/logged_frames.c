#include "fifo/latency/logged_frames.h"

#include "base/number.h"

#include <stdlib.h>

/* Where words enter or leave the design. */
struct end {
    size_t link;
    enum side side;
    uint64_t words, frame_words;
};

struct ends {
    struct end *items;
    size_t count;
};

static bool has_frame_words(const struct graph *graph)
{
    for (size_t i = 0; i < graph->link_count; i++)
        if (graph->links[i].frame_words)
            return true;
    return false;
}

/* False, with a note, if the link carries frames that cannot be found. */
static bool add_end(struct traffic *traffic, size_t number, enum side side, struct ends *ends,
                    struct report *report)
{
    const struct link *link = &traffic->graph->links[number];
    const struct fifo *fifo = traffic_fifo(traffic, number);
    /* A unit that only writes may be a store of weights, which has no frames. */
    bool is_optional = side == SIDE_IN && traffic->graph->units[link->from].role != ROLE_SOURCE;
    if ((fifo && !fifo->stats.words_in) || (is_optional && !link->frame_words))
        return true;
    if (!fifo)
        report_add_note(report, "Frame latency and interval need a verbose log of %s.", link->name);
    else if (!link->frame_words)
        report_add_note(report,
                        "Frame latency and interval need the frame_words of %s in the graph.",
                        link->name);
    else if (fifo->stats.words_flushed)
        report_add_note(report, "%s was flushed, so its words cannot be counted into frames.",
                        link->name);
    else
        *ARRAY_PUSH(ends->items, ends->count) = (struct end){
            number, side, traffic_index(traffic, number)->words[side],
            side == SIDE_IN ? link->frame_words : link_frame_words_out(link, link->frame_words)};
    return fifo && link->frame_words && !fifo->stats.words_flushed;
}

static bool find_ends(struct traffic *traffic, struct ends *ends, struct report *report)
{
    const struct graph *graph = traffic->graph;
    bool ok = true, has_output = false;
    for (size_t i = 0; ok && i < graph->link_count; i++) {
        const struct link *link = &graph->links[i];
        ok = !link->name ||
             ((!link_is_input(graph, link) || add_end(traffic, i, SIDE_IN, ends, report)) &&
              (!link_is_output(graph, link) || add_end(traffic, i, SIDE_OUT, ends, report)));
    }
    for (size_t i = 0; i < ends->count; i++)
        has_output |= ends->items[i].side == SIDE_OUT;
    return ok && has_output;
}

static bool has_drained(const struct traffic *traffic)
{
    for (size_t i = 0; i < traffic->graph->link_count; i++) {
        const struct fifo *fifo = traffic_fifo(traffic, i);
        if (fifo && (!fifo->stats.complete || fifo->stats.final_occupancy))
            return false;
    }
    return true;
}

/* The frames that every end has whole. Only a run that was cut short explains more words than
 * those, and nothing explains more frames out than in. */
static uint64_t count_frames(const struct traffic *traffic, const struct ends *ends,
                             struct report *report)
{
    uint64_t total = UINT64_MAX, begun = UINT64_MAX;
    for (const struct end *end = ends->items; end < ends->items + ends->count; end++) {
        total = MIN(total, end->words / end->frame_words);
        if (end->side == SIDE_IN)
            begun = MIN(begun, (end->words + end->frame_words - 1) / end->frame_words);
    }
    bool is_drained = has_drained(traffic);
    for (const struct end *end = ends->items; end < ends->items + ends->count; end++) {
        if (is_drained ? end->words == total * end->frame_words
                       : end->side == SIDE_IN || end->words / end->frame_words <= begun)
            continue;
        report_add_note(
            report,
            "There is no frame latency or interval: %s has %s word%s in frames of %s, but only %s "
            "whole frame%s passed through the design. Check frame_words in the graph.",
            traffic->graph->links[end->link].name, number_grouped(end->words).text,
            plural(end->words), number_grouped(end->frame_words).text, number_grouped(total).text,
            plural(total));
        return 0;
    }
    if (!total)
        report_add_note(report, "No whole frame came out, so there is no frame latency.");
    return total;
}

static void note_end(struct traffic *traffic, const struct end *end, struct frames *frames)
{
    struct activity_index *index = traffic_index(traffic, end->link);
    const struct clock *clock = fifo_clock(traffic_fifo(traffic, end->link), SIDE_IN);
    if (clock->mhz > 0)
        frames->mhz = clock->mhz * clock_cycle_length(clock);
    for (size_t i = 0; i < frames->count; i++) {
        uint64_t first = frames->kept[i].number * end->frame_words;
        frames_note(frames, i, end->side == SIDE_IN,
                    (struct frame_span){
                        activity_index_cycle(index, end->side, first),
                        activity_index_cycle(index, end->side, first + end->frame_words - 1),
                        first ? activity_index_cycle(index, end->side, first - 1) : 0});
    }
}

/* A unit at an end has a latency of its own, which no log shows. */
static void note_outer_units(const struct graph *graph, const struct ends *ends,
                             struct report *report)
{
    struct strings names = {0};
    for (const struct end *end = ends->items; end < ends->items + ends->count; end++) {
        const struct link *link = &graph->links[end->link];
        const struct unit *unit = &graph->units[end->side == SIDE_IN ? link->from : link->to];
        if (unit->role == ROLE_UNIT && !strings_contain(&names, unit->name))
            strings_add(&names, unit->name);
    }
    char *list = strings_summary(&names, 8);
    if (names.count)
        report_add_note(report,
                        "Logs time a frame from the first FIFO to the last, so its latency leaves "
                        "out the time in %s.",
                        list);
    free(list);
    strings_free(&names);
}

void logged_frames_find(struct traffic *traffic, struct frames *frames, struct report *report)
{
    if (!has_frame_words(traffic->graph))
        return;
    if (traffic->set->window.from) {
        report_add_note(report, "Frames are counted from the start of the run; leave out --from "
                                "for their latency and interval.");
        return;
    }
    struct ends ends = {0};
    if (find_ends(traffic, &ends, report))
        frames_start(frames, count_frames(traffic, &ends, report));
    for (size_t i = 0; i < ends.count; i++)
        note_end(traffic, &ends.items[i], frames);
    if (!frames_are_causal(frames)) {
        report_add_note(report, "There is no frame latency or interval: a frame would come out "
                                "before it went in. Check frame_words in the graph.");
        frames_free(frames);
    }
    if (frames->count)
        note_outer_units(traffic->graph, &ends, report);
    free(ends.items);
}

void logged_frames_of_run(const struct traffic *traffic, struct frames *frames)
{
    const struct graph *graph = traffic->graph;
    frames_start(frames, 1);
    for (size_t i = 0; i < graph->link_count; i++) {
        const struct fifo *fifo = traffic_fifo(traffic, i);
        if (!fifo || fifo->stats.last_out == NO_CYCLE)
            continue;
        const struct fifo_stats *stats = &fifo->stats;
        if (link_is_input(graph, &graph->links[i]))
            frames_note(frames, 0, true,
                        (struct frame_span){fifo_main_cycle(fifo, SIDE_IN, stats->first_in),
                                            fifo_main_cycle(fifo, SIDE_IN, stats->last_in), 0});
        if (link_is_output(graph, &graph->links[i]))
            frames_note(frames, 0, false,
                        (struct frame_span){fifo_main_cycle(fifo, SIDE_OUT, stats->first_out),
                                            fifo_main_cycle(fifo, SIDE_OUT, stats->last_out), 0});
    }
    if (!frames->has_inputs || frames->kept[0].out.first == NO_CYCLE || !frames_are_causal(frames))
        frames_free(frames);
}
