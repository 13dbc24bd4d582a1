/* Finds the streams among the ports: those named by hand first, then by their usual names. */
#include "simulate/stimulus/port_map.h"

#include "rtl/handshake_names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The ports of a stream, or of a vector of them. */
struct group {
    char *name;
    size_t valid, ready, last;
    size_t *payload;
    size_t payload_count;
    bool by_hand;
};

struct search {
    struct wiring *wiring;
    const struct port *ports;
    size_t port_count;
    struct group *groups;
    size_t group_count;
};

static bool is_free(const struct search *search, size_t port, enum port_direction direction)
{
    return search->ports[port].direction == direction && !search->wiring->claimed[port];
}

static enum port_direction opposite(enum port_direction direction)
{
    return direction == PORT_INPUT ? PORT_OUTPUT : PORT_INPUT;
}

static size_t claim(const struct search *search, size_t port)
{
    if (port != INDEX_NONE)
        search->wiring->claimed[port] = true;
    return port;
}

static size_t find_ready(const struct search *search, const struct handshake_name *name,
                         size_t valid)
{
    for (int turned = 0; turned < 2; turned++)
        for (size_t i = 0; i < search->port_count; i++)
            if (search->ports[i].direction == opposite(search->ports[valid].direction) &&
                handshake_name_is_ready(name, search->ports[i].name, turned))
                return i;
    return INDEX_NONE;
}

/* The five channels of a memory-mapped AXI port look like streams, but random words on them would
 * be an accident. */
static bool is_axi_channel(const struct search *search, const struct handshake_name *name)
{
    static const char *const channels[] = {"aw", "ar", "w", "r", "b"};
    size_t length = strlen(name->before);
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        size_t tail = strlen(channels[i]);
        if (length < tail || strcasecmp(name->before + length - tail, channels[i]) != 0)
            continue;
        struct handshake_name bus = {mem_strndup(name->before, length - tail), name->after};
        for (size_t port = 0; port < search->port_count; port++)
            found |= handshake_name_has(&bus, "awvalid", search->ports[port].name) ||
                     handshake_name_has(&bus, "arvalid", search->ports[port].name);
        free(bus.before);
    }
    return found;
}

static void add_usual_payload(const struct search *search, struct group *group,
                              const struct handshake_name *name)
{
    for (size_t i = 0; i < search->port_count; i++)
        if (is_free(search, i, search->ports[group->valid].direction) &&
            handshake_name_is_data(name, search->ports[i].name))
            *ARRAY_PUSH(group->payload, group->payload_count) = claim(search, i);
}

/* A source's sidebands take AXI4-Stream's default values. A sink's are compared like its data. */
static void add_usual_sidebands(const struct search *search, struct group *group,
                                const struct handshake_name *name)
{
    static const char *const sidebands[][2] = {{"last", NULL}, {"keep", "ones"}, {"strb", "ones"},
                                               {"user", "0"},  {"id", "0"},      {"dest", "0"}};
    enum port_direction direction = search->ports[group->valid].direction;
    for (size_t kind = 0; kind < COUNT_OF(sidebands); kind++) {
        const char *level = sidebands[kind][1];
        for (size_t i = 0; i < search->port_count; i++) {
            if (!is_free(search, i, direction) ||
                !handshake_name_has(name, sidebands[kind][0], search->ports[i].name))
                continue;
            if (direction == PORT_OUTPUT)
                *ARRAY_PUSH(group->payload, group->payload_count) = claim(search, i);
            else if (level && wiring_tie(search->wiring, i, level) && level[0] == '0')
                strings_add(&search->wiring->zeroed, search->ports[i].name);
            else if (!level && group->last == INDEX_NONE)
                group->last = claim(search, i);
        }
    }
}

static bool take_named(const struct search *search, const struct config_entry *entry,
                       const char *name, enum port_direction direction, size_t *port,
                       struct error *err)
{
    if ((*port = wiring_named_port(search->wiring, entry, name, err)) == INDEX_NONE)
        return false;
    if (direction != PORT_UNKNOWN && !is_free(search, *port, direction))
        return config_error(
            err, entry,
            "%s must be an %s that is not tied or used otherwise; check the stream's ports", name,
            direction == PORT_INPUT ? "input" : "output");
    claim(search, *port);
    return true;
}

