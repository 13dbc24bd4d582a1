/* The profiler's SQLite export: ascend_pytorch_profiler.db or msprof_<time>.db. Its columns vary
 * between versions, so it is read through views that always have the same. */
#ifndef OPS_READ_EXPORT_H
#define OPS_READ_EXPORT_H

#include "base/input/database.h"

/* SQL for the text that an id stands for. */
#define EXPORT_TEXT(id) "(SELECT value FROM texts WHERE key = " id ")"

/* NULL on failure. It borrows `path`. The views are `tasks`, `task_info`, `collectives`,
 * `counters`, `host_calls` and `step_times`, with the profiler's names for the columns. */
struct database *export_open(const char *path, struct error *err);
/* Copies the `key` and `value` that `select` gives to a temporary table, since `table` may have
 * no index. */
void export_add_lookup(struct database *database, const char *name, const char *table,
                       const char *select);
/* Adds the view `placed_collectives`, with a column `device`. */
void export_place_collectives(struct database *database);
/* Negative unless the file names exactly one. */
int64_t export_rank(const char *path);
/* Negative unless it is a whole number. Some tables hold their times as text. */
int64_t export_number(struct query *query, int column);

#endif
