/* Why a design stopped, from how full its FIFOs were at the end. */
#ifndef FIFO_ANALYSIS_DEADLOCK_H
#define FIFO_ANALYSIS_DEADLOCK_H

#include "fifo/model/fifo_set.h"
#include "report/report.h"

/* Whether the FIFOs alone show that it is stuck: one is full, a word waits to go in, and all has
 * been quiet for far longer than ever before. */
bool deadlock_is_evident(const struct fifo_set *set, size_t design);

/* Logs with no summary, or with no cycles, cannot show how long all was quiet. If they end in a
 * circular wait, this says so without failing the design. */
void deadlock_suspect(const struct fifo_set *set, size_t design, struct report *report);

/* Adds the finding, and fails the design. `circumstance` ends the message; it may be NULL. */
void deadlock_report(const struct fifo_set *set, size_t design, const char *circumstance,
                     struct report *report);

enum deadlock_role { DEADLOCK_OUTSIDE, DEADLOCK_WAITS, DEADLOCK_TO_DEEPEN };

/* Each link's part in the circular wait that the finding describes. The caller frees them. */
enum deadlock_role *deadlock_roles(const struct fifo_set *set, size_t design) NEVER_NULL;

#endif
