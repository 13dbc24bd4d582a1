/* Decodes a batch of events from JSON. Each batch is one thread's work. */
#ifndef TRACE_READ_BATCH_H
#define TRACE_READ_BATCH_H

#include "trace/model/event.h"
#include "trace/read/templates.h"

/* A malformed event becomes EVENT_SKIPPED. */
void batch_decode(struct batch *batch, struct detail_policy policy, struct templates *templates);
void batch_free(struct batch *batch);

#endif
