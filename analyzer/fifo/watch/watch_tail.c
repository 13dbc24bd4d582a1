#include "fifo/watch/watch_tail.h"

#include "base/progress.h"
#include "fifo/log/log_lines.h"
#include "fifo/log/log_reader.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STORED_BYTES = 1 << 20, GZIP_WINDOW = 15 + 16, GZIP_FIRST_BYTE = 0x1f };

void tail_scratch_init(struct tail_scratch *scratch)
{
    *scratch = (struct tail_scratch){
        .stored = mem_resize(NULL, STORED_BYTES, 1),
        .unpacked = mem_resize(NULL, LOG_PIECE_BYTES, 1),
        .lines = mem_alloc(LOG_PIECE_BYTES + 2 * LOG_LINES_MARGIN, 1),
        .events = mem_resize(NULL, LOG_PIECE_BYTES, sizeof(struct event)),
    };
    memset(scratch->lines, '\n', LOG_LINES_MARGIN);
}

void tail_scratch_free(struct tail_scratch *scratch)
{
    free(scratch->stored);
    free(scratch->unpacked);
    free(scratch->lines);
    free(scratch->events);
}

static void forget_reading(struct tail *tail)
{
    log_decoder_free(&tail->decoder);
    text_free(&tail->rest);
    if (tail->is_compressed)
        inflateEnd(&tail->zlib);
    tail->is_compressed = tail->inside_member = false;
}

static void start_again(struct tail *tail)
{
    forget_reading(tail);
    log_decoder_init(&tail->decoder, &tail->fifo, WHOLE_RUN);
    tail->offset = tail->noted_offset = tail->noted_words = tail->noted_cycles = 0;
    tail->mark_length = 0;
    tail->is_other_file = false;
    tail->words_per_cycle = tail->words_per_second = NAN;
    tail->last_growth = progress_clock();
}

struct tail *tail_new(const char *path, struct spool *spool)
{
    struct tail *tail = mem_alloc(1, sizeof *tail);
    tail->fifo = (struct fifo){.path = mem_strdup(path), .latency = 1, .activity.spool = spool};
    start_again(tail);
    return tail;
}

void tail_free(struct tail *tail)
{
    forget_reading(tail);
    fifo_free(&tail->fifo);
    free(tail);
}

void tail_see(struct tail *tail, const char *path, const struct stat *status)
{
    const struct stat *before = &tail->status;
    tail->needs_check |= status->st_ino != before->st_ino || status->st_size != before->st_size ||
                         status->st_ctim.tv_sec != before->st_ctim.tv_sec ||
                         status->st_ctim.tv_nsec != before->st_ctim.tv_nsec;
    tail->status = *status;
    tail->absences = 0;
    if (strcmp(path, tail->fifo.path) != 0) {
        free(tail->fifo.path);
        tail->fifo.path = mem_strdup(path);
    }
}

bool tail_is_behind(const struct tail *tail)
{
    return !tail->absences &&
           (tail->needs_check ||
            (!tail->is_other_file && tail->offset < (uint64_t)tail->status.st_size));
}

static bool take_text(struct tail *tail, struct tail_scratch *scratch, const unsigned char *bytes,
                      size_t length, struct error *err)
{
    char *lines = scratch->lines + LOG_LINES_MARGIN;
    while (length > 0) {
        size_t held = tail->rest.length, taken = MIN(length, LOG_PIECE_BYTES - held);
        if (taken == 0)
            return error_at(err, tail->fifo.path, tail->decoder.lines + 1,
                            "the line is longer than %d bytes; give a FIFO log", LOG_PIECE_BYTES);
        memcpy(lines, text_string(&tail->rest), held);
        memcpy(lines + held, bytes, taken);
        const char *last_newline = memrchr(lines, '\n', held + taken);
        size_t whole = last_newline ? (size_t)(last_newline - lines) + 1 : 0;
        text_clear(&tail->rest);
        text_append_bytes(&tail->rest, lines + whole, held + taken - whole);
        size_t count = log_lines_best_parser()(lines, whole, scratch->events);
        if (!log_decoder_take(&tail->decoder, lines, scratch->events, count, err))
            return false;
        bytes += taken;
        length -= taken;
    }
    return true;
}

