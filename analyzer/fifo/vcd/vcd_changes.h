/* Picks the changes of the watched signals out of a VCD file's text. */
#ifndef FIFO_VCD_VCD_CHANGES_H
#define FIFO_VCD_VCD_CHANGES_H

#include "base/error.h"
#include "base/index.h"

/* The value of a signal with any bit that is neither 0 nor 1. */
#define VCD_UNKNOWN UINT64_C(0xDEADD00DFEEDF00D)

/* In place of a signal's number. The first has the time as its value. */
enum { VCD_TIME = -1, VCD_DUMP_OFF = -2, VCD_DUMP_ON = -3 };

/* Bytes that must be readable before and after a chunk; those before it are newlines. */
enum { VCD_MARGIN = 64 };

struct vcd_change {
    int32_t signal;
    uint64_t value; /* beyond 64 bits, the sum of each bit times its vcd_bit_weight */
};

uint64_t vcd_bit_weight(uint64_t position);

struct vcd_short_code {
    uint64_t key; /* 0 in an empty slot */
    int32_t signal;
};

/* The identifier codes to watch, numbered as in `codes`, made quick to find. */
struct vcd_filter {
    const struct index *codes;
    uint8_t *endings; /* by a hash of a line's last bytes: whether it may be of a watched signal */
    struct vcd_short_code *short_codes;
    unsigned ending_shift, code_shift;
};

void vcd_filter_init(struct vcd_filter *filter, const struct index *codes);
void vcd_filter_free(struct vcd_filter *filter);

/* Some whole lines. `changes` and `picked` have room for `length / 2 + 1` entries. */
struct vcd_chunk {
    const char *text;
    size_t length;
    struct vcd_change *changes;
    size_t count;
    uint64_t lines;
    uint64_t *picked; /* scratch */
};

/* Keeps no state, so that chunks can be parsed at once. False unless each line is one time or one
 * change, as nearly all are, and the processor has the instructions for it. */
bool vcd_parse_quickly(const struct vcd_filter *filter, struct vcd_chunk *chunk);

/* What one chunk leaves for the next. A zeroed struct is the start. */
struct vcd_syntax {
    bool in_comment, awaits_code;
    uint64_t value;
};

/* Takes any layout. `first_line` is for messages. */
bool vcd_parse(const struct vcd_filter *filter, struct vcd_syntax *syntax, struct vcd_chunk *chunk,
               const char *path, uint64_t first_line, struct error *err);

#endif
