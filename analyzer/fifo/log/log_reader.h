/* Reads one log in one streaming pass: a finished one, or one that is still growing. */
#ifndef FIFO_LOG_LOG_READER_H
#define FIFO_LOG_LOG_READER_H

#include "base/input/chunk_reader.h"
#include "base/progress.h"
#include "fifo/log/log_decoder.h"

#include <stdatomic.h>

enum { LOG_CHUNK_BYTES = 256 << 10 }; /* also the longest line */

/* Shared by all the logs of a report. */
struct reading_progress {
    const struct progress *progress;
    uint64_t total_bytes;
    atomic_uint_least64_t done_bytes;
};

enum log_status { LOG_READ, LOG_FAILED, LOG_IS_OTHER_FILE };

/* Computes the FIFO's statistics from the log at its path. LOG_IS_OTHER_FILE needs
 * `may_be_other_file`. */
enum log_status log_read(struct fifo *fifo, struct window window, size_t jobs,
                         struct reading_progress *progress, struct error *err);

/* The same in steps, for a log that is still growing. */

struct log_reader {
    struct input *input; /* owned */
    struct log_decoder decoder;
    struct text rest; /* after the last newline so far */
    struct reading_progress *progress;
};

/* Working memory, which readers on one thread may share. A zeroed struct is empty. */
struct log_chunk {
    struct line_chunk lines;
    struct event *events;
    size_t count;
    bool is_too_long;
};

/* Replays the next stored bytes, as input_feed takes them. */
bool log_reader_feed(struct log_reader *reader, struct log_chunk *chunk, const void *bytes,
                     size_t length, struct error *err);
/* Completes the FIFO's statistics. */
bool log_reader_finish(struct log_reader *reader, struct error *err);
/* After a failure: whether the file is some other program's log, and not a damaged FIFO log. */
bool log_reader_is_other_file(const struct log_reader *reader);
void log_reader_free(struct log_reader *reader);
void log_chunk_release(void *chunk);

#endif
