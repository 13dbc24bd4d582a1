#include "simulate/run/bench_clocks.h"

#include "rtl/signals/clock_domains.h"
#include "rtl/signals/walk.h"
#include "simulate/run/run_status.h"

#include <stdlib.h>
#include <string.h>

enum { MAIN = 0 }; /* its number in the port map */

/* Beyond 64 clocks, several share one. */
static uint64_t clock_bit(size_t clock)
{
    return UINT64_C(1) << MIN(clock, 63);
}

/* The main clock stands for none, and for a mix with it. */
static size_t first_clock(uint64_t clocks)
{
    return clocks ? (size_t)__builtin_ctzll(clocks) : MAIN;
}

/* For each variable, the clocks that reach it through wires and gates. The caller frees them. */
static uint64_t *trace_clocks(const struct testbench *bench)
{
    uint64_t *clocks_of = mem_alloc(bench->netlist.variable_count, sizeof *clocks_of);
    for (size_t clock = 0; clock < bench->port_map.clock_count; clock++) {
        struct walk walk = {.netlist = &bench->netlist};
        struct bit_span pin =
            ports_span(&bench->ports, &bench->netlist, bench->port_map.clocks[clock]);
        clocks_of[pin.variable] |= clock_bit(clock);
        walk_add(&walk, pin);
        for (struct step step; walk_next(&walk, &step);) {
            if (!step.flow->is_clocked) {
                clocks_of[step.far.variable] |= clock_bit(clock);
                walk_add(&walk, step.far);
            }
        }
        walk_free(&walk);
    }
    return clocks_of;
}

/* Those of the first registers behind the handshake's input, or before a valid that has no ready.
 * None, if one of them is on a clock that the design makes itself. */
static uint64_t clocks_of_stream(const struct testbench *bench, const uint64_t *clocks_of,
                                 const struct mapped_stream *stream)
{
    const struct netlist *netlist = &bench->netlist;
    struct walk walk = {.netlist = netlist,
                        .is_backward = !stream->is_source && !stream->ready.width};
    uint64_t clocks = 0;
    bool is_known = true;
    walk_add(&walk,
             ports_span(&bench->ports, netlist,
                        stream->is_source || walk.is_backward ? stream->valid : stream->ready));
    for (struct step step; is_known && walk_next(&walk, &step);) {
        if (!step.flow->is_clocked)
            walk_add(&walk, step.far);
        else if ((is_known = step.flow->clock != INDEX_NONE && clocks_of[step.flow->clock]))
            clocks |= clocks_of[step.flow->clock];
    }
    walk_free(&walk);
    return is_known ? clocks : 0;
}

/* Whether `fast` rises whenever `slow` does. A design may enable it on those edges alone, which no
 * netlist shows. */
static bool shares_edges(const struct testbench *bench, size_t fast, size_t slow)
{
    bool shares = true;
    for (size_t i = 0; i < bench->stimuli.count; i++) {
        const struct clock_rate *rates = bench->stimuli.items[i].clocks.items;
        shares &=
            rates[slow].period % rates[fast].period == 0 && rates[fast].phase == rates[slow].phase;
    }
    return shares;
}

/* On any other clock than that of its registers, a stream would lose or double words. */
static bool refuse_given_clock(const struct testbench *bench, const struct mapped_stream *stream,
                               uint64_t clocks, struct error *err)
{
    const struct port_map *map = &bench->port_map;
    const char *traced = port_map_clock_name(map, first_clock(clocks));
    struct config_query query = {
        stream_section(stream), stream_is_bus(stream) ? map->buses[stream->bus].name : stream->name,
        stream->group, NULL};
    return config_error(err, config_find(bench->config, query, "clock"),
                        "the RTL registers the handshake of %s on %s, and not on %s, which would "
                        "lose or double its words; give 'clock = %s', or leave the key out",
                        stream->name, traced, port_map_clock_name(map, stream->clock), traced);
}

