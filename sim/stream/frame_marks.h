/* When the frames of one stream began and ended. A long run keeps only some of them. */
#ifndef SIM_FRAME_MARKS_H
#define SIM_FRAME_MARKS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* analyzer/simulate/run/run_result.h has the same numbers. */
enum frame_cut { CUT_NONE, CUT_BY_COUNT, CUT_BY_LAST, CUT_EVENLY };

struct frame_mark {
    uint64_t first, last, previous_last; /* cycles */
};

struct frame_marks {
    uint64_t frames;          /* that the run has; 0 to keep nothing */
    uint64_t leading, stride; /* kept are the leading frames, each stride-th, and the last */
    enum frame_cut cut;
    struct frame_mark *kept, current;
    size_t kept_count;
    uint64_t ended; /* frames so far */

    /* With no count of words, only the end of the run shows where to cut. Until then, a file has
     * a bit for each cycle with a word, and each packet counts as a frame. */
    FILE *transfers;
    const char *transfers_path;
    uint64_t block, block_bits;
    uint64_t packet_words, first_packet_words;
    bool is_uneven; /* its frames differ in length */
};

/* The caller has set `current.first`. */
void frame_marks_end_frame(struct frame_marks *marks, uint64_t cycle);
/* For a stream with `transfers`. */
void frame_marks_note_word(struct frame_marks *marks, uint64_t cycle, bool ends_packet);
/* Decides the cut, once the stream has moved all its `words`. */
void frame_marks_finish(struct frame_marks *marks, uint64_t words);

#endif
