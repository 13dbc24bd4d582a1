/* Follows the logs under a path while a simulation writes them. */
#ifndef FIFO_WATCH_WATCH_H
#define FIFO_WATCH_WATCH_H

#include "fifo/model/fifo_set.h"
#include "fifo/watch/watch_tail.h"
#include "report/report.h"

struct watch {
    const char *path, *graph_path; /* borrowed; the graph may be NULL */
    double quiet_seconds;          /* without a new line, after which that is a finding */
    double start;
    struct fifo_set *set; /* empty until the end, but for its spool */
    struct tail **tails;
    size_t tail_count;
    struct tail_scratch scratch;
    unsigned failed_listings; /* in a row */
};

/* The path need not exist yet. */
void watch_init(struct watch *watch, const char *path, const char *graph_path,
                double quiet_seconds);
void watch_free(struct watch *watch);

/* Finds logs that came, moved or went, and reads what is new for about `seconds` at most. */
bool watch_poll(struct watch *watch, double seconds, struct error *err);
bool watch_is_behind(const struct watch *watch);
/* Whether there are logs, and each has its summary. */
bool watch_logs_have_ended(const struct watch *watch);
/* That, and no `sim` has still to complete their graph. */
bool watch_has_ended(const struct watch *watch);

/* The state as of the last poll. */
void watch_report_live(const struct watch *watch, struct report *report);
/* Adds the finding `quiet` if it is due, and the facts that every report of a watch has. */
void watch_report_progress(const struct watch *watch, struct report *report);

/* What `report` would give for the logs as they were read. Only watch_free may follow. */
bool watch_finish(struct watch *watch, size_t jobs, const struct progress *progress,
                  struct report *report, struct error *err);

#endif
