#include "rtl/netlist/types.h"
#include "rtl/pin_names.h"
#include "rtl/signals/walk.h"
#include "rtl/topology/survey.h"
#include "rtl/vitis.h"

#include <stdlib.h>

static const char VALID[] = "valid|vld";
static const char HANDSHAKE[] = "valid|vld|ready|rdy|empty|full|push|pop|req|ack|stb|strobe|"
                                "(^|_)(v|r|en|we|wr|rd|write|read|go)(_|$)";
/* HLS processes start and end each other by these, which says nothing of where words go. */
static const char BLOCK_CONTROL[] =
    "^(ap_(start|ready|done|continue|idle)|start_(write|full_n|out))$";
enum { MOST_STEPS = 50000000 };

/* The signal of an end that lies in some variable. */
struct pin_of_end {
    size_t end, next; /* the second is another in the same variable, plus 1 */
    enum channel channel;
    struct bit_span span;
};

enum gate { GATE_NOT_SEEN, GATE_OPEN, GATE_SIDEBAND, GATE_RESET, GATE_CONTROL };

struct follower {
    struct survey *survey;
    struct pin_of_end *pins;
    size_t pin_count;
    size_t *first_pins; /* for each variable, plus 1 */
    enum gate *gates;   /* for each variable */
    struct index names; /* of variables, for the next two */
    struct name_kind {
        bool is_reset, is_valid, is_handshake, is_control;
    } * name_kinds;
    uint64_t steps;
};

static struct name_kind kind_of_name(struct follower *follower, const char *name)
{
    size_t count = follower->names.count, number = index_add(&follower->names, name);
    if (number == count)
        *ARRAY_PUSH(follower->name_kinds, count) = (struct name_kind){
            pin_is_usual_reset(name), pin_name_matches(VALID, name),
            pin_name_matches(HANDSHAKE, name), pin_name_matches(BLOCK_CONTROL, name)};
    return follower->name_kinds[number];
}

/* Where a block calls some input a valid, its inputs with other names carry no handshake. */
static bool is_sideband(struct follower *follower, const struct netlist_variable *variable)
{
    const struct netlist_instance *owner =
        &follower->survey->netlist->instances[variable->instance];
    if (variable->direction != DIRECTION_INPUT || type_is_record(variable->type) ||
        follower->survey->blocks[variable->instance] != variable->instance ||
        kind_of_name(follower, variable->name).is_handshake)
        return false;
    for (size_t i = 0; i < owner->port_count; i++)
        if (owner->ports[i].direction == DIRECTION_INPUT &&
            kind_of_name(follower, owner->ports[i].name).is_valid)
            return true;
    return false;
}

static bool is_block_control(struct follower *follower, const struct netlist_variable *variable)
{
    return variable->direction != DIRECTION_NONE &&
           follower->survey->blocks[variable->instance] == variable->instance &&
           kind_of_name(follower, variable->name).is_control;
}

static enum gate gate_of(struct follower *follower, size_t number)
{
    const struct netlist_variable *variable = &follower->survey->netlist->variables[number];
    if (!follower->gates[number])
        follower->gates[number] =
            variable->width == 1 && kind_of_name(follower, variable->name).is_reset ? GATE_RESET
            : is_block_control(follower, variable)                                  ? GATE_CONTROL
            : is_sideband(follower, variable)                                       ? GATE_SIDEBAND
                                                                                    : GATE_OPEN;
    return follower->gates[number];
}

static void list_pins(struct follower *follower)
{
    const struct survey *survey = follower->survey;
    for (size_t end = 0; end < survey->end_count; end++) {
        for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++) {
            const struct signals *signals = &survey->ends[end].signals[channel];
            for (size_t i = 0; i < signals->count; i++) {
                size_t *first = &follower->first_pins[signals->spans[i].variable];
                *ARRAY_PUSH(follower->pins, follower->pin_count) =
                    (struct pin_of_end){end, *first, channel, signals->spans[i]};
                *first = follower->pin_count;
            }
        }
    }
}

static void add_arrival(struct end *end, size_t other, enum channel channel)
{
    size_t i = 0;
    while (i < end->arrival_count && end->arrivals[i].end != other)
        i++;
    if (i == end->arrival_count)
        ARRAY_PUSH(end->arrivals, end->arrival_count)->end = other;
    end->arrivals[i].channels |= 1U << channel;
}

