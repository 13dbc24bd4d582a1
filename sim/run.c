#include "run.h"

#include "fault.h"
#include "model.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    HALF_PERIOD = 5, /* time units of the fastest clock */
    CHECK_INTERVAL_CYCLES = 1024,
    ENDLESS_IDLE_PERIODS = 100,
    MOST_EVENTS_PER_EDGE = 50000000,
    LATEST_RESET_START = 1024, /* cycles after ours ends */
    SHORTEST_DRAIN = 256,
};

/* Steps of time in a cycle, such that every clock's edges fall on one. */
static uint64_t steps_per_cycle(const struct plan *plan)
{
    uint64_t steps = 2;
    for (size_t i = 0; i < plan->clock_count; i++)
        for (uint64_t stride = steps; steps % (2 * plan->clocks[i].multiple) != 0;)
            steps += stride;
    return steps;
}

/* All clocks rise together at step 0, and stay low until they first do. */
static void take_step(struct run *run, uint64_t step, uint64_t steps, uint64_t step_time)
{
    for (size_t i = 0; i < run->plan.clock_count; i++) {
        const struct clock *clock = &run->plan.clocks[i];
        signal_set_bit(&clock->signal, step == 0 || (steps > 2 && run->edges > 0 &&
                                                     2 * clock->multiple * step / steps % 2 == 0));
    }
    model_run_to(run->time += step_time);
}

static void set_resets(const struct plan *plan, bool active)
{
    for (size_t i = 0; i < plan->reset_count; i++)
        signal_set_bit(&plan->resets[i].signal, active == plan->resets[i].active_level);
}

static uint64_t edges_of(const struct gauge *gauge)
{
    return gauge->earlier_edges + gauge->cycle;
}

static void check_clocks(uint64_t edges, uint64_t tolerance)
{
    for (size_t i = 0; i < flowgauge_gauges.count; i++) {
        const struct gauge *gauge = flowgauge_gauges.all[i];
        if (edges_of(gauge) > edges + tolerance || edges_of(gauge) + tolerance < edges)
            flowgauge_fault("the gauge %s is not on the main clock: it saw %" PRIu64
                            " edges in %" PRIu64
                            " cycles; clock every gauge by the main clock, ungated",
                            gauge->path, edges_of(gauge), edges);
    }
}

static void report_progress(const struct run *run)
{
    static struct timespec last;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if ((now.tv_sec - last.tv_sec) * 1000 + (now.tv_nsec - last.tv_nsec) / 1000000 < 200)
        return;
    double share = 2;
    for (size_t i = 0; i < run->plan.stream_count; i++) {
        const struct stream *stream = &run->plan.streams[i];
        double done = (double)stream->words / (double)stream->total;
        if (stream->total != STREAM_NO_COUNT && done < share)
            share = done;
    }
    if (last.tv_sec)
        printf("flowgauge-progress: %" PRIu64 " %.3f\n", run->cycle, share < 1 ? share : -1);
    last = now;
}

/* Whether, since the last call, a counted word passed a port or a FIFO did nothing but drain. A
 * design with neither for very long is spinning, or makes words for ever. */
static bool came_closer_to_end(const struct run *run)
{
    static uint64_t counted_before, *gauges_before;
    uint64_t counted = 0;
    for (size_t i = 0; i < run->plan.stream_count; i++) {
        const struct stream *stream = &run->plan.streams[i];
        if (stream->total != STREAM_NO_COUNT)
            counted += stream->words < stream->total ? stream->words : stream->total;
    }
    bool closer = counted > counted_before;
    counted_before = counted;
    if (!gauges_before)
        gauges_before = flowgauge_alloc(2 * flowgauge_gauges.count, sizeof(uint64_t));
    for (size_t i = 0; i < flowgauge_gauges.count; i++) {
        const struct gauge *gauge = flowgauge_gauges.all[i];
        uint64_t *before = &gauges_before[2 * i];
        closer |= gauge->words_in == before[0] && gauge->words_out > before[1];
        before[0] = gauge->words_in;
        before[1] = gauge->words_out;
    }
    return closer;
}

