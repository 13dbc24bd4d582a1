#include "simulate/effects/paces.h"

#include "rtl/signals/counters.h"
#include "rtl/signals/walk.h"
#include "simulate/effects/at_rest.h"
#include "simulate/effects/variant_fifos.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A pointer or a level may count bytes. */
static const struct pace OF_WORDS = {1.0 / 64, false};

/* What passes a FIFO's pins, or a stream's, follows the traffic, and not the time. */
enum border { BORDER_NONE, BORDER_TRAFFIC, BORDER_RESET };

enum role { ROLE_NO_COUNTER, ROLE_WORDS, ROLE_TIMER, ROLE_PRESCALER };

struct pace_survey {
    const struct testbench *bench;
    const struct netlist *netlist;
    bool *steps_at_rest; /* for each variable; NULL until it is needed */
    enum border *border; /* for each variable */
    struct index known;  /* the spans that have their roles */
    enum role *roles;
};

bool variable_is_ours(const struct netlist *netlist, size_t variable)
{
    const char *module = netlist_module_name(netlist, netlist->variables[variable].instance);
    return strcmp(module, "fifo_gauge") == 0 || strcmp(module, "fifo_probe") == 0;
}

bool is_design_counter(const struct netlist *netlist, struct bit_span bits)
{
    return bits.width > 1 && !variable_is_ours(netlist, bits.variable) &&
           span_is_counter(netlist, bits);
}

/* A reset with the nets that are wired to it, so that a counter which stretches it paces nothing.
 */
static void mark_pin(struct pace_survey *survey, size_t instance, const char *name,
                     enum border border)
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

static void mark_fifo_pins(struct pace_survey *survey, const struct testbench *bench)
{
    for (size_t i = 0; i < survey->netlist->variable_count; i++)
        survey->border[i] = variable_is_ours(survey->netlist, i) ? BORDER_TRAFFIC : BORDER_NONE;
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
static void mark_streams(struct pace_survey *survey, const struct testbench *bench)
{
    const struct port_map *map = &bench->port_map;
    struct bit_span span;
    for (size_t i = 0; i < 2 * map->stream_count; i++)
        if (top_find_pin(bench, i % 2 ? map->streams[i / 2].ready : map->streams[i / 2].valid,
                         survey->netlist, &span))
            survey->border[span.variable] = BORDER_TRAFFIC;
}

/* Backwards through anything, or forwards as far as the next counters. */
static bool meets_traffic(const struct pace_survey *survey, struct bit_span counter,
                          bool is_backward)
{
    const struct netlist *netlist = survey->netlist;
    struct walk walk = {.netlist = netlist, .is_backward = is_backward};
    bool meets = false;
    walk_add(&walk, counter);
    for (struct step step; !meets && walk_next(&walk, &step);) {
        if (survey->border[step.far.variable])
            meets = survey->border[step.far.variable] == BORDER_TRAFFIC;
        else if (is_backward || !is_design_counter(netlist, step.far))
            walk_add(&walk, step.far);
        else
            meets = counter_counts_words(netlist, step.far);
    }
    walk_free(&walk);
    return meets;
}

/* A prescaler runs whatever the words do, or it serves only other timers. */
static enum role role_of(struct pace_survey *survey, struct bit_span bits)
{
    const struct netlist *netlist = survey->netlist;
    if (!netlist->variables[bits.variable].is_clocked)
        return ROLE_NO_COUNTER;
    size_t count = survey->known.count,
           number = index_add_bytes(&survey->known, &bits, sizeof bits);
    if (number < count)
        return survey->roles[number];
    bits = counter_field(netlist, bits);
    enum role role = !is_design_counter(netlist, bits)     ? ROLE_NO_COUNTER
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
        largest = fmax(largest, counter_compared_limit(netlist, step.flow));
    walk_free(&walk);
    return largest;
}

/* The longest period of a prescaler that paces those bits, or of a timer that they pace; or 1. */
static double neighbour_period(struct pace_survey *survey, struct bit_span bits, bool is_backward)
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
            longest = fmax(longest, counter_period(netlist, step.far));
        else if (!is_backward && role != ROLE_WORDS)
            longest = fmax(longest, largest_limit(netlist, step.far));
    }
    walk_free(&walk);
    return longest;
}

static struct pace slower(struct pace one, struct pace other)
{
    return (struct pace){fmax(one.cycles, other.cycles), one.is_of_time || other.is_of_time};
}

