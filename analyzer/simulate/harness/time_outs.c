#include "simulate/harness/time_outs.h"

#include "base/number.h"
#include "rtl/netlist/types.h"
#include "rtl/netlist/walk.h"
#include "simulate/harness/variant_fifos.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A number that a signal may count to, or from. */
struct limit {
    size_t variable;
    double value;
    bool is_of_width; /* and so no constant in the RTL */
    bool is_loaded;
};

/* What passes a FIFO's pins, or a stream's, follows the traffic, and not the time. */
enum border { BORDER_NONE, BORDER_TRAFFIC, BORDER_RESET };

struct survey {
    const struct netlist *netlist;
    struct limit *limits;
    size_t limit_count;
    /* These three for each variable. */
    bool *is_counter;
    enum border *border;
    double *largest_constant; /* among its limits */
};

/* The bits that are counted together with that one, which a struct or an array has beside others.
 */
static struct bit_span counted_field(const struct netlist *netlist, struct bit_span bits)
{
    const size_t *start = &netlist->readers.starts[bits.variable];
    struct bit_span field = bits;
    for (size_t i = start[0]; i < start[1]; i++) {
        const struct flow *flow = &netlist->flows[netlist->readers.flows[i]];
        if (flow->is_computed && !flow->comparand && flow->from.low < field.low &&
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

static void add_limit(struct survey *survey, struct limit limit)
{
    double *largest = &survey->largest_constant[limit.variable];
    *ARRAY_PUSH(survey->limits, survey->limit_count) = limit;
    *largest = fmax(*largest, limit.is_of_width ? 0 : limit.value);
}

/* Our gauges and probes count cycles, and the design does not see that. */
static bool is_ours(const struct netlist *netlist, size_t variable)
{
    const char *module = netlist_module_name(netlist, netlist->variables[variable].instance);
    return strcmp(module, "fifo_gauge") == 0 || strcmp(module, "fifo_probe") == 0;
}

static void survey_open(struct survey *survey, const struct netlist *netlist)
{
    size_t count = netlist->variable_count;
    *survey = (struct survey){netlist, .is_counter = mem_alloc(count, sizeof(bool)),
                              .border = mem_alloc(count, sizeof(enum border)),
                              .largest_constant = mem_alloc(count, sizeof(double))};
    for (size_t i = 0; i < count; i++)
        survey->is_counter[i] = netlist->variables[i].is_clocked && !is_ours(netlist, i) &&
                                netlist_is_counter(netlist, i);
    for (const struct flow *flow = netlist->flows; flow < netlist->flows + netlist->flow_count;
         flow++) {
        uint64_t value;
        if (flow->comparand && may_be_count(netlist, flow->comparand) &&
            node_constant(flow->comparand, &value))
            add_limit(survey,
                      (struct limit){flow->from.variable,
                                     .value = (double)value * weight_of(netlist, flow->from)});
        if (survey->is_counter[flow->from.variable])
            add_limit(survey, (struct limit){flow->from.variable, period_of(netlist, flow->from),
                                             .is_of_width = true});
    }
    for (const struct constant_load *load = netlist->loads;
         load < netlist->loads + netlist->load_count; load++)
        if (may_be_count(netlist, load->constant))
            add_limit(survey,
                      (struct limit){load->variable, (double)load->value, .is_loaded = true});
}

static void survey_close(struct survey *survey)
{
    free(survey->limits);
    free(survey->is_counter);
    free(survey->border);
    free(survey->largest_constant);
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

/* Backwards through anything, or forwards as far as the next counters, of which a pointer moves
 * words. */
static bool meets_traffic(const struct survey *survey, size_t counter, bool is_backward)
{
    struct walk walk = {.netlist = survey->netlist, .is_backward = is_backward};
    bool meets = false;
    walk_add(&walk, netlist_whole(survey->netlist, counter));
    for (struct step step; !meets && walk_next(&walk, &step);) {
        size_t far = step.far.variable;
        if (survey->border[far])
            meets = survey->border[far] == BORDER_TRAFFIC;
        else if (is_backward || !survey->is_counter[far])
            walk_add(&walk, step.far);
        else
            meets = far != counter && netlist_is_pointer(survey->netlist, far);
    }
    walk_free(&walk);
    return meets;
}

/* It runs whatever the words do, or it serves only other counters. */
static bool is_prescaler(const struct survey *survey, size_t counter)
{
    return !meets_traffic(survey, counter, true) || !meets_traffic(survey, counter, false);
}

/* Counters of which each paces the one before it, or is paced by it. */
struct chain {
    size_t counter, length;
    const struct chain *before;
};

static bool is_in_chain(const struct chain *chain, size_t counter)
{
    return chain && (chain->counter == counter || is_in_chain(chain->before, counter));
}

/* The product of the periods of the prescalers that pace its last counter, or of the counters that
 * this paces. One of the latter with no limit only keeps a total. */
static double chain_period(const struct survey *survey, const struct chain *chain, bool is_backward)
{
    enum { LONGEST_CHAIN = 4 };
    struct walk walk = {.netlist = survey->netlist, .is_backward = is_backward};
    struct index met = {0};
    double longest = 1;
    if (chain->length < LONGEST_CHAIN && (is_backward || is_prescaler(survey, chain->counter)))
        walk_add(&walk, netlist_whole(survey->netlist, chain->counter));
    for (struct step step; walk_next(&walk, &step);) {
        size_t far = step.far.variable, known = met.count;
        if (survey->border[far])
            continue;
        if (!survey->is_counter[far]) {
            walk_add(&walk, step.far);
        } else if (!is_in_chain(chain, far) && index_add_bytes(&met, &far, sizeof far) == known &&
                   (!is_backward || is_prescaler(survey, far))) {
            double period = survey->largest_constant[far];
            if (is_backward && period <= 1)
                period = period_of(survey->netlist, step.far);
            struct chain longer = {far, chain->length + 1, chain};
            longest = fmax(longest, period * chain_period(survey, &longer, is_backward));
        }
    }
    index_free(&met);
    walk_free(&walk);
    return longest;
}

/* A pointer counts words, however slowly they come. */
static double pace_of_counter(const struct survey *survey, size_t counter)
{
    const struct chain alone = {counter, 1, NULL};
    return netlist_is_pointer(survey->netlist, counter)
               ? 1
               : chain_period(survey, &alone, true) * chain_period(survey, &alone, false);
}

/* The cycles for each step towards a limit that lies in a signal of its own, such as a port or a
 * deadline: those of the slowest counter that it is loaded into, or compared with. 0 if it is only
 * passed on, as a status is. */
static double pace_of_signal(const struct survey *survey, struct limit limit)
{
    const struct netlist *netlist = survey->netlist;
    struct walk copies = {.netlist = netlist}, beside = {.netlist = netlist, .is_backward = true};
    double pace = !limit.is_loaded;
    walk_add(&copies, netlist_whole(netlist, limit.variable));
    walk_add(&beside, netlist_whole(netlist, limit.variable));
    for (struct step step; walk_next(&copies, &step);) {
        if (survey->border[step.far.variable])
            continue;
        if (survey->is_counter[step.far.variable]) {
            pace = fmax(pace, pace_of_counter(survey, step.far.variable));
        } else if (step.flow->is_computed || step.flow->kind == FLOW_CONDITION) {
            pace = fmax(pace, 1);
            walk_add(&beside, step.far);
        } else {
            walk_add(&copies, step.far);
        }
    }
    for (struct step step; pace && walk_next(&beside, &step);) {
        if (survey->is_counter[step.far.variable])
            pace = fmax(pace, pace_of_counter(survey, step.far.variable));
        else if (!survey->border[step.far.variable] &&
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
    return hash_bytes(&limit.value, sizeof limit.value, name_key(netlist, limit.variable));
}

/* A count grows by a bit or two, where a bit for each entry doubles. */
static bool has_bit_for_each_entry(uint64_t width_before, uint64_t width)
{
    return width > width_before + MAX(width_before / 2, 4);
}

struct longest_count *time_outs_find(const struct testbench *bench, const struct netlist *low,
                                     const struct netlist *high)
{
    struct longest_count *counts = mem_alloc(high->instance_count, sizeof *counts);
    struct survey survey;
    struct index names = {0}, unchanged = {0};
    uint64_t *widths = mem_alloc(low->variable_count, sizeof *widths), key;
    survey_open(&survey, low);
    for (size_t i = 0; i < low->variable_count; i++) {
        key = name_key(low, i);
        uint64_t *width = &widths[index_add_bytes(&names, &key, sizeof key)];
        *width = MAX(*width, low->variables[i].width);
    }
    for (size_t i = 0; i < survey.limit_count; i++) {
        key = limit_key(low, survey.limits[i]);
        index_add_bytes(&unchanged, &key, sizeof key);
    }
    survey_close(&survey);
    survey_open(&survey, high);
    mark_fifo_pins(&survey, bench);
    mark_streams(&survey, bench);
    for (const struct limit *limit = survey.limits; limit < survey.limits + survey.limit_count;
         limit++) {
        const struct netlist_variable *variable = &high->variables[limit->variable];
        size_t known = unchanged.count;
        key = limit_key(high, *limit);
        if (index_add_bytes(&unchanged, &key, sizeof key) < known || is_ours(high, limit->variable))
            continue;
        key = name_key(high, limit->variable);
        size_t twin = index_find_bytes(&names, &key, sizeof key);
        if (twin == INDEX_NONE || has_bit_for_each_entry(widths[twin], variable->width))
            continue;
        double cycles = limit->value * (survey.is_counter[limit->variable]
                                            ? pace_of_counter(&survey, limit->variable)
                                            : pace_of_signal(&survey, *limit));
        if (cycles > counts[variable->instance].cycles)
            counts[variable->instance] = (struct longest_count){cycles, variable};
    }
    survey_close(&survey);
    index_free(&names);
    index_free(&unchanged);
    free(widths);
    return counts;
}

bool count_may_be_time_out(struct longest_count count, uint64_t entries)
{
    return count.cycles > 2 * (double)number_round_up_to_power_of_two(entries + 1);
}
