/* Finds the buses among the ports, and gives those that a section names their streams. */
#include "simulate/stimulus/port_map.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST_DATA = 1024, WIDEST_NUMBER = 64 };

/* The ports that share a prefix. */
struct axi_group {
    size_t pins[AXI_CHANNEL_COUNT][AXI_PIN_COUNT]; /* each a port plus 1, or 0 */
    size_t *attributes, attribute_count;
};

struct bus_finder {
    struct port_map *port_map;
    const struct config *config;
    struct index names;
    struct axi_group *groups; /* for each of those */
};

char *idle_bus_remedy(const struct idle_bus *bus)
{
    if (!bus->section)
        return mem_strdup("use your own test bench, with 'flowgauge init --bench COMMAND', since "
                          "flowgauge has no model of it");
    return mem_format(
        strcmp(bus->section, "memory") == 0
            ? "add the section [memory %s], with its 'latency'"
            : "add the section [registers %s], with a 'script' that starts the design",
        bus->name);
}

static void add_idle(struct port_map *port_map, const char *name, const struct port *port,
                     char *description, const char *section)
{
    *ARRAY_PUSH(port_map->idle_buses, port_map->idle_bus_count) = (struct idle_bus){
        mem_strdup(name), (size_t)(port - port_map->ports->items), description, section};
}

static void group_ports(struct bus_finder *finder)
{
    const struct ports *ports = finder->port_map->ports;
    for (size_t i = 0; i < ports->count; i++) {
        struct axi_name name;
        if (!ports->items[i].is_bits || !axi_name_parse(&name, ports->items[i].usual_name))
            continue;
        size_t known = finder->names.count, number = index_add(&finder->names, name.bus);
        if (number == known)
            *ARRAY_PUSH(finder->groups, known) = (struct axi_group){0};
        struct axi_group *group = &finder->groups[number];
        if (name.pin == AXI_ATTRIBUTE || (name.channel == AXI_W && name.pin == AXI_ID))
            *ARRAY_PUSH(group->attributes, group->attribute_count) = i;
        else
            group->pins[name.channel][name.pin] = i + 1;
        free(name.bus);
    }
}

/* The valid of an address channel; NULL if the group is no bus. */
static const struct port *leading_port(const struct bus_finder *finder,
                                       const struct axi_group *group)
{
    size_t port = group->pins[AXI_AR][AXI_VALID] ? group->pins[AXI_AR][AXI_VALID]
                                                 : group->pins[AXI_AW][AXI_VALID];
    return port ? &finder->port_map->ports->items[port - 1] : NULL;
}

static const struct config_entry *find_section(const struct config *config, const char *section,
                                               const char *name)
{
    for (const struct config_entry *entry = config->entries;
         entry < config->entries + config->entry_count; entry++)
        if (strcmp(entry->section, section) == 0 &&
            (config_name_matches(entry->name, name) ||
             (string_starts_with(entry->name, name) && entry->name[strlen(name)] == '.')))
            return entry;
    return NULL;
}

/* A bus takes its pins back from [ports], where an older configuration has tied them. */
static void untie(struct port_map *port_map, size_t port)
{
    size_t kept = 0;
    for (size_t i = 0; i < port_map->tie_count; i++) {
        if (port_map->ties[i].bits.port == port)
            free(port_map->ties[i].limbs);
        else
            port_map->ties[kept++] = port_map->ties[i];
    }
    port_map->tie_count = kept;
    port_map->tied[port] = false;
}

static bool check_present(const struct mapped_bus *bus, enum axi_channel channel, enum axi_pin pin,
                          struct error *err)
{
    return bus->pins[channel][pin].width ||
           error_set(err, "%s has no %s%s; give the top that port, under a usual name", bus->name,
                     axi_channel_word(channel), axi_pin_word(pin));
}

