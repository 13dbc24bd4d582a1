/* Ties, clocks and resets, and the rule that no input is driven by accident. */
#include "simulate/stimulus/port_map.h"

#include "base/suggest.h"
#include "rtl/pin_names.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct config_query DESIGN = {.section = "design"};

size_t port_map_named_port(const struct port_map *port_map, const struct config_entry *entry,
                           const char *name, struct error *err)
{
    struct strings names = {0};
    size_t found = INDEX_NONE;
    for (size_t i = 0; i < port_map->ports->count; i++) {
        strings_add(&names, port_map->ports->items[i].name);
        found = strcmp(names.items[i], name) == 0 && port_map->ports->items[i].is_bits ? i : found;
    }
    if (found == INDEX_NONE) {
        config_error(err, entry, "the top module has no port '%s'", name);
        suggest_remedy(err, name, (const char *const *)names.items, "check its name");
    }
    strings_free(&names);
    return found;
}

/* 12, 0x1f, 0b101, or Verilog's 8'h1f. */
static unsigned take_base(const char **value)
{
    const char *tick = strchr(*value, '\''), *mark = tick                 ? tick + 1
                                                     : (*value)[0] == '0' ? *value + 1
                                                                          : "";
    int letter = tolower((unsigned char)*mark);
    unsigned base = letter == 'x' || letter == 'h' ? 16
                    : letter == 'b'                ? 2
                    : letter == 'd' && tick        ? 10
                                                   : 0;
    if (base || tick)
        *value = mark + (base != 0);
    return base ? base : 10;
}

bool port_value_parse(const char *value, uint64_t width, uint64_t *limbs)
{
    size_t count = (width + 63) / 64;
    if (strcasecmp(value, "ones") == 0 || strcmp(value, "'1") == 0) {
        memset(limbs, 0xFF, count * sizeof *limbs);
        return true;
    }
    unsigned base = take_base(&value);
    bool fits = *value != '\0';
    for (; *value && fits; value++) {
        if (*value == '_')
            continue;
        const char *digits = "0123456789abcdef",
                   *digit = memchr(digits, tolower((unsigned char)*value), base);
        unsigned __int128 carry = digit ? (unsigned)(digit - digits) : 0;
        for (size_t i = 0; i < count; i++, carry >>= 64)
            limbs[i] = (uint64_t)(carry += (unsigned __int128)limbs[i] * base);
        fits = digit && !carry && !(width % 64 && limbs[count - 1] >> width % 64);
    }
    return fits;
}

void port_map_claim(struct port_map *port_map, size_t port)
{
    const struct port *ports = port_map->ports->items;
    port_map->claimed[port] = true;
    for (size_t i = 0; ports[port].is_split && i < port_map->ports->count; i++)
        port_map->claimed[i] |= ports[i].whole == port;
    if (ports[port].whole != INDEX_NONE)
        port_map->claimed[ports[port].whole] = true;
}