static void periodic_checks(struct run *run)
{
    static uint64_t last_look;
    const struct plan *plan = &run->plan;
    /* A design that makes its own clock may end between two gauges' edges. */
    check_clocks(run->edges, plan->clock_count ? 0 : 1);
    report_progress(run);
    if (plan->stream_count && !plan->max_cycles &&
        (run->cycle - last_look) / ENDLESS_IDLE_PERIODS >=
            (plan->idle_cycles > 100000 ? plan->idle_cycles : 100000)) {
        last_look = run->cycle;
        if (!came_closer_to_end(run) && !run->ending)
            run->ending = "endless";
    }
}

/* What any cycle ends with. `alive` is whether a port showed life in it. */
static inline void close_cycle(struct run *run, bool alive)
{
    const struct plan *plan = &run->plan;
    if (alive || flowgauge_gauges.moved)
        run->quiet_since = run->cycle;
    flowgauge_gauges.moved = false;
    if (run->cycle % CHECK_INTERVAL_CYCLES == 0)
        periodic_checks(run);
    if (run->ending)
        return;
    if (run->cycle - run->quiet_since >= plan->idle_cycles)
        run->ending = "idle";
    else if (run->cycle == plan->max_cycles)
        run->ending = "max_cycles";
    else if (atomic_load_explicit(&run->interrupted, memory_order_relaxed))
        run->ending = "interrupted";
}

/* Whether every output has been quiet for far longer than it ever was before a word, and no FIFO is
 * still being emptied. */
static bool is_drained(struct run *run)
{
    const struct plan *plan = &run->plan;
    bool is_quiet = true;
    if (!run->drain_until)
        run->drain_until = 4 * run->cycle + SHORTEST_DRAIN;
    for (const struct stream *stream = plan->streams; stream < plan->streams + plan->stream_count;
         stream++)
        is_quiet &= stream->is_source ||
                    run->cycle >= stream->moved_until + 2 * stream->longest_gap + SHORTEST_DRAIN;
    for (size_t i = 0; is_quiet && i < flowgauge_gauges.count; i++) {
        const struct gauge *gauge = flowgauge_gauges.all[i];
        is_quiet = !gauge->occupancy || gauge->cycle >= gauge->moved_until + SHORTEST_DRAIN;
    }
    return is_quiet || run->cycle >= run->drain_until;
}

/* Gives whether any stream showed life. */
static inline bool sample_streams(struct run *run)
{
    const struct plan *plan = &run->plan;
    bool alive = false, complete = true, has_sink = false;
    for (struct stream *stream = plan->streams; stream < plan->streams + plan->stream_count;
         stream++) {
        enum stream_event event = stream_sample(stream, run->cycle);
        bool outstanding = stream->words < stream->total;
        alive |= event != STREAM_QUIET;
        complete &= !outstanding;
        has_sink |= !stream->is_source;
        if (event == STREAM_REFUSED)
            run->ending = "refused";
        else if (stream->wrong_words && plan->stop_at_wrong_word)
            run->ending = "wrong";
        else if (plan->deadline && !stream->is_source && outstanding &&
                 run->cycle + 1 + (stream->total - stream->words) > plan->deadline)
            run->ending = "late"; /* even at a word in every cycle from now on */
    }
    if (complete && has_sink && !run->ending && (!plan->drains || is_drained(run)))
        run->ending = "complete";
    return alive;
}

static void take_cycle(struct run *run)
{
    uint64_t steps = steps_per_cycle(&run->plan);
    for (uint64_t step = 1; step <= steps; step++)
        take_step(run, step % steps, steps, HALF_PERIOD * model_time_unit());
    run->edges++;
}

static bool has_been_reset(const struct gauge *gauge)
{
    return gauge->earlier_edges > 0;
}

static bool has_reset_reached_all(void)
{
    for (size_t i = 0; i < flowgauge_gauges.count; i++)
        if (!has_been_reset(flowgauge_gauges.all[i]))
            return false;
    return true;
}

static void apply_reset(struct run *run)
{
    while (run->edges < run->plan.reset_cycles && run->plan.reset_count) {
        take_cycle(run);
        model_check_assertions(has_reset_reached_all());
    }
    set_resets(&run->plan, false);
    for (size_t i = 0; i < flowgauge_gauges.count; i++)
        flowgauge_gauges.all[i]->offers_in_reset = 0;
}

