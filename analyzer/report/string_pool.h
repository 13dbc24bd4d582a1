/* Owns the strings of a report, so that callers can hand it temporary ones. */
#ifndef REPORT_STRING_POOL_H
#define REPORT_STRING_POOL_H

#include "base/index.h"
#include "report/value.h"

struct string_pool {
    struct index strings;
};

/* A copy, owned by the pool, that is valid UTF-8; equal strings share one. NULL stays NULL. */
const char *string_pool_text(struct string_pool *pool, const char *text);
struct value string_pool_value(struct string_pool *pool, struct value value);
void string_pool_free(struct string_pool *pool);

#endif