bool port_map_add_share(const struct port_map *port_map, size_t number, uint64_t lane,
                        uint64_t lanes, struct bits **all, size_t *count)
{
    const struct port *port = &port_map->ports->items[number];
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

struct bits port_map_share(const struct port_map *port_map, size_t port, uint64_t lane,
                           uint64_t lanes)
{
    struct bits *shares = NULL, share = {0};
    size_t count = 0;
    if (port != INDEX_NONE && port_map_add_share(port_map, port, lane, lanes, &shares, &count) &&
        count == 1)
        share = shares[0];
    free(shares);
    return share;
}

bool port_map_tie(struct port_map *port_map, size_t number, const char *value)
{
    const struct port *port = &port_map->ports->items[number];
    struct strings words = {0};
    strings_split(&words, value, " \t");
    bool fits = true, is_guess = words.count == 2 && strcasecmp(words.items[1], "guess") == 0;
    for (uint64_t element = 0; element < port->elements; element++) {
        struct tie *tie = ARRAY_PUSH(port_map->ties, port_map->tie_count);
        *tie = (struct tie){{number, element, 0, port->width},
                            mem_alloc((port->width + 63) / 64, sizeof(uint64_t)),
                            is_guess};
        fits &= port_value_parse(is_guess ? words.items[0] : value, port->width, tie->limbs);
    }
    strings_free(&words);
    port_map_claim(port_map, number);
    port_map->tied[number] = true;
    return fits;
}

bool port_map_is_guessed(const struct port_map *port_map, size_t port)
{
    for (size_t i = port_map->tie_count; i-- > 0;)
        if (port_map->ties[i].bits.port == port)
            return port_map->ties[i].is_guess;
    return false;
}

static bool tie_ports(struct port_map *port_map, const struct config_entry *entry,
                      struct error *err)
{
    bool any = false;
    for (size_t i = 0; i < port_map->ports->count; i++) {
        const struct port *port = &port_map->ports->items[i];
        if (port->direction == PORT_OUTPUT || !port->is_bits ||
            !config_name_matches(entry->key, port->name) ||
            (port->whole != INDEX_NONE &&
             config_name_matches(entry->key, port_map->ports->items[port->whole].name)))
            continue;
        any = true;
        if (!port_map_tie(port_map, i, entry->value))
            return config_error(err, entry,
                                "'%s' is not a value that fits the %" PRIu64
                                " bit%s of %s; write a number such as 12, 0x1f or 0b101, or 'ones'",
                                entry->value, port->width, plural(port->width), port->name);
    }
    return any || (port_map_named_port(port_map, entry, entry->key, err) != INDEX_NONE &&
                   config_error(err, entry, "%s is an output; tie only inputs", entry->key));
}

static bool is_free_pin(const struct port_map *port_map, size_t number)
{
    const struct port *port = &port_map->ports->items[number];
    return port->direction == PORT_INPUT && port->width == 1 && port->elements == 1 &&
           !port_map->claimed[number];
}

static struct bits claim_pin(struct port_map *port_map, size_t number)
{
    port_map->claimed[number] = true;
    return (struct bits){.port = number, .width = 1};
}

static bool claim_named_pin(struct port_map *port_map, const struct config_entry *entry,
                            const char *name, size_t *number, struct error *err)
{
    if ((*number = port_map_named_port(port_map, entry, name, err)) == INDEX_NONE)
        return false;
    if (!is_free_pin(port_map, *number))
        return config_error(
            err, entry,
            "%s is not a free input of one bit; name one that is not tied or used otherwise", name);
    claim_pin(port_map, *number);
    return true;
}

/* The free pin that `find` picks by its name, or INDEX_NONE. */
static size_t find_free_pin(const struct port_map *port_map,
                            const char *(*find)(const struct strings *names))
{
    struct strings names = {0};
    for (size_t i = 0; i < port_map->ports->count; i++)
        if (is_free_pin(port_map, i))
            strings_add(&names, port_map->ports->items[i].name);
    size_t found = ports_find(port_map->ports, find(&names));
    strings_free(&names);
    return found;
}

static bool is_clock_entry(const struct config_entry *entry)
{
    return strcmp(entry->section, "clock") == 0;
}

/* Among the free pins, the only one named like a clock; or else the first with a section. */
static size_t find_main_clock(const struct port_map *port_map, const struct config *config)
{
    size_t main = find_free_pin(port_map, pin_find_clock);
    for (size_t i = 0; i < config->entry_count && main == INDEX_NONE; i++) {
        size_t port = is_clock_entry(&config->entries[i])
                          ? ports_find(port_map->ports, config->entries[i].name)
                          : INDEX_NONE;
        main = port != INDEX_NONE && is_free_pin(port_map, port) ? port : main;
    }
    return main;
}

/* Those with a multiple, or all that are left. */
static bool claim_other_clocks(struct port_map *port_map, const struct config *config,
                               bool need_multiple, struct error *err)
{
    for (const struct config_entry *entry = config->entries;
         entry < config->entries + config->entry_count; entry++) {
        bool is_skipped =
            !is_clock_entry(entry) ||
            (need_multiple &&
             !config_find(config, (struct config_query){.section = "clock", .name = entry->name},
                          "multiple"));
        for (size_t i = 0; i < port_map->clock_count && !is_skipped; i++)
            is_skipped = port_map->clocks[i].width &&
                         strcmp(port_map_clock_name(port_map, i), entry->name) == 0;
        size_t port;
        if (is_skipped)
            continue;
        if (!claim_named_pin(port_map, entry, entry->name, &port, err))
            return false;
        *ARRAY_PUSH(port_map->clocks, port_map->clock_count) = claim_pin(port_map, port);
    }
    return true;
}

static bool find_clocks(struct port_map *port_map, const struct config *config, struct error *err)
{
    size_t main = INDEX_NONE;
    ARRAY_PUSH(port_map->clocks, port_map->clock_count)->width = 0;
    if (!claim_other_clocks(port_map, config, true, err) ||
        (config->design.clock && !claim_named_pin(port_map, config_find(config, DESIGN, "clock"),
                                                  config->design.clock, &main, err)))
        return false;
    if (main == INDEX_NONE)
        main = find_main_clock(port_map, config);
    if (main != INDEX_NONE)
        port_map->clocks[0] = claim_pin(port_map, main);
    bool ok = claim_other_clocks(port_map, config, false, err);
    port_map->clock_count = main == INDEX_NONE ? 0 : port_map->clock_count;
    return ok;
}

static bool find_stream_clocks(struct port_map *port_map, const struct config *config,
                               struct error *err)
{
    struct strings names = {0};
    bool ok = true;
    for (size_t i = 0; i < port_map->clock_count; i++)
        strings_add(&names, port_map_clock_name(port_map, i));
    for (struct mapped_stream *stream = port_map->streams;
         ok && stream < port_map->streams + port_map->stream_count; stream++) {
        const struct config_entry *entry = config_find(
            config,
            (struct config_query){stream_section(stream),
                                  stream_is_bus(stream) ? port_map->buses[stream->bus].name
                                                        : stream->name,
                                  stream->group, NULL},
            "clock");
        stream->is_clock_given = entry && entry->value[0];
        if (stream->is_clock_given &&
            (stream->clock = strings_find(&names, entry->value)) == INDEX_NONE) {
            config_error(err, entry, "'%s' is none of the clocks", entry->value);
            ok = suggest_remedy(err, entry->value, (const char *const *)names.items,
                                "give it a section [clock %s]", entry->value);
        }
    }
    strings_free(&names);
    return ok;
}

/* An output's marks are among its fields. */
static bool have_same_signals(const struct mapped_stream *input, const struct mapped_stream *output)
{
    size_t marks =
        (output->last.width > 0) + (size_t)(output->keep.width > 0) + (output->strobe.width > 0);
    bool same = input->field_count + marks == output->field_count &&
                input->last.width == output->last.width &&
                input->keep.width == output->keep.width &&
                input->strobe.width == output->strobe.width;
    for (size_t i = 0; same && i < input->field_count; i++)
        same = input->fields[i].width == output->fields[i].width;
    return same;
}

size_t port_map_find_partner(const struct port_map *port_map, const struct mapped_stream *stream,
                             const char *name)
{
    char *same_lane = mem_format("%s%s", name, stream->name + strlen(stream->group));
    size_t found = INDEX_NONE;
    for (size_t i = 0; i < port_map->stream_count; i++)
        if (strcmp(port_map->streams[i].name, name) == 0 ||
            strcmp(port_map->streams[i].name, same_lane) == 0)
            found = i;
    free(same_lane);
    return found;
}

static bool link_input(struct port_map *port_map, size_t number, const struct config_entry *entry,
                       struct error *err)
{
    struct mapped_stream *input = &port_map->streams[number];
    size_t partner = port_map_find_partner(port_map, input, entry->value);
    struct mapped_stream *output = partner == INDEX_NONE ? NULL : &port_map->streams[partner];
    if (!output || !input->is_source || output->is_source || !stream_has_own_words(output))
        return config_error(err, entry,
                            "'from' goes in an input's section, and must name an output that feeds "
                            "no other input; check %s and %s",
                            input->name, entry->value);
    if (!have_same_signals(input, output) || output->is_data_late)
        return config_error(err, entry,
                            "%s and %s do not have the same signals; list those of each in "
                            "'payload', in the same order",
                            input->name, output->name);
    if (output->ready.width == 0 && input->ready.width > 0)
        return config_error(
            err, entry,
            "%s has no ready, so it would lose words whenever %s waits; wrap the top "
            "in a module that joins them as yours does",
            output->name, input->name);
    input->kind = STREAM_LINK_INPUT;
    output->kind = STREAM_LINK_OUTPUT;
    input->other_end = partner;
    output->other_end = number;
    return true;
}

static bool find_links(struct port_map *port_map, const struct config *config, struct error *err)
{
    for (size_t i = 0; i < port_map->stream_count; i++) {
        const struct mapped_stream *stream = &port_map->streams[i];
        const struct config_entry *entry = config_find(
            config, (struct config_query){"stream", stream->name, stream->group, NULL}, "from");
        if (entry && entry->value[0] && !stream_is_bus(stream) &&
            !link_input(port_map, i, entry, err))
            return false;
    }
    return true;
}

static void add_reset(struct port_map *port_map, const struct config *config, size_t number)
{
    size_t level = config->design.reset_active;
    bool high = level == RESET_BY_NAME ? !pin_is_low_reset(port_map->ports->items[number].name)
                                       : level == RESET_HIGH;
    *ARRAY_PUSH(port_map->resets, port_map->reset_count) =
        (struct mapped_reset){claim_pin(port_map, number), high};
}

/* Each of several clocks may have a reset of its own, such as tx_rst. */
static bool is_reset_name(const struct port_map *port_map, char *name)
{
    return pin_is_usual_reset(name) ||
           (port_map->clock_count > 1 && pin_find_reset(&(struct strings){&name, 1}));
}

static bool find_resets(struct port_map *port_map, const struct config *config, struct error *err)
{
    struct strings names = {0};
    size_t number;
    bool ok = true;
    config_list(config, DESIGN, "reset", &names);
    for (size_t i = 0; ok && i < names.count; i++)
        if ((ok = claim_named_pin(port_map, config_find(config, DESIGN, "reset"), names.items[i],
                                  &number, err)))
            add_reset(port_map, config, number);
    for (size_t i = 0; !names.count && i < port_map->ports->count; i++)
        if (is_free_pin(port_map, i) && is_reset_name(port_map, port_map->ports->items[i].name))
            add_reset(port_map, config, i);
    if (!port_map->reset_count && (number = find_free_pin(port_map, pin_find_reset)) != INDEX_NONE)
        add_reset(port_map, config, number);
    strings_free(&names);
    return ok;
}

static bool check_all_driven(const struct port_map *port_map, const struct config *config,
                             struct error *err)
{
    struct strings loose = {0};
    for (size_t i = 0; i < port_map->ports->count; i++) {
        const struct port *port = &port_map->ports->items[i];
        if (port->direction != PORT_OUTPUT && !port_map->claimed[i] && !port->is_split)
            strings_adopt(
                &loose,
                mem_format("%s%s", port->name,
                           port->is_bits ? "" : " (not made of bits: leave it out in a wrapper)"));
    }
    char *list = strings_summary(&loose, 40);
    struct text buses = {0};
    for (size_t i = 0; i < port_map->idle_bus_count; i++) {
        char *remedy = idle_bus_remedy(&port_map->idle_buses[i]);
        text_format(&buses, "  For %s, %s\n", port_map->idle_buses[i].description, remedy);
        free(remedy);
    }
    bool ok = true;
    if (loose.count) {
        ok = error_at(err, config->path, 0,
                      "nothing drives the input%s %s of %s, and flowgauge will not guess.\n%s"
                      "  Tie one to a value:  [ports] %s = 0\n"
                      "  Name a clock or reset:  [design] clock = NAME or reset = NAME; for a "
                      "second clock, [clock NAME] mhz = 156.25 or multiple = 2\n"
                      "  Make it part of a stream:  [stream NAME] valid, ready or payload = NAME",
                      plural(loose.count), list, config->design.top, text_string(&buses),
                      loose.items[0]);
        err->code = ERROR_UNDRIVEN_INPUTS;
    } else if (!port_map->clock_count && (port_map->stream_count || port_map->reset_count)) {
        ok = error_at(err, config->path, 0,
                      "%s has a reset or streams, but no clock input; name one with 'clock = NAME' "
                      "under [design]",
                      config->design.top);
    }
    free(list);
    text_free(&buses);
    strings_free(&loose);
    return ok;
}

bool port_map_make(struct port_map *port_map, const struct config *config,
                   const struct ports *ports, struct error *err)
{
    *port_map = (struct port_map){.ports = ports,
                                  .claimed = mem_alloc(ports->count, sizeof(bool)),
                                  .tied = mem_alloc(ports->count, sizeof(bool))};
    for (const struct config_entry *entry = config->entries;
         entry < config->entries + config->entry_count; entry++)
        if (entry->key && strcmp(entry->section, "ports") == 0 && !tie_ports(port_map, entry, err))
            return false;
    bool ok = find_clocks(port_map, config, err) && find_resets(port_map, config, err) &&
              port_map_find_buses(port_map, config, err) &&
              port_map_find_streams(port_map, config, err);
    port_map_keep_idle_buses(port_map);
    return ok && find_links(port_map, config, err) && find_stream_clocks(port_map, config, err) &&
           check_all_driven(port_map, config, err);
}

void port_map_free(struct port_map *port_map)
{
    for (size_t i = 0; i < port_map->tie_count; i++)
        free(port_map->ties[i].limbs);
    for (size_t i = 0; i < port_map->stream_count; i++) {
        free(port_map->streams[i].name);
        free(port_map->streams[i].group);
        free(port_map->streams[i].fields);
    }
    for (size_t i = 0; i < port_map->bus_count; i++) {
        free(port_map->buses[i].name);
        free(port_map->buses[i].group);
    }
    for (size_t i = 0; i < port_map->idle_bus_count; i++) {
        free(port_map->idle_buses[i].name);
        free(port_map->idle_buses[i].description);
    }
    free(port_map->buses);
    free(port_map->idle_buses);
    free(port_map->claimed);
    free(port_map->tied);
    free(port_map->clocks);
    free(port_map->resets);
    free(port_map->ties);
    free(port_map->streams);
    strings_free(&port_map->zeroed);
    *port_map = (struct port_map){0};
}
