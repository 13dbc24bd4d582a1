#include "simulate/run/stream_clocks.h"

#include "rtl/netlist/walk.h"

#include <stdlib.h>

enum { MAIN_CLOCK = 0 }; /* its number in the port map */

static struct bit_span span_of(const struct netlist *netlist, struct bits bits)
{
    size_t variable = netlist->instances[0].ports[bits.port].variable;
    return (struct bit_span){
        variable, bits.element * netlist->variables[variable].width + bits.first, bits.width};
}

/* For each variable, the clock that reaches it through wires and gates. The main clock stands for
 * none, and for a mix with it. The caller frees the array. */
static size_t *trace_clocks(const struct testbench *bench)
{
    size_t *clock_of = mem_alloc(bench->netlist.variable_count, sizeof *clock_of);
    for (size_t clock = bench->port_map.clock_count; clock-- > 0;) {
        struct walk walk = {.netlist = &bench->netlist};
        struct bit_span pin = span_of(&bench->netlist, bench->port_map.clocks[clock].bits);
        clock_of[pin.variable] = clock;
        walk_add(&walk, pin);
        for (struct step step; walk_next(&walk, &step);) {
            if (!step.flow->is_clocked) {
                clock_of[step.far.variable] = clock;
                walk_add(&walk, step.far);
            }
        }
        walk_free(&walk);
    }
    return clock_of;
}

/* The clock of the first registers behind the handshake input: the main one, if any is on it. */
static size_t clock_of_stream(const struct netlist *netlist, const size_t *clock_of,
                              const struct mapped_stream *stream)
{
    struct bits input = stream->is_source ? stream->valid : stream->ready;
    struct walk walk = {.netlist = netlist};
    size_t clock = MAIN_CLOCK;
    if (input.width)
        walk_add(&walk, span_of(netlist, input));
    for (struct step step; walk_next(&walk, &step);) {
        if (!step.flow->is_clocked) {
            walk_add(&walk, step.far);
            continue;
        }
        clock = step.flow->clock == INDEX_NONE ? MAIN_CLOCK : clock_of[step.flow->clock];
        if (clock == MAIN_CLOCK)
            break;
    }
    walk_free(&walk);
    return clock;
}

static const char *clock_name(const struct testbench *bench, size_t clock)
{
    return bench->ports.items[bench->port_map.clocks[clock].bits.port].name;
}

static bool tell_of(const struct testbench *bench, const char *stream, size_t clock,
                    struct report *report, struct error *err)
{
    const char *own = clock_name(bench, clock), *main = clock_name(bench, MAIN_CLOCK);
    if (report->design_failed)
        return error_at(err, bench->config->path, 0,
                        "the stream %s is registered only on %s, and flowgauge drives and samples "
                        "every stream on the main clock, %s. The run failed, which may be for that "
                        "reason alone; wrap the top so that the stream is on %s",
                        stream, own, main, main);
    report_add_note(report,
                    "The stream %s is registered only on %s, and was driven and sampled on %s. If "
                    "it moves words between the edges of %s, its counts are wrong.",
                    stream, own, main, main);
    return true;
}

bool stream_clocks_check(const struct testbench *bench, struct report *report, struct error *err)
{
    if (bench->port_map.clock_count < 2)
        return true;
    size_t *clock_of = trace_clocks(bench);
    bool ok = true;
    for (size_t i = 0; ok && i < bench->port_map.stream_count; i++) {
        const struct mapped_stream *stream = &bench->port_map.streams[i];
        size_t clock = clock_of_stream(&bench->netlist, clock_of, stream);
        ok = clock == MAIN_CLOCK || tell_of(bench, stream->name, clock, report, err);
    }
    free(clock_of);
    return ok;
}
