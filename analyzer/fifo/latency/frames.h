/* When each frame went into a design and came out. docs/reference/tables.md defines the figures. */
#ifndef FIFO_LATENCY_FRAMES_H
#define FIFO_LATENCY_FRAMES_H

#include "fifo/model/fifo.h"

/* A frame's cycles on one stream, or on all inputs or all outputs. */
struct frame_span {
    uint64_t first, last;
    uint64_t previous_last; /* of the frame before, if there is one */
};

struct frame {
    uint64_t number;
    struct frame_span in, out;
};

/* A zeroed one has no frames. */
struct frames {
    uint64_t total;
    struct frame *kept; /* the leading ones, each stride-th, and the last */
    size_t count;
    bool has_inputs;  /* otherwise there is no latency */
    bool is_inferred; /* where an output's frames end */
    bool is_uneven;   /* the frames of some stream differ in length */
    bool is_mixed;    /* the user has given them different lengths */
    bool is_at_ports; /* of the design, rather than at its outermost FIFOs */
    double mhz;       /* 0 when unknown */
};

enum { LEADING_FRAMES = 500 };

uint64_t frames_stride(uint64_t total);
/* Lists the frames to keep, with no cycles yet. */
void frames_start(struct frames *frames, uint64_t total);
/* Widens a kept frame by what one stream did. */
void frames_note(struct frames *frames, size_t kept, bool is_input, struct frame_span span);
/* False if a frame ends before it begins, so that the streams cannot have been cut rightly. */
bool frames_are_causal(const struct frames *frames);
void frames_free(struct frames *frames);

/* steady_interval.c: the cycles from one frame to the next while more keep coming; 0 if the run
 * does not show that. */
double frames_steady_interval(const struct frames *frames);

static inline uint64_t frame_latency(const struct frame *frame)
{
    return frame->out.last - frame->in.first + 1;
}

/* Not of frame 0. */
static inline uint64_t frame_interval(const struct frame *frame)
{
    return frame->out.last - frame->out.previous_last;
}

#endif
