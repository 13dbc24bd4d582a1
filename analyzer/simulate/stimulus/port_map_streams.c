/* Finds the streams among the ports: those named by hand first, then by their usual names. */
#include "simulate/stimulus/port_map.h"

#include "rtl/handshake_names.h"
#include "rtl/pin_names.h"
#include "rtl/strobe_names.h"
#include "rtl/vitis.h"
#include "simulate/stimulus/stream_lanes.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct stream_finder {
    struct port_map *port_map;
    const struct config *config;
    const struct port *ports;
    size_t port_count;
    struct stream_group *groups;
    size_t group_count;
    struct strings names[PORT_INOUT + 1]; /* the ports' usual ones, by direction */
};

static bool is_free(const struct stream_finder *finder, size_t port, enum port_direction direction)
{
    return finder->ports[port].direction == direction && !finder->port_map->claimed[port];
}

static enum port_direction opposite(enum port_direction direction)
{
    return direction == PORT_INPUT ? PORT_OUTPUT : PORT_INPUT;
}

static size_t claim(const struct stream_finder *finder, size_t port)
{
    if (port != INDEX_NONE)
        port_map_claim(finder->port_map, port);
    return port;
}

/* By its usual name, which may be NULL. */
static size_t find_port(const struct stream_finder *finder, const char *name,
                        enum port_direction direction)
{
    for (size_t i = 0; name && i < finder->port_count; i++)
        if (finder->ports[i].direction == direction &&
            strcmp(finder->ports[i].usual_name, name) == 0)
            return i;
    return INDEX_NONE;
}

static size_t find_ready(const struct stream_finder *finder, const struct handshake_name *name,
                         size_t valid)
{
    bool is_ambiguous;
    enum port_direction direction = opposite(finder->ports[valid].direction);
    return find_port(finder,
                     handshake_find_ready(name, &finder->names[direction], false, &is_ambiguous),
                     direction);
}

/* The five channels of a memory-mapped AXI port look like streams, but random words on them would
 * be an accident, unless a section asks for that. */
static bool is_axi_channel(const struct stream_finder *finder, size_t valid)
{
    struct axi_name own, other;
    bool found = false;
    if (!axi_name_parse(&own, finder->ports[valid].usual_name))
        return false;
    for (size_t i = 0; i < finder->port_count && !found; i++) {
        if (!axi_name_parse(&other, finder->ports[i].usual_name))
            continue;
        found = other.pin == AXI_VALID && (other.channel == AXI_AW || other.channel == AXI_AR) &&
                strcmp(own.bus, other.bus) == 0;
        free(other.bus);
    }
    free(own.bus);
    return found;
}

static void add_usual_payload(const struct stream_finder *finder, struct stream_group *group,
                              const struct handshake_name *name)
{
    for (size_t i = 0; i < finder->port_count; i++)
        if (is_free(finder, i, finder->ports[group->valid].direction) &&
            handshake_name_is_data(name, finder->ports[i].usual_name))
            *ARRAY_PUSH(group->payload, group->payload_count) = claim(finder, i);
}

/* A source's sidebands take AXI4-Stream's default values. A sink's are compared like its data. */
static void add_usual_sidebands(const struct stream_finder *finder, struct stream_group *group,
                                const struct handshake_name *name)
{
    enum { FIRST_ZEROED = 3 };
    static const char *const sidebands[][2] = {{"last", NULL}, {"keep", "ones"}, {"strb", "ones"},
                                               {"user", "0"},  {"id", "0"},      {"dest", "0"}};
    enum port_direction direction = finder->ports[group->valid].direction;
    for (size_t kind = 0; kind < COUNT_OF(sidebands); kind++) {
        const char *level = sidebands[kind][1];
        for (size_t i = 0; i < finder->port_count; i++) {
            if (!is_free(finder, i, direction) ||
                !handshake_name_has(name, sidebands[kind][0], finder->ports[i].usual_name))
                continue;
            if (direction == PORT_OUTPUT && !level)
                group->output_last = i;
            if (direction == PORT_OUTPUT)
                *ARRAY_PUSH(group->payload, group->payload_count) = claim(finder, i);
            else if (level && port_map_tie(finder->port_map, i, level) && level[0] == '0')
                strings_add(&finder->port_map->zeroed,
                            finder->ports[group->zeroed[kind - FIRST_ZEROED] = i].name);
            else if (!level && group->last == INDEX_NONE)
                group->last = claim(finder, i);
        }
    }
}

/* Whatever else its valid's struct has for it. */
static void add_other_fields(const struct stream_finder *finder, struct stream_group *group,
                             const struct handshake_name *name)
{
    size_t whole = finder->ports[group->valid].whole;
    for (size_t i = 0; whole != INDEX_NONE && i < finder->port_count; i++)
        if (finder->ports[i].whole == whole && !finder->port_map->claimed[i] &&
            string_starts_with(finder->ports[i].usual_name, name->before) &&
            !pin_name_matches("(valid|vld|ready|rdy)$", finder->ports[i].name))
            *ARRAY_PUSH(group->payload, group->payload_count) = claim(finder, i);
}

