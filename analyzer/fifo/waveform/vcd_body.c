#include "fifo/waveform/vcd_body.h"

#include "base/os/interrupt.h"
#include "base/os/parallel.h"
#include "base/os/ticket.h"

#include <stdlib.h>
#include <string.h>

enum { PIECE_BYTES = 256 << 10, LONGEST_LINE = 16 << 20, MOST_THREADS = 4 };

/* Each piece is read, parsed and sampled by one thread. Only parsing needs no turn. */
struct reader {
    const struct vcd_body *body;
    struct vcd_filter filter;
    struct vcd_syntax syntax;
    struct error *err;
    atomic_uint_least64_t next_piece, reading_ticket, sampling_ticket;
    atomic_bool failed;
    bool ended;
};

struct worker {
    char *buffer;
    size_t capacity;
    struct vcd_piece piece;
};

static void make_room(struct worker *worker, size_t length)
{
    struct vcd_piece *piece = &worker->piece;
    if (length <= worker->capacity)
        return;
    worker->capacity = 2 * length;
    worker->buffer = mem_resize(worker->buffer, worker->capacity + (size_t)2 * VCD_MARGIN, 1);
    memset(worker->buffer, '\n', VCD_MARGIN);
    piece->text = worker->buffer + VCD_MARGIN;
    piece->changes = mem_resize(piece->changes, worker->capacity / 2 + 1, sizeof *piece->changes);
    piece->picked = mem_resize(piece->picked, worker->capacity / 2 + 1, sizeof *piece->picked);
}

/* A piece is empty while a line outlasts it. */
static bool read_piece(struct reader *reader, struct worker *worker, struct error *err)
{
    const struct vcd_body *body = reader->body;
    struct text *rest = &body->header->rest;
    size_t held = rest->length, got = 0;
    if (held > LONGEST_LINE)
        return error_at(
            err, body->path, 0,
            "it has a line longer than the limit of 16 MiB; give a VCD file, and leave memories "
            "out of the dump");
    make_room(worker, held + PIECE_BYTES);
    char *text = worker->buffer + VCD_MARGIN;
    memcpy(text, text_string(rest), held);
    if (!input_read(body->input, text + held, PIECE_BYTES, &got, err))
        return false;
    const char *last_newline = memrchr(text, '\n', held + got);
    if (!last_newline)
        last_newline = memrchr(text, '\r', held + got);
    worker->piece.length = last_newline ? (size_t)(last_newline - text) + 1 : 0;
    reader->ended = got < PIECE_BYTES;
    text_clear(rest);
    text_append_bytes(rest, text + worker->piece.length, held + got - worker->piece.length);
    uint64_t size = input_size(body->input);
    progress_show(body->progress, "Reading the waveform",
                  size ? (double)input_position(body->input) / (double)size : -1);
    return !interrupt_signal() || error_set(err, "interrupted");
}

static bool sample_piece(struct reader *reader, struct vcd_piece *piece, bool is_parsed,
                         struct error *err)
{
    const struct vcd_body *body = reader->body;
    if ((!is_parsed || reader->syntax.in_comment || reader->syntax.awaits_code) &&
        !vcd_parse(&reader->filter, &reader->syntax, piece, body->path, body->header->lines + 1,
                   err))
        return false;
    body->header->lines += piece->lines;
    sampler_take(body->sampler, piece->changes, piece->count);
    return true;
}

static bool work(void *context, size_t task, struct error *err)
{
    struct reader *reader = context;
    struct worker worker = {0};
    (void)task;
    for (bool more = true; more;) {
        uint64_t number = reader->next_piece++;
        ticket_await(&reader->reading_ticket, number);
        more = !reader->ended && !reader->failed;
        bool ok = !more || read_piece(reader, &worker, err);
        reader->ended |= !ok;
        reader->reading_ticket++;

        bool is_parsed = more && ok && vcd_parse_quickly(&reader->filter, &worker.piece);
        ticket_await(&reader->sampling_ticket, number);
        if (more && !reader->failed &&
            !(ok && sample_piece(reader, &worker.piece, is_parsed, err))) {
            *reader->err = *err;
            reader->failed = true;
        }
        reader->sampling_ticket++;
    }
    free(worker.buffer);
    free(worker.piece.changes);
    free(worker.piece.picked);
    return true;
}

bool vcd_body_read(const struct vcd_body *body, bool *is_torn, struct error *err)
{
    struct reader reader = {.body = body, .err = err};
    size_t threads = MIN(MIN(body->jobs, parallel_cores()), MOST_THREADS);
    vcd_filter_init(&reader.filter, body->codes);
    parallel_run(threads, threads, work, &reader, err);
    vcd_filter_free(&reader.filter);
    const char *rest = string_trim(body->header->rest.data);
    *is_torn = reader.syntax.awaits_code || (rest[0] && strcmp(rest, "$end") != 0);
    return !reader.failed;
}
