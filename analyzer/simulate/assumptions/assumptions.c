#include "simulate/assumptions/assumptions.h"

#include "base/os/path.h"
#include "simulate/assumptions/headers.h"
#include "simulate/effects/variant_fifos.h"
#include "simulate/stimulus/guessed_inputs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The bus that is tied off by one of those guesses, or NULL. Its pins share a prefix. */
static const struct idle_bus *find_guessed_bus(const struct port_map *map, const char *guesses)
{
    const struct idle_bus *found = NULL;
    for (size_t i = 0; !found && i < map->idle_bus_count; i++) {
        const char *pin = map->ports->items[map->idle_buses[i].port].name, *end = strrchr(pin, '_');
        char *prefix = mem_strndup(pin, end ? (size_t)(end - pin) : 0);
        found = strstr(guesses, prefix) ? &map->idle_buses[i] : NULL;
        free(prefix);
    }
    return found;
}

/* A script's guess, if there is one, is named already. */
static void name_guess(const struct testbench *bench, struct backend *backend)
{
    const struct idle_bus *bus = NULL;
    const char *clock = NULL;
    for (size_t i = 0; !clock && i < bench->stimuli.count; i++)
        clock = bench->stimuli.items[i].clocks.guessed;
    if (!backend->guess &&
        (backend->guess = guessed_ties_name_numbers(&bench->port_map, &bench->netlist)))
        bus = find_guessed_bus(&bench->port_map, backend->guess);
    if (bus) {
        char *remedy = idle_bus_remedy(bus);
        backend->guess_remedy =
            mem_format("drive %s: %s. If that port stays idle in use, remove 'guess' after %s",
                       bus->description, remedy, backend->guess);
        free(remedy);
    } else if (backend->guess || clock) {
        const char *value = backend->guess ? "largest value that you use" : "real frequency";
        backend->guess = backend->guess ? backend->guess : mem_format("[clock %s]", clock);
        backend->guess_remedy =
            mem_format("write the %s at %s and on each other line with 'guess', and remove that "
                       "word",
                       value, backend->guess);
    }
}

static bool has_loaded_space(const struct stimulus *stimulus, size_t bus_count, size_t bus)
{
    bool has = false;
    for (size_t i = 0; i < bus_count; i++)
        has |=
            stimulus->buses[i].space == stimulus->buses[bus].space && stimulus->buses[i].load_count;
    return has;
}

static bool is_data_stated(const struct testbench *bench, const struct mapped_stream *mapped)
{
    bool is = false;
    for (const struct stimulus *stimulus = bench->stimuli.items;
         stimulus < bench->stimuli.items + bench->stimuli.count; stimulus++)
        is |= mapped->kind == STREAM_READS
                  ? has_loaded_space(stimulus, bench->port_map.bus_count, mapped->bus)
                  : stimulus->streams[mapped - bench->port_map.streams].is_data_stated;
    return is;
}

/* A source's ready may be missing, or a constant. */
static bool cannot_wait(const struct testbench *bench, size_t stream)
{
    const struct mapped_stream *mapped = &bench->port_map.streams[stream];
    struct bit_span ready;
    bool cannot =
        mapped->is_source && (!top_find_pin(bench, mapped->ready, &bench->netlist, &ready) ||
                              !netlist_is_written(&bench->netlist, ready.variable));
    for (size_t i = 0; i < bench->stimuli.count; i++)
        cannot |= !bench->stimuli.items[i].streams[stream].settings.stallable;
    return cannot && stream_has_own_words(mapped) && !mapped->is_control;
}

static enum burst_risk find_burst_risk(const struct testbench *bench)
{
    for (size_t i = 0; i < bench->port_map.stream_count; i++)
        if (cannot_wait(bench, i))
            return BURSTS_MAY_OVERRUN_STREAM;
    for (size_t i = 0; i < bench->gauge_count; i++)
        if (bench->gauges[i].is_ready_unread)
            return BURSTS_MAY_OVERRUN_FIFO;
    return BURSTS_WAIT;
}

/* Made-up words have no valid header, so neither speed nor stress traffic would mean much. */
static void name_guessed_data(struct steering *steering, const struct mapped_stream *mapped,
                              enum burst_risk risk, struct backend *backend)
{
    const struct testbench *bench = steering->bench;
    const struct port_map *map = &bench->port_map;
    bool is_memory = mapped->kind == STREAM_READS;
    const struct mapped_bus *bus = is_memory ? &map->buses[mapped->bus] : NULL;
    if (!(bus ? bus_has_channel(bus, AXI_R) : mapped->is_source && stream_has_own_words(mapped)) ||
        is_data_stated(bench, mapped))
        return;
    struct header header = header_find(steering, mapped, risk);
    if (!header.place.file)
        return;
    backend->guess = mem_strdup(bus ? bus->name : mapped->name);
    backend->guess_cause =
        mem_format("the data at %s, which is made up, and in which %s:%" PRIu32 " looks for %s",
                   backend->guess, path_name(header.place.file), header.place.line,
                   header.sought ? header.sought : "certain values");
    free(header.sought);
    backend->guess_remedy =
        mem_format(bus ? "give real contents with 'load' in [memory %s]"
                       : "send real words with 'data' in [stream %s], or add 'pattern = random' "
                         "there if random words stand for yours",
                   backend->guess);
}

static void name_any_guessed_data(const struct testbench *bench, struct backend *backend)
{
    struct steering steering = steering_open(bench);
    enum burst_risk risk = find_burst_risk(bench);
    for (size_t i = 0; !backend->guess && i < bench->port_map.stream_count; i++)
        name_guessed_data(&steering, &bench->port_map.streams[i], risk, backend);
    steering_close(&steering);
}

void backend_list_assumptions(const struct testbench *bench, struct backend *backend)
{
    const struct port_map *map = &bench->port_map;
    for (const struct stimulus *stimulus = bench->stimuli.items;
         stimulus < bench->stimuli.items + bench->stimuli.count; stimulus++) {
        for (size_t i = 0; i < map->bus_count; i++) {
            const struct script *script = &stimulus->buses[i].script;
            backend->has_memory |= map->buses[i].is_master;
            if (!backend->assumed_memory &&
                bus_assumes_latency(&map->buses[i], &stimulus->buses[i])) {
                backend->assumed_memory = map->buses[i].name;
                backend->assumed_latency = ASSUMED_LATENCY;
            }
            if (!backend->guess && script->first_guess)
                backend->guess =
                    mem_format("%s:%" PRIu64, path_name(script->path), script->first_guess);
        }
    }
    name_guess(bench, backend);
    backend->guess_cause = backend->guess ? mem_strdup("a value that init only guessed") : NULL;
    if (bench->config->run.stress)
        name_any_guessed_data(bench, backend);
    for (const struct tie *tie = map->ties; tie < map->ties + map->tie_count; tie++)
        if (tie->is_guess && guessed_tie_can_flip(map, &bench->netlist, tie->bits.port))
            *ARRAY_PUSH(backend->flags, backend->flag_count) = (struct backend_flag){
                map->ports->items[tie->bits.port].name, tie->bits.port + 1, !(tie->limbs[0] & 1)};
}
