/* The arguments of the events that a timeline is likely to show, in bounded memory: those of the
 * longest complete events, and of the first begin and instant events. */
#ifndef TRACE_MODEL_DETAILS_H
#define TRACE_MODEL_DETAILS_H

#include "trace/model/event.h"

enum { TRACE_TIMELINE_SPANS = 20000 };

struct detail {
    uint32_t order; /* of its event in the trace */
    int64_t length;
    char *text;
};

/* A zeroed struct is empty, and asks for none. */
struct details {
    bool are_wanted;
    const struct strings *group_by; /* borrowed; NULL for none */
    struct detail *items;           /* by order */
    size_t count, mark_count;
    int64_t shortest; /* length of the shortest complete event that is kept */
};

struct detail_policy details_policy(const struct details *details);
void details_add(struct details *details, const struct event *event, uint32_t order,
                 const char *text);
/* NULL if none was kept. */
const char *details_find(const struct details *details, uint32_t order);
void details_free(struct details *details);

#endif
