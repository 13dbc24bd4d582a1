/* What drives each input of the top module, and what is taken from its outputs. */
#ifndef SIMULATE_STIMULUS_PORT_MAP_H
#define SIMULATE_STIMULUS_PORT_MAP_H

#include "config/config.h"
#include "rtl/bus_names.h"
#include "simulate/build/ports.h"

/* sim/plan.c has the same order. */
enum stream_kind {
    STREAM_PLAIN,
    STREAM_STROBED, /* its valid or its ready is active low, or is a strobe */
    STREAM_LINK_INPUT,
    STREAM_LINK_OUTPUT, /* the first gets the second's words, which no result counts */
    STREAM_READS,       /* from a memory: an output with no words, which can be held back */
    STREAM_WRITES,      /* to a memory: an output of beats */
    STREAM_SCRIPT,      /* an input, whose word is a run of the script */
    STREAM_POLLS,       /* an output, whose word is the end of a poll */
};

struct mapped_stream {
    char *name;  /* "s_axis", or "s_axis.2" for a lane */
    char *group; /* "s_axis" */
    enum stream_kind kind;
    size_t bus;       /* of the last four kinds */
    size_t other_end; /* of a link */
    bool is_source;
    bool is_valid_low, is_ready_low, is_strobe, is_data_late;
    size_t clock, traced_clock; /* the one that it is on, and the one that registers it */
    bool is_clock_given;
    bool is_control; /* ap_start and ap_ready, or a script: each frame is one call */
    struct bits valid, ready, last;
    struct bits keep, strobe; /* which lanes of the data count; a sink's are among its fields */
    struct bits user, id, destination; /* of a source, where they are driven with 0 by default */
    struct bits *fields;               /* data; for a sink, its sidebands too */
    size_t field_count;
};

static inline bool stream_is_bus(const struct mapped_stream *stream)
{
    return stream->kind >= STREAM_READS;
}

static inline bool stream_is_link(const struct mapped_stream *stream)
{
    return stream->kind == STREAM_LINK_INPUT || stream->kind == STREAM_LINK_OUTPUT;
}

/* Whether its own section says what it sends or expects. */
static inline bool stream_has_own_words(const struct mapped_stream *stream)
{
    return stream->kind <= STREAM_STROBED;
}

/* The kind of section that configures it. */
static inline const char *stream_section(const struct mapped_stream *stream)
{
    return !stream_is_bus(stream)         ? "stream"
           : stream->kind < STREAM_SCRIPT ? "memory"
                                          : "registers";
}

/* An AXI4 or AXI4-Lite port of the top. */
struct mapped_bus {
    char *name;     /* "m_axi", or "m_axi.2" for a lane */
    char *group;    /* "m_axi" */
    bool is_master; /* the design is, so that a memory answers it */
    struct bits pins[AXI_CHANNEL_COUNT][AXI_PIN_COUNT];
};

static inline bool bus_has_channel(const struct mapped_bus *bus, enum axi_channel channel)
{
    return bus->pins[channel][AXI_VALID].width > 0;
}

static inline uint64_t bus_address_bits(const struct mapped_bus *bus)
{
    return MAX(bus->pins[AXI_AR][AXI_ADDRESS].width, bus->pins[AXI_AW][AXI_ADDRESS].width);
}

static inline uint64_t bus_data_bits(const struct mapped_bus *bus)
{
    return bus->pins[bus_has_channel(bus, AXI_AR) ? AXI_R : AXI_W][AXI_DATA].width;
}

/* One that no section drives. */
struct idle_bus {
    char *name;          /* of an AXI port; otherwise that of an input */
    size_t port;         /* that input, or the valid of an address channel */
    char *description;   /* "the AXI master m_axi" */
    const char *section; /* "memory" or "registers"; NULL if we have no model of it */
};

struct mapped_reset {
    struct bits bits;
    bool active_high;
};

struct tie {
    struct bits bits;
    uint64_t *limbs;
    bool is_guess; /* as `init` marks what it makes up */
};

struct port_map {
    const struct ports *ports;
    bool *claimed; /* for each port */
    bool *tied;
    struct bits *clocks; /* the main one first */
    size_t clock_count;

    struct mapped_reset *resets;
    size_t reset_count;
    struct tie *ties;
    size_t tie_count;
    struct mapped_stream *streams;
    size_t stream_count;
    struct mapped_bus *buses;
    size_t bus_count;
    struct idle_bus *idle_buses;
    size_t idle_bus_count;
    struct strings zeroed; /* sidebands that are driven with 0 by default */
};

/* Fails with ERROR_UNDRIVEN_INPUTS if any input is left over. Whatever happens, the caller frees
 * the result. */
bool port_map_make(struct port_map *port_map, const struct config *config,
                   const struct ports *ports, struct error *err);
void port_map_free(struct port_map *port_map);

static inline const char *port_map_clock_name(const struct port_map *port_map, size_t clock)
{
    return port_map->ports->items[port_map->clocks[clock].port].name;
}

/* The stream that `name` means in a key of `stream`: the one so called, or the lane with the
 * number of its own in a vector so called. INDEX_NONE if there is none. */
size_t port_map_find_partner(const struct port_map *port_map, const struct mapped_stream *stream,
                             const char *name);
/* What to add to the configuration for it, as a clause. The caller frees it. */
char *idle_bus_remedy(const struct idle_bus *bus) NEVER_NULL;
/* A number as in [ports]: 12, 0x1f, 0b101 or 8'h1f. False if it is none, or does not fit. */
bool port_value_parse(const char *value, uint64_t width, uint64_t *limbs);

/* For port_map_streams.c and port_map_buses.c. */
bool port_map_find_buses(struct port_map *port_map, const struct config *config, struct error *err);
/* Only those that no stream has taken for its own. */
void port_map_keep_idle_buses(struct port_map *port_map);
/* With the fields of a struct, or the struct of a field. */
void port_map_claim(struct port_map *port_map, size_t port);
/* Appends a lane's share of a port: some elements, or some bits of one. False if it has none. */
bool port_map_add_share(const struct port_map *port_map, size_t port, uint64_t lane, uint64_t lanes,
                        struct bits **all, size_t *count);
/* No signal unless there is a port, and the lane's share of it is in one piece. */
struct bits port_map_share(const struct port_map *port_map, size_t port, uint64_t lane,
                           uint64_t lanes);
bool port_map_find_streams(struct port_map *port_map, const struct config *config,
                           struct error *err);
/* The port that an entry names; INDEX_NONE, with a message, if there is none. */
size_t port_map_named_port(const struct port_map *port_map, const struct config_entry *entry,
                           const char *name, struct error *err);
/* `value` is as in [ports]. False if it is no number, or does not fit. */
bool port_map_tie(struct port_map *port_map, size_t port, const char *value);
/* Whether the last tie of that port is a guess. */
bool port_map_is_guessed(const struct port_map *port_map, size_t port);

#endif
