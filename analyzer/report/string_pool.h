/* Owns the strings of a report, so that callers can hand it temporary ones. */
#ifndef REPORT_STRING_POOL_H
#define REPORT_STRING_POOL_H

#include "base/index.h"
#include "report/value.h"

struct store {
    struct index strings;
};

/* A lasting copy that is valid UTF-8; equal strings share one. NULL stays NULL. */
const char *store_text(struct store *store, const char *text);
struct value store_value(struct store *store, struct value value);
void store_free(struct store *store);

#endif
