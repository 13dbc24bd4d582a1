/* Turns a FIFO set into a report: tables, findings, charts and the headline. */
#ifndef FIFO_PRESENT_EXPLAIN_H
#define FIFO_PRESENT_EXPLAIN_H

#include "fifo/analysis/bottleneck.h"
#include "fifo/model/fifo_set.h"
#include "report/report.h"

/* What the simulator knows and logs cannot show. */
struct ending_knowledge {
    bool was_cut_short;                /* so words still in FIFOs mean nothing */
    bool refused_source;               /* which was too fast, however busy it looks */
    bool lost_words;                   /* which explains all that is missing or left over */
    const char *deadlock;              /* what was outstanding, if anything was; otherwise NULL */
    bool skipped_logs;                 /* there are verbose logs, which were not read */
    const struct depth_trials *trials; /* of the first design; optional */
};

/* `ending` may be NULL. */
bool fifo_set_explain(struct fifo_set *set, const struct ending_knowledge *ending, size_t jobs,
                      struct report *report, struct error *err);

/* Lists the names that only the logs, or only the graph, have. */
void fifo_set_explain_names(const struct fifo_set *set, struct report *report);

#endif
