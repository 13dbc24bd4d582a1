/* What the sources send and the sinks expect, for one [stimulus], one seed and one phase. */
#ifndef SIMULATE_STIMULUS_STIMULUS_H
#define SIMULATE_STIMULUS_STIMULUS_H

#include "simulate/stimulus/bus_stimulus.h"
#include "simulate/stimulus/clock_rates.h"
#include "simulate/stimulus/packets.h"
#include "simulate/stimulus/port_map.h"

struct stream_stimulus {
    struct stream_settings settings;
    uint64_t frame_words;   /* SETTING_NOT_GIVEN for a sink that takes whatever comes */
    bool is_default_length; /* of a source whose frame nothing in the configuration gives */
    bool is_measured;       /* so runs of its calls gave it */
    bool is_data_stated;    /* by `data` or `pattern` */
    uint64_t seed;
    char *word_file; /* the user's data or expected words, as the harness reads them; or NULL */
    size_t word_limbs;
    uint64_t file_words;
    struct packets packets; /* with any, `frame_words` is that of the first */
    char *length_file;      /* their lengths, as the harness reads them */
    size_t packet_stream;   /* that has a packet for each of its words, with `per_packet` */
    /* These only in traffic that a search derives from a stimulus. */
    uint64_t pause, pause_after, longest_stop;
    bool draws_sidebands;
};

static inline uint64_t stream_max_pause(const struct stream_stimulus *stream)
{
    return stream->settings.max_pause == SETTING_NOT_GIVEN ? 0 : stream->settings.max_pause;
}

struct stimulus {
    char *label; /* "seed 2", "bursty, seed 1"; "" when it is the only one */
    uint64_t frames;
    struct clock_rates clocks;
    struct stream_stimulus *streams; /* as in the port map */
    bool is_repeat;                  /* of one before it, with another seed or phase */
    bool is_shifted_copy;            /* of one before it, whose streams it borrows */
    struct bus_stimulus *buses;      /* as in the port map */
    uint64_t seed;                   /* of what the memories hold at first */
    /* These only in traffic that a search derives. Each is 0 for what is configured. */
    uint64_t memory_pattern, assumed_latency;
    uint64_t flipped; /* the number of the tied port that has its other value, plus 1 */
    bool reorders_responses;
};

/* Whether it counts among the design's outputs. */
static inline bool stream_can_give(const struct mapped_stream *mapped,
                                   const struct stream_stimulus *stream)
{
    return !mapped->is_source && (stream_has_own_words(mapped) || stream->frame_words);
}

static inline uint64_t stimulus_latency(const struct stimulus *stimulus, size_t bus)
{
    uint64_t stated = stimulus->buses[bus].memory.latency;
    return stated != SETTING_NOT_GIVEN ? stated
           : stimulus->assumed_latency ? stimulus->assumed_latency
                                       : ASSUMED_LATENCY;
}

struct stimuli {
    struct stimulus *items;
    size_t count, stream_count, bus_count;
    uint64_t digest; /* of the users' files */
};

/* Word files are converted into `scratch`. Whatever happens, the caller frees the result. */
bool stimuli_make(struct stimuli *stimuli, const struct config *config,
                  const struct port_map *port_map, const char *scratch, struct error *err);
void stimuli_free(struct stimuli *stimuli);

#endif
