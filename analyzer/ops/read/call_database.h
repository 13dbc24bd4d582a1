/* Part of call_file: the calls in the profiler's SQLite export, in order of start. */
#ifndef OPS_READ_CALL_DATABASE_H
#define OPS_READ_CALL_DATABASE_H

#include "base/input/database.h"
#include "ops/read/call_file.h"

/* NULL on failure. */
struct database *call_database_open(const char *path, struct call_columns *columns,
                                    struct error *err);
/* Only once. Steps and counters cost a pass over other tables, so calls have them only if all are
 * read, and `needs_figures`. */
bool call_database_read(struct database *database, uint64_t most, bool needs_figures,
                        call_fn *on_call, void *context, struct error *err);

#endif
