#include "rtl/signals/held_levels.h"

#include "rtl/signals/follower.h"

/* A wire between a sum and its register may be written after it is read. */
enum { MOST_WIRES = 4 };

static struct follower follower_open_at(const struct netlist *netlist, size_t input, bool level)
{
    return follower_open(netlist, &(struct held_bit){{input, 0, 1}, level}, 1);
}

/* The registers that are constant at one level, and not at the other. */
static size_t count_held(const struct follower *one, const struct follower *other)
{
    size_t count = 0;
    for (size_t i = 0; i < one->netlist->variable_count; i++)
        count += one->netlist->variables[i].is_clocked && one->levels[i].kind != VARIES &&
                 other->levels[i].kind == VARIES;
    return count;
}

bool reset_level_by_use(const struct netlist *netlist, size_t input, bool *is_low)
{
    struct follower low = follower_open_at(netlist, input, false),
                    high = follower_open_at(netlist, input, true);
    size_t held_low = 0, held_high = 0, top = netlist->variables[input].instance;
    for (uint64_t pass = 0, before = 1, after = 0; pass < MOST_PASSES && after != before; pass++) {
        before = after;
        after = follower_take_pass(&low, top) + follower_take_pass(&high, top);
        held_low = count_held(&low, &high);
        held_high = count_held(&high, &low);
        if (MAX(held_low, held_high) > 2 * MIN(held_low, held_high) + MOST_STAGES)
            break; /* more than a synchroniser could explain */
    }
    follower_close(&low);
    follower_close(&high);
    bool is_clear = MAX(held_low, held_high) > 2 * MIN(held_low, held_high);
    *is_low = is_clear ? held_low > held_high : *is_low;
    return is_clear;
}

bool *registers_loaded_at_level(const struct netlist *netlist, size_t input, bool level)
{
    struct follower follower = follower_open_at(netlist, input, level);
    follower_settle(&follower);
    follower.is_loaded = mem_alloc(netlist->variable_count, sizeof(bool));
    follower_take_pass(&follower, 0);
    follower_close(&follower);
    return follower.is_loaded;
}

void registers_mark_stepping(const struct netlist *netlist, const struct held_bit *held,
                             size_t held_count, bool *is_stepping)
{
    struct follower follower = follower_open(netlist, held, held_count);
    follower_settle(&follower);
    follower.is_computed = is_stepping;
    for (size_t pass = 0; pass <= MOST_WIRES; pass++)
        follower_take_pass(&follower, 0);
    follower_close(&follower);
}

bool counter_runs_down(const struct netlist *netlist, const struct held_bit *held,
                       size_t held_count, size_t counter)
{
    struct follower follower = follower_open(netlist, held, held_count);
    follower_settle(&follower);
    /* No edge passes, so this holds from the count's first cycle on. */
    for (size_t pass = 0; pass <= MOST_WIRES; pass++) {
        follower.levels[counter] = follower.next[counter] = (struct level){.count = COUNT_RUNNING};
        follower_follow_instance(&follower, netlist->variables[counter].instance);
    }
    bool does = follower.next[counter].count == COUNT_STEPPED;
    follower_close(&follower);
    return does;
}
