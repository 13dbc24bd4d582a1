#include "fifo/latency/frames.h"

#include <stdlib.h>

uint64_t frames_stride(uint64_t total)
{
    return total <= UINT64_C(2) * LEADING_FRAMES ? 1 : (total - 1) / LEADING_FRAMES + 1;
}

void frames_start(struct frames *frames, uint64_t total)
{
    uint64_t stride = frames_stride(total);
    frames->total = total;
    for (uint64_t number = 0; number < total;) {
        *ARRAY_PUSH(frames->kept, frames->count) =
            (struct frame){number, {.first = NO_CYCLE}, {.first = NO_CYCLE}};
        number = number + 1 < LEADING_FRAMES || number + 1 == total
                     ? number + 1
                     : MIN((number / stride + 1) * stride, total - 1);
    }
}

void frames_note(struct frames *frames, size_t kept, bool is_input, struct frame_span span)
{
    struct frame_span *all = is_input ? &frames->kept[kept].in : &frames->kept[kept].out;
    frames->has_inputs |= is_input;
    all->first = MIN(all->first, span.first);
    all->last = MAX(all->last, span.last);
    all->previous_last = MAX(all->previous_last, span.previous_last);
}

bool frames_are_causal(const struct frames *frames)
{
    for (size_t i = 0; frames->has_inputs && i < frames->count; i++)
        if (frames->kept[i].out.last < frames->kept[i].in.first)
            return false;
    return true;
}

void frames_free(struct frames *frames)
{
    free(frames->kept);
    *frames = (struct frames){0};
}
