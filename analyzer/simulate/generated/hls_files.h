/* Hands depths back to Vitis HLS: stream_depths.tcl, fifo_depths.json, and depths.patch. */
#ifndef SIMULATE_GENERATED_HLS_FILES_H
#define SIMULATE_GENERATED_HLS_FILES_H

#include "simulate/generated/hls_streams.h"

/* `depths` has one for each gauge. It attaches nothing for a design with no such stream. */
bool hls_files_attach(const struct hls_streams *streams, const uint64_t *depths,
                      struct report *report, struct error *err);

#endif
