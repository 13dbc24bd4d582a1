#include "fifo/watch/watch_tail.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STORED_BYTES = 1 << 20 };

void tail_scratch_init(struct tail_scratch *scratch)
{
    *scratch = (struct tail_scratch){.stored = mem_resize(NULL, STORED_BYTES, 1)};
}

void tail_scratch_free(struct tail_scratch *scratch)
{
    free(scratch->stored);
    log_chunk_release(&scratch->chunk);
}

static void restart(struct tail *tail)
{
    log_reader_free(&tail->log);
    tail->log = (struct log_reader){.input = input_new_fed(tail->fifo.path)};
    tail->fifo.seen = (struct observation){0};
    log_decoder_init(&tail->log.decoder, &tail->fifo, WHOLE_RUN);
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
    restart(tail);
    return tail;
}

void tail_set_sides(struct tail *tail, const struct fifo *named)
{
    bool is_new = !sides_are_equal(&tail->fifo.sides, &named->sides) ||
                  tail->fifo.sides.clocks[SIDE_IN].unit != named->sides.clocks[SIDE_IN].unit;
    tail->fifo.width = named->width;
    tail->fifo.sides = named->sides;
    tail->fifo.sides.clocks[SIDE_IN].name = tail->fifo.sides.clocks[SIDE_OUT].name = NULL;
    if (is_new)
        restart(tail);
}

void tail_free(struct tail *tail)
{
    log_reader_free(&tail->log);
    fifo_free(&tail->fifo);
    free(tail);
}

void tail_update_status(struct tail *tail, const char *path, const struct stat *status)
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

static bool take_stored(struct tail *tail, struct tail_scratch *scratch, size_t length,
                        struct error *err)
{
    size_t fresh = MIN(length, TAIL_MARK_BYTES);
    size_t kept = MIN(tail->mark_length, TAIL_MARK_BYTES - fresh);
    memmove(tail->mark, tail->mark + tail->mark_length - kept, kept);
    memcpy(tail->mark + kept, scratch->stored + length - fresh, fresh);
    tail->mark_length = kept + fresh;
    tail->offset += length;
    scratch->bytes_read += length;
    return log_reader_feed(&tail->log, &scratch->chunk, scratch->stored, length, err);
}

static bool still_has_mark(const struct tail *tail, int fd)
{
    unsigned char found[TAIL_MARK_BYTES];
    ssize_t got = pread(fd, found, tail->mark_length, (off_t)(tail->offset - tail->mark_length));
    return got == (ssize_t)tail->mark_length && memcmp(found, tail->mark, tail->mark_length) == 0;
}

/* A log that is rewritten under a read gives a bad line too, so a fault must show twice. */
static bool tolerate_fault(struct tail *tail)
{
    if (log_reader_is_other_file(&tail->log))
        return tail->is_other_file = true;
    if (tail->has_failed_once)
        return false;
    restart(tail);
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
        restart(tail);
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
    return take_stored(tail, scratch, (size_t)got, err) || tolerate_fault(tail);
}

uint64_t tail_words_in(const struct tail *tail)
{
    return tail->log.decoder.plain_words + log_decoder_counts(&tail->log.decoder).words_in;
}

void tail_update_rates(struct tail *tail, double now)
{
    uint64_t words = tail_words_in(tail), cycles = log_decoder_counts(&tail->log.decoder).cycles;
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

/* A summary that lacks its newline, or its gzip trailer, gets one more poll. */
bool tail_has_ended(const struct tail *tail)
{
    if (tail_is_behind(tail))
        return false;
    if (tail->log.decoder.has_summary)
        return !input_was_cut(tail->log.input) || tail->is_still;
    return tail->is_still &&
           log_decoder_would_end(&tail->log.decoder, text_string(&tail->log.rest));
}

bool tail_finish(struct tail *tail, struct tail_scratch *scratch, struct error *err)
{
    if (tail->is_other_file || (log_reader_feed(&tail->log, &scratch->chunk, NULL, 0, err) &&
                                log_reader_finish(&tail->log, err)))
        return true;
    return tail->is_other_file = log_reader_is_other_file(&tail->log);
}

void tail_move_stats(struct tail *tail, struct fifo *fifo)
{
    struct fifo *own = &tail->fifo, empty = *fifo;
    fifo->stats = own->stats;
    fifo->faults = own->faults;
    fifo->occupancy = own->occupancy;
    fifo->activity = own->activity;
    fifo->sided = own->sided;
    own->sided = empty.sided;
    if ((fifo->seen = own->seen).kind) {
        fifo->capacity = own->capacity;
        fifo->latency = own->latency;
        fifo->may_follow_depth = own->may_follow_depth;
    }
    own->stats = empty.stats;
    own->faults = empty.faults;
    own->occupancy = empty.occupancy;
    own->activity = empty.activity;
}
