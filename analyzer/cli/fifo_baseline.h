/* --baseline for the FIFO commands: a saved report, or the logs or waveform of an earlier run. */
#ifndef CLI_FIFO_BASELINE_H
#define CLI_FIFO_BASELINE_H

#include "cli/command.h"
#include "fifo/model/fifo_set.h"
#include "report/data/baseline.h"

/* Loads one table if it is a saved report. Logs in a folder win over a report.json beside them. */
enum baseline_kind fifo_baseline_open(const char *path, const char *table, struct report *into,
                                      struct error *err);

/* Adds the table `fifos` to `into`, if there is a --baseline. `map` may be NULL. */
bool fifo_baseline_load(const struct invocation *invocation, struct window window,
                        const struct signal_map *map, struct report *into, struct error *err);

/* Adds the table `depths` that `size` gives for --baseline's logs. It is in command_size.c. */
bool size_baseline_logs(const struct invocation *invocation, struct report *into,
                        struct error *err);

#endif
