/* Decodes a batch of events from JSON. Each batch is one thread's work. */
#ifndef TRACE_READ_BATCH_H
#define TRACE_READ_BATCH_H

#include "trace/model/event.h"
#include "trace/read/templates.h"

bool batch_decode(struct batch *batch, const char *path, struct detail_policy policy,
                  struct templates *templates, struct error *err);
void batch_free(struct batch *batch);

#endif
