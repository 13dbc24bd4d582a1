#include "base/suggest.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SUGGESTION = 63 };

/* Insertions, deletions, changes and swaps of neighbours; letter case is free. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            size_t best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = MIN(best, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

const char *suggest_closest(const char *typed, const char *const *choices)
{
    size_t length = strlen(typed);
    size_t best = MAX(length / 3, 1) + 1;
    const char *closest = NULL, *containing = NULL;
    for (; choices && *choices && length <= LONGEST_SUGGESTION; choices++) {
        if (strlen(*choices) > LONGEST_SUGGESTION)
            continue;
        size_t distance = edit_distance(typed, length, *choices, strlen(*choices));
        if (distance < best) {
            best = distance;
            closest = *choices;
        }
        if (!containing && length >= 4 && strcasestr(*choices, typed))
            containing = *choices;
    }
    return closest ? closest : containing;
}

bool suggest_remedy(struct error *err, const char *typed, const char *const *choices,
                    const char *remedy, ...)
{
    va_list args;
    va_start(args, remedy);
    char *general = mem_vformat(remedy, args);
    va_end(args);
    const char *closest = suggest_closest(typed, choices);
    if (closest)
        error_set(err, "%s; did you mean %s? If not, %s", err->message, closest, general);
    else
        error_set(err, "%s; %s", err->message, general);
    free(general);
    return false;
}
