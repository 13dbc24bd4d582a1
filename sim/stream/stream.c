#include "stream.h"

#include "../fault.h"
#include "../fifo/log_format.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

_Noreturn void word_file_refuse(const struct word_file *file, const char *action)
{
    flowgauge_fault("%s: cannot %s it: %s; free some space, or write to another disk with -o",
                    file->path, action, strerror(errno));
}

/* From its start again, once it has ended. */
static inline void read_round(const struct word_file *file, void *item, size_t size)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        if ((fread_unlocked)(item, 1, size, file->stream) == size)
            return;
        if (ferror(file->stream))
            break;
        rewind(file->stream);
    }
    word_file_refuse(file, "read");
}

static void read_given(struct stream *stream, uint64_t *limbs)
{
    read_round(&stream->given, limbs, stream->given_limbs * sizeof *limbs);
}

static void start_packet(struct stream *stream)
{
    uint64_t word_bytes = stream->word_bytes ? stream->word_bytes : 1;
    read_round(&stream->lengths, &stream->packet_length, sizeof stream->packet_length);
    stream->frame_words = (stream->packet_length + word_bytes - 1) / word_bytes;
}

void stream_begin(struct stream *stream)
{
    for (size_t i = 0; i < stream->field_count; i++)
        stream->limbs += signal_limbs(&stream->fields[i]);
    stream->word = flowgauge_alloc(1 + stream->limbs, sizeof(uint64_t));
    stream->wanted = flowgauge_alloc(1 + stream->limbs, sizeof(uint64_t));
    stream->next_cycle = stream->start;
    if (stream->lengths.stream)
        start_packet(stream);
    stream->pause_state = stream->seed;
    stream->data_state = next_random(&stream->pause_state);
    stream->pause_state = next_random(&stream->pause_state);
}

/* Zeroes the lanes of the data that a qualifier marks as carrying none. */
static void clear_null_lanes(const struct stream *stream, const struct signal *qualifier,
                             uint64_t *data)
{
    for (size_t lane = 0; lane < qualifier->width; lane++) {
        struct signal bit = {qualifier->bytes, qualifier->first_bit + lane, 1, 0};
        size_t lane_bits = stream->fields[0].width / qualifier->width;
        for (size_t at = lane * lane_bits; !signal_bit(&bit) && at < (lane + 1) * lane_bits; at++)
            data[at / 64] &= ~(UINT64_C(1) << at % 64);
    }
}

static void clear_null_bytes(const struct stream *stream, uint64_t *data)
{
    clear_null_lanes(stream, &stream->keep, data);
    clear_null_lanes(stream, &stream->strobe, data);
}

/* The bytes of the packet that the present word and the later ones carry. */
static uint64_t bytes_left(const struct stream *stream)
{
    return stream->packet_length - stream->index_in_frame * (stream->fields[0].width / 8);
}

static void mark_lanes(const struct stream *stream, const struct signal *qualifier)
{
    for (size_t lane = 0; lane < qualifier->width; lane++)
        signal_set_bit(&(struct signal){qualifier->bytes, qualifier->first_bit + lane, 1, 0},
                       lane * (stream->fields[0].width / 8 / qualifier->width) <
                           bytes_left(stream));
}

/* Only a packet's first and last words change the marks. Bytes past its end are 0. */
static void shape_packet(struct stream *stream)
{
    uint64_t *data = stream->word + 1;
    if (stream->index_in_frame && stream->index_in_frame + 1 < stream->frame_words)
        return;
    mark_lanes(stream, &stream->keep);
    mark_lanes(stream, &stream->strobe);
    for (uint64_t byte = bytes_left(stream); byte < stream->fields[0].width / 8; byte++)
        data[byte / 8] &= ~(UINT64_C(0xFF) << 8 * (byte % 8));
    signal_write(&stream->fields[0], data);
}

static uint64_t next_limb(struct stream *stream, size_t limb)
{
    if (stream->pattern == PATTERN_RANDOM)
        return next_random(&stream->data_state);
    if (stream->pattern == PATTERN_COUNT)
        return limb ? 0 : stream->words;
    bool is_ones = stream->pattern == PATTERN_ONES ||
                   (stream->pattern == PATTERN_EXTREMES && stream->frames % 2 == 0);
    return is_ones ? UINT64_MAX : 0;
}

