/* A time-out may wait for something else, such as another source, or only raise a flag. Then no
 * pause shows what a shorter one would do. */
#include "simulate/size/stress.h"

#include <stdlib.h>

/* A limit that is much shorter than the time-out has another cause, such as a full FIFO. */
enum { MOST_OVERESTIMATE = 3 };

/* Sets *is_seen if the baseline has that limit in that pause, and `lowered` a shorter one. */
static bool compare_limits(struct stress *stress, struct stressed lowered, struct scenario paused,
                           uint64_t time_out, bool *is_seen, struct error *err)
{
    uint64_t before, after;
    if (*is_seen)
        return true;
    if (!stress_measure_limit(stress, stress->baseline, paused, LIMIT_PAUSE, false, &before, err))
        return false;
    if (before == NO_LIMIT || MOST_OVERESTIMATE * before < time_out)
        return true;
    bool ok = stress_measure_limit(stress, lowered, scenario_eased(paused, LIMIT_PAUSE, before),
                                   LIMIT_PAUSE, false, &after, err);
    *is_seen = ok && after != NO_LIMIT;
    return ok;
}

bool stress_leave_unseen_time_outs(struct stress *stress, const uint64_t *values, struct error *err)
{
    const struct sizer *sizer = stress->sizer;
    bool ok = true;
    for (size_t i = 0; ok && i < sizer->design->setting_count; i++) {
        struct depth_setting *setting = &sizer->design->settings[i];
        if (!setting->time_out || values[i] >= setting->written || setting->is_listed ||
            setting->is_fixed || setting->why_left)
            continue;
        uint64_t *alone = sizer_copy(sizer, stress->baseline_values);
        alone[i] = values[i];
        struct stressed lowered = {alone, stress->baseline.fifos};
        bool is_seen = false;
        for (size_t place = 0; ok && stress->sources && place < GAP_PLACES; place++)
            ok = compare_limits(stress, lowered,
                                stress_gap_scenario(stress, place, 2 * setting->time_out),
                                setting->time_out, &is_seen, err);
        for (size_t stream = 0; ok && stream < sizer->backend->stream_count; stream++)
            ok = !(stress->outputs & stream_bit(stream)) ||
                 compare_limits(stress, lowered,
                                with_pause(stress_scenario(&stress->scale), stream_bit(stream),
                                           stress->scale.pause, false),
                                setting->time_out, &is_seen, err);
        char *cause = mem_format("also sets a count in %s that may be a time-out, and no pause "
                                 "showed what that does. If it may change too",
                                 setting->timer);
        if (ok && !is_seen)
            setting_leave_until_listed(setting, cause);
        free(cause);
        free(alone);
    }
    return ok;
}
