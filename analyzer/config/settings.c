#include "config/settings.h"

#include "base/number.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define KEY(part, name, type, ...)                                    \
    {                                                                 \
        .section = #part, .key = #name, .kind = SETTING_##type,       \
        .offset = offsetof(struct part##_settings, name), __VA_ARGS__ \
    }
#define LIST(part, name, type, ...)                                         \
    {                                                                       \
        .section = #part, .key = #name, .kind = SETTING_##type, __VA_ARGS__ \
    }
#define CHOICES(...)                 \
    .choices = (const char *const[]) \
    {                                \
        __VA_ARGS__, NULL            \
    }
#define AS_ABOVE NULL
#define HUGE_COUNT UINT64_C(1000000000000)

const struct setting setting_table[] = {
    KEY(design, top, TEXT, NULL, .help = "The top module"),
    LIST(design, sources, PATHS,
         .help = "Verilog, SystemVerilog and DPI C files, packages first. Patterns such as "
                 "`rtl/*.sv` and `ip/**/*.v` work"),
    LIST(design, file_lists, PATHS, .help = "Lists as for Verilator's `-F`, read before `sources`"),
    LIST(design, includes, PATHS, .help = "Include folders, besides those of the sources"),
    LIST(design, defines, LIST,
         .help = "Macros, as `NAME` or `NAME=VALUE`. `FLOWGAUGE` and `FINN_SIMULATION` are always "
                 "defined"),
    LIST(design, parameters, LIST,
         .help = "`NAME=VALUE` for the top, or `PORT.NAME=VALUE` for an interface port"),
    LIST(design, verilator_flags, LIST,
         .help = "More arguments for Verilator, such as `--no-timing`"),
    KEY(design, workdir, PATH, NULL,
        .help = "Where the design runs, and so where `$readmemh` paths start. By default, the "
                "configuration's folder"),
    KEY(design, generate, TEXT, NULL,
        .help = "A shell command that writes the sources, run after each edit of a `[parameter]`"),
    KEY(design, graph, PATH, NULL,
        .help = "A `graph.csv` or ONNX model, in place of the graph found in the RTL"),
    KEY(design, clock, TEXT, NULL, .help = "The main clock, if its name is unusual"),
    LIST(design, reset, LIST, .help = "The resets, if their names are unusual"),
    KEY(design, reset_active, CHOICE, "auto", CHOICES("auto", "high", "low"),
        .help = "`high` or `low`. `auto` takes the level that holds the registers constant, or "
                "else goes by the name"),

    KEY(run, words, COUNT, "4096", 1, HUGE_COUNT, .help = "Words per frame, on each input"),
    KEY(run, frames, COUNT, "4", 1, 1000000,
        .help = "Frames to send. Fewer than 4 may hide the steady state"),
    KEY(run, idle_cycles, COUNT, "100000", 1, HUGE_COUNT,
        .help = "End the run after this many cycles of the slowest clock with no transfer"),
    KEY(run, max_cycles, COUNT, "0", 0, INT64_MAX,
        .help = "Give up after this many cycles. 0 is no limit"),
    KEY(run, reset_cycles, COUNT, "16", 1, 1000000,
        .help = "How long reset is held, in cycles of the slowest clock"),
    KEY(run, settle_cycles, COUNT, "0", 0, HUGE_COUNT,
        .help = "How long sources wait after reset, as for a memory that clears itself"),
    KEY(run, verify, BOOL, "true",
        .help = "Simulate again to check the depths, the end of the output and the bottleneck"),
    KEY(run, stress, BOOL, "true", .help = "Check the answer of `minimize` under stress traffic"),
    KEY(run, phases, COUNT, "4", 1, 64,
        .help = "How many phases `minimize` tries between unrelated clocks"),
    LIST(run, seeds, LIST,
         .help = "Seeds for random data and stalls; 1 if none is given. `sim` runs the first, and "
                 "`minimize` all"),

    KEY(log, debug_fifo, BOOL, "false",
        .help = "Write a log for each FIFO. The other keys need this one"),
    KEY(log, fifo_log_verbose, BOOL, "false",
        .help = "Log both directions, with cycles. Latencies, stalls and the bottleneck need this"),
    KEY(log, fifo_log_flush, COUNT, "65536", 0, INT64_MAX,
        .help = "Flush after this many lines. 0 flushes only at the end"),
    KEY(log, fifo_log_flush_cycles, COUNT, "0", 0, INT64_MAX,
        .help = "Also flush after this many cycles. 0 is never"),
    KEY(log, fifo_log_gzip, BOOL, "false", .help = "Write `.log.gz`"),
    KEY(log, fifo_log_suffix, BOOL, "true",
        .help = "End each log's name with 8 characters that make it unique"),
    KEY(log, writer, CHOICE, "dpi", CHOICES("dpi", "fwrite"),
        .help = "`fwrite` writes the same bytes through `$fwrite`: slower, and with no gzip"),

    KEY(device, luts, COUNT, "230400", 0, UINT32_MAX, .help = "LUTs"),
    KEY(device, bram18, COUNT, "624", 0, UINT32_MAX,
        .help = "Block RAMs of 18 kbit; a BRAM36 counts as two"),
    KEY(device, uram, COUNT, "96", 0, UINT32_MAX, .help = "UltraRAMs"),

    KEY(stream, words, WORDS, NULL, 0, HUGE_COUNT,
        .help = "Words per frame, or `run.words`. On an output, how many to expect"),
    KEY(stream, packet_bytes, TEXT, NULL,
        .help = "Packet lengths, in place of `words`: `256`, `64 64 1518` or `64..1518`"),
    KEY(stream, packet_words, TEXT, NULL, .help = AS_ABOVE),
    KEY(stream, per_packet, TEXT, NULL,
        .help = "The name of an input with packets. This stream then has one word for each of "
                "those, as a header does"),
    KEY(stream, data, PATH, NULL, .help = "Input: a word file or capture to send"),
    KEY(stream, expect, PATH, NULL, .help = "Output: a word file or capture that must come out"),
    KEY(stream, pattern, CHOICE, "random", CHOICES("random", "count"),
        .help = "Input: `random`, or `count` for 0, 1, 2 and so on"),
    KEY(stream, from, TEXT, NULL,
        .help = "Input: it receives the words of this output, as when a link returns credits"),
    KEY(stream, delay, COUNT, "1", 1, LONGEST_LATENCY,
        .help = "With `from`: the cycles from that output to this input"),
    KEY(stream, start, COUNT, "0", 0, HUGE_COUNT,
        .help = "The first cycle in which it sends, or is ready"),
    KEY(stream, interval, COUNT, "1", 1, HUGE_COUNT,
        .help = "The fewest cycles from one word to the next. On an input they count from a word's "
                "first offer, so a word may follow a stalled one at once"),
    KEY(stream, frame_gap, COUNT, "0", 0, HUGE_COUNT, .help = "Idle cycles after each frame"),
    KEY(stream, idle_percent, PERCENT, "0",
        .help = "Input: the chance, in each cycle, that the next word is held back"),
    KEY(stream, max_gap, COUNT, NULL, 0, UINT32_MAX,
        .help = "Input: the most cycles in a row in which it has no word, for a time-out to allow"),
    KEY(stream, backpressure_percent, PERCENT, "0",
        .help = "Output: the share of cycles in which it is not ready"),
    KEY(stream, max_pause, COUNT, NULL, 0, UINT32_MAX,
        .help = "Output: the most cycles in a row in which it is not ready"),
    KEY(stream, stallable, BOOL, "true",
        .help =
            "`false` for a source or sink that cannot wait, such as an ADC or a display. If a name "
            "with `*` matches an input, this does not apply to the outputs that it matches"),
    KEY(stream, seed, COUNT, "0", 0, INT64_MAX,
        .help = "Changes only this stream's random numbers"),
    KEY(stream, clock, TEXT, NULL,
        .help = "Its clock, in which its pacing counts. Usually found from the RTL"),
    KEY(stream, valid, TEXT, NULL,
        .help = "Its ports, if their names are unusual. `payload` lists data and sidebands. `!` "
                "inverts a signal, as in `ready = !full`"),
    KEY(stream, ready, TEXT, NULL, .help = AS_ABOVE),
    KEY(stream, last, TEXT, NULL, .help = AS_ABOVE),
    LIST(stream, payload, LIST, .help = AS_ABOVE),
    KEY(stream, strobe, BOOL, "false",
        .help = "The harness raises its signal only while the design allows it, as `push` must "
                "wait until `full` is low"),
    KEY(stream, read_latency, COUNT, NULL, 0, 1,
        .help = "Output: 1 if a word comes a cycle after its read. If not given, it is 1 where the "
                "RTL shows that only a read loads the data"),

    KEY(memory, latency, COUNT, NULL, 1, LONGEST_LATENCY,
        .help = "Cycles from an accepted address to its first data, and from a write's last beat "
                "to its response. If not given, 64 is assumed"),
    LIST(memory, also_latency, LIST, .help = "More latencies to size for, for comparison"),
    KEY(memory, outstanding, COUNT, "1000000", 1, MOST_OUTSTANDING,
        .help = "The most reads in flight, and the most writes"),
    KEY(memory, idle_percent, PERCENT, "0",
        .help = "The chance, in each cycle, that a channel stalls"),
    KEY(memory, max_pause, COUNT, NULL, 0, UINT32_MAX, .help = "Its longest stall, in cycles"),
    LIST(memory, load, LIST,
         .help = "An address and a word file, with one bus word per line. Other addresses hold "
                 "seeded random data"),
    KEY(memory, space, TEXT, NULL,
        .help = "Ports share one address space, unless their sections give different names here"),
    KEY(memory, clock, TEXT, NULL, .help = "Its clock, if that is not found from the RTL"),

    KEY(registers, script, PATH, NULL, .help = "The steps to run, once for each frame"),
    KEY(registers, idle_cycles, COUNT, "0", 0, HUGE_COUNT,
        .help = "How long a poll may last with no transfer, if longer than in `[run]`"),
    KEY(registers, clock, TEXT, NULL, .help = "Its clock, if that is not found from the RTL"),

    KEY(clock, mhz, MEGAHERTZ, NULL,
        .help = "Its frequency. The main clock then needs one too. While `guess` follows it, no "
                "depth is changed"),
    KEY(clock, multiple, RATIO, NULL,
        .help = "For a clock locked to the main one, in place of `mhz`: `2`, `1.25` or `1/3`"),
    KEY(clock, phase, DEGREES, "0",
        .help = "How many degrees of its own period it rises after the main clock"),

    KEY(gauge, model, CHOICE, "none", CHOICES("none", "finn", "q_srl", "vitis"),
        .help = "`finn`, `q_srl` or `vitis`: capacity and latency follow the depth, as in that "
                "tool's FIFO"),
    KEY(gauge, latency, COUNT, NULL, 1, 1000000,
        .help = "Cycles before a word can leave, in place of its `LATENCY`. Not with a `model`"),
    KEY(gauge, depth, COUNT, NULL, 1, UINT32_MAX,
        .help = "Fixes the depth, except in the unbounded run"),
    KEY(gauge, min_depth, COUNT, "1", 1, UINT32_MAX, .help = "The least depth to choose, in words"),
    KEY(gauge, output, BOOL, "false",
        .help = "Its words count as the design's output, for a top that drives itself"),
    KEY(gauge, parameter_unit, CHOICE, "words", CHOICES("words", "bytes"),
        .help = "What your FIFO's depth parameter counts: `words` or `bytes`. This and the next "
                "keys turn the depth into the column `parameter`"),
    KEY(gauge, word_bytes, COUNT, NULL, 1, UINT32_MAX,
        .help = "The bytes of data in a word. `parameter_unit = bytes` needs this unless the width "
                "is 8, 16, 32 or so bits"),
    KEY(gauge, parameter_min, COUNT, "1", 1, UINT32_MAX,
        .help = "The least value that the parameter may have"),
    KEY(gauge, parameter_multiple, COUNT, "1", 1, UINT32_MAX,
        .help = "The parameter is then rounded up to a multiple of this"),
    KEY(gauge, parameter_pow2, BOOL, "false",
        .help = "The parameter is then rounded up to a power of two"),

    KEY(fifo, resize, BOOL, "true",
        .help = "Whether `minimize` sizes it. In a design with gauges, the default is `false`"),
    KEY(fifo, values, TEXT, NULL,
        .help =
            "The values that its depth parameter may take, as written in the source: `3..9`, `pow2 "
            "16..4096` or `16 48 96`. Allowing 0 lets it become a wire, which may fail timing"),
    KEY(fifo, depth, TEXT, NULL, .help = "Its depth in words: a number, parameter or expression"),
    KEY(fifo, width, TEXT, NULL, .help = "Bits per word, in place of those of its payload"),
    KEY(fifo, clock, TEXT, NULL, .help = "The clock of its input"),
    KEY(fifo, in_clock, TEXT, NULL, .help = AS_ABOVE),
    KEY(fifo, reset, TEXT, NULL, .help = "The reset of its input, or `none`"),
    KEY(fifo, in_reset, TEXT, NULL, .help = AS_ABOVE),
    KEY(fifo, out_clock, TEXT, NULL, .help = "The clock and reset of its output, if they differ"),
    KEY(fifo, out_reset, TEXT, NULL, .help = AS_ABOVE),
    KEY(fifo, reset_active, CHOICE, "auto", CHOICES("auto", "high", "low"),
        .help = "As in `[design]`"),
    KEY(fifo, flush, TEXT, NULL, .help = "The signal that empties it, or `none`"),
    KEY(fifo, in_valid, TEXT, NULL, .help = "Its handshakes. A ready may be `none`"),
    KEY(fifo, in_ready, TEXT, NULL, .help = AS_ABOVE),
    KEY(fifo, out_valid, TEXT, NULL, .help = AS_ABOVE),
    KEY(fifo, out_ready, TEXT, NULL, .help = AS_ABOVE),
    KEY(fifo, write, TEXT, NULL,
        .help = "For a FIFO with enables and flags, in place of the handshakes"),
    KEY(fifo, full, TEXT, NULL, .help = AS_ABOVE),
    KEY(fifo, read, TEXT, NULL, .help = AS_ABOVE),
    KEY(fifo, empty, TEXT, NULL, .help = AS_ABOVE),
    LIST(fifo, in_data, LIST,
         .help = "The payload: signals, packed structs or `none`. With `read`, name `out_data` "
                 "only if it is valid in the same cycle"),
    LIST(fifo, out_data, LIST, .help = AS_ABOVE),
    KEY(fifo, in_last, TEXT, NULL, .help = "Mark a packet's last word"),
    KEY(fifo, out_last, TEXT, NULL, .help = AS_ABOVE),
    KEY(fifo, in_keep, TEXT, NULL, .help = "Mark the lanes of a wide word that carry data"),
    KEY(fifo, out_keep, TEXT, NULL, .help = AS_ABOVE),
    KEY(fifo, output, BOOL, "false", .help = "As in `[gauge]`, for every instance"),
    KEY(fifo, level, TEXT, NULL,
        .help = "In a waveform: an occupancy count, in place of handshakes"),
    KEY(fifo, period, COUNT, NULL, 1, INT64_MAX,
        .help = "In a waveform with no clock: the period, in the file's time units"),

    KEY(parameter, values, TEXT, NULL, .help = "Its legal values, as in `[fifo]`"),
    KEY(parameter, file, PATH, NULL,
        .help = "Where the number is written. The pattern must match once, with the number in "
                "parentheses"),
    KEY(parameter, match, PATTERN, NULL, .help = AS_ABOVE),
    KEY(parameter, want, CHOICE, "least_memory", CHOICES("least_memory", "lowest", "highest"),
        .help = "`lowest` or `highest` searches for a threshold, such as a watermark. `highest` "
                "needs `values`"),

    KEY(bench, command, TEXT, NULL, .help = "The shell command that builds and runs your bench"),
    KEY(bench, root, PATH, NULL,
        .help = "The folder that is copied for each trial, and where the command starts. By "
                "default, the configuration's"),
    KEY(bench, pass, PATTERN, NULL, .help = "A pattern that some line of output must match"),
    KEY(bench, fail, PATTERN, NULL, .help = "A pattern that no line may match"),
    KEY(bench, time, PATTERN, NULL,
        .help = "A pattern with the simulated time in parentheses, if there is no cocotb results "
                "file. A unit, `fs` to `sec`, may follow"),
    KEY(bench, waveform, TEXT, NULL,
        .help = "The file that the bench dumps, for `sim` to read in place of probes"),
    KEY(bench, time_limit, COUNT, "3600", 1, UINT32_MAX,
        .help = "The seconds that the first runs may take. Once one has passed, its length sets "
                "the limit"),
    {0},
};

const struct setting *setting_find(const char *section, const char *key)
{
    for (const struct setting *setting = setting_table; setting->key; setting++)
        if (strcasecmp(setting->section, section) == 0 && strcasecmp(setting->key, key) == 0)
            return setting;
    return NULL;
}

static bool find_choice(const char *value, const char *const *choices, size_t *number)
{
    for (*number = 0; choices[*number]; ++*number)
        if (strcasecmp(value, choices[*number]) == 0)
            return true;
    return false;
}

static bool store_choice(const struct setting *setting, const char *value, size_t *choice,
                         struct error *err)
{
    if (find_choice(value, setting->choices, choice))
        return true;
    struct text all = {0};
    for (const char *const *name = setting->choices; *name; name++)
        text_format(&all, "%s%s", !all.length ? "" : name[1] ? ", " : " or ", *name);
    error_set(err, "%s is '%s'; write %s", setting->key, value, text_string(&all));
    text_free(&all);
    return false;
}

static bool store_bool(const struct setting *setting, const char *value, bool *truth,
                       struct error *err)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    size_t number;
    if (!find_choice(value, words, &number))
        return error_set(err, "%s is '%s'; write true or false", setting->key, value);
    *truth = number % 2;
    return true;
}

