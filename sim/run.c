#include "run.h"

#include "checkpoints.h"
#include "fault.h"
#include "fifo/probe.h"
#include "model.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    CHECK_INTERVAL_CYCLES = 1024,
    ENDLESS_IDLE_PERIODS = 100,
    MOST_EVENTS_PER_EDGE = 50000000,
    LATEST_RESET_START = 1024, /* cycles after ours ends */
    SHORTEST_DRAIN = 256,
};

static bool has_several_clocks(const struct run *run)
{
    return run->plan.clock_count > 1;
}

sim_time run_now(const struct run *run)
{
    return has_several_clocks(run) ? run->schedule.now : model_time();
}

static inline void set_only_clock(struct run *run, bool level)
{
    signal_set_bit(&run->plan.clocks[0].signal, level);
    model_run_to(run->time += run->period / 2);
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

/* A log has cycles and no times, so each clock must keep the pace of its first two edges. */
static void check_clocks(const struct run *run, uint64_t tolerance)
{
    flowgauge_probes_settle();
    for (size_t i = 0; i < flowgauge_gauges.count; i++) {
        struct gauge *gauge = flowgauge_gauges.all[i];
        bool is_early = !gauge->clock.period && run->edges <= 2 * run->slowness + tolerance;
        if (!is_early && !cadence_is_kept(&gauge->clock, edges_of(gauge), run_now(run), tolerance))
            flowgauge_fault("the gauge %s is not on the main clock, nor on another that runs "
                            "evenly: it saw %" PRIu64 " edges in %" PRIu64
                            " cycles; give every gauge a clock that is not gated",
                            gauge->path, edges_of(gauge), run->edges);
        if (gauge->probe)
            flowgauge_probe_check_out_clock(gauge, run_now(run), tolerance);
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

/* A kernel may compute for long with no word moving, while a script waits for it. */
static uint64_t idle_limit(const struct plan *plan)
{
    uint64_t limit = plan->idle_cycles;
    for (const struct stream *script = plan->streams; script < plan->streams + plan->stream_count;
         script++)
        if (script->agent == &script_agent && script->words < script->total &&
            script->bus->step.kind == STEP_POLL && script->bus->idle_cycles > limit)
            limit = script->bus->idle_cycles;
    return limit;
}

static void periodic_checks(struct run *run)
{
    static uint64_t last_look;
    const struct plan *plan = &run->plan;
    /* A design that makes its own clock may end between two gauges' edges. */
    check_clocks(run, plan->clock_count ? 0 : 1);
    report_progress(run);
    if (plan->stream_count && !plan->max_cycles &&
        (run->cycle - last_look) / ENDLESS_IDLE_PERIODS >=
            (idle_limit(plan) > 100000 ? idle_limit(plan) : 100000)) {
        last_look = run->cycle;
        if (!came_closer_to_end(run) && !run->ending)
            run->ending = "endless";
    }
}

static void check_milestones(struct run *run)
{
    const struct plan *plan = &run->plan;
    while (run->milestones_met < plan->milestone_count) {
        const struct milestone *next = &plan->milestones[run->milestones_met];
        const struct stream *sink = &plan->streams[next->stream];
        bool is_reached = sink->words && sink->frames >= next->frames;
        if (!is_reached && run->cycle <= next->cycle + plan->milestone_overtime)
            return;
        run->milestones_met++;
        if (run->cycle <= next->cycle)
            continue;
        run->cycles_behind = is_reached ? run->cycle - next->cycle : UINT64_MAX;
        run->milestones_met = plan->milestone_count;
        run->ending = plan->gives_up ? "late" : NULL;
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
    if (run->cycle - run->quiet_since >= plan->idle_cycles &&
        run->cycle - run->quiet_since >= idle_limit(plan))
        run->ending = "idle";
    else if (run->cycle == plan->max_cycles)
        run->ending = "max_cycles";
    else if (atomic_load_explicit(&run->interrupted, memory_order_relaxed))
        run->ending = "interrupted";
    else if (plan->milestone_count)
        check_milestones(run);
    if (run->cycle == run->next_checkpoint && !run->ending) {
        run->next_checkpoint += plan->checkpoint_cycles;
        checkpoints_take(run);
    }
}

static uint64_t cycle_of(const struct run *run, const struct stream *stream)
{
    return stream->clock ? run->plan.clocks[stream->clock].cycle : run->cycle;
}

/* Whether every output has been quiet for far longer than it ever was before a word, and no FIFO is
 * still being emptied. */
static bool is_drained(struct run *run)
{
    const struct plan *plan = &run->plan;
    uint64_t shortest = SHORTEST_DRAIN * run->slowness;
    bool is_quiet = true;
    if (!run->drain_until)
        run->drain_until = 4 * run->cycle + shortest;
    for (const struct stream *stream = plan->streams; stream < plan->streams + plan->stream_count;
         stream++)
        is_quiet &= stream->is_source ||
                    (cycle_of(run, stream) >=
                         stream->moved_until + 2 * stream->longest_gap + SHORTEST_DRAIN &&
                     (run->slowness == 1 || run->cycle >= run->output_until + shortest));
    for (size_t i = 0; is_quiet && i < flowgauge_gauges.count; i++) {
        const struct gauge *gauge = flowgauge_gauges.all[i];
        is_quiet = !gauge->occupancy || gauge->cycle >= gauge->moved_until + SHORTEST_DRAIN;
    }
    return is_quiet || run->cycle >= run->drain_until;
}

/* The whole cycles that a sink needs at least for the rest of its words. */
static uint64_t cycles_to_end(const struct run *run, const struct stream *sink)
{
    return (uint64_t)((sim_time)(sink->total - sink->words) * run->plan.clocks[sink->clock].period /
                      run->period);
}

/* Those whose clocks are about to rise. Gives whether any showed life. */
__attribute__((always_inline)) static inline bool sample_streams(struct run *run, bool are_all_due)
{
    const struct plan *plan = &run->plan;
    bool alive = false, complete = true, has_sink = false;
    for (struct stream *stream = plan->streams; stream < plan->streams + plan->stream_count;
         stream++) {
        bool is_due = are_all_due || plan->clocks[stream->clock].rises;
        enum stream_event event =
            is_due ? stream->agent->sample(stream, are_all_due ? run->cycle : cycle_of(run, stream))
                   : STREAM_QUIET;
        bool outstanding = stream->words < stream->total;
        alive |= event != STREAM_QUIET;
        complete &= !outstanding && !stream->is_busy;
        has_sink |= !stream->is_source && (stream->total || !(stream->bus || stream->link));
        if (!are_all_due && event == STREAM_MOVED && !stream->is_source)
            run->output_until = run->cycle + 1;
        if (event == STREAM_REFUSED)
            run->ending = "refused";
        else if (stream->wrong_words && plan->stop_at_wrong_word)
            run->ending = "wrong";
        else if (plan->deadline && is_due && !stream->is_source && outstanding &&
                 run->cycle + 1 +
                         (are_all_due ? stream->total - stream->words
                                      : cycles_to_end(run, stream)) >
                     plan->deadline)
            run->ending = "late"; /* even at a word in every cycle from now on */
    }
    if (complete && has_sink && !run->ending && (!plan->drains || is_drained(run)))
        run->ending = "complete";
    return alive;
}

/* With no stimulus. */
static void take_cycle(struct run *run)
{
    if (has_several_clocks(run)) {
        do {
            schedule_look_ahead(&run->schedule);
            schedule_take_instant(&run->schedule);
        } while (!run->plan.clocks[0].rises);
    } else {
        set_only_clock(run, false);
        set_only_clock(run, true);
    }
    run->edges++;
}

static bool has_been_reset(const struct gauge *gauge)
{
    return gauge->earlier_edges > 0;
}

/* A FIFO between clocks may pass each reset to its other side, and take no word until it has. */
static bool has_left_reset(const struct run *run, const struct gauge *gauge)
{
    const struct probe *probe = gauge->probe;
    if (!has_been_reset(gauge) || !gauge->cycle)
        return false;
    if (!probe || !probe->has_out_clock_port || !has_several_clocks(run))
        return true;
    return (!probe->has_two_clocks || probe->out_cycle > 0) && (probe->pins & IN_READY);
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
    while (run->edges < run->plan.reset_cycles) {
        take_cycle(run);
        flowgauge_probes_settle();
        model_check_assertions(has_reset_reached_all());
    }
    for (size_t i = 0; run->edges && i < run->plan.stream_count; i++)
        if (run->plan.streams[i].agent->leave_reset)
            run->plan.streams[i].agent->leave_reset(&run->plan.streams[i]);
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
        has_begun |= stream->is_source && cycle_of(run, stream) >= stream->start;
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
        flowgauge_probes_settle();
        is_held = false;
        for (size_t i = 0; i < flowgauge_gauges.count; i++) {
            const struct gauge *gauge = flowgauge_gauges.all[i];
            if (!has_left[i] && has_left_reset(run, gauge)) {
                has_left[i] = true;
                run->reset_until = run->cycle;
            }
            is_held |= !has_left[i] &&
                       (has_been_reset(gauge) || run->cycle < LATEST_RESET_START * run->slowness);
        }
    }
    free(has_left);
}

/* A flag may hang on any input, even on another stream's strobe. */
static void settle_strobes(struct run *run)
{
    const struct plan *plan = &run->plan;
    bool has_changed = true;
    for (size_t round = 0; has_changed && round <= plan->stream_count; round++) {
        model_run_to(model_time());
        has_changed = false;
        for (size_t i = 0; i < plan->stream_count; i++)
            if (plan->streams[i].strobed.strobe.bytes)
                has_changed |= strobed_follow_flag(&plan->streams[i]);
    }
}

static void run_on_one_clock(struct run *run)
{
    const struct plan *plan = &run->plan;
    for (bool checks_assertions = false; !run->ending;) {
        checks_assertions = checks_assertions || start_assertions(run);
        for (size_t i = 0; i < plan->stream_count; i++)
            plan->streams[i].agent->drive(&plan->streams[i], run->cycle);
        if (plan->has_strobes)
            settle_strobes(run);
        set_only_clock(run, false);
        if (run->ending)
            break;
        bool alive = sample_streams(run, true);
        set_only_clock(run, true);
        run->edges++;
        run->cycle++;
        close_cycle(run, alive);
    }
}

/* Those whose clocks have just risen. Gives whether there was one. */
static bool drive_streams(struct run *run, bool are_all_due)
{
    const struct plan *plan = &run->plan;
    bool has_driven = false;
    for (struct stream *stream = plan->streams; stream < plan->streams + plan->stream_count;
         stream++) {
        if (are_all_due || plan->clocks[stream->clock].rises) {
            stream->agent->drive(stream, cycle_of(run, stream));
            has_driven = true;
        }
    }
    return has_driven;
}

static void run_on_several_clocks(struct run *run)
{
    const struct plan *plan = &run->plan;
    bool checks_assertions = start_assertions(run), alive = false, is_unsettled = true;
    drive_streams(run, true);
    while (!run->ending) {
        bool any_rises = schedule_look_ahead(&run->schedule);
        if (any_rises && plan->has_strobes)
            settle_strobes(run);
        if (any_rises && (is_unsettled || plan->has_strobes))
            schedule_settle(&run->schedule);
        alive |= any_rises && sample_streams(run, false);
        schedule_take_instant(&run->schedule);
        for (size_t i = 1; i < plan->clock_count; i++)
            plan->clocks[i].cycle += plan->clocks[i].rises;
        run->edges += plan->clocks[0].rises;
        if (plan->clocks[0].rises || (any_rises && run->ending)) {
            run->cycle++;
            close_cycle(run, alive);
            alive = false;
        }
        checks_assertions = checks_assertions || start_assertions(run);
        is_unsettled = any_rises && !run->ending && drive_streams(run, false);
    }
}

static void run_clocked(struct run *run)
{
    apply_reset(run);
    if (has_several_clocks(run))
        run_on_several_clocks(run);
    else
        run_on_one_clock(run);
    if (run->drain_until && strcmp(run->ending, "interrupted") != 0 &&
        strcmp(run->ending, "wrong") != 0)
        run->ending = "complete";
    check_clocks(run, 0);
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
    check_clocks(run, 1);
    if (run->edges == 0)
        flowgauge_fault(
            "the clock of the gauge %s never ticked; give the top a clock port, or let it "
            "drive one",
            first->path);
    run->cycle = first->cycle;
    run->period = first->clock.period;
    run->origin = first->clock.first + (sim_time)first->earlier_edges * run->period;
}

static void start_clocks(struct run *run)
{
    struct plan *plan = &run->plan;
    plan->reset_cycles =
        plan->reset_count ? clocks_cycles_for(plan->clocks, plan->clock_count, plan->reset_cycles)
                          : 0;
    run->slowness = 1;
    run->period = model_time_unit() * 2 * MODEL_HALF_PERIOD;
    if (has_several_clocks(run)) {
        schedule_start(&run->schedule, plan->clocks, plan->clock_count, plan->reset_cycles,
                       plan->hertz);
        run->slowness = clocks_cycles_for(plan->clocks, plan->clock_count, 1);
        run->period = plan->clocks[0].period;
        plan->idle_cycles = clocks_cycles_for(plan->clocks, plan->clock_count, plan->idle_cycles);
    }
    run->origin = (sim_time)run->period * (plan->reset_cycles + 1);
}

void run_to_end(struct run *run)
{
    start_clocks(run);
    run->next_checkpoint = run->plan.checkpoint_cycles;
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
