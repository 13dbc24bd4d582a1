/* Follows one log while it grows. It keeps no file open, and reads each byte once. */
#ifndef FIFO_WATCH_WATCH_TAIL_H
#define FIFO_WATCH_WATCH_TAIL_H

#include "fifo/log/log_reader.h"

#include <sys/stat.h>

enum { TAIL_MARK_BYTES = 64 };

/* Working memory, which all tails share. */
struct tail_scratch {
    unsigned char *stored;
    struct log_chunk chunk;
    uint64_t bytes_read;
};

struct tail {
    struct fifo fifo; /* its path is where the log is now */
    struct log_reader log;
    struct stat status; /* when last seen */
    uint64_t offset;    /* of the first stored byte not yet read */
    /* The stored bytes before that offset. If they change, the log was rewritten. */
    unsigned char mark[TAIL_MARK_BYTES];
    size_t mark_length;
    bool needs_check, has_failed_once, is_other_file;
    unsigned absences; /* consecutive polls that did not find it */

    /* As of the last poll that found new lines. */
    double last_growth; /* on progress_clock() */
    uint64_t noted_offset, noted_words, noted_cycles;
    double words_per_cycle, words_per_second;
    bool is_still; /* the latest poll found nothing new */
};

void tail_scratch_init(struct tail_scratch *scratch);
void tail_scratch_free(struct tail_scratch *scratch);

struct tail *tail_new(const char *path, struct spool *spool) NEVER_NULL;
void tail_free(struct tail *tail);
/* Takes the clocks and widths that a graph gave. If they are new, the log is read again. */
void tail_set_sides(struct tail *tail, const struct fifo *named);

/* Tells it where its file is now, and in what state. */
void tail_update_status(struct tail *tail, const char *path, const struct stat *status);
bool tail_is_behind(const struct tail *tail);
/* Takes the next megabyte or so. A file that has just gone is no error. */
bool tail_read(struct tail *tail, struct tail_scratch *scratch, struct error *err);
/* Ends a poll: updates the rates. */
void tail_update_rates(struct tail *tail, double now);

uint64_t tail_words_in(const struct tail *tail);
bool tail_has_ended(const struct tail *tail);
/* Takes what was read as the whole file, which may show it to be no FIFO log. */
bool tail_finish(struct tail *tail, struct tail_scratch *scratch, struct error *err);
/* Moves a finished tail's statistics to `fifo`. */
void tail_move_stats(struct tail *tail, struct fifo *fifo);

#endif
