/* Frames as logs show them: at the outermost FIFOs, cut by the graph's `frame_words`. */
#ifndef FIFO_LATENCY_LOGGED_FRAMES_H
#define FIFO_LATENCY_LOGGED_FRAMES_H

#include "fifo/latency/frames.h"
#include "fifo/latency/traffic.h"
#include "report/report.h"

/* Fills a zeroed `frames`, which the caller frees. Where the graph has `frame_words` and still
 * gives no frames, a note says why. */
void logged_frames_find(struct traffic *traffic, struct frames *frames, struct report *report);
/* The whole run as a single frame, if any word went in and came out. */
void logged_frames_of_run(const struct traffic *traffic, struct frames *frames);

#endif
