#include "frame_marks.h"

#include "../fault.h"

#include <errno.h>
#include <string.h>

void frame_marks_end_frame(struct frame_marks *marks, uint64_t cycle)
{
    uint64_t frame = marks->ended++;
    marks->current.previous_last = marks->current.last;
    marks->current.last = cycle;
    if (frame >= marks->frames ||
        (frame >= marks->leading && frame % marks->stride && frame + 1 < marks->frames))
        return;
    if (!marks->kept)
        marks->kept = flowgauge_alloc(marks->leading + marks->frames / marks->stride + 2,
                                      sizeof *marks->kept);
    marks->kept[marks->kept_count++] = marks->current;
}

static _Noreturn void refuse_file(const struct frame_marks *marks, const char *action)
{
    flowgauge_fault("%s: cannot %s it: %s; free some space, or write to another disk with -o",
                    marks->transfers_path, action, strerror(errno));
}

static void save_block(struct frame_marks *marks)
{
    uint64_t saved[] = {marks->block, marks->block_bits};
    if (marks->block_bits && fwrite(saved, sizeof saved, 1, marks->transfers) != 1)
        refuse_file(marks, "write");
    marks->block_bits = 0;
}

void frame_marks_note_word(struct frame_marks *marks, uint64_t cycle, bool ends_packet)
{
    if (cycle / 64 != marks->block) {
        save_block(marks);
        marks->block = cycle / 64;
    }
    marks->block_bits |= UINT64_C(1) << cycle % 64;
    if (marks->packet_words++ == 0)
        marks->current.first = cycle;
    if (!ends_packet)
        return;
    if (!marks->ended)
        marks->first_packet_words = marks->packet_words;
    marks->is_uneven |= marks->packet_words != marks->first_packet_words;
    marks->packet_words = 0;
    frame_marks_end_frame(marks, cycle);
}

static void cut_evenly(struct frame_marks *marks, uint64_t frame_words)
{
    save_block(marks);
    if (fseek(marks->transfers, 0, SEEK_SET) != 0)
        refuse_file(marks, "write");
    marks->ended = marks->kept_count = 0;
    uint64_t saved[2], index = 0;
    while (fread(saved, sizeof saved, 1, marks->transfers) == 1) {
        for (uint64_t bits = saved[1]; bits; bits &= bits - 1) {
            uint64_t cycle = 64 * saved[0] + (uint64_t)__builtin_ctzll(bits);
            if (index++ == 0)
                marks->current.first = cycle;
            if (index == frame_words) {
                index = 0;
                frame_marks_end_frame(marks, cycle);
            }
        }
    }
    if (ferror(marks->transfers))
        refuse_file(marks, "read");
}

void frame_marks_finish(struct frame_marks *marks, uint64_t words)
{
    if (!marks->transfers || !marks->frames) {
        marks->cut = marks->ended ? CUT_BY_COUNT : CUT_NONE;
        return;
    }
    /* Words that divide evenly do so by chance, if their packets do not. */
    uint64_t packets = marks->ended;
    bool packets_agree = !packets || (packets % marks->frames == 0 && !marks->is_uneven);
    if (packets == marks->frames && !marks->packet_words) {
        marks->cut = CUT_BY_LAST;
    } else if (words && words % marks->frames == 0 && (packets_agree || marks->frames == 1)) {
        marks->cut = CUT_EVENLY;
        marks->is_uneven = false;
        cut_evenly(marks, words / marks->frames);
    } else {
        marks->kept_count = 0;
    }
    fclose(marks->transfers);
    marks->transfers = NULL;
}
