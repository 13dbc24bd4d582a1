#include "fifo/model/activity_index.h"
#include "base/memory.h"

#include <stdlib.h>

static uint64_t bits_of(const struct block *block, enum side side)
{
    return side == SIDE_IN ? block->in : block->out;
}

static uint64_t count_bits(uint64_t bits)
{
    return (uint64_t)__builtin_popcountll(bits);
}

static void load_page(struct activity_index *index, size_t number)
{
    if (number != index->page_number)
        index->block_count = activity_read_page(index->activity, number, &index->page);
    index->page_number = number;
}

static void open_side(struct activity_index *index, const struct fifo *fifo, enum side side)
{
    *index = (struct activity_index){.activity = fifo_transfers(fifo, side),
                                     .clock = fifo_clock(fifo, side),
                                     .page_number = SIZE_MAX};
    for (load_page(index, 0); index->block_count; load_page(index, index->page_count)) {
        *ARRAY_PUSH(index->starts, index->page_count) = (struct page_start){
            index->page[0].number, {index->words[SIDE_IN], index->words[SIDE_OUT]}};
        for (size_t i = 0; i < index->block_count; i++) {
            index->words[SIDE_IN] += count_bits(index->page[i].in);
            index->words[SIDE_OUT] += count_bits(index->page[i].out);
        }
    }
}

void activity_index_open(struct activity_index *index, const struct fifo *fifo)
{
    open_side(index, fifo, SIDE_IN);
    if (!fifo->sided)
        return;
    open_side(index->output = mem_alloc(1, sizeof *index), fifo, SIDE_OUT);
    index->words[SIDE_OUT] = index->output->words[SIDE_OUT];
    index->has_two_widths = fifo->sides.out_width != 0;
}

uint64_t activity_index_origin(const struct activity_index *index, uint64_t word_out)
{
    __extension__ typedef unsigned __int128 wide;
    if (!index->output || !index->has_two_widths || !index->words[SIDE_IN] ||
        !index->words[SIDE_OUT])
        return word_out;
    return (uint64_t)(((wide)(word_out + 1) * index->words[SIDE_IN] - 1) / index->words[SIDE_OUT]);
}

void activity_index_close(struct activity_index *index)
{
    if (index->output)
        activity_index_close(index->output);
    free(index->output);
    free(index->starts);
    free(index->page);
}

/* Loads the last page that starts no later than both, and gives the words before it. */
static uint64_t seek(struct activity_index *index, enum side side, uint64_t word, uint64_t block)
{
    size_t low = 0;
    for (size_t high = index->page_count; low + 1 < high;) {
        size_t middle = low + (high - low) / 2;
        if (index->starts[middle].words[side] <= word && index->starts[middle].block <= block)
            low = middle;
        else
            high = middle;
    }
    load_page(index, low);
    return index->page_count ? index->starts[low].words[side] : 0;
}

uint64_t activity_index_cycle(struct activity_index *index, enum side side, uint64_t word)
{
    index = side == SIDE_OUT && index->output ? index->output : index;
    uint64_t left = word - seek(index, side, word, UINT64_MAX);
    for (size_t i = 0; i < index->block_count; i++) {
        uint64_t bits = bits_of(&index->page[i], side), count = count_bits(bits);
        if (left < count) {
            for (; left; left--)
                bits &= bits - 1;
            return clock_cycle_in(&MAIN_CLOCK, index->clock,
                                  64 * index->page[i].number + (uint64_t)__builtin_ctzll(bits));
        }
        left -= count;
    }
    return 0; /* The spool could not be read, as spool_check will say. */
}

uint64_t activity_index_count(struct activity_index *index, enum side side, uint64_t cycle)
{
    index = side == SIDE_OUT && index->output ? index->output : index;
    if (index->clock->unit &&
        (cycle = clock_cycles_by(index->clock, &MAIN_CLOCK, cycle + 1) - 1) == NO_CYCLE)
        return 0;
    uint64_t block = cycle / 64, count = seek(index, side, UINT64_MAX, block);
    for (size_t i = 0; i < index->block_count && index->page[i].number <= block; i++)
        count += count_bits(bits_of(&index->page[i], side)
                            << (index->page[i].number == block ? 63 - cycle % 64 : 0));
    return count;
}
