#include "simulate/effects/time_outs.h"

#include "base/number.h"
#include "rtl/signals/counters.h"
#include "simulate/effects/paces.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double SAME_LIMIT = 0.9; /* such as N and N - 1 */

/* A number that some bits may count to, or from. */
struct limit {
    struct bit_span bits;
    double value;
    enum { LIMIT_IS_TESTED, LIMIT_IS_LOADED, LIMIT_IS_WIDTH } kind;
};

/* The constants, and the periods of the bits of counters that are used. The caller frees them. */
static struct limit *list_limits(const struct netlist *netlist, size_t *count)
{
    struct limit *limits = NULL;
    bool *is_counted = mem_alloc(netlist->variable_count, sizeof *is_counted);
    for (size_t i = 0; i < netlist->variable_count; i++)
        is_counted[i] = is_design_counter(netlist, netlist_whole(netlist, i));
    for (const struct flow *flow = netlist->flows; flow < netlist->flows + netlist->flow_count;
         flow++) {
        double compared = counter_compared_limit(netlist, flow);
        if (compared > 0)
            *ARRAY_PUSH(limits, *count) = (struct limit){flow->from, compared, LIMIT_IS_TESTED};
        if (is_counted[flow->from.variable] && (flow->kind != FLOW_COPY || flow->from.width == 1))
            *ARRAY_PUSH(limits, *count) = (struct limit){
                flow->from, counter_period(netlist, flow->from),
                flow->from.width == 1 || (flow->operations & OPERATION_REDUCE) ? LIMIT_IS_TESTED
                                                                               : LIMIT_IS_WIDTH};
    }
    for (const struct constant_load *load = netlist->loads;
         load < netlist->loads + netlist->load_count; load++)
        if (counter_loaded_limit(netlist, load) > 0)
            *ARRAY_PUSH(limits, *count) =
                (struct limit){load->to, counter_loaded_limit(netlist, load), LIMIT_IS_LOADED};
    free(is_counted);
    return limits;
}

/* The same in both designs. */
static uint64_t name_key(const struct netlist *netlist, size_t variable)
{
    const char *name = netlist->variables[variable].name,
               *path = netlist->scopes[netlist->variables[variable].scope].path;
    return hash_bytes(name, strlen(name), hash_bytes(path, strlen(path), 0));
}

static uint64_t limit_key(const struct netlist *netlist, struct limit limit)
{
    return hash_bytes(&limit.value, sizeof limit.value, name_key(netlist, limit.bits.variable));
}

/* A count grows by a bit or two, where a bit for each entry doubles. */
static bool has_bit_for_each_entry(uint64_t width_before, uint64_t width)
{
    return width > width_before + MAX(width_before / 2, 4);
}

/* What the design has at the lower value. */
struct lower_design {
    struct index names, limits;
    uint64_t *widths; /* for each name */
};

static struct lower_design list_lower(const struct netlist *low)
{
    struct lower_design lower = {.widths = mem_alloc(low->variable_count, sizeof(uint64_t))};
    size_t count = 0;
    struct limit *limits = list_limits(low, &count);
    for (size_t i = 0; i < low->variable_count; i++) {
        uint64_t key = name_key(low, i),
                 *width = &lower.widths[index_add_bytes(&lower.names, &key, sizeof key)];
        *width = MAX(*width, low->variables[i].width);
    }
    for (size_t i = 0; i < count; i++)
        index_add_bytes(&lower.limits, &(uint64_t){limit_key(low, limits[i])}, sizeof(uint64_t));
    free(limits);
    return lower;
}

/* 0 if it had no such variable. */
static uint64_t lower_width(const struct lower_design *lower, const struct netlist *high,
                            size_t variable)
{
    uint64_t key = name_key(high, variable);
    size_t twin = index_find_bytes(&lower->names, &key, sizeof key);
    return twin == INDEX_NONE || variable_is_ours(high, variable) ? 0 : lower->widths[twin];
}

static void note_count(struct changed_counts *counts, struct changed_count count)
{
    if (count.cycles > 0)
        *ARRAY_PUSH(counts->items, counts->count) = count;
}

