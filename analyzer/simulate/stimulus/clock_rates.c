#include "simulate/stimulus/clock_rates.h"

#include "base/number.h"
#include "fifo/graph/sides.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A multiple is exact with seven decimals, and as thirds, sevenths, ninths, elevenths or
 * thirteenths. */
static const uint64_t MULTIPLE_PARTS = UINT64_C(9009) * 10000000;
enum { PHASE_STEPS = 720, LARGEST_RATIO = 1000 };

/* It makes `edges` edges in `cycles` cycles of the main clock. */
struct ratio {
    uint64_t edges, cycles;
    double degrees;
};

static struct ratio ratio_of(double edges, double cycles)
{
    uint64_t above = (uint64_t)llround(edges), below = (uint64_t)llround(cycles),
             divisor = number_common_divisor(above, below);
    return (struct ratio){above / divisor, below / divisor, 0};
}

static const struct config_entry *section_of(const struct config *config, const char *name)
{
    const struct config_entry *entry = config->entries;
    while (entry + 1 < config->entries + config->entry_count &&
           (strcmp(entry->section, "clock") != 0 || strcmp(entry->name, name) != 0))
        entry++;
    return entry;
}

/* A stimulus may give either in place of the other. */
static bool read_ratio(const struct config *config, struct config_query query, const char *main,
                       double main_mhz, struct ratio *ratio, bool *drifts, struct error *err)
{
    const struct config_entry *mhz = config_find(config, query, "mhz"),
                              *multiple = config_find(config, query, "multiple");
    struct clock_settings given;
    config_get(config, query, &given);
    if (!mhz && !multiple)
        return config_error(
            err, section_of(config, query.name),
            "say how fast %s is; add its 'mhz', or 'multiple = 2' for twice the main clock",
            query.name);
    if (mhz && multiple && !mhz->stimulus[0] == !multiple->stimulus[0])
        return config_error(err, mhz, "%s has both mhz and multiple; keep one of them", query.name);
    bool by_mhz = mhz && (!multiple || mhz->stimulus[0]);
    if (by_mhz && !(main_mhz > 0))
        return config_error(
            err, mhz, "%s has a frequency, and the main clock has none; add 'mhz' under [clock %s]",
            query.name, main);
    if (by_mhz && fmax(given.mhz / main_mhz, main_mhz / given.mhz) > LARGEST_RATIO)
        return config_error(
            err, mhz,
            "%s and %s differ by more than the limit of 1,000 times; check that both are in MHz",
            query.name, main);
    *ratio = by_mhz ? ratio_of(given.mhz * 1e6, main_mhz * 1e6)
                    : ratio_of(given.multiple * (double)MULTIPLE_PARTS, (double)MULTIPLE_PARTS);
    ratio->degrees = given.phase;
    *drifts = by_mhz && !config_find(config, query, "phase");
    return true;
}

/* The main clock's period. Where no unit fits all, the ratios that are left over are rounded, by
 * less than an edge in 10^9. */
static uint64_t choose_unit(const struct ratio *ratios, size_t count)
{
    uint64_t unit = 2;
    double longest = 1;
    bool is_exact = true;
    for (size_t i = 0; i < count; i++) {
        longest = fmax(longest, (double)ratios[i].cycles / (double)ratios[i].edges);
        unit = ratios[i].degrees > 0 ? PHASE_STEPS : unit;
    }
    uint64_t steps = unit, most = (uint64_t)((double)CLOCK_LARGEST_TERM / longest) - 1;
    for (size_t i = 0; i < count; i++) {
        uint64_t factor = ratios[i].edges / number_common_divisor(unit / steps, ratios[i].edges);
        is_exact &= factor <= most / unit;
        unit *= factor <= most / unit ? factor : 1;
    }
    return is_exact ? unit : most / unit * unit;
}

static void set_periods(struct clock_rates *rates, const struct ratio *ratios, size_t count)
{
    __extension__ typedef unsigned __int128 wide;
    uint64_t unit = choose_unit(ratios, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t period = 2 * (uint64_t)(((wide)unit * ratios[i].cycles / ratios[i].edges + 1) / 2);
        rates->items[i].period = period;
        rates->items[i].phase =
            (uint64_t)llround((double)period * ratios[i].degrees / 360) % period;
    }
}

static bool read_main(struct clock_rates *rates, const struct config *config,
                      struct config_query query, struct error *err)
{
    const struct config_entry *phase = config_find(config, query, "phase"),
                              *multiple = config_find(config, query, "multiple");
    struct clock_settings given;
    config_get(config, query, &given);
    rates->mhz = given.mhz;
    return (!multiple && !(fabs(given.phase) > 0)) ||
           config_error(err, multiple ? multiple : phase,
                        "%s is the main clock, against which the others' multiples and phases "
                        "count; give it only mhz",
                        query.name);
}

bool clock_rates_make(struct clock_rates *rates, const struct config *config,
                      const struct port_map *port_map, const char *stimulus, uint64_t shift,
                      struct error *err)
{
    size_t count = port_map->clock_count;
    *rates = (struct clock_rates){.items = mem_alloc(count, sizeof *rates->items)};
    if (!count)
        return true;
    struct ratio *ratios = mem_alloc(count, sizeof *ratios);
    const char *main = port_map_clock_name(port_map, 0);
    bool ok = read_main(rates, config, (struct config_query){"clock", main, NULL, stimulus}, err);
    ratios[0] = ratio_of(1, 1);
    for (size_t i = 1, drifting = 0; ok && i < count; i++) {
        struct config_query query = {"clock", port_map_clock_name(port_map, i), NULL, stimulus};
        bool drifts = false;
        ok = read_ratio(config, query, main, rates->mhz, &ratios[i], &drifts, err);
        rates->any_drifts |= rates->items[i].drifts = drifts;
        ratios[i].degrees =
            fmod(drifts ? (double)(shift * ++drifting) : ratios[i].degrees + 360, 360);
    }
    for (size_t i = count; count > 1 && i-- > 0;) {
        struct config_query query = {"clock", port_map_clock_name(port_map, i), NULL, stimulus};
        const struct config_entry *mhz = config_find(config, query, "mhz");
        if (mhz && string_ends_with(mhz->value, GUESS_MARK))
            rates->guessed = query.name;
    }
    if (ok)
        set_periods(rates, ratios, count);
    free(ratios);
    return ok;
}
