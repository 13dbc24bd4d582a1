/* The sources that feed the design and the sinks that drain it. In each cycle, the harness drives
 * every stream, lets the design settle, and samples every stream just before the rising edge. */
#ifndef SIM_STREAM_H
#define SIM_STREAM_H

#include "../port_bits.h"
#include "../random.h"
#include "frame_marks.h"

#include <stdio.h>

#define STREAM_NO_COUNT UINT64_MAX

enum { STREAM_CHANCE_SCALE = 1000000, STREAM_WORD_TEXT = 80 };

/* A file of words as limbs, in this machine's byte order. */
struct word_file {
    FILE *stream; /* NULL when there is none */
    const char *path;
};

_Noreturn void word_file_refuse(const struct word_file *file, const char *action);

/* A source's words, where no file gives them. analyzer/simulate/trial/trial.h has the same numbers.
 */
enum pattern { PATTERN_RANDOM, PATTERN_COUNT, PATTERN_ZEROS, PATTERN_ONES, PATTERN_EXTREMES };

/* What a sink that cannot wait went without. */
struct underruns {
    uint64_t count, cycles; /* of words that came late, and by how much in all */
    uint64_t first_word, first_cycle, first_wait;
    uint64_t last_wait;
    uint64_t due, due_by_first, due_by_last; /* words that followed another in their frame */
};

/* A top with push and full, or pop and empty, has these in place of valid and ready. */
struct strobed_pins {
    struct signal strobe, flag;
    bool is_strobe_low, is_flag_low; /* the level at which a word moves */
    bool waits_for_flag;             /* otherwise it is a valid or a ready, but of either level */
    bool is_data_late, has_read;     /* it follows a read by a cycle; there was one in the last */
    unsigned char valid, ready;      /* what the stream's own signals point to */
};

struct stream {
    const struct agent *agent;
    struct bus *bus; /* that it is a part of, or NULL */
    struct strobed_pins strobed;
    struct stream *other_end; /* of a link, or NULL */
    size_t other_number;
    struct link *link;
    uint64_t delay;
    bool is_source;
    size_t clock; /* in the plan. All cycles below are that clock's */
    struct signal valid, ready, last;
    struct signal keep,
        strobe; /* a bit for each lane of the first field; of a source only with packets */
    struct signal *fields; /* data, then sidebands */
    size_t field_count, limbs;
    struct signal user, id, destination; /* of a source that draws them at random */

    uint64_t total;       /* words to send or to expect, or STREAM_NO_COUNT */
    uint64_t frame_words; /* 0 when unknown; with packets, of the present one */
    uint64_t start, interval, frame_gap;
    uint64_t pause_chance; /* in each cycle, out of STREAM_CHANCE_SCALE */
    uint64_t seed;
    bool stallable;
    enum pattern pattern;
    uint64_t pause, pause_after; /* it moves no word for so long, once it has moved so many */
    uint64_t longest_stop;       /* if not 0, a sink stops again after every few words */
    uint64_t words_to_stop;
    bool digests; /* its words */

    struct word_file given; /* the user's words to send or to expect, repeated as needed */
    size_t given_limbs;
    struct word_file lengths; /* of its packets, as uint32_t; repeated likewise */
    uint64_t word_bytes;      /* 0 if those are in words, and not in bytes */
    uint32_t packet_length;
    struct word_file recording; /* gets each word of a sink, after its cycle */
    struct word_file reference; /* such a recording, to compare with */

    bool active;  /* offering, or ready */
    bool is_busy; /* with words that it has counted, so the run must go on */
    uint64_t next_cycle, index_in_frame, frames, paused_cycles, data_state, pause_state;
    uint64_t *word, *wanted; /* each is a cycle, then the limbs */

    struct frame_marks marks;
    uint64_t words, stalled_cycles;
    uint64_t moved_until; /* the cycle of the last word, plus 1 */
    uint64_t longest_gap; /* before any word */
    uint64_t first_cycle;
    struct underruns underruns;
    bool is_in_frame; /* a sink has the first word of one, and not yet the last */
    /* Of its words in their order; of its packets, in any; and of its words, in any. */
    uint64_t order_digest, packets_digest, words_digest, open_packet_digest;
    uint64_t wrong_words, first_wrong, first_wrong_cycle;
    bool wrong_against_reference;
    char got[STREAM_WORD_TEXT], expected[STREAM_WORD_TEXT];
    uint64_t shifted_words, first_shifted, first_shifted_cycle, first_shifted_from;
};

enum stream_event {
    STREAM_QUIET,
    STREAM_PAUSED, /* it held a word back itself, so the design is not to blame */
    STREAM_MOVED,
    STREAM_REFUSED, /* a source that cannot wait had to */
};

/* What moves a stream's words. */
struct agent {
    void (*begin)(struct stream *stream);
    void (*leave_reset)(struct stream *stream); /* optional */
    void (*drive)(struct stream *stream, uint64_t cycle);
    enum stream_event (*sample)(struct stream *stream, uint64_t cycle);
    void (*end)(struct stream *stream);
};

extern const struct agent stream_agent, strobed_agent, link_input_agent, link_output_agent;

/* The functions of `stream_agent`, on which the others build. */
void stream_begin(struct stream *stream);
void stream_drive(struct stream *stream, uint64_t cycle);
enum stream_event stream_sample(struct stream *stream, uint64_t cycle);
void stream_end(struct stream *stream);
/* For a caller that takes the word itself, or knows that one moves. */
enum stream_event stream_sample_timing(struct stream *stream, uint64_t cycle);
void stream_take_word(struct stream *stream, uint64_t cycle);
void stream_count_word(struct stream *stream, uint64_t cycle);

/* After a word of a stream with `longest_stop`: the cycles for which it now stops, often 0. */
uint64_t stream_draw_stop(struct stream *stream);

/* Sets the strobe of a stream that has one from its flag, once the design has settled. Gives
 * whether that changed it. */
bool strobed_follow_flag(struct stream *stream);

/* Draws whether it idles in this cycle. */
static inline bool stream_pauses(struct stream *stream)
{
    return stream->pause_chance &&
           next_random(&stream->pause_state) % STREAM_CHANCE_SCALE < stream->pause_chance;
}

#endif