static void draw_sideband(struct stream *stream, const struct signal *sideband, bool is_random,
                          bool level)
{
    for (size_t bit = 0; bit < sideband->width; bit++)
        signal_set_bit(&(struct signal){sideband->bytes, sideband->first_bit + bit, 1, 0},
                       is_random ? next_random(&stream->data_state) & 1 : level);
}

/* A packet keeps its id and its destination. A run may have only three, so the first has every bit
 * of tuser set, and the second none. Beside data of all ones, they stay set. */
static void draw_sidebands(struct stream *stream)
{
    bool stays_set = stream->pattern == PATTERN_ONES;
    draw_sideband(stream, &stream->user, stream->frames > 1 && !stays_set,
                  !stream->frames || stays_set);
    if (stream->index_in_frame)
        return;
    draw_sideband(stream, &stream->id, true, false);
    draw_sideband(stream, &stream->destination, true, false);
}

static void offer_word(struct stream *stream, uint64_t cycle)
{
    uint64_t *limbs = stream->word + 1;
    if (stream->given.stream)
        read_given(stream, limbs);
    for (size_t i = 0; i < stream->field_count; i++) {
        size_t count = signal_limbs(&stream->fields[i]);
        for (size_t limb = 0; !stream->given.stream && limb < count; limb++)
            limbs[limb] = next_limb(stream, limb);
        signal_write(&stream->fields[i], limbs);
        limbs += count;
    }
    if (stream->user.width | stream->id.width | stream->destination.width)
        draw_sidebands(stream);
    if (stream->last.bytes) {
        signal_set_bit(&stream->last, stream->index_in_frame + 1 == stream->frame_words);
        if (stream->word_bytes)
            shape_packet(stream);
    }
    stream->next_cycle = cycle + stream->interval;
    stream->active = true;
}

static bool is_held(const struct stream *stream)
{
    return stream->paused_cycles < stream->pause && stream->words >= stream->pause_after;
}

void stream_drive(struct stream *stream, uint64_t cycle)
{
    if (stream->is_source) {
        /* Once offered, a word stays on offer. */
        if (!stream->active && stream->words < stream->total && cycle >= stream->next_cycle &&
            !stream_pauses(stream) && !is_held(stream))
            offer_word(stream, cycle);
        signal_set_bit(&stream->valid, stream->active);
    } else {
        /* Drawn in every cycle, so that the pattern does not depend on the depths. */
        stream->active = !stream_pauses(stream) && cycle >= stream->next_cycle && !is_held(stream);
        if (stream->ready.bytes)
            signal_set_bit(&stream->ready, stream->active);
    }
}

/* Its fields in hexadecimal, cut to what a message has room for. */
static void describe_word(const struct stream *stream, const uint64_t *limbs, size_t limb_count,
                          char *text)
{
    char *whole = flowgauge_alloc(17 * limb_count + LOG_FORMAT_SLACK, 1), *at = whole;
    for (size_t field = 0, used = 0; used < limb_count; field++) {
        size_t count = signal_limbs(&stream->fields[field]);
        at = log_format_word(at, limbs + used, count);
        used += count;
        *at++ = used < limb_count ? ' ' : '\0';
    }
    snprintf(text, STREAM_WORD_TEXT, "%.70s%s", whole, strlen(whole) > 70 ? "..." : "");
    free(whole);
}

/* Gives whether it is the first, which the caller then describes. */
static bool note_wrong_word(struct stream *stream, uint64_t cycle, bool against_reference)
{
    if (stream->wrong_words++)
        return false;
    stream->first_wrong = stream->words;
    stream->first_wrong_cycle = cycle;
    stream->wrong_against_reference = against_reference;
    return true;
}

static void compare_word(struct stream *stream, size_t limbs, bool against_reference)
{
    if (memcmp(stream->word + 1, stream->wanted + 1, limbs * sizeof(uint64_t)) == 0 ||
        !note_wrong_word(stream, stream->word[0], against_reference))
        return;
    describe_word(stream, stream->word + 1, limbs, stream->got);
    describe_word(stream, stream->wanted + 1, limbs, stream->expected);
}

