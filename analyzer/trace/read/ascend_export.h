/* The Ascend profiler's SQLite export, as the events that its trace_view.json would have. */
#ifndef TRACE_READ_ASCEND_EXPORT_H
#define TRACE_READ_ASCEND_EXPORT_H

#include "base/progress.h"
#include "trace/model/trace.h"

bool trace_read_ascend_export(struct trace *trace, const char *path,
                              const struct progress *progress, struct error *err);

#endif
