/* Events as the reader hands them to the model: plain values, in batches. */
#ifndef TRACE_MODEL_EVENT_H
#define TRACE_MODEL_EVENT_H

#include "base/error.h"
#include "base/text.h"

enum event_kind {
    EVENT_COMPLETE,
    EVENT_BEGIN,
    EVENT_END,
    EVENT_INSTANT,
    EVENT_COUNTER, /* one for each of a counter event's values */
    EVENT_PROCESS_NAME,
    EVENT_THREAD_NAME,
    EVENT_UNUSED,  /* flows, async events, samples: valid, but not analysed */
    EVENT_SKIPPED, /* lacks what its kind needs */
};

/* Its strings are offsets into the batch's `strings`; 0 is "". */
struct event {
    enum event_kind kind;
    uint32_t pid, tid, name, category;
    uint32_t detail; /* a span's arguments, a counter's series, or why it was skipped */
    uint64_t line;
    int64_t time, length;
    double value;
};

struct event_source {
    size_t end; /* in the batch's `json`; it starts where the one before ends */
    uint64_t line;
};

/* A zeroed struct is empty. */
struct batch {
    struct text json;
    struct event_source *sources;
    size_t source_count;
    bool ends_in_partial_event;

    struct event *events;
    size_t event_count;
    struct text strings;
};

/* Which events' arguments to parse, for the timeline. */
struct detail_policy {
    int64_t longer_than; /* complete events */
    bool of_marks;       /* begin and instant events, whose length is not known */
};

#endif