static void compare_with_reference(struct stream *stream)
{
    size_t count = 1 + stream->limbs;
    if ((fread_unlocked)(stream->wanted, sizeof(uint64_t), count, stream->reference.stream) !=
        count) {
        if (ferror(stream->reference.stream))
            word_file_refuse(&stream->reference, "read");
        return; /* A word too many shows in the count. */
    }
    compare_word(stream, stream->limbs, true);
    if (stream->word[0] != stream->wanted[0] && stream->shifted_words++ == 0) {
        stream->first_shifted = stream->words;
        stream->first_shifted_cycle = stream->word[0];
        stream->first_shifted_from = stream->wanted[0];
    }
}

/* Whether tlast and tkeep end a sink's packet where they should. */
static bool check_length(struct stream *stream, uint64_t cycle)
{
    uint64_t word_bytes = stream->word_bytes ? stream->word_bytes : 1,
             lanes = stream->word_bytes && stream->keep.width ? stream->keep.width : 1,
             lane_bytes = word_bytes / lanes, bytes = stream->index_in_frame * word_bytes;
    for (size_t lane = 0; lane < lanes; lane++)
        if (!stream->word_bytes || !stream->keep.bytes ||
            signal_bit(&(struct signal){stream->keep.bytes, stream->keep.first_bit + lane, 1, 0}))
            bytes += lane_bytes;
    bool ends = signal_bit(&stream->last),
         should_end = stream->index_in_frame + 1 == stream->frame_words;
    if (ends == should_end && (!ends || bytes - stream->packet_length < lane_bytes))
        return true;
    if (note_wrong_word(stream, cycle, false)) {
        snprintf(stream->got, STREAM_WORD_TEXT, "%sthe end of a packet of %" PRIu64 " %s",
                 ends ? "" : "not ", bytes, stream->word_bytes ? "bytes" : "words");
        snprintf(stream->expected, STREAM_WORD_TEXT, "one of %" PRIu32, stream->packet_length);
    }
    return false;
}

/* Sums, since those do not depend on the order. */
static void digest_word(struct stream *stream)
{
    uint64_t digest = 0;
    for (size_t limb = 1; limb <= stream->limbs; limb++)
        digest = mix(digest, stream->word[limb]);
    stream->order_digest = mix(stream->order_digest, digest);
    stream->words_digest += digest;
    stream->packets_digest -= stream->open_packet_digest;
    stream->open_packet_digest = mix(stream->open_packet_digest, digest);
    stream->packets_digest += stream->open_packet_digest;
    if (!stream->last.bytes || signal_bit(&stream->last))
        stream->open_packet_digest = 0;
}

/* Only the next word shows that a frame went on. With no count, only a tlast ends one. */
static void check_underrun(struct stream *stream, uint64_t cycle)
{
    struct underruns *missed = &stream->underruns;
    missed->due += stream->is_in_frame;
    if (stream->is_in_frame && cycle > stream->next_cycle) {
        missed->due_by_last = missed->due;
        missed->cycles += missed->last_wait = cycle - stream->next_cycle;
        if (missed->count++ == 0) {
            missed->due_by_first = missed->due;
            missed->first_word = stream->words;
            missed->first_cycle = stream->next_cycle;
            missed->first_wait = missed->last_wait;
        }
    }
    stream->is_in_frame = stream->frame_words ? stream->index_in_frame + 1 < stream->frame_words
                                              : !stream->last.bytes || !signal_bit(&stream->last);
}

/* Half of the stops are the longest, and half of the spurts one word, so that everything before the
 * sink stays full, and restarts in every phase. */
uint64_t stream_draw_stop(struct stream *stream)
{
    enum { SPURT_POWERS = 5 };
    if (stream->words_to_stop--)
        return 0;
    uint64_t spurt = next_random(&stream->data_state), stop = next_random(&stream->data_state);
    stream->words_to_stop =
        spurt % 2 ? 0 : (spurt >> 8) % (UINT64_C(1) << spurt / 2 % SPURT_POWERS);
    return stop % 2 ? stream->longest_stop : 1 + stop / 2 % stream->longest_stop;
}

