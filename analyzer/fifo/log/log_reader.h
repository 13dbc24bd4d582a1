/* Reads one log in one streaming pass. */
#ifndef FIFO_LOG_LOG_READER_H
#define FIFO_LOG_LOG_READER_H

#include "base/progress.h"
#include "fifo/model/fifo.h"

#include <stdatomic.h>

enum { LOG_PIECE_BYTES = 256 << 10 }; /* also the longest line */

/* Shared by all the logs of a report. */
struct reading_progress {
    const struct progress *progress;
    uint64_t total_bytes;
    atomic_uint_least64_t done_bytes;
};

enum log_status { LOG_READ, LOG_FAILED, LOG_IS_OTHER_FILE };

/* Fills in the FIFO's figures from its path. With more than one job, pieces are parsed at once
 * and replayed in turn. LOG_IS_OTHER_FILE needs `may_be_other_file`. */
enum log_status log_read(struct fifo *fifo, struct window window, size_t jobs,
                         struct reading_progress *progress, struct error *err);

#endif