/* A real level, or a FIFO's bit for each entry, has a say in which words come out, or when. */
static bool only_raises_flags(const struct pace_survey *survey, struct bit_span bits)
{
    struct walk walk = {.netlist = survey->netlist};
    bool does =
        survey->bench->port_map.stream_count && top_has_same_ports(survey->bench, survey->netlist);
    walk_add(&walk, bits);
    for (struct step step; does && walk_next(&walk, &step);) {
        does = survey->border[step.far.variable] != BORDER_TRAFFIC &&
               !top_is_watched(survey->bench, survey->netlist, step.far, true);
        walk_add(&walk, step.far);
    }
    walk_free(&walk);
    return does;
}

static bool steps_at_rest(struct pace_survey *survey, struct bit_span bits)
{
    if (!survey->steps_at_rest)
        survey->steps_at_rest = registers_stepping_at_rest(survey->bench, survey->netlist);
    return survey->steps_at_rest[bits.variable];
}

/* One that looks like a level may still be a timer, if it has no say in the traffic. */
static bool may_be_timer(const struct pace_survey *survey, struct bit_span bits,
                         struct bit_span limit, bool counts_words)
{
    if (!counts_words && !counter_has_partner(survey->netlist, bits))
        return true;
    return !counter_is_index(survey->netlist, bits) && only_raises_flags(survey, bits) &&
           (spans_overlap(limit, bits) || only_raises_flags(survey, limit));
}

/* `limit` are the bits that hold its limit, or are compared with it. */
static struct pace pace_of_counter(struct pace_survey *survey, struct bit_span bits,
                                   struct bit_span limit)
{
    enum role role = role_of(survey, bits);
    bits = counter_field(survey->netlist, bits);
    bool counts_words = role == ROLE_WORDS || counter_counts_words(survey->netlist, bits),
         is_of_time =
             may_be_timer(survey, bits, limit, counts_words) && steps_at_rest(survey, bits);
    if (counts_words && !is_of_time)
        return OF_WORDS;
    return (struct pace){neighbour_period(survey, bits, true) *
                             (role == ROLE_PRESCALER ? neighbour_period(survey, bits, false) : 1),
                         is_of_time};
}

struct pace pace_of_shift_register(struct pace_survey *survey, struct bit_span bits)
{
    double period = neighbour_period(survey, bits, true);
    bool is_of_time = only_raises_flags(survey, bits);
    return (struct pace){period > 1 || is_of_time ? period : 0, is_of_time};
}

struct pace pace_of(struct pace_survey *survey, struct bit_span bits, bool is_loaded)
{
    if (role_of(survey, bits))
        return pace_of_counter(survey, bits, bits);
    const struct netlist *netlist = survey->netlist;
    struct walk copies = {.netlist = netlist}, beside = {.netlist = netlist, .is_backward = true};
    struct pace pace = is_loaded ? (struct pace){0} : OF_WORDS;
    walk_add(&copies, bits);
    walk_add(&beside, bits);
    for (struct step step; walk_next(&copies, &step);) {
        if (survey->border[step.far.variable])
            continue;
        if (step.flow->test || step.flow->kind == FLOW_CONDITION) {
            pace = slower(pace, OF_WORDS);
            walk_add(&beside, step.far);
        } else if (role_of(survey, step.far)) {
            pace = slower(pace, pace_of_counter(survey, step.far, bits));
        } else {
            walk_add(&copies, step.far);
        }
    }
    for (struct step step; pace.cycles > 0 && walk_next(&beside, &step);) {
        if (step.flow->kind == FLOW_CONDITION && !step.flow->test)
            continue;
        if (role_of(survey, step.far))
            pace = slower(pace, pace_of_counter(survey, step.far, bits));
        else if (step.far.width > 1 && !survey->border[step.far.variable] &&
                 !netlist->variables[step.far.variable].is_clocked)
            walk_add(&beside, step.far);
    }
    walk_free(&copies);
    walk_free(&beside);
    return pace;
}

struct pace_survey *pace_survey_open(const struct testbench *bench, const struct netlist *netlist)
{
    struct pace_survey *survey = mem_alloc(1, sizeof *survey);
    *survey = (struct pace_survey){
        bench, netlist, .border = mem_alloc(netlist->variable_count, sizeof(enum border))};
    mark_fifo_pins(survey, bench);
    mark_streams(survey, bench);
    return survey;
}

void pace_survey_close(struct pace_survey *survey)
{
    free(survey->steps_at_rest);
    free(survey->border);
    free(survey->roles);
    index_free(&survey->known);
    free(survey);
}