static inline void time_word(struct stream *stream, uint64_t cycle)
{
    if (!stream->stallable)
        check_underrun(stream, cycle);
    stream->next_cycle =
        cycle + stream->interval + (stream->longest_stop ? stream_draw_stop(stream) : 0);
    uint64_t gap = cycle - stream->moved_until -
                   (stream->words == stream->pause_after ? stream->paused_cycles : 0);
    if (gap > stream->longest_gap)
        stream->longest_gap = gap;
    if (!stream->words)
        stream->first_cycle = cycle;
    if (stream->marks.transfers)
        frame_marks_note_word(&stream->marks, cycle,
                              stream->last.bytes && signal_bit(&stream->last));
}

void stream_take_word(struct stream *stream, uint64_t cycle)
{
    bool is_wrong = stream->lengths.stream && stream->words < stream->total &&
                    !stream->reference.stream && !check_length(stream, cycle);
    if (!stream->digests && !stream->recording.stream && !stream->reference.stream &&
        !stream->given.stream)
        return;
    stream->word[0] = cycle;
    for (size_t i = 0, limb = 1; i < stream->field_count;
         limb += signal_limbs(&stream->fields[i++]))
        signal_read(&stream->fields[i], stream->word + limb);
    clear_null_bytes(stream, stream->word + 1);
    if (stream->digests)
        digest_word(stream);
    size_t count = 1 + stream->limbs;
    if (stream->recording.stream &&
        fwrite_unlocked(stream->word, sizeof(uint64_t), count, stream->recording.stream) != count)
        word_file_refuse(&stream->recording, "write");
    if (stream->reference.stream) {
        compare_with_reference(stream);
    } else if (stream->given.stream && stream->words < stream->total) {
        read_given(stream, stream->wanted + 1);
        clear_null_bytes(stream, stream->wanted + 1);
        if (!is_wrong)
            compare_word(stream, stream->given_limbs, false);
    }
}

inline void stream_count_word(struct stream *stream, uint64_t cycle)
{
    if (!stream->is_source)
        time_word(stream, cycle);
    stream->active = false;
    stream->words++;
    stream->moved_until = cycle + 1;
    if (stream->index_in_frame == 0)
        stream->marks.current.first = cycle;
    if (++stream->index_in_frame == stream->frame_words) {
        frame_marks_end_frame(&stream->marks, cycle);
        stream->index_in_frame = 0;
        stream->frames++;
        if (stream->lengths.stream)
            start_packet(stream);
        stream->next_cycle =
            (stream->next_cycle > cycle ? stream->next_cycle : cycle + 1) + stream->frame_gap;
    }
}

static inline enum stream_event sample_handshake(struct stream *stream)
{
    if (is_held(stream)) {
        stream->paused_cycles++;
        stream->stalled_cycles += signal_bit(&stream->valid);
        return STREAM_PAUSED;
    }
    if (!signal_bit(&stream->valid))
        return stream->is_source && stream->words < stream->total ? STREAM_PAUSED : STREAM_QUIET;
    if (stream->ready.bytes && !signal_bit(&stream->ready)) {
        stream->stalled_cycles++;
        return !stream->is_source  ? STREAM_PAUSED
               : stream->stallable ? STREAM_QUIET
                                   : STREAM_REFUSED;
    }
    return STREAM_MOVED;
}

enum stream_event stream_sample_timing(struct stream *stream, uint64_t cycle)
{
    enum stream_event event = sample_handshake(stream);
    if (event == STREAM_MOVED)
        stream_count_word(stream, cycle);
    return event;
}

enum stream_event stream_sample(struct stream *stream, uint64_t cycle)
{
    enum stream_event event = sample_handshake(stream);
    if (event != STREAM_MOVED)
        return event;
    if (!stream->is_source)
        stream_take_word(stream, cycle);
    stream_count_word(stream, cycle);
    return STREAM_MOVED;
}

void stream_end(struct stream *stream)
{
    if (stream->recording.stream && fclose(stream->recording.stream) != 0)
        word_file_refuse(&stream->recording, "write");
    stream->recording.stream = NULL;
    frame_marks_finish(&stream->marks, stream->words);
}

const struct agent stream_agent = {stream_begin, NULL, stream_drive, stream_sample, stream_end};