/* With every output counted, a run shows whether the streams are on the right clocks. */
static bool try_clocks(struct testbench *bench, bool *has_passed, struct error *err)
{
    const struct stream_stimulus *streams = bench->stimuli.items[0].streams;
    struct run_spec spec = {.is_search = true, .drains = true};
    struct run_result result = {0};
    *has_passed = false;
    for (size_t i = 0; i < bench->port_map.stream_count; i++)
        if (streams[i].frame_words == SETTING_NOT_GIVEN)
            return true;
    bool ok = run_simulator(bench, &spec, &result, err);
    *has_passed = ok && run_status_of(bench, &spec, &result) == RUN_PASSED;
    run_result_free(&result);
    return ok;
}

static bool check_given_clock(const struct testbench *bench, const struct mapped_stream *stream,
                              uint64_t clocks, struct error *err)
{
    bool fits = !clocks;
    for (size_t clock = 0; clock < bench->port_map.clock_count; clock++)
        fits |= (clocks & clock_bit(clock)) && shares_edges(bench, clock, stream->clock);
    return fits || refuse_given_clock(bench, stream, clocks, err);
}

/* A slower clock that only shares edges with the registers' is wrong if the run fails on that,
 * and passes on theirs. */
static bool try_given_clocks(struct testbench *bench, const uint64_t *clocks_of, struct error *err)
{
    struct port_map *map = &bench->port_map;
    struct mapped_stream *given = map->streams,
                         *traced = mem_duplicate(given, map->stream_count, sizeof *given);
    size_t suspect = INDEX_NONE;
    for (size_t i = map->stream_count; i-- > 0;) {
        uint64_t clocks = given[i].is_clock_given && stream_has_own_words(&given[i])
                              ? clocks_of_stream(bench, clocks_of, &given[i])
                              : 0;
        if (clocks && !(clocks & clock_bit(given[i].clock)))
            traced[suspect = i].clock = first_clock(clocks);
    }
    bool passes = true, passes_as_traced = false,
         ok = suspect == INDEX_NONE || try_clocks(bench, &passes, err);
    map->streams = traced;
    ok = ok && (passes || try_clocks(bench, &passes_as_traced, err));
    map->streams = given;
    ok = ok && (!passes_as_traced ||
                refuse_given_clock(bench, &given[suspect], clock_bit(traced[suspect].clock), err));
    free(traced);
    return ok;
}

bool bench_clocks_place_streams(struct testbench *bench, struct error *err)
{
    struct mapped_stream *streams = bench->port_map.streams;
    size_t count = bench->port_map.stream_count;
    for (size_t i = 0; bench->original && i < count; i++)
        streams[i].clock = bench->original->port_map.streams[i].clock;
    if (bench->port_map.clock_count < 2 || bench->original)
        return true;
    uint64_t *clocks_of = trace_clocks(bench);
    bool ok = true, may_keep_to_main = true, any_is_off_main = false, keeps_to_main = false;
    for (struct mapped_stream *stream = streams; ok && stream < streams + count; stream++) {
        uint64_t clocks =
            clocks_of_stream(bench, clocks_of, stream - (stream->kind == STREAM_POLLS));
        ok = !stream->is_clock_given || check_given_clock(bench, stream, clocks, err);
        stream->traced_clock = stream->is_clock_given ? MAIN : first_clock(clocks);
        any_is_off_main |= stream->traced_clock != MAIN;
        may_keep_to_main &= shares_edges(bench, stream->traced_clock, MAIN);
    }
    ok = ok && (!any_is_off_main || !may_keep_to_main || try_clocks(bench, &keeps_to_main, err));
    for (size_t i = 0; i < count && !keeps_to_main; i++)
        streams[i].clock = streams[i].is_clock_given ? streams[i].clock : streams[i].traced_clock;
    ok = ok && try_given_clocks(bench, clocks_of, err);
    free(clocks_of);
    if (!ok)
        return false;
    for (size_t i = 0; i < count; i++)
        if (stream_is_link(&streams[i]) && streams[i].clock != streams[streams[i].other_end].clock)
            return error_at(err, bench->config->path, 0,
                            "%s and %s are on different clocks, so 'from' cannot join them; wrap "
                            "the top in a module that does",
                            streams[i].name, streams[streams[i].other_end].name);
    return true;
}

