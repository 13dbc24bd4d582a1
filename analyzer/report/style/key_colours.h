/* One colour for each key, the same in every chart of a report, in plots/ and on the page. */
#ifndef REPORT_STYLE_KEY_COLOURS_H
#define REPORT_STYLE_KEY_COLOURS_H

#include "report/report.h"

struct key_colours {
    struct index keys;
    size_t *numbers; /* in the palette, for each key */
    size_t count;
};

/* Of the keys of series. Those that are drawn together differ, as far as the palette goes. */
struct key_colours key_colours_of(const struct report *report);
void key_colours_free(struct key_colours *colours);

/* Its key's colour, or else the one of its position in the chart. */
size_t key_colours_of_series(const struct key_colours *colours, const struct chart *chart,
                             const struct series *series);
/* A bar that is alone in its row takes the colour of the row's key, if that has one. */
size_t key_colours_of_bar(const struct key_colours *colours, const struct chart *chart,
                          const struct series *series, size_t category);

#endif
