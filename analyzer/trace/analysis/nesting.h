/* From events in any order to spans that know their parents. */
#ifndef TRACE_ANALYSIS_NESTING_H
#define TRACE_ANALYSIS_NESTING_H

#include "trace/model/trace.h"

/* Pairs begins with ends, sorts everything by time, and sets each span's parent: the latest span
 * before it that contains it, and if async, has its id. Call it once, after the last file. */
void trace_nest(struct trace *trace);

/* Sets `self` from the spans as they now are. Each moment belongs to the open span that began
 * last, so a thread's self times add up to its busy time. An async span has what its
 * children leave of it. */
void trace_share_time(struct trace_thread *thread);

#endif