static size_t find_input(const struct stream_finder *finder, const struct handshake_name *name,
                         const char *word)
{
    for (size_t i = 0; i < finder->port_count; i++)
        if (finder->ports[i].direction == PORT_INPUT &&
            handshake_name_has(name, word, finder->ports[i].usual_name))
            return i;
    return INDEX_NONE;
}

static bool take_named(const struct stream_finder *finder, const struct config_entry *entry,
                       const char *name, enum port_direction direction, size_t *port,
                       struct error *err)
{
    if ((*port = port_map_named_port(finder->port_map, entry, name, err)) == INDEX_NONE)
        return false;
    if (direction != PORT_UNKNOWN && !is_free(finder, *port, direction))
        return config_error(
            err, entry,
            "%s must be an %s that is not tied or used otherwise; check the stream's ports", name,
            direction == PORT_INPUT ? "input" : "output");
    claim(finder, *port);
    return true;
}

/* A ! before the name says that it is active low. */
static const char *pin_of(const struct config_entry *entry, bool *is_low)
{
    *is_low = entry->value[0] == '!';
    return entry->value + *is_low;
}

/* BaseJump's yumi may be raised only with its valid, and a valid only with its ready_then. */
static void choose_strobe_mode(const struct stream_finder *finder, struct stream_group *group)
{
    struct config_query query = {.section = "stream", .name = group->name};
    struct stream_settings given;
    bool is_source = finder->ports[group->valid].direction == PORT_INPUT;
    config_get(finder->config, query, &given);
    if (group->ready == INDEX_NONE)
        return;
    group->is_strobe |=
        pin_name_matches(is_source ? "ready_then" : "yumi", finder->ports[group->ready].name);
    group->is_strobe =
        config_find(finder->config, query, "strobe") ? given.strobe : group->is_strobe;
    group->is_data_late = given.read_latency == 1 && !is_source;
}

/* What its section names comes first, and the usual names fill in the rest. */
static bool complete_group(const struct stream_finder *finder, struct stream_group *group,
                           struct error *err)
{
    struct config_query query = {.section = "stream", .name = group->name};
    enum port_direction direction = finder->ports[group->valid].direction;
    const struct config_entry *ready = config_find(finder->config, query, "ready"),
                              *last = config_find(finder->config, query, "last");
    struct strings payload = {0};
    config_list(finder->config, query, "payload", &payload);
    bool ok = (!ready || take_named(finder, ready, pin_of(ready, &group->is_ready_low),
                                    opposite(direction), &group->ready, err)) &&
              (!last || take_named(finder, last, last->value, direction, &group->last, err));
    for (size_t i = 0; ok && i < payload.count; i++)
        ok = take_named(finder, config_find(finder->config, query, "payload"), payload.items[i],
                        direction, ARRAY_PUSH(group->payload, group->payload_count), err);
    strings_free(&payload);
    struct handshake_name name;
    if (ok && handshake_name_parse(&name, finder->ports[group->valid].usual_name)) {
        size_t usual = find_ready(finder, &name, group->valid);
        if (group->ready == INDEX_NONE && usual != INDEX_NONE && !finder->port_map->claimed[usual])
            group->ready = claim(finder, usual);
        add_usual_payload(finder, group, &name);
        add_usual_sidebands(finder, group, &name);
        add_other_fields(finder, group, &name);
        group->keep = find_input(finder, &name, "keep");
        group->strobe = find_input(finder, &name, "strb");
        handshake_name_free(&name);
    }
    if (ok && direction == PORT_OUTPUT && group->last != INDEX_NONE) {
        *ARRAY_PUSH(group->payload, group->payload_count) = group->last;
        group->output_last = group->last;
        group->last = INDEX_NONE;
    }
    choose_strobe_mode(finder, group);
    return ok;
}

static struct stream_group *add_group(struct stream_finder *finder, char *name, size_t valid)
{
    struct stream_group *group = ARRAY_PUSH(finder->groups, finder->group_count);
    *group = (struct stream_group){.name = name,
                                   .valid = claim(finder, valid),
                                   .ready = INDEX_NONE,
                                   .last = INDEX_NONE,
                                   .output_last = INDEX_NONE,
                                   .zeroed = {INDEX_NONE, INDEX_NONE, INDEX_NONE},
                                   .keep = INDEX_NONE,
                                   .strobe = INDEX_NONE};
    return group;
}