/* A master may leave out what it never varies, and may ignore the responses to its writes. */
static bool check_direction(const struct mapped_bus *bus, enum axi_channel address,
                            enum axi_channel data, struct error *err)
{
    uint64_t width = bus->pins[data][AXI_DATA].width, strobes = bus->pins[data][AXI_STROBES].width,
             widest = bus->is_master ? WIDEST_DATA : WIDEST_NUMBER;
    if (!bus_has_channel(bus, address))
        return true;
    if (!check_present(bus, address, AXI_READY, err) ||
        !check_present(bus, address, AXI_ADDRESS, err) ||
        !check_present(bus, data, AXI_VALID, err) || !check_present(bus, data, AXI_DATA, err) ||
        (data == AXI_W && !check_present(bus, data, AXI_READY, err)))
        return false;
    if (width < 8 || width > widest || number_round_up_to_power_of_two(width) != width)
        return error_set(err,
                         "the %sdata of %s has %" PRIu64 " bit%s; AXI needs a power of two from 8 "
                         "to %" PRIu64,
                         axi_channel_word(data), bus->name, width, plural(width), widest);
    return !strobes || strobes == width / 8 ||
           error_set(err, "the wstrb of %s has %" PRIu64 " bit%s; give it one for each byte",
                     bus->name, strobes, plural(strobes));
}

static bool take_pin(struct bus_finder *finder, struct mapped_bus *bus, size_t number,
                     struct axi_name name, uint64_t lane, uint64_t lanes, struct error *err)
{
    struct port_map *port_map = finder->port_map;
    const struct port *port = &port_map->ports->items[number];
    struct bits bits = bus->pins[name.channel][name.pin] =
        port_map_share(port_map, number, lane, lanes);
    bool is_output = axi_is_request(name.channel, name.pin) == bus->is_master;
    if (port->direction != (is_output ? PORT_OUTPUT : PORT_INPUT))
        return error_set(err, "%s must be an %s of an AXI %s; check the top's ports", port->name,
                         is_output ? "output" : "input", bus->is_master ? "master" : "slave");
    if (!bits.width || (name.pin <= AXI_READY && bits.width > 1) ||
        (name.pin != AXI_DATA && name.pin != AXI_STROBES && bits.width > WIDEST_NUMBER))
        return error_set(err,
                         "%s does not fit the %" PRIu64 " port%s of %s; each needs one bit of a "
                         "valid or a ready, and at most 64 of an address or an ID",
                         port->name, lanes, plural(lanes), bus->group);
    if (name.pin != AXI_RESPONSE)
        untie(port_map, number);
    port_map_claim(port_map, number);
    return true;
}

/* `channel` gives it its clock. */
static void add_stream(struct port_map *port_map, enum stream_kind kind, const char *suffix,
                       enum axi_channel channel)
{
    const struct mapped_bus *bus = &port_map->buses[port_map->bus_count - 1];
    bool is_script = kind == STREAM_SCRIPT;
    *ARRAY_PUSH(port_map->streams, port_map->stream_count) =
        (struct mapped_stream){mem_format("%s%s", bus->name, suffix),
                               mem_strdup(bus->group),
                               kind,
                               port_map->bus_count - 1,
                               .is_source = is_script,
                               .is_control = is_script,
                               .valid = bus->pins[channel][AXI_VALID],
                               .ready = bus->pins[channel][AXI_READY]};
}

static bool add_lane(struct bus_finder *finder, size_t number, uint64_t lane, uint64_t lanes,
                     struct error *err)
{
    struct port_map *port_map = finder->port_map;
    const struct axi_group *group = &finder->groups[number];
    const char *name = finder->names.keys[number].bytes;
    struct mapped_bus *bus = ARRAY_PUSH(port_map->buses, port_map->bus_count);
    *bus = (struct mapped_bus){lanes > 1 ? mem_format("%s.%" PRIu64, name, lane) : mem_strdup(name),
                               mem_strdup(name),
                               .is_master = leading_port(finder, group)->direction == PORT_OUTPUT};
    for (enum axi_channel channel = 0; channel < AXI_CHANNEL_COUNT; channel++)
        for (enum axi_pin pin = 0; pin < AXI_PIN_COUNT; pin++)
            if (group->pins[channel][pin] &&
                !take_pin(finder, bus, group->pins[channel][pin] - 1,
                          (struct axi_name){NULL, channel, pin}, lane, lanes, err))
                return false;
    for (size_t i = 0; i < group->attribute_count; i++)
        port_map_claim(port_map, group->attributes[i]);
    if (bus->is_master && bus_has_channel(bus, AXI_AR))
        add_stream(port_map, STREAM_READS, " reads", AXI_AR);
    if (bus->is_master && bus_has_channel(bus, AXI_AW))
        add_stream(port_map, STREAM_WRITES, " writes", AXI_W);
    if (!bus->is_master) {
        enum axi_channel channel = bus_has_channel(bus, AXI_AW) ? AXI_AW : AXI_AR;
        add_stream(port_map, STREAM_SCRIPT, "", channel);
        add_stream(port_map, STREAM_POLLS, " polls", channel);
    }
    return check_direction(bus, AXI_AR, AXI_R, err) && check_direction(bus, AXI_AW, AXI_W, err);
}

