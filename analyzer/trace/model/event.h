/* Events as the reader hands them to the model: plain values, in batches. */
#ifndef TRACE_MODEL_EVENT_H
#define TRACE_MODEL_EVENT_H

#include "base/error.h"
#include "base/text.h"

/* Those with a place on the timeline, then flows, then names. */
enum event_kind {
    EVENT_COMPLETE,
    EVENT_BEGIN,
    EVENT_END,
    EVENT_INSTANT,
    EVENT_COUNTER, /* one for each of a counter event's values */
    EVENT_ASYNC_BEGIN,
    EVENT_ASYNC_END,
    EVENT_FLOW_START,
    EVENT_FLOW_END,      /* in the span that is open */
    EVENT_FLOW_END_NEXT, /* in the span that begins next */
    EVENT_PROCESS_NAME,
    EVENT_PROCESS_LABEL, /* such as "GPU 0" */
    EVENT_THREAD_NAME,
    EVENT_UNUSED,  /* samples, objects, the middle of a flow: valid, but not analysed */
    EVENT_SKIPPED, /* malformed, or lacks what its kind needs */
};

/* Its strings are offsets into the batch's `strings`; 0 is "". */
struct event {
    enum event_kind kind;
    uint32_t pid, tid, name, category;
    uint32_t detail; /* a span's arguments, a counter's series, or why it was skipped */
    uint32_t group;  /* what a span has for --group-by */
    bool is_global;  /* an async event's id holds in every process */
    uint64_t line;
    int64_t time, length;
    double value;
    uint64_t id; /* a hash of what joins async events, or the ends of a flow */
};

struct event_source {
    size_t end; /* in the batch's `json`; it starts where the one before ends */
    uint64_t line;
};

/* A zeroed struct is empty. */
struct batch {
    struct text json;
    struct event_source *sources; /* a damaged event has no text */
    size_t source_count;

    struct event *events;
    size_t event_count;
    struct text strings;
};

/* Which events' arguments to parse, for the timeline and for --group-by. */
struct detail_policy {
    int64_t longer_than;            /* complete events */
    bool of_marks;                  /* begin and instant events, whose length is not known */
    const struct strings *group_by; /* or NULL */
};

#endif
