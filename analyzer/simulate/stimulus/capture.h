/* A packet capture, in pcap or pcapng form and gzipped or not, as the words of a stream. */
#ifndef SIMULATE_STIMULUS_CAPTURE_H
#define SIMULATE_STIMULUS_CAPTURE_H

#include "simulate/stimulus/packets.h"

/* By its first bytes. */
bool capture_is_one(const char *path);
/* Adds at most `most` packets, whose `word_bytes` is set, and writes their words for the harness:
 * `limbs` for each, with the first byte lowest. */
bool capture_convert(const char *path, uint64_t most, size_t limbs, const char *converted,
                     struct packets *packets, struct error *err);

#endif
