#include "simulate/harness/time_outs.h"

#include "base/number.h"
#include "rtl/netlist/counters.h"
#include "rtl/netlist/types.h"
#include "rtl/netlist/walk.h"
#include "simulate/harness/variant_fifos.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The allowance for a unit that is not known: of a pointer or a level, which may count bytes, and
 * of a count that is scaled before it is compared. */
enum { MOST_COUNTS_PER_WORD = 64, UNKNOWN_SCALE = MOST_COUNTS_PER_WORD };

/* A number that some bits may count to, or from. */
struct limit {
    struct bit_span bits;
    double value;
    bool is_loaded; /* so it may only be passed on */
};

/* What passes a FIFO's pins, or a stream's, follows the traffic, and not the time. */
enum border { BORDER_NONE, BORDER_TRAFFIC, BORDER_RESET };

enum role { ROLE_NO_COUNTER, ROLE_WORDS, ROLE_TIMER, ROLE_PRESCALER };

struct survey {
    const struct netlist *netlist;
    enum border *border; /* for each variable */
    struct index known;  /* the spans that have their roles */
    enum role *roles;
};

/* The bits that are counted together with that one, which a struct or an array has beside others.
 */
static struct bit_span counted_field(const struct netlist *netlist, struct bit_span bits)
{
    const size_t *start = &netlist->readers.starts[bits.variable];
    struct bit_span field = bits;
    for (size_t i = start[0]; i < start[1]; i++) {
        const struct flow *flow = &netlist->flows[netlist->readers.flows[i]];
        if (flow->is_computed && !flow->test && flow->from.low < field.low &&
            spans_overlap(flow->from, bits))
            field = flow->from;
    }
    return field;
}

/* The counts after which the lowest of those bits changes. */
static double weight_of(const struct netlist *netlist, struct bit_span bits)
{
    return ldexp(1, (int)MIN(bits.low - counted_field(netlist, bits).low, 64));
}

static double period_of(const struct netlist *netlist, struct bit_span bits)
{
    return ldexp(weight_of(netlist, bits),
                 (int)MIN(MIN(bits.width, netlist->variables[bits.variable].width), 64));
}

/* An integer with its highest bit set is negative, or a mask. */
static bool may_be_count(const struct netlist *netlist, const struct ast_node *constant)
{
    uint64_t value, bits = node_bits(netlist->tree, constant);
    return node_constant(constant, &value) && value &&
           (bits < 32 || !(value >> (MIN(bits, 64) - 1)));
}

/* Our gauges and probes count cycles, and the design does not see that. */
static bool is_ours(const struct netlist *netlist, size_t variable)
{
    const char *module = netlist_module_name(netlist, netlist->variables[variable].instance);
    return strcmp(module, "fifo_gauge") == 0 || strcmp(module, "fifo_probe") == 0;
}

static bool is_counter(const struct netlist *netlist, struct bit_span bits)
{
    return netlist->variables[bits.variable].is_clocked && bits.width > 1 &&
           !is_ours(netlist, bits.variable) && span_is_counter(netlist, bits);
}

static double scale_of(unsigned operations)
{
    return operations & (OPERATION_MULTIPLY | OPERATION_SHIFT) ? UNKNOWN_SCALE : 1;
}

/* 0 if it is compared with none that may be a count. */
static double compared_limit(const struct netlist *netlist, const struct flow *flow)
{
    const struct ast_node *constant = flow_comparand(flow);
    uint64_t value;
    return constant && may_be_count(netlist, constant) && node_constant(constant, &value)
               ? (double)value * weight_of(netlist, flow->from) * scale_of(flow->operations)
               : 0;
}

/* The constants, and the periods of the bits of counters that are used. The caller frees them. */
static struct limit *list_limits(const struct netlist *netlist, size_t *count)
{
    struct limit *limits = NULL;
    bool *is_counted = mem_alloc(netlist->variable_count, sizeof *is_counted);
    for (size_t i = 0; i < netlist->variable_count; i++)
        is_counted[i] = is_counter(netlist, netlist_whole(netlist, i));
    for (const struct flow *flow = netlist->flows; flow < netlist->flows + netlist->flow_count;
         flow++) {
        if (compared_limit(netlist, flow) > 0)
            *ARRAY_PUSH(limits, *count) =
                (struct limit){flow->from, compared_limit(netlist, flow), false};
        if (is_counted[flow->from.variable] && (flow->kind != FLOW_COPY || flow->from.width == 1))
            *ARRAY_PUSH(limits, *count) =
                (struct limit){flow->from, period_of(netlist, flow->from), false};
    }
    for (const struct constant_load *load = netlist->loads;
         load < netlist->loads + netlist->load_count; load++)
        if (may_be_count(netlist, load->constant))
            *ARRAY_PUSH(limits, *count) = (struct limit){
                load->to, (double)load->value * scale_of(load->operations & OPERATION_MULTIPLY),
                true};
    free(is_counted);
    return limits;
}