/* Registers hold anything before their first reset edge, so assertions count only once the reset
 * has reached every gauge, or the stimulus begins. Gives whether they do. */
static bool start_assertions(const struct run *run)
{
    bool has_source = false, has_begun = false;
    for (size_t i = 0; i < run->plan.stream_count; i++) {
        const struct stream *stream = &run->plan.streams[i];
        has_source |= stream->is_source;
        has_begun |= stream->is_source && run->cycle >= stream->start;
    }
    bool counts = has_begun || !has_source || has_reset_reached_all();
    if (counts)
        model_check_assertions(true);
    return counts;
}

/* With no stimulus, until each gauge has left its first reset. One that never does is not waited
 * for: it may be unused, or held until the first word comes. */
static void find_end_of_reset(struct run *run)
{
    bool *has_left = flowgauge_alloc(flowgauge_gauges.count, sizeof *has_left), is_held = true;
    apply_reset(run);
    for (; is_held && !run->ending && !run->interrupted && run->cycle < run->plan.idle_cycles;
         run->cycle++) {
        take_cycle(run);
        is_held = false;
        for (size_t i = 0; i < flowgauge_gauges.count; i++) {
            const struct gauge *gauge = flowgauge_gauges.all[i];
            if (!has_left[i] && has_been_reset(gauge) && gauge->cycle > 0) {
                has_left[i] = true;
                run->reset_until = run->cycle;
            }
            is_held |= !has_left[i] && (has_been_reset(gauge) || run->cycle < LATEST_RESET_START);
        }
    }
    free(has_left);
}

static void run_clocked(struct run *run)
{
    const struct plan *plan = &run->plan;
    uint64_t steps = steps_per_cycle(plan), step_time = HALF_PERIOD * model_time_unit();
    apply_reset(run);

    for (bool checks_assertions = false; !run->ending;) {
        checks_assertions = checks_assertions || start_assertions(run);
        for (size_t i = 0; i < plan->stream_count; i++)
            stream_drive(&plan->streams[i], run->cycle);
        for (uint64_t step = 1; step < steps; step++)
            take_step(run, step, steps, step_time);
        if (run->ending)
            break;
        bool alive = sample_streams(run);
        take_step(run, 0, steps, step_time);
        run->edges++;
        run->cycle++;
        close_cycle(run, alive);
    }
    if (run->drain_until && strcmp(run->ending, "interrupted") != 0 &&
        strcmp(run->ending, "wrong") != 0)
        run->ending = "complete";
    check_clocks(run->edges, 0);
}

/* The first gauge's clock counts the cycles. */
static void run_by_itself(struct run *run)
{
    const struct gauge *first = flowgauge_gauges.all[0];
    for (uint64_t events = 0; !run->ending; events++) {
        if (!model_run_next_event())
            run->ending = "idle";
        if (edges_of(first) != run->edges) {
            run->cycle = run->edges = edges_of(first);
            events = 0;
            close_cycle(run, first->cycle == 0);
        } else if (atomic_load_explicit(&run->interrupted, memory_order_relaxed)) {
            run->ending = "interrupted";
        } else if (events == MOST_EVENTS_PER_EDGE) {
            flowgauge_fault("time passes, but the clock of the gauge %s does not tick; connect it",
                            first->path);
        }
    }
    check_clocks(run->edges, 1);
    if (run->edges == 0)
        flowgauge_fault(
            "the clock of the gauge %s never ticked; give the top a clock port, or let it "
            "drive one",
            first->path);
    run->cycle = first->cycle;
}

void run_to_end(struct run *run)
{
    set_resets(&run->plan, true);
    model_check_assertions(!run->plan.reset_count);
    model_run_to(0);
    if (run->plan.finds_end_of_reset)
        find_end_of_reset(run);
    if (run->plan.only_describe || flowgauge_gauges.count == 0)
        run->ending = "complete";
    else if (run->plan.clock_count)
        run_clocked(run);
    else
        run_by_itself(run);
}
