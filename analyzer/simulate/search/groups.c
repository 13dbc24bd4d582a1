/* Lowers many variables in one trial, those that save the most first. A group that fails is halved
 * until one variable is left to blame. */
#include "simulate/search/search_state.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_SHARE_SAVED = 0.004;

/* A long step that is likely to pass; 0 if there is none. */
static uint64_t long_step_down(const struct search *search, size_t variable)
{
    const struct search_variable *described = &search->space->variables[variable];
    uint64_t high = search->values[variable], too_low = search->beliefs[variable].too_low,
             low = MAX(too_low + 1, described->full_rate);
    double middle = sqrt((double)low * (double)high);
    if (described->feeds_join && !too_low)
        middle = (double)high / 2;
    uint64_t value = MIN(ladder_nearest(&described->ladder, (uint64_t)middle),
                         search_step_below(described, high));
    return value >= low ? value : 0;
}

/* A FIFO before a join seldom goes much below its peak, and that falls with the others. */
static double expected_saving(const struct search *search, size_t variable)
{
    uint64_t value = long_step_down(search, variable);
    double saving = value ? search_cost_of(search, variable, search->values[variable]) -
                                search_cost_of(search, variable, value)
                          : 0;
    return search->space->variables[variable].feeds_join || search->beliefs[variable].too_low
               ? saving / 4
               : saving;
}

static size_t count_suspects(const struct search *search)
{
    size_t count = 0;
    for (size_t i = 0; i < search->space->count; i++)
        count += search->beliefs[i].is_suspect;
    return count;
}

/* Lowers them in `trial`, and gives how many they are. */
static size_t choose_group(struct search *search, uint64_t *trial)
{
    size_t suspects = count_suspects(search), size = 0,
           most = suspects ? suspects / 2 : search->group_size;
    double least = suspects ? 0 : LEAST_SHARE_SAVED * search_cost(search->space, search->values);
    search_begin_stage(search, SEARCH_GROUPING, expected_saving);
    for (size_t i = 0; i < search->order_count && size < most; i++) {
        size_t variable = search->order[i];
        bool is_risky = search->space->variables[variable].feeds_join;
        if (expected_saving(search, variable) <= (size ? least / 4 : least))
            break;
        if (suspects ? !search->beliefs[variable].is_suspect : is_risky && size)
            continue;
        trial[variable] = long_step_down(search, variable);
        size++;
        if (is_risky)
            break;
    }
    return size;
}

/* One that never filled had no part in the failure. */
static void blame_group(struct search *search, const uint64_t *trial, const uint64_t *peaks)
{
    const struct search_space *space = search->space;
    for (size_t i = 0; i < space->count; i++)
        search->beliefs[i].is_suspect = trial[i] != search->values[i] &&
                                        (!peaks || space->value_for(space, i, peaks, 1) > trial[i]);
    for (size_t i = 0; !count_suspects(search) && i < space->count; i++)
        if (trial[i] != search->values[i])
            search->beliefs[i].too_low = trial[i];
}

static void blame_if_only_suspect(struct search *search)
{
    for (size_t i = 0; i < search->space->count; i++)
        search->beliefs[i].is_suspect = search->beliefs[i].is_suspect && long_step_down(search, i);
    for (size_t i = 0; count_suspects(search) == 1 && i < search->space->count; i++)
        if (search->beliefs[i].is_suspect)
            search->beliefs[i] = (struct search_belief){.too_low = long_step_down(search, i)};
}

bool search_lower_group(struct search *search)
{
    size_t count = search->space->count;
    uint64_t *trial = mem_duplicate(search->values, count, sizeof *trial);
    bool is_new = count_suspects(search) == 0;
    size_t size = choose_group(search, trial);
    if (size) {
        uint64_t *before = mem_duplicate(search->values, count, sizeof *before);
        struct search_outcome outcome = search_try(search, trial, 0.5);
        for (size_t i = 0; outcome.has_passed && i < count; i++)
            search->beliefs[i].is_suspect &= trial[i] == before[i];
        if (outcome.has_passed)
            search_tighten(search->space, search->values, search->seen.peaks);
        else
            blame_group(search, trial, outcome.peaks);
        if (is_new && size > 1)
            search->group_size = outcome.has_passed ? 2 * size : MAX(size / 2, 2);
        blame_if_only_suspect(search);
        free(before);
    }
    free(trial);
    return size > 0;
}
