/* A probe whose input and output may differ in their clocks or their widths. */
#include "probe_counts.h"

/* With two sides, only the first reset comes before cycle 0. A later one empties the FIFO, and its
 * cycles count. Gives the edges that are out of reset. */
static int take_resets(struct gauge *gauge, struct probe *probe, int edges, int pins)
{
    int held = (pins & RESET ? IN_EDGE : 0) | (pins & OUT_RESET ? OUT_EDGE : 0);
    held = (probe->has_two_clocks || !held ? held : BOTH_EDGES) & edges;
    int starts = held & (probe->out_cycle ? IN_EDGE | ~probe->resets_held : IN_EDGE);
    probe->resets_held = (probe->resets_held & ~edges) | held;
    if (starts && gauge->words_in > probe->words_at_reset) {
        log_comment(gauge, starts & IN_EDGE ? "reset in cycle" : "reset in output cycle",
                    starts & IN_EDGE ? gauge->cycle : probe->out_cycle);
        gauge->resets++;
        probe->words_at_reset = gauge->words_in;
        empty(gauge, probe);
    }
    if (held & IN_EDGE) {
        gauge->offers_in_reset += (pins & IN_VALID) && (pins & IN_READY);
        ++*(gauge->cycle ? &gauge->cycle : &gauge->earlier_edges);
    }
    if (held & OUT_EDGE)
        ++*(probe->out_cycle ? &probe->out_cycle : &probe->earlier_out_edges);
    return edges & ~held;
}

static void pop_in_output_cycle(struct gauge *gauge, struct probe *probe, int pins)
{
    uint64_t cycle = gauge->cycle, occupancy = gauge->occupancy;
    gauge->cycle = probe->out_cycle;
    pop(gauge, probe, pins, probe->parts);
    gauge->cycle = cycle;
    probe->out_moved_until = probe->out_cycle + 1;
    probe->recent_frees[0] += occupancy - gauge->occupancy;
}

static void take_sided_instant(struct gauge *gauge, struct probe *probe, int edges, int pins)
{
    edges = take_resets(gauge, probe, edges, pins);
    bool pushes = (edges & IN_EDGE) && (pins & IN_VALID) && (pins & IN_READY),
         pops = (edges & OUT_EDGE) && (pins & OUT_VALID) && (pins & OUT_READY);
    uint64_t held = probe->parts ? probe->parts->count : gauge->occupancy,
             whole = probe->parts ? probe->parts->per_out : 1;
    if (edges & IN_EDGE)
        observe_input(gauge, probe, pins, pushes);
    if (pushes && held + 1 == whole)
        probe->awaited_since = probe->out_cycle + ((edges & OUT_EDGE) != 0);
    probe->has_pushed |= pushes;
    if (edges & OUT_EDGE) {
        observe_output(probe, pins, probe->out_cycle, held >= (pins & OUT_VALID ? 1 : whole),
                       probe->has_pushed);
        probe->has_pushed = false;
    }
    if (pushes) {
        push(gauge, probe, pins, probe->parts);
        gauge->moved_until = gauge->cycle + 1;
    }
    if (pops)
        pop_in_output_cycle(gauge, probe, pins);
    if (edges & IN_EDGE) {
        if (pins & FLUSH)
            flush_words(gauge, probe);
        memmove(probe->recent_frees + 1, probe->recent_frees, RETURN_CYCLES * sizeof(uint64_t));
        probe->recent_frees[0] = 0;
        gauge->cycle++;
        flowgauge_flush_if_due(gauge);
    }
    probe->out_cycle += (edges & OUT_EDGE) != 0;
    raise_to(&gauge->peak, gauge->occupancy);
}

/* Two clock ports carry one clock until an edge shows otherwise, and one that has not yet risen may
 * be unused. Gives the edges that count. */
