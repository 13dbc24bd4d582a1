/* The colours of every drawing, which people with any common colour blindness can tell apart. */
#ifndef REPORT_STYLE_PALETTE_H
#define REPORT_STYLE_PALETTE_H

#include <stddef.h>

enum { PALETTE_SIZE = 12, PALETTE_RAMP_STOPS = 5 };

#define PALETTE_INK "#1f2933"
#define PALETTE_MUTED "#5f6b78"
#define PALETTE_GRID "#e3e7eb"
#define PALETTE_ALERT "#c62828"

struct colour {
    char text[8]; /* #rrggbb */
};

/* For things with no order; they repeat after PALETTE_SIZE. */
struct colour palette_colour(size_t number);
/* The same, pale enough to lie under it. */
struct colour palette_tint(size_t number);
/* From light at 0 to dark at 1, so that it also reads in grey. */
struct colour palette_ramp(double share);
/* Black or white, whichever reads better on palette_colour(number). */
const char *palette_ink_on(size_t number);

#endif
