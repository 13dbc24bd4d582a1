#include "rtl/signals/walk.h"
#include "rtl/topology/survey.h"

#include <stdlib.h>
#include <string.h>

static const char *const GAUGE_PORTS[2][CHANNEL_COUNT] = {{"ivld", "irdy", "idat"},
                                                          {"ovld", "ordy", "odat"}};

static void add_span(struct signals *signals, struct bit_span span)
{
    if (span.width)
        *ARRAY_PUSH(signals->spans, signals->count) = span;
}

static bool is_port(const struct netlist *netlist, size_t instance, size_t variable, bool is_output)
{
    const struct netlist_instance *owner = &netlist->instances[instance];
    for (size_t i = 0; i < owner->port_count; i++)
        if (owner->ports[i].variable == variable &&
            owner->ports[i].direction != (is_output ? DIRECTION_INPUT : DIRECTION_OUTPUT))
            return true;
    return false;
}

/* A section may name a signal inside the FIFO, which stands for the ports that it is wired to. */
static void add_ports(const struct netlist *netlist, size_t instance, struct bit_span span,
                      bool is_output, struct signals *signals)
{
    if (is_port(netlist, instance, span.variable, is_output)) {
        add_span(signals, span);
        return;
    }
    struct walk walk = {netlist, .is_backward = !is_output};
    walk_add(&walk, span);
    for (struct step step; walk_next(&walk, &step);) {
        if (step.flow->is_clocked || !netlist_is_within(netlist, step.instance, instance))
            continue;
        if (is_port(netlist, instance, step.far.variable, is_output))
            add_span(signals, step.far);
        else
            walk_add(&walk, step.far);
    }
    walk_free(&walk);
}

static void add_named(const struct netlist *netlist, size_t instance, const char *expression,
                      bool is_output, struct signals *signals)
{
    struct strings names = {0};
    struct bit_span span;
    strings_split(&names, expression ? expression : "", " \t!~&|^(){},=<>?+-*");
    for (size_t i = 0; i < names.count; i++)
        if (netlist_find_signal(netlist, instance, names.items[i], &span))
            add_ports(netlist, instance, span, is_output, signals);
    strings_free(&names);
}

static void add_own_fifo(const struct netlist *netlist, const struct topology_fifo *fifo,
                         struct end *end)
{
    const struct fifo_ports *ports = fifo->ports;
    const struct strings *data = end->gives ? &ports->out_data : &ports->in_data;
    enum pin valid = end->gives ? PIN_OUT_VALID : PIN_IN_VALID;
    add_named(netlist, fifo->instance, ports->pins[valid], end->gives,
              &end->signals[CHANNEL_VALID]);
    add_named(netlist, fifo->instance, ports->pins[valid + 1], !end->gives,
              &end->signals[CHANNEL_READY]);
    for (size_t i = 0; i < data->count; i++)
        add_named(netlist, fifo->instance, data->items[i], end->gives, &end->signals[CHANNEL_DATA]);
    if (end->gives && !data->count)
        add_named(netlist, fifo->instance, ports->pins[PIN_READ_DATA], true,
                  &end->signals[CHANNEL_DATA]);
}

/* Where the net at a probe's pin is driven. The pin itself may invert it. */
static struct bit_span driver_of(const struct netlist *netlist, size_t probe, const char *pin)
{
    struct walk walk = {netlist, .is_backward = true};
    struct bit_span driver = {0};
    if (netlist_find_signal(netlist, probe, pin, &driver))
        walk_add(&walk, driver);
    for (struct step step; walk_next(&walk, &step);)
        if (!step.flow->is_clocked && (step.flow->kind == FLOW_COPY || step.flow->is_pin))
            walk_add(&walk, driver = step.far);
    walk_free(&walk);
    return driver;
}

static void add_copies(const struct netlist *netlist, size_t instance, struct bit_span net,
                       bool is_output, struct signals *signals)
{
    struct walk walk = {.netlist = netlist};
    if (!net.width)
        return;
    if (is_port(netlist, instance, net.variable, is_output))
        add_span(signals, net);
    walk_add(&walk, net);
    for (struct step step; walk_next(&walk, &step);) {
        if (step.flow->is_clocked || step.flow->kind != FLOW_COPY)
            continue;
        if (is_port(netlist, instance, step.far.variable, is_output))
            add_span(signals, step.far);
        walk_add(&walk, step.far);
    }
    walk_free(&walk);
}

/* The FIFO that a probe watches is the instance that drives both its valid and its ready. */
static size_t watched_instance(const struct netlist *netlist, size_t probe)
{
    struct bit_span valid = driver_of(netlist, probe, "ovld"),
                    ready = driver_of(netlist, probe, "irdy");
    size_t instance = valid.width && ready.width ? netlist->variables[valid.variable].instance : 0,
           other = instance ? netlist->variables[ready.variable].instance : probe;
    while (other != probe && instance != INDEX_NONE && !netlist_is_within(netlist, other, instance))
        instance = netlist->instances[instance].parent;
    return instance == 0 || instance == probe ? INDEX_NONE : instance;
}

