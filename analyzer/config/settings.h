/* Every configuration key, with its type, its default and its description, in one table. */
#ifndef CONFIG_SETTINGS_H
#define CONFIG_SETTINGS_H

#include "base/error.h"

#define SETTING_NOT_GIVEN UINT64_MAX
#define SETTING_RUN_WORDS (UINT64_MAX - 1) /* the value "run.words" */

/* After a frequency that `init` made up. */
#define GUESS_MARK " guess"

enum setting_kind {
    SETTING_TEXT,
    SETTING_PATTERN, /* an extended regular expression */
    SETTING_PATH,
    SETTING_LIST,  /* read with config_list */
    SETTING_PATHS, /* the same */
    SETTING_BOOL,
    SETTING_COUNT,
    SETTING_WORDS, /* a count, or run.words */
    SETTING_PERCENT,
    SETTING_MEGAHERTZ, /* 0 where it is not given */
    SETTING_RATIO,     /* likewise */
    SETTING_DEGREES,
    SETTING_CHOICE,
};

struct design_settings {
    const char *top, *workdir, *generate, *graph, *clock;
    size_t reset_active;
};
enum { RESET_BY_NAME, RESET_HIGH, RESET_LOW };

struct run_settings {
    uint64_t words, frames, idle_cycles, max_cycles, reset_cycles, settle_cycles, phases;
    bool verify, stress;
};

struct log_settings {
    bool debug_fifo, fifo_log_verbose, fifo_log_gzip, fifo_log_suffix;
    uint64_t fifo_log_flush, fifo_log_flush_cycles;
    size_t writer;
};
enum { WRITER_DPI, WRITER_FWRITE };

struct device_settings {
    uint64_t luts, bram18, uram;
};

struct stream_settings {
    const char *valid, *ready, *last, *clock;
    const char *packet_bytes, *packet_words, *per_packet, *from, *data, *expect;
    size_t pattern; /* 0 is random, and 1 counts */
    uint64_t words, start, interval, frame_gap, max_gap, max_pause, seed, read_latency, delay;
    double idle_percent, backpressure_percent;
    bool stallable, strobe;
};

struct memory_settings {
    const char *space, *clock;
    uint64_t latency, outstanding, max_pause;
    double idle_percent;
};
enum { LONGEST_LATENCY = 1000000, MOST_OUTSTANDING = 1000000 };

struct registers_settings {
    const char *script, *clock;
    uint64_t idle_cycles;
};

struct clock_settings {
    double multiple, mhz, phase;
};

struct gauge_settings {
    uint64_t latency, depth, min_depth, parameter_min, parameter_multiple, word_bytes;
    size_t parameter_unit, model;
    bool parameter_pow2, output;
};
enum { UNIT_WORDS, UNIT_BYTES };

struct fifo_settings {
    const char *clock, *reset, *in_valid, *in_ready, *out_valid, *out_ready;
    const char *in_clock, *out_clock, *in_reset, *out_reset, *flush;
    const char *in_last, *out_last, *in_keep, *out_keep;
    const char *write, *full, *read, *empty, *level, *depth, *width;
    size_t reset_active;
    uint64_t period;
    const char *values;
    bool output, resize;
};

struct parameter_settings {
    const char *values, *file, *match;
    size_t want;
};

enum { WANT_LEAST_MEMORY, WANT_LOWEST, WANT_HIGHEST };

struct bench_settings {
    const char *command, *root, *pass, *fail, *time, *waveform;
    uint64_t time_limit;
};

struct setting {
    const char *section, *key;
    enum setting_kind kind;
    size_t offset;          /* in its section's struct */
    const char *by_default; /* NULL: text is NULL, and a count SETTING_NOT_GIVEN */
    uint64_t least, most;
    const char *const *choices;
    const char *help; /* Markdown, for `make reference`; NULL shares that of the key before */
};

/* Ends with a zeroed one. */
extern const struct setting setting_table[];

const struct setting *setting_find(const char *section, const char *key);
/* Stores the value in the section's struct. Text is borrowed. The message names no file. */
bool setting_store(const struct setting *setting, const char *value, void *section,
                   struct error *err);
bool setting_is_default(const struct setting *setting, const char *value);

#endif