static bool store_count(const struct setting *setting, const char *value, uint64_t *count,
                        struct error *err)
{
    if (setting->kind == SETTING_WORDS && strcmp(value, "run.words") == 0)
        *count = SETTING_RUN_WORDS;
    else if (!number_parse_count(value, count) || *count < setting->least)
        return error_set(
            err, "%s is '%s'; write a whole number, %" PRIu64 " or more, in plain digits%s",
            setting->key, value, setting->least,
            strcmp(setting->key, "fifo_log_flush") ? "" : " (0 flushes only at the end)");
    else if (*count > setting->most)
        return error_set(err, "%s is %s; write at most %" PRIu64, setting->key, value,
                         setting->most);
    return true;
}

static bool store_megahertz(const struct setting *setting, const char *value, double *mhz,
                            struct error *err)
{
    *mhz = 0;
    if (!value)
        return true;
    size_t length = strlen(value) - (string_ends_with(value, GUESS_MARK) ? strlen(GUESS_MARK) : 0);
    char *number = mem_strndup(value, length);
    bool ok = number_parse_real(number, mhz) && *mhz >= 1e-3 && *mhz <= 1e5;
    free(number);
    return ok || error_set(err, "%s is '%s'; write a number from 0.001 to 100000, with no unit",
                           setting->key, value);
}