static bool adopt_group(struct bus_finder *finder, size_t number, struct error *err)
{
    const struct axi_group *group = &finder->groups[number];
    const struct port *valid = leading_port(finder, group);
    const char *name = finder->names.keys[number].bytes;
    if (!valid)
        return true;
    bool is_master = valid->direction == PORT_OUTPUT,
         is_lite = !group->pins[AXI_AR][AXI_LENGTH] && !group->pins[AXI_AW][AXI_LENGTH];
    const char *section = is_master ? "memory" : "registers";
    const struct config_entry *entry = find_section(finder->config, section, name),
                              *other = find_section(finder->config,
                                                    is_master ? "registers" : "memory", name);
    if (other && !strchr(other->name, '*'))
        return config_error(err, other, "on %s, the design is the %s; write [%s %s]", name,
                            is_master ? "master" : "slave", section, name);
    if (!entry)
        add_idle(finder->port_map, name, valid,
                 mem_format("the %s %s",
                            is_master ? "AXI master"
                            : is_lite ? "AXI4-Lite slave"
                                      : "AXI4 slave",
                            name),
                 is_master || is_lite ? section : NULL);
    for (uint64_t lane = 0, lanes = valid->width * valid->elements; entry && lane < lanes; lane++)
        if (!add_lane(finder, number, lane, lanes, err))
            return config_error(err, entry, "%s", err->message);
    return true;
}

static bool check_names(const struct bus_finder *finder, bool of_masters, struct error *err)
{
    const struct port_map *port_map = finder->port_map;
    const char *section = of_masters ? "memory" : "registers";
    struct strings names = {0};
    for (const struct mapped_bus *bus = port_map->buses;
         bus < port_map->buses + port_map->bus_count; bus++) {
        if (bus->is_master == of_masters && !strings_contain(&names, bus->group))
            strings_add(&names, bus->group);
        if (bus->is_master == of_masters && !strings_contain(&names, bus->name))
            strings_add(&names, bus->name);
    }
    for (size_t i = 0; i < port_map->idle_bus_count; i++)
        if (port_map->idle_buses[i].section &&
            strcmp(port_map->idle_buses[i].section, section) == 0)
            strings_add(&names, port_map->idle_buses[i].name);
    bool ok = config_check_names(finder->config, section, &names, err);
    strings_free(&names);
    return ok;
}

static void list_other_buses(struct port_map *port_map)
{
    struct strings kinds = {0};
    for (size_t i = 0; i < port_map->ports->count; i++) {
        const struct port *port = &port_map->ports->items[i];
        const char *kind =
            port->direction == PORT_INPUT ? bus_kind_of_input(port->usual_name) : NULL;
        if (!kind || strings_contain(&kinds, kind))
            continue;
        strings_add(&kinds, kind);
        add_idle(port_map, port->name, port, mem_format("the %s port with %s", kind, port->name),
                 NULL);
    }
    strings_free(&kinds);
}

bool port_map_find_buses(struct port_map *port_map, const struct config *config, struct error *err)
{
    struct bus_finder finder = {port_map, .config = config};
    bool ok = true;
    group_ports(&finder);
    for (size_t i = 0; i < finder.names.count; i++) {
        ok = ok && adopt_group(&finder, i, err);
        free(finder.groups[i].attributes);
    }
    list_other_buses(port_map);
    ok = ok && check_names(&finder, true, err) && check_names(&finder, false, err);
    free(finder.groups);
    index_free(&finder.names);
    return ok;
}

void port_map_keep_idle_buses(struct port_map *port_map)
{
    size_t kept = 0;
    for (size_t i = 0; i < port_map->idle_bus_count; i++) {
        struct idle_bus bus = port_map->idle_buses[i];
        if (!port_map->claimed[bus.port] || port_map->tied[bus.port]) {
            port_map->idle_buses[kept++] = bus;
            continue;
        }
        free(bus.name);
        free(bus.description);
    }
    port_map->idle_bus_count = kept;
}
