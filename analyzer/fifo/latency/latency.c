#include "fifo/latency/latency.h"

#include "fifo/latency/frames_report.h"
#include "fifo/latency/logged_frames.h"
#include "fifo/latency/path_report.h"

/* Leaves `traffic` open on the run that has the frames, or else on the first. */
static void find_frames(const struct fifo_set *set, struct traffic *traffic, struct frames *frames,
                        struct report *report)
{
    for (size_t design = 0; design < set->design_count; design++) {
        traffic_open(traffic, set, design);
        logged_frames_find(traffic, frames, report);
        if (frames->count)
            return;
        traffic_close(traffic);
    }
    traffic_open(traffic, set, 0);
}

bool latency_report(struct fifo_set *set, struct report *report, struct error *err)
{
    struct frames frames = {0};
    struct traffic traffic;
    find_frames(set, &traffic, &frames, report);
    frames_report(&frames, report);
    path_report(&traffic, &frames, report);
    if (set->design_count > 1 && (frames.count || report_find_table(report, "latency_path")))
        report_add_note(report, "The latency from input to output is that of %s alone.",
                        set->designs[traffic.design].label);
    frames_free(&frames);
    traffic_close(&traffic);
    return spool_check(&set->spool, err);
}