void bench_clocks_report(const struct testbench *bench, struct report *report)
{
    const struct port_map *map = &bench->port_map;
    for (const struct mapped_stream *stream = map->streams;
         stream < map->streams + map->stream_count; stream++) {
        size_t traced = stream->traced_clock;
        if (traced != MAIN && shares_edges(bench, traced, MAIN))
            report_add_action(
                report,
                "The RTL registers the stream %s only on %s, and flowgauge drove and sampled it on "
                "%s%s. If it belongs to %s, say so with 'clock' in [stream %s].",
                stream->name, port_map_clock_name(map, traced),
                port_map_clock_name(map, stream->clock),
                stream->clock == MAIN ? ", where no word is lost" : "",
                port_map_clock_name(map, stream->clock == MAIN ? traced : MAIN), stream->name);
    }
}

/* That of the net which the clock pin is wired to, below the top. The caller frees it. */
static char *clock_name_of(const struct testbench *bench, const struct bench_gauge *gauge,
                           enum side side)
{
    const struct netlist *netlist = &bench->netlist;
    const char *pin =
        gauge->ports ? gauge->ports->pins[side == SIDE_IN ? PIN_CLOCK : PIN_OUT_CLOCK] : "clk";
    struct bit_span span;
    if (gauge->instance == INDEX_NONE || !pin ||
        !netlist_find_signal(netlist, gauge->instance, pin, &span))
        return NULL;
    const struct netlist_variable *net =
        &netlist->variables[netlist_origin_within(netlist, span.variable, 0)];
    const char *below_top = strchr(netlist->instances[net->instance].path, '.');
    return mem_format("%s%s%s", below_top ? below_top + 1 : "", below_top ? "." : "", net->name);
}

void bench_clocks_learn(const struct testbench *bench, const struct run_spec *spec,
                        const struct run_result *result, struct graph *graph)
{
    double mhz = bench->stimuli.items[spec->stimulus].clocks.mhz;
    for (size_t i = 0; i < graph->link_count; i++) {
        const struct gauge_result *gauge = &result->gauges[i];
        struct sides sides = gauge->sides;
        char *names[2];
        for (enum side side = SIDE_IN; side <= SIDE_OUT; side++) {
            struct clock *clock = &sides.clocks[side];
            bool is_own = side == SIDE_IN || gauge->out_clock_runs;
            names[side] = !result->has_clocks && bench->port_map.clock_count
                              ? mem_strdup(port_map_clock_name(&bench->port_map, MAIN))
                              : clock_name_of(bench, &bench->gauges[i], is_own ? side : SIDE_IN);
            /* graph.csv does not hold a single clock, so `report` could not repeat its name. */
            clock->name = result->has_clocks || mhz > 0 ? names[side] : NULL;
            clock->mhz = clock->unit ? mhz * (double)clock->unit / (double)clock->period : mhz;
        }
        graph_set_sides(graph, &graph->links[i], &sides);
        free(names[SIDE_IN]);
        free(names[SIDE_OUT]);
    }
}

bool bench_clocks_may_drift(const struct testbench *bench, const struct run_spec *spec,
                            size_t gauge)
{
    const struct clock_rates *rates = &bench->stimuli.items[spec->stimulus].clocks;
    size_t locked = 0;
    for (enum side side = SIDE_IN; rates->any_drifts && side <= SIDE_OUT; side++) {
        char *name = clock_name_of(bench, &bench->gauges[gauge], side);
        for (size_t i = 0; name && i < bench->port_map.clock_count; i++)
            locked += !rates->items[i].drifts &&
                      strcmp(name, port_map_clock_name(&bench->port_map, i)) == 0;
        free(name);
    }
    return rates->any_drifts && locked < 2;
}
