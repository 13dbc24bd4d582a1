#include "report/style/key_colours.h"

#include "report/style/palette.h"

#include <stdlib.h>

static size_t find(const struct key_colours *colours, const char *key)
{
    size_t at = key ? index_find(&colours->keys, key) : INDEX_NONE;
    return at < colours->count ? colours->numbers[at] : INDEX_NONE;
}

/* Goes round the palette, past the colours that are `taken` while any is free. */
static void assign(struct key_colours *colours, const char *key, bool *taken)
{
    size_t number = colours->count ? colours->numbers[colours->count - 1] + 1 : 0;
    for (size_t tried = 0; tried < PALETTE_SIZE && taken[number % PALETTE_SIZE]; tried++)
        number++;
    index_add(&colours->keys, key);
    *ARRAY_PUSH(colours->numbers, colours->count) = number % PALETTE_SIZE;
    taken[number % PALETTE_SIZE] = true;
}

static void assign_first(struct key_colours *colours, const struct chart *chart, size_t count)
{
    bool taken[PALETTE_SIZE] = {0};
    for (int assigning = 0; assigning <= 1; assigning++) {
        for (size_t i = 0, position = 0; i < chart->series_count && position < count; i++) {
            const char *key = chart->series[i].key;
            if (chart->series[i].style == SERIES_LIMIT)
                continue;
            size_t number = key ? find(colours, key) : position % PALETTE_SIZE;
            if (number != INDEX_NONE)
                taken[number] = true;
            else if (assigning)
                assign(colours, key, taken);
            position++;
        }
    }
}

struct key_colours key_colours_of(const struct report *report)
{
    struct key_colours colours = {0};
    for (size_t i = 0; i < report->chart_count; i++) {
        const struct chart *chart = report->charts[i];
        assign_first(&colours, chart,
                     chart->spec.kind == CHART_LINES ? chart_featured_count(chart) : SIZE_MAX);
    }
    for (size_t i = 0; i < report->chart_count; i++)
        assign_first(&colours, report->charts[i], SIZE_MAX);
    return colours;
}

void key_colours_free(struct key_colours *colours)
{
    index_free(&colours->keys);
    free(colours->numbers);
}

size_t key_colours_of_series(const struct key_colours *colours, const struct chart *chart,
                             const struct series *series)
{
    size_t number = find(colours, series->key), position = 0;
    if (number != INDEX_NONE)
        return number;
    for (const struct series *other = chart->series; other < series; other++)
        position += other->style != SERIES_LIMIT;
    return position % PALETTE_SIZE;
}

size_t key_colours_of_bar(const struct key_colours *colours, const struct chart *chart,
                          const struct series *series, size_t category)
{
    size_t number =
        chart->series_count == 1 ? find(colours, chart->categories[category].key) : INDEX_NONE;
    return number != INDEX_NONE ? number : key_colours_of_series(colours, chart, series);
}
