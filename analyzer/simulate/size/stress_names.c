/* Stress traffic in words, for reasons and findings. */
#include "simulate/size/stress.h"

#include "base/number.h"

#include <stdlib.h>

char *stress_name_streams(const struct backend *backend, uint64_t streams)
{
    struct strings names = {0};
    for (size_t i = 0; i < backend->stream_count; i++)
        if (streams & stream_bit(i))
            strings_add(&names, backend->streams[i].name);
    char *list = strings_summary(&names, 4);
    strings_free(&names);
    return list;
}

char *stress_describe(const struct backend *backend, const struct scenario *scenario)
{
    const struct stress_words *words = &scenario->words;
    const struct stress_timing *timing = &scenario->timing;
    struct strings parts = {0};
    char *paused = stress_name_streams(backend, timing->paused);
    if (words->shortest < words->longest)
        strings_adopt(&parts,
                      mem_format("packets of %s to %s words", number_grouped(words->shortest).text,
                                 number_grouped(words->longest).text));
    else if (words->longest)
        strings_adopt(&parts,
                      mem_format("packets of %s word%s", number_grouped(words->longest).text,
                                 plural(words->longest)));
    if (words->pattern)
        strings_add(&parts,
                    words->pattern == PATTERN_ZEROS ? "data of all zeros" : "data of all ones");
    if (words->has_random_sidebands)
        strings_add(&parts, words->pattern ? "tuser of all ones" : "random sidebands");
    if (timing->pause && timing->pause_after)
        strings_adopt(
            &parts,
            mem_format("a %s of %s cycle%s at %s",
                       backend->streams[__builtin_ctzll(timing->paused)].is_input ? "gap" : "pause",
                       number_grouped(timing->pause).text, plural(timing->pause), paused));
    else if (timing->pause)
        strings_adopt(&parts, mem_format("only %s stalled", paused));
    if (timing->longest_stop)
        strings_adopt(&parts, mem_format("repeated stops of up to %s cycle%s",
                                         number_grouped(timing->longest_stop).text,
                                         plural(timing->longest_stop)));
    else if (timing->stalled)
        strings_add(&parts, "random stalls");
    if (timing->gap_percent)
        strings_add(&parts, "gaps in the input");
    if (timing->strictness)
        strings_add(&parts, timing->strictness & STRICT_ONE_AT_A_TIME
                                ? "a memory that serves one read or write at a time"
                            : timing->strictness & STRICT_ADDRESS_FIRST
                                ? "a memory that takes no write data before its address"
                                : "a memory that takes no write address before its data");
    else if (timing->most_in_flight)
        strings_adopt(&parts, mem_format("a memory that has at most %s in flight",
                                         number_grouped(timing->most_in_flight).text));
    for (size_t i = 0; i < backend->flag_count; i++)
        if (backend->flags[i].id == words->flipped)
            strings_adopt(&parts, mem_format("%s at %d", backend->flags[i].name,
                                             backend->flags[i].other_value));
    if (scenario->stimulus)
        strings_add(&parts, backend->stimuli.items[scenario->stimulus]);
    char *label =
        parts.count ? strings_summary(&parts, parts.count) : mem_strdup("sinks that never stall");
    strings_free(&parts);
    free(paused);
    return label;
}
