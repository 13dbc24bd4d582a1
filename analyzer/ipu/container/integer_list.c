#include "ipu/container/integer_list.h"

enum { LAST_BYTE = 0x80, DIGIT_BITS = 7 };

struct runs {
    struct integer_list list;
    size_t at;
    uint64_t literals_left;
    bool malformed;
};

static uint64_t next_number(struct runs *runs)
{
    uint64_t number = 0;
    while (runs->at < runs->list.size && number < IPU_MOST_AMOUNT >> DIGIT_BITS) {
        unsigned byte = runs->list.bytes[runs->at++];
        number = number << DIGIT_BITS | (byte & (LAST_BYTE - 1));
        if (byte & LAST_BYTE)
            return number;
    }
    runs->malformed = true;
    return 0;
}

static bool next_run(struct runs *runs, uint64_t *value, uint64_t *copies)
{
    *copies = 1;
    while (!runs->literals_left && !runs->malformed) {
        if (runs->at == runs->list.size)
            return false;
        if (runs->list.encoding == INTEGERS_PLAIN)
            break;
        uint64_t header = next_number(runs);
        if (header % 2 == 0) {
            *copies = header / 2;
            break;
        }
        runs->literals_left = header / 2;
    }
    runs->literals_left -= runs->literals_left > 0;
    *value = next_number(runs);
    return !runs->malformed;
}

size_t integer_list_length(struct integer_list list, size_t most)
{
    struct runs runs = {.list = list};
    size_t length = 0;
    for (uint64_t value, copies; next_run(&runs, &value, &copies); length += copies)
        if (copies > most - length)
            return INDEX_NONE;
    return runs.malformed ? INDEX_NONE : length;
}

void integer_list_expand(struct integer_list list, uint64_t *values, size_t count)
{
    struct runs runs = {.list = list};
    size_t written = 0;
    for (uint64_t value, copies; written < count && next_run(&runs, &value, &copies);)
        for (; copies && written < count; copies--)
            values[written++] = value;
}

void integer_list_spread(struct integer_list list, size_t first_tile, struct ipu_range tiles,
                         struct ipu_spread *spread)
{
    struct runs runs = {.list = list};
    size_t tile = first_tile;
    spread->known = true;
    for (uint64_t value, copies; tile < tiles.end && next_run(&runs, &value, &copies);
         tile += copies) {
        size_t first = MAX(tile, tiles.first), end = MIN(tile + copies, tiles.end);
        size_t count = first < end ? end - first : 0;
        for (; tiles.only && first < end; first++)
            count -= !tiles.only[first];
        if (count)
            ipu_spread_add(spread, value, count);
    }
}
