/* What drives each input of the top module, and what is taken from its outputs. */
#ifndef SIMULATE_STIMULUS_PORT_MAP_H
#define SIMULATE_STIMULUS_PORT_MAP_H

#include "config/config.h"
#include "simulate/build/ports.h"

/* Some bits of one element of a port. A width of 0 is no signal. */
struct bits {
    size_t port;
    uint64_t element, first, width;
};

struct wired_stream {
    char *name;  /* "s_axis", or "s_axis.2" for a lane */
    char *group; /* "s_axis" */
    bool is_source;
    struct bits valid, ready, last;
    struct bits *fields; /* data; for a sink, its sidebands too */
    size_t field_count;
};

struct wired_clock {
    struct bits bits;
    uint64_t multiple;
};

struct wired_reset {
    struct bits bits;
    bool active_high;
};

struct tie {
    struct bits bits;
    uint64_t *limbs;
};

struct wiring {
    const struct ports *ports;
    bool *claimed; /* for each port */
    bool *tied;
    struct wired_clock *clocks; /* the main one first */
    size_t clock_count;
    struct wired_reset *resets;
    size_t reset_count;
    struct tie *ties;
    size_t tie_count;
    struct wired_stream *streams;
    size_t stream_count;
    struct strings zeroed; /* sidebands that are driven with 0 by default */
};

/* Fails if any input is left that nothing drives. Whatever happens, the caller frees the result. */
bool wiring_make(struct wiring *wiring, const struct config *config, const struct ports *ports,
                 struct error *err);
void wiring_free(struct wiring *wiring);

/* For wiring_streams.c. */
bool wiring_find_streams(struct wiring *wiring, const struct config *config, struct error *err);
/* The port that an entry names; INDEX_NONE, with a message, if there is none. */
size_t wiring_named_port(const struct wiring *wiring, const struct config_entry *entry,
                         const char *name, struct error *err);
/* `value` is as in [ports]. False if it is no number, or does not fit. */
bool wiring_tie(struct wiring *wiring, size_t port, const char *value);

#endif
