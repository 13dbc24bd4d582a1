/* Moves the words of a dear FIFO to its neighbours, upstream or down, if they are cheaper there. */
#include "simulate/search/search_state.h"

#include "base/memory.h"

#include <stdlib.h>

static const double LEAST_SHARE_OF_COST = 0.1;

bool search_is_worth_exchange(const struct search *search, size_t variable)
{
    const struct search_variable *described = &search->space->variables[variable];
    uint64_t value = search->values[variable],
             least = ladder_nearest(&described->ladder, described->full_rate);
    return described->neighbour_count && value > least &&
           search_cost_of(search, variable, value) - search_cost_of(search, variable, least) >=
               LEAST_SHARE_OF_COST * search_cost(search->space, search->values);
}

/* Gives whether any had less room than at the start. */
static bool open_neighbours(struct search *search, const struct search_variable *variable)
{
    bool any = false;
    for (size_t i = 0; i < variable->neighbour_count; i++) {
        size_t neighbour = variable->neighbours[i];
        any |= search->values[neighbour] != search->plan->start[neighbour];
        search->values[neighbour] = search->plan->start[neighbour];
        search->beliefs[neighbour] = (struct search_belief){0};
    }
    return any;
}

/* If the neighbours that are not done went as low as they can. */
static double least_cost(const struct search *search, const struct search_variable *variable,
                         const bool *is_done)
{
    uint64_t *values = mem_duplicate(search->values, search->space->count, sizeof *values);
    for (size_t i = 0; i < variable->neighbour_count; i++) {
        const struct search_variable *neighbour =
            &search->space->variables[variable->neighbours[i]];
        if (!is_done[i])
            values[variable->neighbours[i]] =
                ladder_nearest(&neighbour->ladder, neighbour->too_slow + 1);
    }
    double cost = search_cost(search->space, values);
    free(values);
    return cost;
}

/* The heaviest first, as in the descent. False as soon as they cannot come in below that cost. */
static bool lower_neighbours(struct search *search, const struct search_variable *variable,
                             double cost)
{
    const struct search_variable *all = search->space->variables;
    bool is_done[MOST_NEIGHBOURS] = {false};
    for (size_t round = 0; round < variable->neighbour_count; round++) {
        size_t next = 0;
        for (size_t i = 1; i < variable->neighbour_count; i++)
            if (!is_done[i] && (is_done[next] || all[variable->neighbours[i]].weight >
                                                     all[variable->neighbours[next]].weight))
                next = i;
        is_done[next] = true;
        search_descend(search, variable->neighbours[next], false);
        if (least_cost(search, variable, is_done) >= cost)
            return false;
    }
    return true;
}

void search_exchange(struct search *search, size_t variable)
{
    const struct search_variable *described = &search->space->variables[variable];
    struct search moved;
    search_copy(&moved, search);
    moved.beliefs[variable] = (struct search_belief){0};
    uint64_t below = search_step_below(described, search->values[variable]);
    bool is_cheaper = open_neighbours(&moved, described) &&
                      search_try_value(&moved, variable, below, 0.3).has_passed;
    if (is_cheaper) {
        search_descend(&moved, variable, false);
        is_cheaper =
            lower_neighbours(&moved, described, search_cost(search->space, search->values)) &&
            search_confirm(&moved);
    }
    search_close(is_cheaper ? search : &moved);
    if (is_cheaper)
        *search = moved;
}
