/* Finds logs, and works out from their names and folders what they belong to. */
#ifndef FIFO_LOAD_DISCOVER_H
#define FIFO_LOAD_DISCOVER_H

#include "fifo/model/fifo_set.h"

/* Adds the paths of the logs under a folder. Where some are in a fifo_logs folder, only those. */
bool discover_log_files(const char *folder, struct strings *logs, struct error *err);

/* Adds a FIFO for each log in `paths`, which are files, folders or "-", with its design and graph.
 * `graph_path` overrides the graphs found beside the logs; it may be NULL. */
bool discover_fifos(struct fifo_set *set, const struct strings *paths, const char *graph_path,
                    struct error *err);
/* The same for logs that discover_log_files listed, and so may be other programs' logs. */
bool discover_listed_fifos(struct fifo_set *set, const struct strings *logs, const char *graph_path,
                           struct error *err);

/* False, with a message that says what to give in place of a folder that has no logs. */
bool discover_refuse_no_logs(const char *folder, struct error *err);

#endif