static bool add_groups_by_hand(struct stream_finder *finder, struct error *err)
{
    for (const struct config_entry *entry = finder->config->entries;
         entry < finder->config->entries + finder->config->entry_count; entry++) {
        size_t valid;
        bool is_low;
        if (strcmp(entry->section, "stream") != 0 ||
            entry != config_find(finder->config,
                                 (struct config_query){.section = "stream", .name = entry->name},
                                 "valid"))
            continue;
        if (!take_named(finder, entry, pin_of(entry, &is_low), PORT_UNKNOWN, &valid, err))
            return false;
        struct stream_group *group = add_group(finder, mem_strdup(entry->name), valid);
        group->by_hand = true;
        group->is_valid_low = is_low;
        if (!complete_group(finder, group, err))
            return false;
        if (is_low && group->ready == INDEX_NONE)
            return config_error(err, entry, "a valid that is active low needs a ready; name it");
    }
    return true;
}

/* A struct that is a stream's data may have a field called valid. */
static bool is_in_payload(const struct stream_finder *finder, size_t field)
{
    size_t whole = finder->ports[field].whole;
    bool is = false;
    for (size_t i = 0; whole != INDEX_NONE && i < finder->group_count; i++) {
        struct handshake_name name;
        if (!handshake_name_parse(&name, finder->ports[finder->groups[i].valid].usual_name))
            continue;
        is |= handshake_name_is_data(&name, finder->ports[whole].name);
        handshake_name_free(&name);
    }
    return is;
}

static bool has_section(const struct stream_finder *finder, const struct handshake_name *name)
{
    char *stem = handshake_name_stem(name);
    bool has = false;
    for (size_t i = 0; i < finder->config->entry_count; i++)
        has |= strcmp(finder->config->entries[i].section, "stream") == 0 &&
               strcmp(finder->config->entries[i].name, stem) == 0;
    free(stem);
    return has;
}

/* A lone valid is a status flag, and so is one in a struct that has no ready. One whose ready is
 * tied is a stream that the user turned off. */
static bool starts_stream(const struct stream_finder *finder, const struct handshake_name *name,
                          size_t valid)
{
    size_t ready = find_ready(finder, name, valid);
    bool has_data = false, is_tied = ready != INDEX_NONE && finder->port_map->tied[ready];
    if (is_tied && !pin_name_matches("ready|rdy", finder->ports[ready].name))
        ready = INDEX_NONE; /* A tied accept or yumi takes every word. */
    for (size_t i = 0; i < finder->port_count; i++)
        has_data |= is_free(finder, i, finder->ports[valid].direction) &&
                    handshake_name_is_data(name, finder->ports[i].usual_name);
    has_data &= strcasestr(finder->ports[valid].usual_name, "valid") ||
                strcasestr(finder->ports[valid].usual_name, "vld"); /* v alone may mean much */
    has_data &= finder->ports[valid].whole == INDEX_NONE || has_section(finder, name);
    return (ready == INDEX_NONE ? has_data : !is_tied) &&
           (!is_axi_channel(finder, valid) || has_section(finder, name)) &&
           !is_in_payload(finder, valid);
}

static void add_usual_groups(struct stream_finder *finder)
{
    for (size_t i = 0; i < finder->port_count; i++) {
        struct handshake_name name;
        if ((!is_free(finder, i, PORT_INPUT) && !is_free(finder, i, PORT_OUTPUT)) ||
            finder->ports[i].is_split || !handshake_name_parse(&name, finder->ports[i].usual_name))
            continue;
        if (starts_stream(finder, &name, i))
            add_group(finder, handshake_name_stem(&name), i);
        handshake_name_free(&name);
    }
    bool *is_vague = mem_alloc(finder->group_count, sizeof *is_vague);
    for (size_t i = 0; i < finder->group_count; i++)
        for (size_t other = 0; other < finder->group_count; other++)
            is_vague[i] |= other == i
                               ? !finder->groups[i].name[0]
                               : strcmp(finder->groups[i].name, finder->groups[other].name) == 0;
    for (size_t i = 0; i < finder->group_count; i++) {
        struct stream_group *group = &finder->groups[i];
        if (is_vague[i] && !group->by_hand) {
            char *stem = group->name;
            group->name =
                mem_format("%s%s%s", stem, stem[0] ? "_" : "",
                           finder->ports[group->valid].direction == PORT_INPUT ? "in" : "out");
            free(stem);
        }
    }
    free(is_vague);
}

/* The free port that is called `stem` and then `ending`, or INDEX_NONE. */
static size_t find_free(const struct stream_finder *finder, const char *stem, const char *ending,
                        enum port_direction direction)
{
    char *name = mem_format("%s%s", stem, ending);
    size_t port = ports_find(finder->port_map->ports, name);
    free(name);
    return port != INDEX_NONE && is_free(finder, port, direction) ? port : INDEX_NONE;
}

