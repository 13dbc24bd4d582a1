/* Describes the settings to the search. All of this only chooses what it tries. */
#include "simulate/size/sizer.h"

#include "simulate/search/cost_steps.h"

#include <stdlib.h>

static uint64_t words_through(const struct sizer *sizer, size_t fifo)
{
    return sizer->answer->peaks[fifo].words_in;
}

/* An arbiter has several inputs too, but gives as many words as they bring together. */
static bool feeds_join(const struct sizer *sizer, size_t fifo)
{
    const struct graph *graph = sizer->design->graph;
    const struct unit *reader = &graph->units[graph->links[fifo].to];
    uint64_t words_in = 0, words_out = 0;
    for (size_t i = 0; i < reader->input_count; i++)
        words_in += words_through(sizer, reader->inputs[i]);
    for (size_t i = 0; i < reader->output_count; i++)
        words_out += words_through(sizer, reader->outputs[i]);
    return reader->input_count > 1 && words_in != words_out;
}

/* The FIFOs that a walk from one has met, the nearest first. */
struct walk {
    size_t fifos[4 * MOST_NEIGHBOURS], count;
};

static void add_to_walk(struct walk *walk, const size_t *fifos, size_t count)
{
    for (size_t i = 0; i < count && walk->count < COUNT_OF(walk->fifos); i++) {
        size_t place = 0;
        while (place < walk->count && walk->fifos[place] != fifos[i])
            place++;
        walk->fifos[place] = fifos[i];
        walk->count += place == walk->count;
    }
}

