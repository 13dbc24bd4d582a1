#include "address_space.h"

#include "../fault.h"
#include "../random.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_SLOTS = 1024, PAGE_BYTES = 4096 };

/* The lines of a page get slots side by side, so that a burst stays in the processor's cache. */
static inline struct line_slot *slot_of(const struct address_space *space, uint64_t number)
{
    enum { PAGE_LINES = PAGE_BYTES / LINE_BYTES };
    size_t mask = space->slot_count - 1, at = (mix(0, number / PAGE_LINES) + number) & mask;
    while (space->slots[at].place && space->slots[at].number != number)
        at = (at + PAGE_LINES + 1) & mask;
    return &space->slots[at];
}

static inline struct memory_line *find_line(const struct address_space *space, uint64_t number)
{
    size_t place = space->line_count ? slot_of(space, number)->place : 0;
    return place ? &space->lines[place - 1] : NULL;
}

static uint64_t unwritten_limb(const struct address_space *space, uint64_t address)
{
    if (space->pattern == PATTERN_RANDOM)
        return mix(space->seed, address / sizeof(uint64_t));
    bool is_ones = space->pattern == PATTERN_ONES ||
                   (space->pattern == PATTERN_EXTREMES && address / PAGE_BYTES % 2 == 0);
    return is_ones ? UINT64_MAX : 0;
}

void address_space_read(const struct address_space *space, uint64_t address, size_t count,
                        unsigned char *bytes)
{
    const struct memory_line *line = find_line(space, address / LINE_BYTES);
    for (size_t at = 0; at < count; at += sizeof(uint64_t)) {
        uint64_t limb, limb_address = (address + at) & ~(sizeof limb - 1);
        if (line)
            memcpy(&limb, line->bytes + limb_address % LINE_BYTES, sizeof limb);
        else
            limb = unwritten_limb(space, limb_address);
        limb >>= 8 * (address % sizeof limb);
        memcpy(bytes + at, &limb, sizeof limb);
    }
}

static void make_room(struct address_space *space)
{
    if (space->lines && 2 * space->line_count < space->slot_count)
        return;
    space->slot_count = space->slot_count ? 2 * space->slot_count : FIRST_SLOTS;
    space->lines = flowgauge_resize(space->lines, space->slot_count / 2, sizeof *space->lines);
    free(space->slots);
    space->slots = flowgauge_alloc(space->slot_count, sizeof *space->slots);
    for (size_t i = 0; i < space->line_count; i++)
        *slot_of(space, space->lines[i].number) = (struct line_slot){space->lines[i].number, i + 1};
}

static struct memory_line *keep_line(struct address_space *space, uint64_t number)
{
    struct memory_line *line = find_line(space, number);
    if (line)
        return line;
    make_room(space);
    line = &space->lines[space->line_count];
    line->number = number;
    line->written = 0;
    address_space_read(space, number * LINE_BYTES, LINE_BYTES, line->bytes);
    *slot_of(space, number) = (struct line_slot){number, ++space->line_count};
    return line;
}

void address_space_write(struct address_space *space, uint64_t address, size_t count,
                         const unsigned char *bytes, uint64_t strobes)
{
    if (!strobes)
        return;
    struct memory_line *line = keep_line(space, address / LINE_BYTES);
    unsigned char *target = line->bytes + address % LINE_BYTES;
    line->written |= strobes << address % LINE_BYTES;
    if (count >= sizeof strobes && strobes == UINT64_MAX >> (LINE_BYTES - count))
        memcpy(target, bytes, count);
    else
        for (size_t i = 0; i < count; i++)
            target[i] = strobes >> i & 1 ? bytes[i] : target[i];
}

void address_space_load(struct address_space *space, uint64_t address, size_t word_bytes,
                        struct word_file file)
{
    size_t size = word_bytes < sizeof(uint64_t) ? sizeof(uint64_t) : word_bytes;
    unsigned char *word = flowgauge_alloc(size, 1);
    while (fread(word, size, 1, file.stream) == 1)
        for (size_t i = 0; i < word_bytes; i++, address++)
            keep_line(space, address / LINE_BYTES)->bytes[address % LINE_BYTES] = word[i];
    if (ferror(file.stream))
        word_file_refuse(&file, "read");
    fclose(file.stream);
    free(word);
}

/* A sum, since the order of the lines is that of the writes. */
uint64_t address_space_digest(const struct address_space *space)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < space->line_count; i++) {
        uint64_t limbs[sizeof(struct memory_line) / sizeof(uint64_t)], digest = 0;
        memcpy(limbs, &space->lines[i], sizeof limbs);
        for (size_t limb = 0; limb < sizeof limbs / sizeof *limbs; limb++)
            digest = mix(digest, limbs[limb]);
        sum += space->lines[i].written ? digest : 0;
    }
    return sum;
}

void address_space_record(const struct address_space *space, struct word_file recording)
{
    for (size_t i = 0; i < space->line_count; i++)
        if (space->lines[i].written &&
            fwrite(&space->lines[i], sizeof *space->lines, 1, recording.stream) != 1)
            word_file_refuse(&recording, "write");
}

static void describe_byte(const struct memory_line *line, size_t at, char *text)
{
    if (line->written >> at & 1)
        snprintf(text, STREAM_WORD_TEXT, "0x%02x", line->bytes[at]);
    else
        snprintf(text, STREAM_WORD_TEXT, "nothing");
}

/* It keeps the lowest address that differs. */
static void compare_lines(const struct memory_line *got, const struct memory_line *expected,
                          struct stream *writer)
{
    for (size_t at = 0; at < LINE_BYTES; at++) {
        bool is_written = got->written >> at & 1;
        uint64_t address = got->number * LINE_BYTES + at;
        if (is_written == (expected->written >> at & 1) &&
            (!is_written || got->bytes[at] == expected->bytes[at]))
            continue;
        if (writer->wrong_words++ && address > writer->first_wrong)
            continue;
        writer->first_wrong = address;
        describe_byte(got, at, writer->got);
        describe_byte(expected, at, writer->expected);
    }
}

void address_space_compare(const struct address_space *space, struct word_file reference,
                           struct stream *writer)
{
    bool *is_compared = flowgauge_alloc(space->line_count, sizeof *is_compared);
    for (struct memory_line expected;
         fread(&expected, sizeof expected, 1, reference.stream) == 1;) {
        const struct memory_line *got = find_line(space, expected.number);
        if (got)
            is_compared[got - space->lines] = true;
        if (!got || memcmp(got, &expected, sizeof expected) != 0)
            compare_lines(got ? got : &(struct memory_line){.number = expected.number}, &expected,
                          writer);
    }
    if (ferror(reference.stream))
        word_file_refuse(&reference, "read");
    for (size_t i = 0; i < space->line_count; i++)
        if (!is_compared[i])
            compare_lines(&space->lines[i], &(struct memory_line){0}, writer);
    free(is_compared);
}
