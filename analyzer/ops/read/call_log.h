/* The source of each call, kept in a temporary file, so that outputs with one row per call need
 * neither memory nor a second pass over the profile. */
#ifndef OPS_READ_CALL_LOG_H
#define OPS_READ_CALL_LOG_H

#include "base/error.h"

#include <stdio.h>

struct logged_call {
    uint64_t line;
    uint32_t source, variant;
};

typedef bool logged_call_fn(void *context, struct logged_call call, struct error *err);

/* NULL on failure. fclose removes it. */
FILE *call_log_open(struct error *err);
/* A failed write shows when the log is replayed. */
void call_log_add(FILE *log, struct logged_call call);
bool call_log_replay(FILE *log, logged_call_fn *on_call, void *context, struct error *err);

#endif
