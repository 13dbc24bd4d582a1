#include "report/style/palette.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>

/* Okabe and Ito's set, then some of Paul Tol's. */
static const unsigned DISTINCT[PALETTE_SIZE] = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7,
                                                0x56b4e9, 0xd55e00, 0x332288, 0x999933,
                                                0x882255, 0x999999, 0x44aa99, 0xddcc77};
/* Viridis, without the yellow end that fades into white paper. */
static const unsigned RAMP[PALETTE_RAMP_STOPS] = {0xa0da39, 0x35b779, 0x26828e, 0x3e4989, 0x440154};

static struct colour colour_of(unsigned rgb)
{
    struct colour colour;
    snprintf(colour.text, sizeof colour.text, "#%06x", rgb & 0xFFFFFFU);
    return colour;
}

struct colour palette_colour(size_t number)
{
    return colour_of(DISTINCT[number % PALETTE_SIZE]);
}

static struct colour mixed(unsigned first, unsigned second, double share_of_second)
{
    unsigned rgb = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        double from = first >> shift & 0xFFU, to = second >> shift & 0xFFU;
        rgb |= (unsigned)lround(from + (to - from) * share_of_second) << shift;
    }
    return colour_of(rgb);
}

struct colour palette_tint(size_t number)
{
    return mixed(DISTINCT[number % PALETTE_SIZE], 0xffffff, 0.78);
}

struct colour palette_ramp(double share)
{
    double place = fmin(fmax(share, 0), 1) * (PALETTE_RAMP_STOPS - 1);
    size_t stop = MIN((size_t)place, (size_t)PALETTE_RAMP_STOPS - 2);
    return mixed(RAMP[stop], RAMP[stop + 1], place - (double)stop);
}

const char *palette_ink_on(size_t number)
{
    unsigned rgb = DISTINCT[number % PALETTE_SIZE];
    unsigned luma = (299 * (rgb >> 16) + 587 * (rgb >> 8 & 0xFFU) + 114 * (rgb & 0xFFU)) / 1000;
    return luma < 125 ? "#ffffff" : "#000000";
}