static int sort_out_clocks(struct gauge *gauge, struct probe *probe)
{
    bool is_first_out_edge = (probe->edges & OUT_EDGE) && probe->out_clock.first == probe->instant,
         is_late = is_first_out_edge && gauge->earlier_edges + gauge->cycle > 0;
    if (probe->has_two_clocks)
        return probe->edges;
    if (!probe->out_clock.has_ticked || (probe->edges == BOTH_EDGES && !is_late))
        return BOTH_EDGES;
    probe->has_two_clocks = true;
    probe->out_cycle = is_first_out_edge ? 0 : gauge->cycle;
    probe->earlier_out_edges = is_first_out_edge ? 0 : gauge->earlier_edges;
    if (gauge->log)
        log_file_write_text(gauge->log, "# two clocks\n");
    return probe->edges;
}

void flowgauge_probe_settle(struct gauge *gauge)
{
    struct probe *probe = gauge->probe;
    if (!probe->edges)
        return;
    int edges = sort_out_clocks(gauge, probe);
    probe->edges = 0;
    if (probe->has_two_clocks || probe->parts)
        take_sided_instant(gauge, probe, edges, probe->pins);
    else
        take_common_edge(gauge, probe, probe->pins);
}

void flowgauge_probes_settle(void)
{
    for (size_t i = 0; i < flowgauge_gauges.count; i++)
        if (flowgauge_gauges.all[i]->probe)
            flowgauge_probe_settle(flowgauge_gauges.all[i]);
}

int flowgauge_probe_side_edge(void *handle, int edges, int pins)
{
    enum {
        OF_OUTPUT = OUT_VALID | OUT_READY | OUT_RESET | OUT_LAST,
        OF_PARTS = -(1 << PARTS_SHIFT)
    };
    struct gauge *gauge = handle;
    struct probe *probe = gauge->probe;
    sim_time now = flowgauge_gauges.now();
    if (now != probe->instant || probe->edges & edges)
        flowgauge_probe_settle(gauge);
    probe->instant = now;
    probe->edges |= edges;
    cadence_note_edge(edges == IN_EDGE ? &gauge->clock : &probe->out_clock, now);
    edges = probe->out_clock.has_ticked ? edges : BOTH_EDGES;

    int of_output = OF_OUTPUT | (probe->parts && probe->parts->per_out > 1 ? OF_PARTS : 0),
        taken = (edges & IN_EDGE ? ~of_output : 0) | (edges & OUT_EDGE ? of_output : 0);
    probe->pins = (probe->pins & ~taken) | (pins & taken);
    pins &= taken;
    bool pops = (pins & OUT_VALID) && (pins & OUT_READY);
    if (pops || ((pins & IN_VALID) && (pins & IN_READY)))
        flowgauge_gauges.moved |= !(pins & (RESET | OUT_RESET));
    return (pins & IN_VALID ? IN_EDGE : 0) | (pops ? OUT_EDGE : 0);
}

void flowgauge_probe_put_side(void *handle, int edges, int limb, long long bits_in,
                              long long bits_out)
{
    struct gauge *gauge = handle;
    if (edges & IN_EDGE)
        gauge->incoming[limb] = (uint64_t)bits_in;
    if (edges & OUT_EDGE)
        gauge->probe->outgoing[limb] = (uint64_t)bits_out;
}

void flowgauge_probe_set_sides(void *handle, long long clocks, long long in_width,
                               long long out_width, long long parts)
{
    struct gauge *gauge = handle;
    struct probe *probe = gauge->probe;
    if (!flowgauge_gauges.now && (clocks > 1 || parts > 1))
        flowgauge_fault("%s: only 'flowgauge sim' can probe two clocks or two widths; in a test "
                        "bench of your own, dump a waveform",
                        gauge->path);
    gauge->width = (uint64_t)in_width;
    probe->out_width = (uint64_t)out_width;
    probe->has_out_clock_port = clocks > 1;
    if (parts > 1 && gauge->settings.is_one_to_one) {
        probe->has_out_data = false;
    } else if (parts > 1) {
        probe->parts = flowgauge_parts_new(gauge->width, probe->out_width);
        if (gauge->log)
            log_file_write_text(gauge->log, "# two widths\n");
    }
}

void flowgauge_probe_check_out_clock(struct gauge *gauge, sim_time now, uint64_t tolerance)
{
    struct probe *probe = gauge->probe;
    probe->has_uneven_clock |=
        probe->has_two_clocks &&
        !cadence_is_kept(&probe->out_clock, probe->earlier_out_edges + probe->out_cycle, now,
                         tolerance);
}
