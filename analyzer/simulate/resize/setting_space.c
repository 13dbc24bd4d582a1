#include "simulate/resize/setting_space.h"

#include "simulate/minimize/minimize.h"
#include "simulate/minimize/variables.h"
#include "simulate/search/cost_steps.h"

#include <stdlib.h>

static double cost_at(const void *context, size_t number, uint64_t value)
{
    const struct setting_space *space = context;
    const struct depth_setting *setting = &space->settings->items[number];
    double cost = 0;
    for (const struct setting_fifo *fifo = setting->fifos;
         fifo < setting->fifos + setting->fifo_count; fifo++) {
        struct sized_fifo sized = space->fifos[fifo->gauge];
        sized.depth =
            (uint64_t)MAX((int64_t)setting_capacity(setting, fifo, value) - fifo->extra, 1);
        sized.built_value = setting->has_origin ? value : 0;
        cost += goal_cost(space->evaluator->goal, &sized);
    }
    return cost;
}

static uint64_t value_for(const void *context, size_t number, const uint64_t *words, uint64_t spare)
{
    const struct setting_space *space = context;
    const struct depth_setting *setting = &space->settings->items[number];
    uint64_t value = setting->fifo_count ? 0 : UINT32_MAX;
    for (const struct setting_fifo *fifo = setting->fifos;
         fifo < setting->fifos + setting->fifo_count; fifo++)
        value = MAX(value, setting_value_for(setting, fifo, words[fifo->gauge] + spare));
    return ladder_nearest(&space->space.variables[number].ladder, value);
}

struct one_setting {
    const struct setting_space *space;
    size_t number;
};

static double cost_of_one(const void *context, uint64_t value)
{
    const struct one_setting *one = context;
    return cost_at(one->space, one->number, value);
}

/* A setting with no known cost, or none that the device can pay, keeps all its values. */
static struct ladder ladder_of(const struct setting_space *space, size_t number)
{
    const struct depth_setting *setting = &space->settings->items[number];
    struct ladder ladder = {0};
    uint64_t reach = 0;
    for (const struct setting_fifo *fifo = setting->fifos;
         fifo < setting->fifos + setting->fifo_count; fifo++)
        reach = MAX(
            reach, setting_value_for(setting, fifo, variable_reach(space->evaluator, fifo->gauge)));
    if (reach && space->evaluator->goal->cost == COST_FPGA)
        ladder =
            cost_steps(&setting->ladder, reach, cost_of_one, &(struct one_setting){space, number});
    if (ladder.count)
        return ladder;
    ladder = setting->ladder;
    ladder.list = mem_duplicate(ladder.list, ladder.count, sizeof *ladder.list);
    return ladder;
}

/* A FIFO's memory may hold sidebands beside the data. */
static struct sized_fifo describe_fifo(const struct setting_space *space, size_t gauge)
{
    const struct testbench *bench = space->settings->bench;
    struct sized_fifo fifo = minimize_describe_fifo(space->evaluator, gauge);
    struct netlist_storage storage =
        bench->gauges[gauge].ports
            ? netlist_storage_of(&bench->netlist, bench->gauges[gauge].instance)
            : (struct netlist_storage){0};
    if (storage.entries && storage.bits)
        fifo.width = (storage.bits + storage.entries - 1) / storage.entries;
    return fifo;
}

void setting_space_open(struct setting_space *space, const struct depth_settings *settings,
                        const struct depth_evaluator *evaluator)
{
    const struct testbench *bench = settings->bench;
    size_t *variable_of = mem_alloc(bench->gauge_count, sizeof *variable_of);
    *space = (struct setting_space){{mem_alloc(settings->count, sizeof(struct search_variable)),
                                     settings->count, cost_at, value_for, space},
                                    settings,
                                    evaluator,
                                    mem_alloc(bench->gauge_count, sizeof *space->fifos)};
    for (size_t i = 0; i < bench->gauge_count; i++) {
        variable_of[i] = INDEX_NONE;
        space->fifos[i] = describe_fifo(space, i);
    }
    for (size_t i = 0; i < settings->count; i++) {
        const struct depth_setting *setting = &settings->items[i];
        struct search_variable *variable = &space->space.variables[i];
        variable->ladder = ladder_of(space, i);
        for (const struct setting_fifo *fifo = setting->fifos;
             fifo < setting->fifos + setting->fifo_count; fifo++) {
            variable_of[fifo->gauge] = i;
            variable_note_fifo(variable, evaluator, fifo->gauge);
            variable->full_rate = MAX(
                variable->full_rate,
                setting_value_for(setting, fifo, MAX(bench->gauges[fifo->gauge].latency, 1) + 1));
        }
    }
    variables_find_neighbours(&space->space, bench, variable_of);
    free(variable_of);
}

void setting_space_close(struct setting_space *space)
{
    for (size_t i = 0; i < space->space.count; i++)
        free(space->space.variables[i].ladder.list);
    free(space->space.variables);
    free(space->fifos);
}