static void visit(struct follower *follower, struct end *end, enum channel channel,
                  struct walk *walk, struct bit_span span)
{
    const struct netlist_variable *variable = &follower->survey->netlist->variables[span.variable];
    bool is_of_an_end = false;
    for (size_t at = follower->first_pins[span.variable]; at; at = follower->pins[at - 1].next) {
        const struct pin_of_end *pin = &follower->pins[at - 1];
        follower->steps++;
        if (!spans_overlap(pin->span, span))
            continue;
        is_of_an_end = true;
        if (!walk->is_backward && pin->channel == channel &&
            follower->survey->ends[pin->end].gives != end->gives)
            add_arrival(end, pin->end, channel);
    }
    end->is_gated |= walk->is_backward && channel != CHANNEL_DATA && !is_of_an_end &&
                     variable->instance == 0 && variable->direction == DIRECTION_INPUT;
    walk_add(walk, span);
}

static void note_touch(const struct survey *survey, struct end *end, enum channel channel,
                       const struct step *step)
{
    size_t block = survey->blocks[step->instance],
           key[] = {block, block == INDEX_NONE ? step->flow->process : 0},
           count = end->touched.count, number = index_add_bytes(&end->touched, key, sizeof key);
    if (number == count)
        *ARRAY_PUSH(end->touches, count) =
            (struct touch){.block = block, .scope = step->flow->scope};
    struct touch *touch = &end->touches[number];
    bool has_state = step->flow->is_clocked && channel != CHANNEL_DATA;
    touch->passed |= 1U << channel;
    if (step->flow->kind != FLOW_COPY || step->flow->is_clocked)
        touch->changed |= 1U << channel;
    touch->has_state |= has_state;
    touch->has_counter |=
        has_state && channel == CHANNEL_VALID && !end->gives && step->near.width > 1;
    end->is_gated |= has_state && !is_outgoing(end, channel);
}

/* A start token belongs to the first process whose control answers it. */
static void note_controlled_block(struct end *end, size_t block)
{
    size_t key[] = {block, 0}, count = end->touched.count;
    unsigned both = 1U << CHANNEL_VALID | 1U << CHANNEL_READY;
    for (size_t i = 0; i < count; i++)
        if (end->touches[i].block != INDEX_NONE)
            return;
    index_add_bytes(&end->touched, key, sizeof key);
    *ARRAY_PUSH(end->touches, count) =
        (struct touch){.block = block, .passed = both, .changed = both};
}

static void follow(struct follower *follower, struct end *end, enum channel channel)
{
    const struct survey *survey = follower->survey;
    struct walk walk = {survey->netlist, .is_backward = !is_outgoing(end, channel)};
    for (size_t i = 0; i < end->signals[channel].count; i++)
        visit(follower, end, channel, &walk, end->signals[channel].spans[i]);
    for (struct step step; ++follower->steps < MOST_STEPS && walk_next(&walk, &step);) {
        if (survey->places[step.instance] == PLACE_FIFO)
            continue;
        enum gate gate = gate_of(follower, step.far.variable);
        if (gate == GATE_CONTROL && walk.is_backward && channel != CHANNEL_DATA &&
            vitis_is_start_token(end->name))
            note_controlled_block(end, survey->netlist->variables[step.far.variable].instance);
        if (gate == GATE_RESET || gate == GATE_CONTROL ||
            (gate == GATE_SIDEBAND && channel == CHANNEL_VALID) ||
            (channel == CHANNEL_DATA && step.flow->kind == FLOW_CONDITION))
            continue;
        note_touch(survey, end, channel, &step);
        visit(follower, end, channel, &walk, step.far);
    }
    walk_free(&walk);
}

bool survey_follow(struct survey *survey)
{
    size_t variables = survey->netlist->variable_count;
    struct follower follower = {survey, .first_pins = mem_alloc(variables, sizeof(size_t)),
                                .gates = mem_alloc(variables, sizeof(enum gate))};
    list_pins(&follower);
    for (size_t i = 0; i < survey->end_count && follower.steps < MOST_STEPS; i++)
        for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++)
            follow(&follower, &survey->ends[i], channel);
    free(follower.pins);
    free(follower.first_pins);
    free(follower.gates);
    free(follower.name_kinds);
    index_free(&follower.names);
    return follower.steps < MOST_STEPS;
}
