#include "simulate/minimize/variables.h"

static uint64_t words_through(const struct depth_evaluator *evaluator, size_t gauge)
{
    uint64_t words = 0;
    for (size_t i = 0; i < evaluator->bench->stimuli.count; i++)
        words = MAX(words, evaluator->references[i].gauges[gauge].words_in);
    return words;
}

/* An arbiter has several inputs too, but gives as many words as they bring together. */
static bool feeds_join(const struct depth_evaluator *evaluator, size_t gauge)
{
    const struct graph *graph = &evaluator->bench->graph;
    const struct unit *reader = &graph->units[graph->links[gauge].to];
    uint64_t words_in = 0, words_out = 0;
    for (size_t i = 0; i < reader->input_count; i++)
        words_in += words_through(evaluator, reader->inputs[i]);
    for (size_t i = 0; i < reader->output_count; i++)
        words_out += words_through(evaluator, reader->outputs[i]);
    return reader->input_count > 1 && words_in != words_out;
}

void variable_note_fifo(struct search_variable *variable, const struct depth_evaluator *evaluator,
                        size_t gauge)
{
    variable->weight +=
        (double)evaluator->bench->gauges[gauge].width * (double)words_through(evaluator, gauge);
    variable->feeds_join |= feeds_join(evaluator, gauge);
}

/* The FIFOs that a walk from one has met, the nearest first. */
struct walk {
    size_t gauges[4 * MOST_NEIGHBOURS], count;
};

static void meet(struct walk *walk, const size_t *gauges, size_t count)
{
    for (size_t i = 0; i < count && walk->count < COUNT_OF(walk->gauges); i++) {
        size_t place = 0;
        while (place < walk->count && walk->gauges[place] != gauges[i])
            place++;
        walk->gauges[place] = gauges[i];
        walk->count += place == walk->count;
    }
}

static void walk_from(struct walk *walk, const struct graph *graph, size_t gauge)
{
    meet(walk, &gauge, 1);
    for (size_t i = 0; i < walk->count; i++) {
        const struct link *link = &graph->links[walk->gauges[i]];
        const struct unit *writer = &graph->units[link->from], *reader = &graph->units[link->to];
        meet(walk, writer->inputs, writer->input_count);
        meet(walk, reader->outputs, reader->output_count);
        meet(walk, writer->outputs, writer->output_count);
        meet(walk, reader->inputs, reader->input_count);
    }
}

static void add_neighbour(struct search_space *space, size_t own, size_t other)
{
    struct search_variable *variable = &space->variables[own];
    bool is_new = other != INDEX_NONE && other != own && !space->variables[other].is_fixed;
    for (size_t i = 0; i < variable->neighbour_count; i++)
        is_new &= variable->neighbours[i] != other;
    if (is_new && variable->neighbour_count < MOST_NEIGHBOURS)
        variable->neighbours[variable->neighbour_count++] = other;
}

void variables_find_neighbours(struct search_space *space, const struct testbench *bench,
                               const size_t *variable_of)
{
    for (size_t gauge = 0; gauge < bench->gauge_count; gauge++) {
        struct walk walk = {0};
        walk_from(&walk, &bench->graph, gauge);
        for (size_t i = 0; variable_of[gauge] != INDEX_NONE && i < walk.count; i++)
            add_neighbour(space, variable_of[gauge], variable_of[walk.gauges[i]]);
    }
}

/* A word keeps its place for the latency, and one cycle more. */
uint64_t variable_too_slow(const struct depth_evaluator *evaluator, size_t gauge, double slack)
{
    const struct testbench *bench = evaluator->bench;
    const struct run_result *reference = &evaluator->references[0];
    if (slack == SLACK_ANY || !reference->gauges[gauge].words_out)
        return 0;
    double cycles = (double)reference->gauges[gauge].cycles * (1 + slack / 100),
           depth = (double)(reference->gauges[gauge].words_out - 1) *
                   (double)(bench->gauges[gauge].latency + 1) / cycles;
    return depth > 1 ? MIN((uint64_t)ceil(depth) - 1, bench->gauges[gauge].latency) : 0;
}

uint64_t variable_reach(const struct depth_evaluator *evaluator, size_t gauge)
{
    enum { LEAST_REACH = 1 << 14, MOST_REACH = 1 << 24 };
    uint64_t peak = 0;
    for (size_t i = 0; i < evaluator->bench->stimuli.count; i++)
        peak = MAX(peak, evaluator->references[i].gauges[gauge].peak);
    return MAX(MAX(MIN(2 * words_through(evaluator, gauge), MOST_REACH), peak + 1), LEAST_REACH);
}
