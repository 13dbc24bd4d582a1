#include "fifo/waveform/waveform_clocks.h"

#include "fifo/vcd/waveform_scopes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The parts of a main cycle in which the others are placed: exact for the usual ratios. */
static const double UNIT = 720720000;
/* Beyond these, the file's unit of time is a simulator's default, and says nothing. */
static const double LEAST_MHZ = 0.001, MOST_MHZ = 20000;

/* The file may end between the two changes of its last time. */
static bool rise_together(const struct sampled_clock *a, const struct sampled_clock *b)
{
    return a->rises == b->rises || a->earlier_rises == b->rises || a->rises == b->earlier_rises;
}

static size_t depth_of(const char *path)
{
    size_t depth = 0;
    for (; (path = strchr(path, '.')); path++)
        depth++;
    return depth;
}

/* A net has a name in each scope that it reaches, and the outermost is the design's own. */
static void name_signals(struct waveform_clocks *clocks)
{
    const struct vcd_header *header = clocks->header;
    clocks->names = mem_alloc(clocks->targets->codes.count, sizeof *clocks->names);
    for (const struct vcd_variable *variable = header->variables;
         variable < header->variables + header->count; variable++) {
        size_t signal =
            variable->width == 1 ? index_find(&clocks->targets->codes, variable->code) : INDEX_NONE;
        if (signal != INDEX_NONE &&
            (!clocks->names[signal] || depth_of(variable->path) < depth_of(clocks->names[signal])))
            clocks->names[signal] = variable->path;
    }
}

void waveform_clocks_find(struct waveform_clocks *clocks, const struct vcd_header *header,
                          const struct targets *targets, const struct sampled *results,
                          const enum choice *choices)
{
    *clocks = (struct waveform_clocks){.header = header, .targets = targets};
    name_signals(clocks);
    for (size_t i = 0; i < targets->count; i++) {
        for (enum side side = SIDE_IN;
             choices[i] == CHOICE_KEPT && results[i].fifo && side <= SIDE_OUT; side++) {
            const struct sampled_clock *clock = &results[i].clocks[side];
            if (!(clock->period > 0))
                continue;
            clocks->main = clocks->main ? clocks->main : clock;
            clocks->are_several |= results[i].fifo->sided || !rise_together(clock, clocks->main);
            clocks->any_is_uneven |= clock->is_uneven;
        }
    }
}

struct sides waveform_clocks_sides(const struct waveform_clocks *clocks,
                                   const struct target *target, const struct sampled *result,
                                   struct graph *graph)
{
    struct sides sides = {.out_width = target->takes_two_widths ? target->out_width : 0};
    for (enum side side = SIDE_IN; side <= SIDE_OUT; side++) {
        const struct sampled_clock *own = &result->clocks[side], *main = clocks->main;
        struct clock *clock = &sides.clocks[side];
        double mhz = 1000 / (own->period * clocks->header->nanoseconds);
        const char *path = clocks->names[own->signal];
        clock->name = path ? graph_keep_clock_name(graph, scope_below_top(path)) : NULL;
        clock->mhz = mhz >= LEAST_MHZ && mhz <= MOST_MHZ && (result->fifo->sided || !own->is_uneven)
                         ? mhz
                         : 0;
        if (!clocks->are_several || !(own->period > 0))
            continue;
        double start = ((double)own->start - (double)main->start) / main->period;
        clock->unit = (uint64_t)UNIT;
        clock->period = (uint64_t)fmin(fmax(round(UNIT * own->period / main->period), 1),
                                       (double)CLOCK_LARGEST_TERM);
        clock->start = (int64_t)fmin(fmax(round(UNIT * start), -1e18), 1e18);
    }
    return sides;
}

void waveform_clocks_free(struct waveform_clocks *clocks)
{
    free(clocks->names);
}