/* A reset with the nets that are wired to it, so that a counter which stretches it paces nothing.
 */
static void mark_pin(struct survey *survey, size_t instance, const char *name, enum border border)
{
    struct walk walk = {.netlist = survey->netlist, .is_backward = true};
    struct bit_span pin;
    if (!name || !netlist_find_signal(survey->netlist, instance, name, &pin))
        return;
    survey->border[pin.variable] = border;
    walk_add(&walk, pin);
    for (struct step step; border == BORDER_RESET && walk_next(&walk, &step);) {
        if (step.flow->kind != FLOW_COPY || step.flow->is_clocked)
            continue;
        survey->border[step.far.variable] = border;
        walk_add(&walk, step.far);
    }
    walk_free(&walk);
}

static void mark_fifo_pins(struct survey *survey, const struct testbench *bench)
{
    for (size_t i = 0; i < survey->netlist->variable_count; i++)
        survey->border[i] = is_ours(survey->netlist, i) ? BORDER_TRAFFIC : BORDER_NONE;
    for (size_t gauge = 0; gauge < bench->gauge_count; gauge++) {
        const struct fifo_ports *ports = bench->gauges[gauge].ports;
        size_t instance = fifo_instance(bench, gauge, survey->netlist);
        if (instance == INDEX_NONE)
            continue;
        for (enum pin pin = 0; ports && pin < PIN_COUNT; pin++)
            mark_pin(survey, instance, ports->pins[pin],
                     pin == PIN_RESET || pin == PIN_OUT_RESET ? BORDER_RESET : BORDER_TRAFFIC);
        for (size_t i = 0; ports && i < ports->in_data.count; i++)
            mark_pin(survey, instance, ports->in_data.items[i], BORDER_TRAFFIC);
        if (!ports)
            mark_pin(survey, instance, "rst", BORDER_RESET);
    }
}

/* A FIFO with no module has no pins, so only these show that its pointers follow the traffic. */
static void mark_streams(struct survey *survey, const struct testbench *bench)
{
    const struct port_map *map = &bench->port_map;
    for (size_t i = 0; i < 2 * map->stream_count; i++) {
        struct bits pin = i % 2 ? map->streams[i / 2].ready : map->streams[i / 2].valid;
        if (pin.width)
            mark_pin(survey, 0,
                     bench->netlist.variables[ports_span(map->ports, &bench->netlist, pin).variable]
                         .name,
                     BORDER_TRAFFIC);
    }
}

/* Backwards through anything, or forwards as far as the next counters. */
static bool meets_traffic(const struct survey *survey, struct bit_span counter, bool is_backward)
{
    const struct netlist *netlist = survey->netlist;
    struct walk walk = {.netlist = netlist, .is_backward = is_backward};
    bool meets = false;
    walk_add(&walk, counter);
    for (struct step step; !meets && walk_next(&walk, &step);) {
        if (survey->border[step.far.variable])
            meets = survey->border[step.far.variable] == BORDER_TRAFFIC;
        else if (is_backward || !is_counter(netlist, step.far))
            walk_add(&walk, step.far);
        else
            meets = counter_counts_words(netlist, step.far);
    }
    walk_free(&walk);
    return meets;
}

/* A prescaler runs whatever the words do, or it serves only other timers. */
static enum role role_of(struct survey *survey, struct bit_span bits)
{
    const struct netlist *netlist = survey->netlist;
    if (!netlist->variables[bits.variable].is_clocked)
        return ROLE_NO_COUNTER;
    size_t count = survey->known.count,
           number = index_add_bytes(&survey->known, &bits, sizeof bits);
    if (number < count)
        return survey->roles[number];
    bits = counted_field(netlist, bits);
    enum role role = !is_counter(netlist, bits)            ? ROLE_NO_COUNTER
                     : !meets_traffic(survey, bits, true)  ? ROLE_PRESCALER
                     : counter_counts_words(netlist, bits) ? ROLE_WORDS
                     : meets_traffic(survey, bits, false)  ? ROLE_TIMER
                                                           : ROLE_PRESCALER;
    return *ARRAY_PUSH(survey->roles, count) = role;
}

/* One with no limit only keeps a total. */
static double largest_limit(const struct netlist *netlist, struct bit_span counter)
{
    struct walk walk = {.netlist = netlist};
    double largest = 0;
    walk_add(&walk, counter);
    for (struct step step; walk_next(&walk, &step);)
        largest = fmax(largest, compared_limit(netlist, step.flow));
    walk_free(&walk);
    return largest;
}

/* The longest period of a prescaler that paces those bits, or of a timer that they pace; or 1. */
static double neighbour_period(struct survey *survey, struct bit_span bits, bool is_backward)
{
    const struct netlist *netlist = survey->netlist;
    struct walk walk = {.netlist = netlist, .is_backward = is_backward};
    double longest = 1;
    walk_add(&walk, bits);
    for (struct step step; walk_next(&walk, &step);) {
        if (survey->border[step.far.variable] || spans_overlap(step.far, bits))
            continue;
        enum role role = role_of(survey, step.far);
        if (role == ROLE_NO_COUNTER)
            walk_add(&walk, step.far);
        else if (is_backward && role == ROLE_PRESCALER)
            longest = fmax(longest, period_of(netlist, step.far));
        else if (!is_backward && role != ROLE_WORDS)
            longest = fmax(longest, largest_limit(netlist, step.far));
    }
    walk_free(&walk);
    return longest;
}