static void walk_from(struct walk *walk, const struct graph *graph, size_t fifo)
{
    add_to_walk(walk, &fifo, 1);
    for (size_t i = 0; i < walk->count; i++) {
        const struct link *link = &graph->links[walk->fifos[i]];
        const struct unit *writer = &graph->units[link->from], *reader = &graph->units[link->to];
        add_to_walk(walk, writer->inputs, writer->input_count);
        add_to_walk(walk, reader->outputs, reader->output_count);
        add_to_walk(walk, writer->outputs, writer->output_count);
        add_to_walk(walk, reader->inputs, reader->input_count);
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

static void find_neighbours(struct search_space *space, const struct design *design)
{
    size_t *setting_of = mem_alloc(design->fifo_count, sizeof *setting_of);
    for (size_t i = 0; i < design->fifo_count; i++)
        setting_of[i] = INDEX_NONE;
    for (size_t i = 0; i < design->setting_count; i++)
        for (size_t fifo = 0; fifo < design->settings[i].fifo_count; fifo++)
            setting_of[design->settings[i].fifos[fifo].number] = i;
    for (size_t fifo = 0; fifo < design->fifo_count; fifo++) {
        struct walk walk = {0};
        walk_from(&walk, design->graph, fifo);
        for (size_t i = 0; setting_of[fifo] != INDEX_NONE && i < walk.count; i++)
            add_neighbour(space, setting_of[fifo], setting_of[walk.fifos[i]]);
    }
    free(setting_of);
}

/* The greatest depth at which a gauge could not move its words in time, or 0. A word keeps its
 * place for the latency, and one cycle more. */
static uint64_t too_slow(const struct sizer *sizer, size_t fifo, double slack)
{
    uint64_t latency = sizer->design->fifos[fifo].latency;
    double depth = 0;
    for (size_t i = 0; slack != SLACK_ANY && i < sizer_stimuli(sizer); i++) {
        const struct fifo_level *level = &sizer->required[i]->reference.levels[fifo];
        if (level->words_out)
            depth = fmax(depth, (double)(level->words_out - 1) * (double)(latency + 1) /
                                    ((double)level->cycles * (1 + slack / 100)));
    }
    return depth > 1 ? MIN((uint64_t)ceil(depth) - 1, latency) : 0;
}

/* How deep to look for steps of cost: a much deeper FIFO may be a cheaper one. */
static uint64_t reach(const struct sizer *sizer, size_t fifo)
{
    enum { LEAST_REACH = 1 << 14, MOST_REACH = 1 << 24 };
    return MAX(MAX(MIN(2 * words_through(sizer, fifo), MOST_REACH), LEAST_REACH),
               sizer->answer->peaks[fifo].peak + 1);
}

struct one_setting {
    const struct problem *problem;
    size_t number;
};

static double cost_of_one(const void *context, uint64_t value)
{
    const struct one_setting *one = context;
    return problem_cost(one->problem, one->number, value);
}

static double cost_at(const struct search_space *space, size_t number, uint64_t value)
{
    return problem_cost(space->context, number, value);
}

static uint64_t value_for(const struct search_space *space, size_t number, const uint64_t *words,
                          uint64_t spare)
{
    const struct problem *problem = space->context;
    const struct depth_setting *setting = &problem->design->settings[number];
    uint64_t value = setting->fifo_count ? 0 : UINT32_MAX;
    for (const struct setting_fifo *fifo = setting->fifos;
         fifo < setting->fifos + setting->fifo_count; fifo++)
        value = MAX(value, setting_value_for(setting, fifo, words[fifo->number] + spare));
    return ladder_nearest(&space->variables[number].ladder, value);
}

/* One of the user's own with no known cost, or none that the device can pay, keeps all its values.
 */
static bool choose_ladder(const struct sizer *sizer, size_t number, uint64_t most_wanted,
                          struct ladder *ladder, struct error *err)
{
    const struct depth_setting *setting = &sizer->design->settings[number];
    bool has_steps = most_wanted && sizer->goal->cost == COST_FPGA && !setting->is_fixed;
    if (has_steps)
        *ladder = cost_steps(&setting->ladder, most_wanted, cost_of_one,
                             &(struct one_setting){sizer->problem, number});
    if (ladder->count)
        return true;
    *ladder = setting->ladder;
    ladder->list = mem_duplicate(ladder->list, ladder->count, sizeof *ladder->list);
    return !has_steps || !setting->is_exact ||
           error_at(err, sizer->design->config_path, 0,
                    "at every depth, %s needs a kind of memory of which [device] has none; raise "
                    "that count",
                    design_setting_name(sizer->design, setting));
}

static bool describe(const struct sizer *sizer, size_t number, double slack,
                     struct search_variable *variable, struct error *err)
{
    const struct design *design = sizer->design;
    const struct depth_setting *setting = &design->settings[number];
    uint64_t most_wanted = 0;
    variable->is_fixed = setting->is_fixed;
    variable->is_logarithm = setting->is_logarithm;
    for (const struct setting_fifo *fifo = setting->fifos;
         fifo < setting->fifos + setting->fifo_count; fifo++) {
        const struct design_fifo *own = &design->fifos[fifo->number];
        uint64_t full_rate = MAX(own->latency, 1) + 1;
        variable->weight +=
            (double)own->described.width * (double)words_through(sizer, fifo->number);
        variable->feeds_join |= design->graph && feeds_join(sizer, fifo->number);
        variable->full_rate =
            MAX(variable->full_rate,
                setting->is_exact ? full_rate : setting_value_for(setting, fifo, full_rate));
        if (setting->is_exact)
            variable->too_slow = MAX(variable->too_slow, too_slow(sizer, fifo->number, slack));
        most_wanted =
            MAX(most_wanted, setting_value_for(setting, fifo, reach(sizer, fifo->number)));
    }
    return choose_ladder(sizer, number, most_wanted, &variable->ladder, err);
}

bool sizer_open_space(const struct sizer *sizer, double slack, struct search_space *space,
                      struct error *err)
{
    size_t count = sizer->design->setting_count;
    *space = (struct search_space){mem_alloc(count, sizeof *space->variables),
                                   count,
                                   cost_at,
                                   value_for,
                                   sizer->problem,
                                   goal_limit(sizer->goal, &sizer->required[0]->reference, slack)};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = describe(sizer, i, slack, &space->variables[i], err);
    if (sizer->design->graph)
        find_neighbours(space, sizer->design);
    return ok;
}

void sizer_close_space(struct search_space *space)
{
    for (size_t i = 0; i < space->count; i++)
        free(space->variables[i].ladder.list);
    free(space->variables);
}