static bool take_compressed(struct tail *tail, struct tail_scratch *scratch, size_t length,
                            struct error *err)
{
    z_stream *zlib = &tail->zlib;
    zlib->next_in = scratch->stored;
    zlib->avail_in = (uInt)length;
    do {
        zlib->next_out = scratch->unpacked;
        zlib->avail_out = LOG_PIECE_BYTES;
        tail->inside_member |= zlib->avail_in > 0;
        int status = inflate(zlib, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
            return error_at(err, tail->fifo.path, 0,
                            "its gzip data is damaged (%s); log the run again",
                            zlib->msg ? zlib->msg : "no detail");
        if (!take_text(tail, scratch, scratch->unpacked, LOG_PIECE_BYTES - zlib->avail_out, err))
            return false;
        if (status == Z_STREAM_END) {
            tail->inside_member = false;
            inflateReset(zlib); /* Another member may follow. */
        }
    } while (zlib->avail_in > 0 || zlib->avail_out == 0);
    return true;
}

static bool take_stored(struct tail *tail, struct tail_scratch *scratch, size_t length,
                        struct error *err)
{
    if (tail->offset == 0 && scratch->stored[0] == GZIP_FIRST_BYTE) {
        tail->zlib = (z_stream){0};
        tail->is_compressed = inflateInit2(&tail->zlib, GZIP_WINDOW) == Z_OK;
    }
    size_t fresh = MIN(length, TAIL_MARK_BYTES);
    size_t kept = MIN(tail->mark_length, TAIL_MARK_BYTES - fresh);
    memmove(tail->mark, tail->mark + tail->mark_length - kept, kept);
    memcpy(tail->mark + kept, scratch->stored + length - fresh, fresh);
    tail->mark_length = kept + fresh;
    tail->offset += length;
    scratch->bytes_read += length;
    return tail->is_compressed ? take_compressed(tail, scratch, length, err)
                               : take_text(tail, scratch, scratch->stored, length, err);
}

static bool still_has_mark(const struct tail *tail, int fd)
{
    unsigned char found[TAIL_MARK_BYTES];
    ssize_t got = pread(fd, found, tail->mark_length, (off_t)(tail->offset - tail->mark_length));
    return got == (ssize_t)tail->mark_length && memcmp(found, tail->mark, tail->mark_length) == 0;
}

/* A log that is rewritten under a read gives a bad line too, so a fault must show twice. */
static bool forgive_fault(struct tail *tail)
{
    if (tail->fifo.may_be_other_file && log_decoder_is_unconvinced(&tail->decoder))
        return tail->is_other_file = true;
    if (tail->has_failed_once)
        return false;
    start_again(tail);
    return tail->has_failed_once = true;
}

bool tail_read(struct tail *tail, struct tail_scratch *scratch, struct error *err)
{
    int fd = open(tail->fifo.path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        tail->absences = 1;
        return errno == ENOENT || error_system(err, "open it", tail->fifo.path, errno);
    }
    if (!still_has_mark(tail, fd))
        start_again(tail);
    tail->needs_check = false;
    ssize_t got =
        tail->is_other_file ? 0 : pread(fd, scratch->stored, STORED_BYTES, (off_t)tail->offset);
    int failure = errno;
    close(fd);
    if (got < 0)
        return error_system(err, "read it", tail->fifo.path, failure);
    if (got == 0) {
        tail->status.st_size = MIN(tail->status.st_size, (off_t)tail->offset);
        return true;
    }
    return take_stored(tail, scratch, (size_t)got, err) || forgive_fault(tail);
}

uint64_t tail_words_in(const struct tail *tail)
{
    return tail->decoder.plain_words + replay_counts(tail->decoder.replay).words_in;
}

void tail_note_pace(struct tail *tail, double now)
{
    uint64_t words = tail_words_in(tail), cycles = replay_counts(tail->decoder.replay).cycles;
    tail->is_still = tail->offset == tail->noted_offset;
    if (tail->is_still)
        return;
    if (words >= tail->noted_words && cycles > tail->noted_cycles)
        tail->words_per_cycle =
            (double)(words - tail->noted_words) / (double)(cycles - tail->noted_cycles);
    if (words >= tail->noted_words && tail->noted_offset > 0)
        tail->words_per_second = (double)(words - tail->noted_words) / (now - tail->last_growth);
    tail->noted_offset = tail->offset;
    tail->noted_words = words;
    tail->noted_cycles = cycles;
    tail->last_growth = now;
}

/* A summary that lacks its newline, or its gzip trailer, gets one more look. */
bool tail_has_ended(const struct tail *tail)
{
    if (tail_is_behind(tail))
        return false;
    if (tail->decoder.has_summary)
        return !tail->inside_member || tail->is_still;
    return tail->is_still && log_decoder_would_end(&tail->decoder, text_string(&tail->rest));
}

bool tail_hand_over(struct tail *tail, struct fifo *fifo, struct error *err)
{
    if (!log_decoder_finish(&tail->decoder, text_string(&tail->rest), tail->rest.length, err))
        return false;
    struct fifo *own = &tail->fifo, blank = *fifo;
    fifo->stats = own->stats;
    fifo->faults = own->faults;
    fifo->occupancy = own->occupancy;
    fifo->activity = own->activity;
    fifo->faults.gzip_cut = tail->inside_member;
    own->stats = blank.stats;
    own->faults = blank.faults;
    own->occupancy = blank.occupancy;
    own->activity = blank.activity;
    return true;
}
