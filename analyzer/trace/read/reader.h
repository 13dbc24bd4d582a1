/* Reads a Trace Event JSON file on several threads. The result does not depend on how many. */
#ifndef TRACE_READ_READER_H
#define TRACE_READ_READER_H

#include "base/progress.h"
#include "trace/model/trace.h"

/* Adds the file's events to the trace. "-" is standard input. An SQLite file is taken for the
 * Ascend profiler's. */
bool trace_read(struct trace *trace, const char *path, size_t jobs, const struct progress *progress,
                struct error *err);
/* Whether the file starts as a trace does. */
bool trace_is_in_file(const char *path);

#endif