/* What its section names comes first, and the usual names fill in the rest. */
static bool complete_group(const struct search *search, const struct config *config,
                           struct group *group, struct error *err)
{
    struct config_query query = {.section = "stream", .name = group->name};
    enum port_direction direction = search->ports[group->valid].direction;
    const struct config_entry *ready = config_find(config, query, "ready"),
                              *last = config_find(config, query, "last");
    struct strings payload = {0};
    config_list(config, query, "payload", &payload);
    bool ok = (!ready ||
               take_named(search, ready, ready->value, opposite(direction), &group->ready, err)) &&
              (!last || take_named(search, last, last->value, direction, &group->last, err));
    for (size_t i = 0; ok && i < payload.count; i++)
        ok = take_named(search, config_find(config, query, "payload"), payload.items[i], direction,
                        ARRAY_PUSH(group->payload, group->payload_count), err);
    strings_free(&payload);
    struct handshake_name name;
    if (ok && handshake_name_parse(&name, search->ports[group->valid].name)) {
        size_t usual = find_ready(search, &name, group->valid);
        if (!ready && usual != INDEX_NONE && !search->wiring->claimed[usual])
            group->ready = claim(search, usual);
        add_usual_payload(search, group, &name);
        add_usual_sidebands(search, group, &name);
        handshake_name_free(&name);
    }
    if (ok && direction == PORT_OUTPUT && group->last != INDEX_NONE) {
        *ARRAY_PUSH(group->payload, group->payload_count) = group->last;
        group->last = INDEX_NONE;
    }
    return ok;
}

static struct group *add_group(struct search *search, char *name, size_t valid)
{
    struct group *group = ARRAY_PUSH(search->groups, search->group_count);
    *group = (struct group){
        .name = name, .valid = claim(search, valid), .ready = INDEX_NONE, .last = INDEX_NONE};
    return group;
}

static bool add_groups_by_hand(struct search *search, const struct config *config,
                               struct error *err)
{
    for (const struct config_entry *entry = config->entries;
         entry < config->entries + config->entry_count; entry++) {
        size_t valid;
        if (strcmp(entry->section, "stream") != 0 ||
            entry != config_find(config,
                                 (struct config_query){.section = "stream", .name = entry->name},
                                 "valid"))
            continue;
        if (!take_named(search, entry, entry->value, PORT_UNKNOWN, &valid, err))
            return false;
        struct group *group = add_group(search, mem_strdup(entry->name), valid);
        group->by_hand = true;
        if (!complete_group(search, config, group, err))
            return false;
    }
    return true;
}

/* A lone valid is a status flag; one whose ready is tied is a stream that the user turned off. */
static bool starts_stream(const struct search *search, const struct handshake_name *name,
                          size_t valid)
{
    size_t ready = find_ready(search, name, valid);
    bool has_data = false;
    for (size_t i = 0; i < search->port_count; i++)
        has_data |= is_free(search, i, search->ports[valid].direction) &&
                    handshake_name_is_data(name, search->ports[i].name);
    return (ready == INDEX_NONE ? has_data : !search->wiring->tied[ready]) &&
           !is_axi_channel(search, name);
}

static void add_usual_groups(struct search *search)
{
    for (size_t i = 0; i < search->port_count; i++) {
        struct handshake_name name;
        if ((!is_free(search, i, PORT_INPUT) && !is_free(search, i, PORT_OUTPUT)) ||
            !handshake_name_parse(&name, search->ports[i].name))
            continue;
        if (starts_stream(search, &name, i))
            add_group(search, handshake_name_stem(&name), i);
        handshake_name_free(&name);
    }
    bool *is_vague = mem_alloc(search->group_count, sizeof *is_vague);
    for (size_t i = 0; i < search->group_count; i++)
        for (size_t other = 0; other < search->group_count; other++)
            is_vague[i] |= other == i
                               ? !search->groups[i].name[0]
                               : strcmp(search->groups[i].name, search->groups[other].name) == 0;
    for (size_t i = 0; i < search->group_count; i++) {
        struct group *group = &search->groups[i];
        if (is_vague[i] && !group->by_hand) {
            char *stem = group->name;
            group->name =
                mem_format("%s%s%s", stem, stem[0] ? "_" : "",
                           search->ports[group->valid].direction == PORT_INPUT ? "in" : "out");
            free(stem);
        }
    }
    free(is_vague);
}