/* The cycles for each step of a counter, as far as its neighbours show. Words take no time. */
static double pace_of_counter(struct survey *survey, struct bit_span bits)
{
    enum role role = role_of(survey, bits);
    bits = counted_field(survey->netlist, bits);
    if (role == ROLE_WORDS || counter_counts_words(survey->netlist, bits))
        return 1.0 / MOST_COUNTS_PER_WORD;
    return neighbour_period(survey, bits, true) *
           (role == ROLE_PRESCALER ? neighbour_period(survey, bits, false) : 1);
}

/* Of a limit that lies in a signal of its own, such as a port or a deadline: that of the slowest
 * counter that it is loaded into, or compared with. 0 if it is only passed on, as a status is. */
static double pace_of_signal(struct survey *survey, struct limit limit)
{
    const struct netlist *netlist = survey->netlist;
    struct walk copies = {.netlist = netlist}, beside = {.netlist = netlist, .is_backward = true};
    double pace = limit.is_loaded ? 0 : 1.0 / MOST_COUNTS_PER_WORD;
    walk_add(&copies, limit.bits);
    walk_add(&beside, limit.bits);
    for (struct step step; walk_next(&copies, &step);) {
        if (survey->border[step.far.variable])
            continue;
        if (step.flow->test || step.flow->kind == FLOW_CONDITION) {
            pace = fmax(pace, 1.0 / MOST_COUNTS_PER_WORD);
            walk_add(&beside, step.far);
        } else if (role_of(survey, step.far)) {
            pace = fmax(pace, pace_of_counter(survey, step.far));
        } else {
            walk_add(&copies, step.far);
        }
    }
    for (struct step step; pace > 0 && walk_next(&beside, &step);) {
        if (step.flow->kind == FLOW_CONDITION && !step.flow->test)
            continue;
        if (role_of(survey, step.far))
            pace = fmax(pace, pace_of_counter(survey, step.far));
        else if (step.far.width > 1 && !survey->border[step.far.variable] &&
                 !netlist->variables[step.far.variable].is_clocked)
            walk_add(&beside, step.far);
    }
    walk_free(&copies);
    walk_free(&beside);
    return pace;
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
    return twin == INDEX_NONE || is_ours(high, variable) ? 0 : lower->widths[twin];
}

static void note_count(struct changed_counts *counts, const struct netlist_variable *signal,
                       double cycles)
{
    if (cycles > 0)
        *ARRAY_PUSH(counts->items, counts->count) = (struct changed_count){cycles, signal};
}

struct changed_counts time_outs_find(const struct testbench *bench, const struct netlist *low,
                                     const struct netlist *high)
{
    struct changed_counts counts = {0};
    struct survey survey = {high, .border = mem_alloc(high->variable_count, sizeof(enum border))};
    struct lower_design lower = list_lower(low);
    size_t count = 0;
    struct limit *limits = list_limits(high, &count);
    mark_fifo_pins(&survey, bench);
    mark_streams(&survey, bench);
    for (const struct limit *limit = limits; limit < limits + count; limit++) {
        const struct netlist_variable *signal = &high->variables[limit->bits.variable];
        uint64_t key = limit_key(high, *limit),
                 width = lower_width(&lower, high, limit->bits.variable);
        size_t known = lower.limits.count;
        if (index_add_bytes(&lower.limits, &key, sizeof key) == known && width &&
            !has_bit_for_each_entry(width, signal->width))
            note_count(&counts, signal,
                       limit->value * (role_of(&survey, limit->bits)
                                           ? pace_of_counter(&survey, limit->bits)
                                           : pace_of_signal(&survey, *limit)));
    }
    /* A shift register counts the ticks of a prescaler too. */
    for (size_t i = 0; i < high->variable_count; i++) {
        const struct netlist_variable *signal = &high->variables[i];
        uint64_t width = signal->is_clocked && !signal->entries ? lower_width(&lower, high, i) : 0;
        double pace = width && has_bit_for_each_entry(width, signal->width)
                          ? neighbour_period(&survey, netlist_whole(high, i), true)
                          : 1;
        note_count(&counts, signal, pace > 1 ? pace * (double)signal->width : 0);
    }
    free(limits);
    free(lower.widths);
    index_free(&lower.names);
    index_free(&lower.limits);
    free(survey.border);
    free(survey.roles);
    index_free(&survey.known);
    return counts;
}

bool count_may_be_time_out(struct changed_count count, uint64_t entries)
{
    return count.cycles > 2 * (double)number_round_up_to_power_of_two(entries + 1);
}
