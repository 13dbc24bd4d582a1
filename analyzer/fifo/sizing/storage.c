#include "fifo/sizing/storage.h"

#include "base/memory.h"

/* The words that FINN's FIFO keeps in registers, outside the memory. */
enum { BLOCK_RAM_REGISTERS = 2, ULTRA_RAM_REGISTERS = 17, WIDEST_BLOCK = 36 };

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

struct storage storage_estimate(uint64_t depth, uint64_t width)
{
    if (depth <= 33 || (depth <= 64 && width < 12))
        return (struct storage){"shift_register", .luts = pieces(depth, 32) * width};
    if (depth <= 257) /* Four LUTs hold 64 words of 3 bits, with a port to write and one to read. */
        return (struct storage){"distributed_ram",
                                .luts = pieces(depth - 1, 64) * pieces(width, 3) * 4};
    if (depth <= 2028)
        return (struct storage){"block_ram",
                                .bram18 = count_block_rams(depth - BLOCK_RAM_REGISTERS, width)};
    return (struct storage){"ultra_ram",
                            .uram = pieces(depth - ULTRA_RAM_REGISTERS, 4096) * pieces(width, 72)};
}