struct changed_counts time_outs_find(const struct testbench *bench, const struct netlist *low,
                                     const struct netlist *high)
{
    struct changed_counts counts = {0};
    struct pace_survey *survey = pace_survey_open(bench, high);
    struct lower_design lower = list_lower(low);
    size_t count = 0;
    struct limit *limits = list_limits(high, &count);
    for (const struct limit *limit = limits; limit < limits + count; limit++) {
        const struct netlist_variable *signal = &high->variables[limit->bits.variable];
        uint64_t key = limit_key(high, *limit),
                 width = lower_width(&lower, high, limit->bits.variable);
        size_t known = lower.limits.count;
        if (index_add_bytes(&lower.limits, &key, sizeof key) != known || !width ||
            has_bit_for_each_entry(width, signal->width))
            continue;
        struct pace pace = pace_of(survey, limit->bits, limit->kind == LIMIT_IS_LOADED);
        note_count(&counts, (struct changed_count){limit->value * pace.cycles, signal,
                                                   pace.is_of_time, limit->kind == LIMIT_IS_WIDTH});
    }
    /* A shift register counts too. */
    for (size_t i = 0; i < high->variable_count; i++) {
        const struct netlist_variable *signal = &high->variables[i];
        uint64_t width = signal->is_clocked && !signal->entries ? lower_width(&lower, high, i) : 0;
        if (!width || !has_bit_for_each_entry(width, signal->width))
            continue;
        struct pace pace = pace_of_shift_register(survey, netlist_whole(high, i));
        note_count(&counts, (struct changed_count){pace.cycles * (double)signal->width, signal,
                                                   .is_of_time = pace.is_of_time});
    }
    free(limits);
    free(lower.widths);
    index_free(&lower.names);
    index_free(&lower.limits);
    pace_survey_close(survey);
    return counts;
}

bool count_may_be_time_out(struct changed_count count, uint64_t entries)
{
    return count.is_of_time ||
           count.cycles > 2 * (double)number_round_up_to_power_of_two(entries + 1);
}

/* A counter's width and its limit are one time-out. */
static bool only_makes_room(struct changed_counts counts, struct changed_count width,
                            uint64_t entries)
{
    enum { MOST_ROOM = 4 };
    bool does = false;
    for (const struct changed_count *limit = counts.items;
         width.is_width && limit < counts.items + counts.count; limit++)
        does |= !limit->is_width && count_may_be_time_out(*limit, entries) &&
                (limit->signal == width.signal ||
                 (limit->cycles <= width.cycles && width.cycles <= MOST_ROOM * limit->cycles));
    return does;
}

void setting_find_time_out(const struct testbench *bench, struct depth_setting *setting,
                           const struct netlist *low, const struct netlist *high)
{
    struct changed_counts counts = time_outs_find(bench, low, high);
    struct changed_count longest = {0};
    double shortest = INFINITY;
    uint64_t entries = 0;
    for (size_t i = 0; i < setting->fifo_count; i++)
        entries = MAX(entries, setting->fifos[i].entries[1]);
    for (size_t i = 0; entries && i < counts.count; i++) {
        if (!count_may_be_time_out(counts.items[i], entries) ||
            only_makes_room(counts, counts.items[i], entries))
            continue;
        longest = counts.items[i].cycles > longest.cycles ? counts.items[i] : longest;
        shortest = fmin(shortest, counts.items[i].cycles);
    }
    free(counts.items);
    if (!longest.signal || setting->other_hardware)
        return;
    setting->timer = mem_format("%s%s%s", high->scopes[longest.signal->scope].path,
                                longest.signal->name[0] ? "." : "", longest.signal->name);
    /* Of two, a pause shows only the first. */
    const char *obstacle = 2 * longest.cycles > PAUSE_FOR_TIMEOUTS
                               ? "is too long for a run to reach"
                           : shortest < SAME_LIMIT * longest.cycles ? "is not the only one"
                                                                    : NULL;
    if (obstacle)
        setting->other_hardware =
            mem_format("a count in %s that may be a time-out, and %s", setting->timer, obstacle);
    else
        setting->time_out = (uint64_t)longest.cycles;
}
