#include "fifo/graph/sides_csv.h"

#include "base/csv/csv_writer.h"
#include "base/memory.h"
#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NAME, MHZ, PERIOD, START, CELLS_PER_CLOCK, OUT_WIDTH = 2 * CELLS_PER_CLOCK };
enum { MOST_DECIMALS = 12, LARGEST_RATIO = 1 << 20 };

struct fraction {
    bool is_negative;
    uint64_t above, below;
};

static struct fraction reduced(struct fraction fraction)
{
    uint64_t divisor = number_common_divisor(fraction.above, fraction.below);
    return (struct fraction){fraction.is_negative, fraction.above / divisor,
                             fraction.below / divisor};
}

/* 2, -0.25 or 4/3. */
static bool parse_fraction(const char *cell, struct fraction *fraction)
{
    *fraction = (struct fraction){cell[0] == '-', 0, 1};
    char *digits = mem_strdup(cell + fraction->is_negative), *mark = strpbrk(digits, "./");
    bool ok = true;
    if (mark && *mark == '/') {
        *mark = '\0';
        ok = number_parse_count(mark + 1, &fraction->below) && fraction->below;
    } else if (mark && (ok = strlen(mark + 1) <= MOST_DECIMALS)) {
        for (; (mark[0] = mark[1]); mark++)
            fraction->below *= 10;
    }
    if ((ok = ok && number_parse_count(digits, &fraction->above)))
        *fraction = reduced(*fraction);
    free(digits);
    return ok;
}

/* False if the terms are too large. */
static bool place_clock(struct clock *clock, struct fraction period, struct fraction start)
{
    uint64_t factor = start.below / number_common_divisor(period.below, start.below), offset;
    if (__builtin_mul_overflow(period.below, factor, &clock->unit) ||
        __builtin_mul_overflow(period.above, factor, &clock->period) ||
        __builtin_mul_overflow(start.above, clock->unit / start.below, &offset) ||
        offset > INT64_MAX / 2)
        return false;
    clock->start = start.is_negative ? -(int64_t)offset : (int64_t)offset;
    return MAX(clock->unit, clock->period) <= CLOCK_LARGEST_TERM &&
           MAX(clock->unit, clock->period) / MIN(clock->unit, clock->period) <= LARGEST_RATIO;
}

static bool read_clock(struct clock *clock, const char *side, const char *const *cells,
                       double *main_mhz, struct error *err)
{
    struct fraction period = {false, 1, 1}, start = {false, 0, 1};
    *clock = (struct clock){.name = cells[NAME]};
    if (cells[MHZ][0] &&
        !(number_parse_real(cells[MHZ], &clock->mhz) && clock->mhz >= 1e-6 && clock->mhz <= 1e8))
        return error_set(err, "%s_mhz is '%s'; write a frequency such as 156.25, with no unit",
                         side, cells[MHZ]);
    if (cells[PERIOD][0] &&
        !(parse_fraction(cells[PERIOD], &period) && period.above && !period.is_negative))
        return error_set(err,
                         "%s_period is '%s'; write how many cycles of the main clock one of its "
                         "own takes, such as 0.8 or 4/3",
                         side, cells[PERIOD]);
    if (cells[START][0] && !parse_fraction(cells[START], &start))
        return error_set(err,
                         "%s_start is '%s'; write how many cycles of the main clock later its "
                         "cycle 0 ends, such as -0.2 or 1/3",
                         side, cells[START]);
    if (clock->mhz > 0 && !(*main_mhz > 0))
        *main_mhz = clock->mhz * (double)period.above / (double)period.below;
    if (clock->mhz > 0 && !cells[PERIOD][0])
        period =
            reduced((struct fraction){false, (uint64_t)fmin(fmax(round(*main_mhz * 1e6), 1), 1e18),
                                      (uint64_t)round(clock->mhz * 1e6)});
    return !(cells[MHZ][0] || cells[PERIOD][0] || cells[START][0]) ||
           place_clock(clock, period, start) ||
           error_set(err,
                     "%s_period or %s_start is beyond the limits; keep each to 12 digits, and the "
                     "clocks within a factor of a million",
                     side, side);
}

bool sides_read_csv(struct sides *sides, const char *const *cells, uint64_t in_width,
                    double *main_mhz, struct error *err)
{
    struct clock *in = &sides->clocks[SIDE_IN], *out = &sides->clocks[SIDE_OUT];
    *sides = (struct sides){.out_width = 0};
    if (!read_clock(in, "in", cells, main_mhz, err) ||
        !read_clock(out, "out", cells + CELLS_PER_CLOCK, main_mhz, err))
        return false;
    if (!out->unit && !out->name[0])
        *out = *in;
    if (!in->unit != !out->unit || (!in->unit && strcmp(in->name, out->name) != 0))
        return error_set(
            err, "nothing says how fast the clock of its %s is; give each side's mhz or period",
            in->unit ? "output" : "input");
    const char *width = cells[OUT_WIDTH];
    if (width[0] &&
        !(number_parse_whole_cell(width, &sides->out_width) &&
          (sides->out_width == in_width || widths_have_whole_factor(in_width, sides->out_width))))
        return error_set(
            err,
            "out_width is '%s'; write a whole multiple or fraction of width, or leave it empty",
            width);
    sides->out_width = sides->out_width == in_width ? 0 : sides->out_width;
    return true;
}

/* A decimal where that is exact and short, since a spreadsheet takes 4/5 for a date. */
static void write_fraction(struct fraction fraction, FILE *out)
{
    enum { SHORT_DECIMAL = 1000000 };
    fraction = reduced(fraction);
    fprintf(out, ",%s", fraction.is_negative ? "-" : "");
    if (SHORT_DECIMAL % fraction.below) {
        fprintf(out, "%" PRIu64 "/%" PRIu64, fraction.above, fraction.below);
        return;
    }
    fprintf(out, "%" PRIu64 "%s", fraction.above / fraction.below, fraction.below > 1 ? "." : "");
    for (uint64_t rest = fraction.above % fraction.below; rest; rest = rest * 10 % fraction.below)
        fprintf(out, "%" PRIu64, rest * 10 / fraction.below);
}

void sides_write_csv(const struct sides *sides, FILE *out)
{
    for (const struct clock *clock = sides->clocks; clock <= &sides->clocks[SIDE_OUT]; clock++) {
        fputc(',', out);
        if (clock->name)
            csv_write_text(out, clock->name);
        fputc(',', out);
        if (clock->mhz > 0)
            fprintf(out, "%.15g", clock->mhz);
        write_fraction((struct fraction){false, MAX(clock->period, 1), MAX(clock->unit, 1)}, out);
        write_fraction(
            (struct fraction){clock->start < 0, (uint64_t)llabs(clock->start), MAX(clock->unit, 1)},
            out);
    }
    fputc(',', out);
    if (sides->out_width)
        fprintf(out, "%" PRIu64, sides->out_width);
}
