#include "trace/model/details.h"

#include "trace/model/time.h"

#include <stdlib.h>

#define MARK INT64_MAX

struct detail_policy details_policy(const struct details *details)
{
    if (!details->are_wanted)
        return (struct detail_policy){INT64_MAX, false, details->group_by};
    return (struct detail_policy){details->shortest - 1, details->mark_count < TRACE_TIMELINE_SPANS,
                                  details->group_by};
}

static void drop_shorter_half(struct details *details)
{
    int64_t *lengths = mem_alloc(details->count, sizeof *lengths);
    for (size_t i = 0; i < details->count; i++)
        lengths[i] = details->items[i].length;
    trace_sort_times(lengths, details->count);
    details->shortest = lengths[TRACE_TIMELINE_SPANS - 1] + 1;
    free(lengths);

    size_t kept = 0;
    for (size_t i = 0; i < details->count; i++) {
        if (details->items[i].length >= details->shortest)
            details->items[kept++] = details->items[i];
        else
            free(details->items[i].text);
    }
    details->count = kept;
}

void details_add(struct details *details, const struct event *event, uint32_t order,
                 const char *text)
{
    bool is_mark = event->kind != EVENT_COMPLETE;
    if (is_mark ? details->mark_count >= TRACE_TIMELINE_SPANS : event->length < details->shortest)
        return;
    details->mark_count += is_mark;
    *ARRAY_PUSH(details->items, details->count) =
        (struct detail){order, is_mark ? MARK : event->length, mem_strdup(text)};
    if (details->count - details->mark_count == 2 * (size_t)TRACE_TIMELINE_SPANS)
        drop_shorter_half(details);
}

static int compare_orders(const void *order, const void *detail)
{
    return COMPARE(*(const uint32_t *)order, ((const struct detail *)detail)->order);
}

const char *details_find(const struct details *details, uint32_t order)
{
    const struct detail *found = details->count ? bsearch(&order, details->items, details->count,
                                                          sizeof *found, compare_orders)
                                                : NULL;
    return found ? found->text : NULL;
}

void details_free(struct details *details)
{
    for (size_t i = 0; i < details->count; i++)
        free(details->items[i].text);
    free(details->items);
}