static void find_signals(const struct netlist *netlist, const struct topology_fifo *fifo,
                         size_t instance, struct end *end)
{
    if (fifo->ports)
        add_own_fifo(netlist, fifo, end);
    for (enum channel channel = 0; !fifo->ports && channel < CHANNEL_COUNT; channel++) {
        const char *pin = GAUGE_PORTS[end->gives][channel];
        if (instance == fifo->instance)
            add_named(netlist, instance, pin, is_outgoing(end, channel), &end->signals[channel]);
        else
            add_copies(netlist, instance, driver_of(netlist, fifo->instance, pin),
                       is_outgoing(end, channel), &end->signals[channel]);
    }
}

static void add_ends(struct survey *survey, struct topology_fifo *fifo, size_t instance)
{
    struct neighbour *neighbours[] = {&fifo->writer, &fifo->reader};
    size_t parent =
        instance == INDEX_NONE ? INDEX_NONE : survey->netlist->instances[instance].parent;
    const char *why = instance == INDEX_NONE ? "the FIFO is not an instance of its own"
                      : parent != INDEX_NONE && survey->places[parent] == PLACE_FIFO
                          ? "it is inside another FIFO"
                          : NULL;
    for (size_t side = 0; instance != 0 && side < COUNT_OF(neighbours); side++) {
        struct end end = {fifo->name, neighbours[side], .gives = side == 1};
        if (!why)
            find_signals(survey->netlist, fifo, instance, &end);
        if (end.signals[CHANNEL_VALID].count) {
            *ARRAY_PUSH(survey->ends, survey->end_count) = end;
            continue;
        }
        *neighbours[side] = (struct neighbour){
            NEIGHBOUR_UNKNOWN, .why = why ? why : "its valid is not wired to a port"};
        free(end.signals[CHANNEL_READY].spans);
        free(end.signals[CHANNEL_DATA].spans);
    }
}

static void find_places(struct survey *survey)
{
    const struct netlist *netlist = survey->netlist;
    for (size_t i = netlist->instance_count; i-- > 0;) {
        size_t parent = netlist->instances[i].parent;
        if (parent != INDEX_NONE && survey->places[i] && !survey->places[parent])
            survey->places[parent] = PLACE_HOLDER;
    }
    for (size_t i = 0; i < netlist->instance_count; i++) {
        size_t parent = netlist->instances[i].parent;
        enum place around = parent == INDEX_NONE ? PLACE_HOLDER : survey->places[parent];
        if (around == PLACE_FIFO || strcmp(netlist_module_name(netlist, i), "fifo_probe") == 0)
            survey->places[i] = PLACE_FIFO;
        survey->blocks[i] = survey->places[i] != PLACE_BLOCK ? INDEX_NONE
                            : around == PLACE_BLOCK          ? survey->blocks[parent]
                                                             : i;
    }
}

static int compare_names(const void *a, const void *b)
{
    return string_compare_natural((*(struct topology_fifo *const *)a)->name,
                                  (*(struct topology_fifo *const *)b)->name);
}

/* In the order of their names, so that units are called the same under any Verilator. */
void survey_add_fifos(struct survey *survey, struct topology_fifo *fifos, size_t count)
{
    const struct netlist *netlist = survey->netlist;
    size_t *instances = mem_alloc(count, sizeof *instances);
    survey->places = mem_alloc(netlist->instance_count, sizeof *survey->places);
    survey->blocks = mem_alloc(netlist->instance_count, sizeof *survey->blocks);
    for (size_t i = 0; i < count; i++) {
        instances[i] = fifos[i].instance;
        if (instances[i] != INDEX_NONE &&
            strcmp(netlist_module_name(netlist, instances[i]), "fifo_probe") == 0)
            instances[i] = watched_instance(netlist, instances[i]);
        if (instances[i] != INDEX_NONE)
            survey->places[instances[i]] = PLACE_FIFO;
    }
    find_places(survey);
    struct topology_fifo **sorted = mem_alloc(count, sizeof(struct topology_fifo *));
    for (size_t i = 0; i < count; i++)
        sorted[i] = &fifos[i];
    array_sort(sorted, count, sizeof(struct topology_fifo *), compare_names);
    for (size_t i = 0; i < count; i++)
        add_ends(survey, sorted[i], instances[sorted[i] - fifos]);
    free(sorted);
    free(instances);
}

void survey_add_stream(struct survey *survey, const struct topology_stream *stream)
{
    struct end *end = ARRAY_PUSH(survey->ends, survey->end_count);
    *end = (struct end){stream->name, .gives = stream->is_source, .is_gated = stream->is_memory};
    add_span(&end->signals[CHANNEL_VALID], stream->valid);
    add_span(&end->signals[CHANNEL_READY], stream->ready);
    add_span(&end->signals[CHANNEL_DATA], stream->data);
}

void survey_free(struct survey *survey)
{
    for (struct end *end = survey->ends; end < survey->ends + survey->end_count; end++) {
        for (size_t channel = 0; channel < CHANNEL_COUNT; channel++)
            free(end->signals[channel].spans);
        index_free(&end->touched);
        free(end->touches);
        free(end->arrivals);
    }
    free(survey->ends);
    free(survey->places);
    free(survey->blocks);
}
