#include "probe.h"

#include "probe_counts.h"

enum { FIRST_CAPACITY = 16 };

void *flowgauge_probe_attach(void *handle, const char *section, long long depth, long long out_data,
                             long long write_strobe, long long packets)
{
    struct gauge *gauge = handle;
    gauge->probe = flowgauge_alloc(1, sizeof *gauge->probe);
    *gauge->probe = (struct probe){
        .section = flowgauge_strdup(section),
        .declared_depth = depth > 0 ? (uint64_t)depth : 0,
        .has_out_data = out_data != 0,
        .has_write_strobe = write_strobe != 0,
        .has_packets = packets != 0,
        .outgoing = flowgauge_alloc(gauge->limbs, sizeof(uint64_t)),
        .zeros = flowgauge_alloc(gauge->limbs, sizeof(uint64_t)),
        .waiting = flowgauge_alloc(FIRST_CAPACITY, sizeof(uint64_t)),
        .capacity = FIRST_CAPACITY,
    };
    return gauge;
}

void flowgauge_probe_put(void *handle, int limb, long long bits_in, long long bits_out)
{
    struct gauge *gauge = handle;
    gauge->incoming[limb] = (uint64_t)bits_in;
    gauge->probe->outgoing[limb] = (uint64_t)bits_out;
}

void flowgauge_probe_edge(void *handle, int pins, long long limb_in, long long limb_out)
{
    struct gauge *gauge = handle;
    gauge_note_edge(gauge);
    flowgauge_probe_put(gauge, 0, limb_in, limb_out);
    take_common_edge(gauge, gauge->probe, pins);
}

void *flowgauge_probe_find(const char *path)
{
    struct gauge *gauge = flowgauge_gauge_at(path);
    if (gauge)
        return gauge;
    flowgauge_fault("the FIFO that emulates smaller depths has no probe %s; report this as a fault "
                    "of flowgauge",
                    path);
}

/* Across two clocks, the writer learns of a read only some cycles later. */
int flowgauge_probe_has_room(void *handle)
{
    struct gauge *gauge = handle;
    struct probe *probe = gauge->probe;
    if (probe->edges && probe->instant != flowgauge_gauges.now())
        flowgauge_probe_settle(gauge);
    uint64_t level = gauge->occupancy;
    for (size_t i = 0; probe->has_two_clocks && i < RETURN_CYCLES; i++)
        level += probe->recent_frees[i];
    return !gauge->settings.depth || level < gauge->settings.depth;
}