static bool store_ratio(const struct setting *setting, const char *value, double *ratio,
                        struct error *err)
{
    char *above = mem_strndup(value ? value : "", value ? strcspn(value, "/") : 0);
    const char *slash = value ? strchr(value, '/') : NULL;
    double below = 1;
    *ratio = 0;
    bool ok = !value || (number_parse_real(above, ratio) &&
                         (!slash || number_parse_real(slash + 1, &below)) && below > 0 &&
                         (*ratio /= below) >= 1e-3 && *ratio <= 1e3);
    free(above);
    return ok ||
           error_set(err, "%s is '%s'; write a number from 0.001 to 1000, such as 2, 1.25 or 1/3",
                     setting->key, value);
}

static bool check_pattern(const struct setting *setting, const char *value, struct error *err)
{
    /* regcomp's time and memory grow as the product of nested counts. */
    enum { LONGEST_PATTERN = 1024 };
    if (strlen(value) > LONGEST_PATTERN || strchr(value, '{') != strrchr(value, '{'))
        return error_set(
            err, "%s is longer than 1,024 bytes, or has more than one '{'; use a simpler pattern",
            setting->key);
    regex_t pattern;
    char why[128];
    int code = regcomp(&pattern, value, REG_EXTENDED);
    if (code) {
        regerror(code, &pattern, why, sizeof why);
        return error_set(err,
                         "%s is '%s', which is no extended regular expression (%s); write \\( for "
                         "a bracket that is to be matched",
                         setting->key, value, why);
    }
    size_t groups = pattern.re_nsub;
    regfree(&pattern);
    bool reads_number = strcmp(setting->key, "match") == 0 || strcmp(setting->key, "time") == 0;
    return !reads_number || groups || !value[0] ||
           error_set(err, "%s is '%s', which marks no number; put ([0-9]+) where that stands",
                     setting->key, value);
}

