/* Puts the times of all files on one clock. */
#ifndef TRACE_ANALYSIS_CLOCKS_H
#define TRACE_ANALYSIS_CLOCKS_H

#include "trace/model/trace.h"

/* Adds each file's time base to its times. A file that is then over a day from every earlier one
 * has another clock, and is moved to start with the first. Sets the trace's `first` and `last`.
 * Call it once, after the last file. */
void trace_align_clocks(struct trace *trace);

#endif
