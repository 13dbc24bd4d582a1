#include "fifo/sizing/storage.h"

#include "base/memory.h"

enum { WIDEST_BLOCK = 36, MOST_ENTRIES_IN_LUTS = 256, ULTRA_ENTRIES = 4096 };

static uint64_t pieces(uint64_t total, uint64_t piece)
{
    return total / piece + (total % piece != 0);
}

/* The cheapest split of the width over a BRAM18's shapes. */
static uint64_t count_block_rams(uint64_t words, uint64_t width)
{
    static const struct {
        uint64_t bits, words;
    } shapes[] = {{36, 512}, {18, 1024}, {9, 2048}, {4, 4096}, {2, 8192}, {1, 16384}};
    uint64_t cheapest[2 * WIDEST_BLOCK] = {0};
    for (uint64_t bits = 1; bits < COUNT_OF(cheapest); bits++) {
        cheapest[bits] = UINT64_MAX;
        for (size_t i = 0; i < COUNT_OF(shapes); i++)
            cheapest[bits] = MIN(cheapest[bits], pieces(words, shapes[i].words) +
                                                     cheapest[bits - MIN(bits, shapes[i].bits)]);
    }
    /* The shapes that waste no bit all divide 36, so only the last two such columns need a search.
     */
    uint64_t columns = width < WIDEST_BLOCK ? 0 : width / WIDEST_BLOCK - 1;
    return columns * cheapest[WIDEST_BLOCK] + cheapest[width - columns * WIDEST_BLOCK];
}

static void add_memory(struct storage *storage, enum memory_style style, uint64_t entries,
                       uint64_t width)
{
    if (style == MEMORY_SHIFT)
        storage->luts += pieces(entries, 32) * width;
    else if (style == MEMORY_DISTRIBUTED) /* Four LUTs hold 64 words of 3 bits, with two ports. */
        storage->luts += pieces(entries, 64) * pieces(width, 3) * 4;
    else if (style == MEMORY_BLOCK)
        storage->bram18 += count_block_rams(entries, width);
    else
        storage->uram += pieces(entries, ULTRA_ENTRIES) * pieces(width, 72);
}

/* A second part that does not fill a primitive is left to synthesis, which takes a smaller one. */
static enum memory_style style_of_rest(enum memory_style style, uint64_t entries)
{
    return entries <= MOST_ENTRIES_IN_LUTS ? MEMORY_DISTRIBUTED
           : entries < ULTRA_ENTRIES       ? MEMORY_BLOCK
                                           : style;
}

struct storage storage_estimate(struct fifo_model model, uint64_t depth, uint64_t width)
{
    static const char *const names[] = {NULL, "shift_register", "distributed_ram", "block_ram",
                                        "ultra_ram"};
    struct built_fifo built = fifo_model_build(model, depth, width);
    struct storage storage = {.style = names[built.style]};
    add_memory(&storage, built.style, built.entries[0], width);
    if (built.entries[1])
        add_memory(&storage, style_of_rest(built.style, built.entries[1]), built.entries[1], width);
    return storage;
}