bool setting_store(const struct setting *setting, const char *value, void *section,
                   struct error *err)
{
    void *field = (char *)section + setting->offset;
    switch (setting->kind) {
    case SETTING_TEXT:
    case SETTING_PATH:
        *(const char **)field = value && *value ? value : NULL;
        return true;
    case SETTING_PATTERN:
        *(const char **)field = value && *value ? value : NULL;
        return !value || check_pattern(setting, value, err);
    case SETTING_BOOL:
        return store_bool(setting, value, field, err);
    case SETTING_COUNT:
    case SETTING_WORDS:
        *(uint64_t *)field = SETTING_NOT_GIVEN;
        return !value || store_count(setting, value, field, err);
    case SETTING_PERCENT:
        if (number_parse_real(value, field) && *(double *)field >= 0 && *(double *)field <= 99.99)
            return true;
        return error_set(err, "%s is '%s'; write a number from 0 to 99.99, with no %% sign",
                         setting->key, value);
    case SETTING_MEGAHERTZ:
        return store_megahertz(setting, value, field, err);
    case SETTING_RATIO:
        return store_ratio(setting, value, field, err);
    case SETTING_DEGREES:
        return (number_parse_real(value, field) && fabs(*(double *)field) <= 360) ||
               error_set(err, "%s is '%s'; write a number of degrees from -360 to 360",
                         setting->key, value);
    case SETTING_CHOICE:
        return store_choice(setting, value, field, err);
    default:
        return true;
    }
}

bool setting_is_default(const struct setting *setting, const char *value)
{
    struct setting alone = *setting;
    struct error ignored;
    uint64_t given = 0, usual = 0; /* room for any kind of field */
    alone.offset = 0;
    return setting_store(&alone, value, &given, &ignored) &&
           setting_store(&alone, setting->by_default, &usual, &ignored) &&
           memcmp(&given, &usual, sizeof given) == 0;
}
