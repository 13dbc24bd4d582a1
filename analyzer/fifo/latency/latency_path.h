/* The slowest path of a frame: its last word, followed from the output back to the input. */
#ifndef FIFO_LATENCY_LATENCY_PATH_H
#define FIFO_LATENCY_LATENCY_PATH_H

#include "fifo/latency/frames.h"
#include "fifo/latency/unit_cause.h"

enum part_kind {
    PART_INPUT, /* until the word that is followed entered its first FIFO */
    PART_FIFO,
    PART_UNIT,
    PART_OUTPUT, /* after it left its last */
};

struct path_part {
    enum part_kind kind;
    size_t place; /* a unit for PART_UNIT, and otherwise a link */
    uint64_t cycles, passes;
    enum basis basis; /* the least sure of its passes */
};

struct latency_path {
    struct path_part *parts; /* in the order of their first passes; they add up to its latency */
    size_t count;
};

enum { MOST_PATH_STEPS = 50000 }; /* passes through FIFOs */

/* The frame's cycles must be those of the logs. False if no output FIFO has its last word, or the
 * path is too long. Whatever happens, the caller frees `parts`. */
bool latency_path_find(struct unit_causes *causes, const struct frames *frames,
                       const struct frame *frame, struct latency_path *path);

#endif