/* Appends a lane's share of a port: some elements, or some bits of one. False if it has none. */
static bool add_share(const struct search *search, size_t number, uint64_t lane, uint64_t lanes,
                      struct bits **all, size_t *count)
{
    const struct port *port = &search->ports[number];
    if (port->elements % lanes == 0) {
        for (uint64_t each = port->elements / lanes, i = 0; i < each; i++)
            *ARRAY_PUSH(*all, *count) = (struct bits){number, lane * each + i, 0, port->width};
        return true;
    }
    uint64_t sharing = lanes / port->elements;
    if (lanes % port->elements || port->width % sharing)
        return false;
    *ARRAY_PUSH(*all, *count) = (struct bits){
        number, lane / sharing, lane % sharing * (port->width / sharing), port->width / sharing};
    return true;
}

static bool take_pin(const struct search *search, size_t port, uint64_t lane, uint64_t lanes,
                     struct bits *pin)
{
    struct bits *shares = NULL;
    size_t count = 0;
    bool ok = port == INDEX_NONE || (add_share(search, port, lane, lanes, &shares, &count) &&
                                     count == 1 && shares[0].width == 1);
    if (count)
        *pin = shares[0];
    free(shares);
    return ok;
}

static bool add_lanes(const struct search *search, const struct config *config,
                      const struct group *group, struct error *err)
{
    const struct port *valid = &search->ports[group->valid];
    uint64_t lanes = valid->width * valid->elements;
    bool ok = true;
    for (uint64_t lane = 0; ok && lane < lanes; lane++) {
        struct wired_stream *stream =
            ARRAY_PUSH(search->wiring->streams, search->wiring->stream_count);
        stream->name =
            lanes > 1 ? mem_format("%s.%" PRIu64, group->name, lane) : mem_strdup(group->name);
        stream->group = mem_strdup(group->name);
        stream->is_source = valid->direction == PORT_INPUT;
        ok = take_pin(search, group->valid, lane, lanes, &stream->valid) &&
             take_pin(search, group->ready, lane, lanes, &stream->ready) &&
             take_pin(search, group->last, lane, lanes, &stream->last);
        for (size_t i = 0; ok && i < group->payload_count; i++)
            ok = add_share(search, group->payload[i], lane, lanes, &stream->fields,
                           &stream->field_count);
    }
    return ok ||
           error_at(
               err, config->path, 0,
               "the ports of the stream %s do not divide evenly among the %" PRIu64
               " lane%s of %s; "
               "give each lane one bit of valid, ready and last, or tie the odd port in [ports]",
               group->name, lanes, plural(lanes), valid->name);
}

bool wiring_find_streams(struct wiring *wiring, const struct config *config, struct error *err)
{
    struct search search = {wiring, wiring->ports->items, wiring->ports->count, NULL, 0};
    struct strings names = {0};
    bool ok = add_groups_by_hand(&search, config, err);
    if (ok)
        add_usual_groups(&search);
    for (struct group *group = search.groups; group < search.groups + search.group_count; group++) {
        ok = ok && (group->by_hand || complete_group(&search, config, group, err)) &&
             add_lanes(&search, config, group, err);
        strings_adopt(&names, group->name);
        free(group->payload);
    }
    for (size_t i = 0; i < wiring->stream_count; i++)
        if (!strings_contain(&names, wiring->streams[i].name))
            strings_add(&names, wiring->streams[i].name);
    ok = ok && config_check_names(config, "stream", &names, err);
    strings_free(&names);
    free(search.groups);
    return ok;
}
