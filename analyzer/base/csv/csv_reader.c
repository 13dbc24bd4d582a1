#include "base/csv/csv_reader.h"

#include "base/csv/csv_block.h"
#include "base/input/chunk_reader.h"
#include "base/input/file_format.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_BYTES = 64 * 1024, /* which hold the header */
    BLOCK_BYTES = 256 * 1024,
    LONGEST_ROW = 1024 * 1024,
    MOST_THREADS = 8, /* More would only wait for on_record. */
};

struct csv_chunk {
    struct line_chunk lines;
    struct csv_block block;
    bool is_too_long;
};

struct csv_reader {
    struct csv_layout layout;
    const struct progress *progress;
    csv_record_fn *on_record;
    void *context;

    /* For the read step. */
    struct input *input;
    struct text rest;
    bool input_ended, has_started;

    /* For the consume step. */
    uint64_t next_line;
    size_t row_width;
    bool stop_asked, stopped;
};

static bool read_lines(struct csv_reader *reader, struct line_chunk *lines, size_t wanted,
                       whole_lines_fn *whole, struct error *err)
{
    if (!line_chunk_read(lines, reader->input, &reader->rest, wanted, whole, err))
        return false;
    reader->input_ended |= lines->input_ended;
    return !lines->input_ended || !input_was_cut(reader->input) ||
           error_at(err, reader->layout.path, 0, "its gzip data is cut short; copy the file again");
}

static bool read_header(struct csv_reader *reader, struct error *err)
{
    struct csv_layout *layout = &reader->layout;
    struct line_chunk start = {0};
    bool ok = read_lines(reader, &start, FIRST_BYTES, NULL, err) &&
              csv_layout_find(layout, &(struct text){.data = start.text, .length = start.length},
                              start.input_ended, err);
    if (ok)
        text_append_bytes(&reader->rest, start.text + layout->body_offset,
                          start.length - layout->body_offset);
    reader->next_line = layout->header_line + 1;
    free(start.buffer);
    return ok;
}

static struct csv_reader *open_reader(const char *path, bool is_ours,
                                      const struct csv_field *fields, size_t field_count,
                                      struct error *err)
{
    struct csv_reader *reader = mem_alloc(1, sizeof *reader);
    reader->input = is_ours ? input_open_text(path, err) : input_open_user_text(path, err);
    reader->layout =
        (struct csv_layout){path, fields, field_count, .user_text = is_ours ? NULL : reader->input};
    if (reader->input && read_header(reader, err))
        return reader;
    file_explain_format(path, err);
    csv_reader_close(reader);
    return NULL;
}

struct csv_reader *csv_reader_open(const char *path, const struct csv_field *fields,
                                   size_t field_count, struct error *err)
{
    return open_reader(path, false, fields, field_count, err);
}

/* The first chunk is what came with the header. The last is whatever is left, whole row or not. */
static bool read_chunk(void *context, void *state, bool *is_last, struct error *err)
{
    struct csv_reader *reader = context;
    struct csv_chunk *chunk = state;
    chunk->is_too_long = !reader->input_ended && reader->rest.length > LONGEST_ROW;
    *is_last = reader->input_ended || chunk->is_too_long;
    size_t wanted = reader->has_started && !*is_last ? BLOCK_BYTES : 0;
    reader->has_started = true;
    if (input_fraction(reader->input) >= 0)
        progress_show(reader->progress, reader->layout.path, input_fraction(reader->input));
    return read_lines(reader, &chunk->lines, wanted, *is_last ? NULL : csv_whole_rows_length, err);
}

static void parse_chunk(const void *context, void *state)
{
    const struct csv_reader *reader = context;
    struct csv_chunk *chunk = state;
    struct csv_block *block = &chunk->block;
    csv_block_parse(block, &reader->layout, chunk->lines.text, chunk->lines.length);
    if (chunk->is_too_long && !block->fault) {
        block->fault = "this row is longer than the limit of 1 MiB; is it the right file?";
        block->row_count = block->line_count = 0;
    }
}

static bool repeats_header(const struct csv_layout *layout, const char *const *values)
{
    size_t named = 0;
    for (size_t i = 0; i < layout->field_count; i++) {
        const char *heading = layout->header.headings[i];
        if (heading && strcmp(values[i], heading) != 0)
            return false;
        named += heading != NULL;
    }
    return named > 1;
}

static bool deliver_chunk(void *context, void *state, struct error *err)
{
    struct csv_reader *reader = context;
    const struct csv_block *block = &((struct csv_chunk *)state)->block;
    const struct csv_layout *layout = &reader->layout;
    for (size_t i = 0; i < block->row_count && !reader->stop_asked; i++) {
        const struct csv_row *row = &block->rows[i];
        const char *const *values = block->values + i * layout->field_count;
        uint64_t line = reader->next_line + row->line;
        if (row->has_invalid_text)
            return input_refuse_encoding(reader->input, line, err);
        if (row->filled_width > layout->cell_count)
            return error_at(err, layout->path, line,
                            "this row has %zu values, but the header has %zu column%s; put quotes "
                            "around a value that holds the separator",
                            row->filled_width, layout->cell_count, plural(layout->cell_count));
        reader->row_width = row->width;
        if (!repeats_header(layout, values) &&
            !reader->on_record(reader->context, values, line, err))
            return false;
    }
    reader->next_line += block->line_count;
    reader->stopped = reader->stop_asked;
    return !reader->stopped &&
           (!block->fault || error_at(err, layout->path, reader->next_line, "%s", block->fault));
}

static void release_chunk(void *state)
{
    struct csv_chunk *chunk = state;
    free(chunk->lines.buffer);
    csv_block_free(&chunk->block);
}

bool csv_reader_run(struct csv_reader *reader, size_t jobs, const struct progress *progress,
                    csv_record_fn *on_record, void *context, struct error *err)
{
    static const struct chunk_steps steps = {sizeof(struct csv_chunk),
                                             MOST_THREADS,
                                             read_chunk,
                                             parse_chunk,
                                             deliver_chunk,
                                             release_chunk};
    reader->progress = progress;
    reader->on_record = on_record;
    reader->context = context;
    return chunk_reader_run(&steps, reader, reader->input_ended ? 1 : jobs, err) || reader->stopped;
}

const struct csv_header *csv_reader_header(const struct csv_reader *reader)
{
    return &reader->layout.header;
}

size_t csv_reader_row_width(const struct csv_reader *reader)
{
    return reader->row_width;
}

void csv_reader_stop(struct csv_reader *reader)
{
    reader->stop_asked = true;
}

void csv_reader_close(struct csv_reader *reader)
{
    if (!reader)
        return;
    input_close(reader->input);
    text_free(&reader->rest);
    csv_layout_free(&reader->layout);
    free(reader);
}

static bool run_and_close(struct csv_reader *reader, csv_record_fn *on_record, void *context,
                          struct error *err)
{
    bool ok = reader && csv_reader_run(reader, 1, NULL, on_record, context, err);
    csv_reader_close(reader);
    return ok;
}

bool csv_read_records(const char *path, const struct csv_field *fields, size_t field_count,
                      csv_record_fn *on_record, void *context, struct error *err)
{
    return run_and_close(csv_reader_open(path, fields, field_count, err), on_record, context, err);
}

bool csv_read_own_records(const char *path, const struct csv_field *fields, size_t field_count,
                          csv_record_fn *on_record, void *context, struct error *err)
{
    return run_and_close(open_reader(path, true, fields, field_count, err), on_record, context,
                         err);
}
