/* A vector of streams shares its ports: each bit of its valid is a lane, and a stream by itself. */
#ifndef SIMULATE_STIMULUS_STREAM_LANES_H
#define SIMULATE_STIMULUS_STREAM_LANES_H

#include "simulate/stimulus/port_map.h"

/* The ports of a stream, or of a vector of them. */
struct stream_group {
    char *name;
    size_t valid, ready, last;
    size_t output_last;  /* which is among the payload */
    size_t keep, strobe; /* of an input; tied, unless it has packets */
    size_t zeroed[3];    /* its user, id and dest, where nothing else drives them */
    size_t *payload;
    size_t payload_count;
    bool by_hand, is_control;
    bool is_valid_low, is_ready_low, is_strobe, is_data_late;
};

/* Adds a stream for each lane. `path` is the configuration's, for a message. */
bool stream_lanes_add(struct port_map *port_map, const struct stream_group *group, const char *path,
                      struct error *err);

#endif