/* The ports of an ap_fifo, which are a valid, a ready and data by other names. */
static void add_ap_fifo(struct stream_finder *finder, size_t valid)
{
    static const char *const input[] = {"_empty_n", "_read", "_dout"}, *const output[] = {"_write",
                                                                                          "_full_n",
                                                                                          "_din"};
    const struct port *port = &finder->ports[valid];
    const char *const *endings = port->direction == PORT_INPUT ? input : output;
    if (finder->port_map->claimed[valid] || !string_ends_with(port->name, endings[0]))
        return;
    char *stem = mem_strndup(port->name, strlen(port->name) - strlen(endings[0]));
    size_t ready = find_free(finder, stem, endings[1], opposite(port->direction)),
           data = find_free(finder, stem, endings[2], port->direction);
    if (ready == INDEX_NONE || data == INDEX_NONE) {
        free(stem);
        return;
    }
    struct stream_group *group = add_group(finder, stem, valid);
    group->ready = claim(finder, ready);
    *ARRAY_PUSH(group->payload, group->payload_count) = claim(finder, data);
}

static void add_strobed(struct stream_finder *finder, size_t input)
{
    struct strobed_stream found;
    if (!is_free(finder, input, PORT_INPUT) ||
        !strobed_stream_find(&found, finder->ports[input].usual_name, &finder->names[PORT_INPUT],
                             &finder->names[PORT_OUTPUT]))
        return;
    enum port_direction direction =
        strcmp(found.valid, finder->ports[input].usual_name) == 0 ? PORT_INPUT : PORT_OUTPUT;
    size_t valid = find_port(finder, found.valid, direction),
           ready = find_port(finder, found.ready, opposite(direction)),
           last = find_port(finder, found.last, direction);
    if (!finder->port_map->claimed[valid] && !finder->port_map->claimed[ready]) {
        struct stream_group *group = add_group(finder, mem_strdup(found.stem), valid);
        group->ready = claim(finder, ready);
        group->is_valid_low = found.is_valid_low;
        group->is_ready_low = found.is_ready_low;
        group->is_strobe = found.is_strobe;
        if (last != INDEX_NONE && is_free(finder, last, direction))
            group->last = claim(finder, last);
        for (size_t i = 0; i < found.data.count; i++) {
            size_t data = find_port(finder, found.data.items[i], direction);
            if (is_free(finder, data, direction))
                *ARRAY_PUSH(group->payload, group->payload_count) = claim(finder, data);
        }
    }
    strobed_stream_free(&found);
}

/* A call starts with ap_start high until ap_ready, which is a transfer like any other. */
static void add_block_control(struct stream_finder *finder)
{
    size_t start = find_free(finder, VITIS_START, "", PORT_INPUT),
           ready = find_free(finder, VITIS_READY, "", PORT_OUTPUT),
           proceed = find_free(finder, VITIS_CONTINUE, "", PORT_INPUT);
    if (start == INDEX_NONE || ready == INDEX_NONE)
        return;
    struct stream_group *group = add_group(finder, mem_strdup(VITIS_START), start);
    group->ready = claim(finder, ready);
    group->by_hand = group->is_control = true;
    if (proceed != INDEX_NONE)
        port_map_tie(finder->port_map, proceed, "1");
}

bool port_map_find_streams(struct port_map *port_map, const struct config *config,
                           struct error *err)
{
    struct stream_finder finder = {port_map, config, port_map->ports->items,
                                   .port_count = port_map->ports->count};
    struct strings names = {0};
    for (size_t i = 0; i < finder.port_count; i++)
        strings_add(&finder.names[finder.ports[i].direction], finder.ports[i].usual_name);
    bool ok = add_groups_by_hand(&finder, err);
    for (size_t i = 0; ok && i < finder.port_count; i++)
        add_ap_fifo(&finder, i);
    for (size_t i = 0; ok && i < finder.port_count; i++)
        add_strobed(&finder, i);
    if (ok) {
        add_usual_groups(&finder);
        add_block_control(&finder);
    }
    for (struct stream_group *group = finder.groups; group < finder.groups + finder.group_count;
         group++) {
        ok = ok && (group->by_hand || complete_group(&finder, group, err)) &&
             stream_lanes_add(port_map, group, config->path, err);
        strings_adopt(&names, group->name);
        free(group->payload);
    }
    for (size_t i = 0; i < port_map->stream_count; i++)
        if (!stream_is_bus(&port_map->streams[i]) &&
            !strings_contain(&names, port_map->streams[i].name))
            strings_add(&names, port_map->streams[i].name);
    ok = ok && config_check_names(config, "stream", &names, err);
    strings_free(&names);
    free(finder.groups);
    for (size_t i = 0; i < COUNT_OF(finder.names); i++)
        strings_free(&finder.names[i]);
    return ok;
}
