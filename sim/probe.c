#include "probe.h"

#include "fault.h"
#include "log_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { IN_VALID = 1, IN_READY = 2, OUT_VALID = 4, OUT_READY = 8, RESET = 16, FLUSH = 32 };
enum { FIRST_CAPACITY = 16 };

void *flowgauge_probe_attach(void *handle, const char *section, long long depth, long long out_data,
                             long long write_strobe)
{
    struct gauge *gauge = handle;
    gauge->probe = flowgauge_alloc(1, sizeof *gauge->probe);
    *gauge->probe = (struct probe){
        .section = flowgauge_strdup(section),
        .declared_depth = depth > 0 ? (uint64_t)depth : 0,
        .has_out_data = out_data != 0,
        .has_write_strobe = write_strobe != 0,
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

static uint64_t mixed(uint64_t digest, uint64_t bits)
{
    digest = (digest ^ bits) * UINT64_C(0x9E3779B97F4A7C15) + 1;
    return digest ^ digest >> 32;
}

static uint64_t digest_of(const struct gauge *gauge, const uint64_t *word)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < gauge->limbs; i++)
        digest = mixed(digest, word[i]);
    return digest;
}

static void raise_to(uint64_t *most, uint64_t value)
{
    *most = value > *most ? value : *most;
}

static void push(struct gauge *gauge, struct probe *probe)
{
    if (gauge->occupancy == probe->capacity) {
        probe->waiting = flowgauge_resize(probe->waiting, 2 * probe->capacity, sizeof(uint64_t));
        memcpy(probe->waiting + probe->capacity, probe->waiting, probe->oldest * sizeof(uint64_t));
        probe->capacity *= 2;
    }
    probe->waiting[(probe->oldest + gauge->occupancy++) & (probe->capacity - 1)] =
        digest_of(gauge, gauge->incoming);
    raise_to(&gauge->required_depth, gauge->occupancy);
    gauge->words_in++;
    flowgauge_log_word(gauge, probe->has_out_data ? gauge->incoming : probe->zeros, 0);
}

static void pop(struct gauge *gauge, struct probe *probe)
{
    uint64_t oldest = probe->waiting[probe->oldest],
             word = probe->has_out_data ? digest_of(gauge, probe->outgoing) : oldest;
    if ((!gauge->occupancy || word != oldest) && probe->wrong_words++ == 0)
        probe->first_wrong_cycle = gauge->cycle;
    if (gauge->occupancy) {
        probe->oldest = (probe->oldest + 1) & (probe->capacity - 1);
        gauge->occupancy--;
    }
    gauge->digest = mixed(gauge->digest, word);
    gauge->words_out++;
    if (gauge->settings.verbose)
        flowgauge_log_word(gauge, probe->has_out_data ? probe->outgoing : probe->zeros, 1);
}

/* A writer that offers the same word again has only waited. */
static void check_overflow(const struct gauge *gauge, struct probe *probe, int pins)
{
    uint64_t word = digest_of(gauge, gauge->incoming);
    bool is_repeated = (pins & IN_VALID) && word == probe->refused_word;
    if (probe->was_refused && !is_repeated && probe->overflows++ == 0)
        probe->first_overflow_cycle = gauge->cycle - 1;
    probe->was_refused = gauge->refusing;
    probe->refused_word = word;
}

static void observe(struct gauge *gauge, struct probe *probe, int pins, bool pushes)
{
    bool holds = gauge->occupancy > 0, offers = pins & OUT_VALID;
    bool is_stalled = holds && offers && !(pins & OUT_READY);
    if (holds && !(pins & IN_READY)) {
        gauge->full_cycles++;
        raise_to(&probe->full_level, gauge->occupancy);
    }
    probe->stall_cycles += is_stalled;
    probe->stall_run = is_stalled ? probe->stall_run + 1 : 0;
    raise_to(&probe->longest_stall, probe->stall_run);
    probe->withheld_cycles = holds && !offers && !pushes ? probe->withheld_cycles + 1 : 0;
    if (pushes && !holds)
        probe->awaited_since = gauge->cycle + 1;
    if (probe->awaited_since && offers) {
        uint64_t latency = gauge->cycle + 1 - probe->awaited_since;
        if (!probe->latency || latency < probe->latency)
            probe->latency = latency ? latency : 1;
        probe->awaited_since = 0;
    }
}

static void flush_words(struct gauge *gauge, struct probe *probe)
{
    char line[64];
    if (gauge->occupancy && gauge->log && gauge->settings.verbose) {
        snprintf(line, sizeof line, "# flushed in cycle %" PRIu64 "\n", gauge->cycle);
        log_file_write_text(gauge->log, line);
    }
    gauge->words_flushed += gauge->occupancy;
    probe->words_flushed += gauge->occupancy;
    gauge->occupancy = probe->stall_run = probe->awaited_since = 0;
    gauge->refusing = probe->was_refused = false; /* A flush may cancel an offer too. */
}

void flowgauge_probe_note_sides(void *handle, long long two_clocks, long long two_widths)
{
    struct probe *probe = ((struct gauge *)handle)->probe;
    probe->has_two_clocks |= two_clocks != 0;
    probe->has_two_widths |= two_widths != 0;
}

/* Two widths do no harm where each word in gave one word out, as with a flag that is added. */
enum obstacle flowgauge_probe_obstacle(const struct gauge *gauge)
{
    const struct probe *probe = gauge->probe;
    if (probe->has_two_clocks)
        return OBSTACLE_TWO_CLOCKS;
    return probe->has_two_widths && (gauge->occupancy || probe->wrong_words) ? OBSTACLE_TWO_WIDTHS
                                                                             : OBSTACLE_NONE;
}

const char *flowgauge_probe_close(void *handle)
{
    static const char *const lines[] = {"", "# not measured: two clocks\n",
                                        "# not measured: two widths\n"};
    const struct gauge *gauge = handle;
    enum obstacle obstacle = flowgauge_probe_obstacle(gauge);
    if (obstacle && gauge->log)
        log_file_write_text(gauge->log, lines[obstacle]);
    return lines[obstacle];
}

void flowgauge_probe_edge(void *handle, int pins, long long limb_in, long long limb_out)
{
    struct gauge *gauge = handle;
    struct probe *probe = gauge->probe;
    bool pushes = (pins & IN_VALID) && (pins & IN_READY),
         pops = (pins & OUT_VALID) && (pins & OUT_READY);
    if (pins & RESET) {
        flowgauge_reset(gauge, pushes);
        gauge->words_flushed = probe->stall_run = probe->awaited_since = 0;
        probe->was_refused = false;
        return;
    }
    flowgauge_probe_put(gauge, 0, limb_in, limb_out);
    gauge_note_offer(gauge, pins & IN_VALID, pushes, (uint64_t)limb_in);
    if (probe->has_write_strobe)
        check_overflow(gauge, probe, pins);
    observe(gauge, probe, pins, pushes);
    if (pushes)
        push(gauge, probe);
    if (pops)
        pop(gauge, probe);
    if (pins & FLUSH)
        flush_words(gauge, probe);
    gauge->cycle++;
    if (pushes || pops) {
        flowgauge_gauges.moved = true;
        gauge->moved_until = gauge->cycle;
        raise_to(&gauge->peak, gauge->occupancy);
    }
    flowgauge_flush_if_due(gauge);
}

void *flowgauge_probe_find(const char *path)
{
    for (size_t i = 0; i < flowgauge_gauges.count; i++)
        if (strcmp(flowgauge_gauges.all[i]->path, path) == 0)
            return flowgauge_gauges.all[i];
    flowgauge_fault("the stand-in has no probe %s; report this as a fault of flowgauge", path);
}

int flowgauge_probe_has_room(void *handle)
{
    const struct gauge *gauge = handle;
    return !gauge->settings.depth || gauge->occupancy < gauge->settings.depth;
}
