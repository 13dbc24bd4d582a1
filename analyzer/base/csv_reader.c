#include "base/csv_reader.h"

#include "base/csv_writer.h"
#include "base/index.h"
#include "base/input.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { CHUNK_BYTES = 64 * 1024, LONGEST_ROW = 1024 * 1024 };

struct reader {
    const char *path;
    const struct csv_field *fields;
    size_t field_count;
    csv_record_fn *on_record;
    void *context;
    struct error *err;

    bool failed, has_header;
    size_t *column_of_field;
    size_t header_width;
    struct strings row;
    uint64_t line, row_line;
    size_t row_bytes;
};

static void on_cell(void *bytes, size_t length, void *context)
{
    struct reader *reader = context;
    char *cell = mem_strndup(bytes, length);
    if (strlen(cell) < length && !reader->failed)
        reader->failed = !error_at(reader->err, reader->path, reader->line,
                                   "this is not text; save the file as CSV");
    strings_add(&reader->row, csv_unguarded(string_trim(cell)));
    free(cell);
}

static bool match_header(struct reader *reader)
{
    for (size_t field = 0; field < reader->field_count; field++) {
        size_t *column = &reader->column_of_field[field];
        *column = INDEX_NONE;
        for (size_t i = reader->row.count; i-- > 0;)
            if (strcasecmp(reader->row.items[i], reader->fields[field].name) == 0)
                *column = i;
        if (*column == INDEX_NONE && reader->fields[field].required)
            return false;
    }
    reader->header_width = reader->row.count;
    return true;
}

static bool deliver_row(struct reader *reader)
{
    const struct strings *row = &reader->row;
    size_t width = row->count;
    while (width > 0 && !row->items[width - 1][0])
        width--;
    if (width == 0 || (width == 1 && row->items[0][0] == '#'))
        return true;
    if (width > reader->header_width)
        return error_at(reader->err, reader->path, reader->row_line,
                        "this row has %zu values, but the header has %zu columns; put quotes "
                        "around a value that holds the separator",
                        width, reader->header_width);
    const char **values = mem_alloc(reader->field_count, sizeof *values);
    for (size_t field = 0; field < reader->field_count; field++) {
        size_t column = reader->column_of_field[field];
        values[field] = column < row->count ? row->items[column] : "";
    }
    bool ok = reader->on_record(reader->context, values, reader->row_line, reader->err);
    free(values);
    return ok;
}

static void on_row(int terminator, void *context)
{
    struct reader *reader = context;
    (void)terminator;
    if (!reader->has_header)
        reader->has_header = match_header(reader);
    else if (!reader->failed)
        reader->failed = !deliver_row(reader);
    strings_free(&reader->row);
    reader->row_bytes = 0;
}

/* The separator is the one that stands next to the first field's name in the header. */
static unsigned char guess_separator(const char *start, const char *first_name)
{
    static const char separators[] = ",;\t|";
    for (const char *at = start; (at = strcasestr(at, first_name)); at++) {
        const char *after = at + strlen(first_name), *before = at;
        after += strspn(after, "\" ");
        while (before > start && (before[-1] == '"' || before[-1] == ' '))
            before--;
        if (*after && strchr(separators, *after))
            return (unsigned char)*after;
        if ((*after == '\r' || *after == '\n') && before > start && strchr(separators, before[-1]))
            return (unsigned char)before[-1];
    }
    return ',';
}

/* libcsv counts no lines, so it is fed one at a time. */
static void parse_chunk(struct reader *reader, struct csv_parser *parser, const char *chunk,
                        size_t length, char *previous)
{
    for (size_t start = 0, end = 0; start < length && !reader->failed; start = end) {
        while (end < length && chunk[end] != '\n' && chunk[end] != '\r')
            end++;
        bool blank = end == start, second_half = blank && chunk[end] == '\n' && *previous == '\r';
        bool ends_line = end < length;
        end += ends_line;
        if (reader->row_bytes == 0)
            reader->row_line = reader->line;
        reader->row_bytes += blank && !reader->row_bytes ? 0 : end - start;
        if (reader->row_bytes > LONGEST_ROW ||
            csv_parse(parser, chunk + start, end - start, on_cell, on_row, reader) != end - start)
            reader->failed = !error_at(reader->err, reader->path, reader->row_line,
                                       "a quote is misplaced, or never closed; put quotes around "
                                       "the whole value, and double those inside it");
        reader->line += ends_line && !second_half;
        *previous = chunk[end - 1];
    }
}

static bool parse_input(struct reader *reader, struct input *input, struct csv_parser *parser)
{
    char *chunk = mem_alloc(CHUNK_BYTES + 1, 1), previous = '\0';
    size_t length = 1;
    for (bool first = true; length > 0 && !reader->failed; first = false) {
        reader->failed = !input_read(input, chunk, CHUNK_BYTES, &length, reader->err);
        if (first)
            csv_set_delim(parser, guess_separator(chunk, reader->fields[0].name));
        parse_chunk(reader, parser, chunk, length, &previous);
    }
    free(chunk);
    if (reader->failed)
        return false;
    if (input_was_cut(input))
        return error_at(reader->err, reader->path, reader->line,
                        "its gzip data is cut short; copy the file again");
    if (csv_fini(parser, on_cell, on_row, reader) != 0)
        return error_at(reader->err, reader->path, reader->row_line,
                        "a quote is never closed; close it, or remove it");
    return !reader->failed;
}

static bool refuse_missing_header(const struct reader *reader)
{
    struct text header = {0};
    for (size_t i = 0; i < reader->field_count; i++)
        if (reader->fields[i].required)
            text_format(&header, "%s%s", header.length ? "," : "", reader->fields[i].name);
    error_at(reader->err, reader->path, 1,
             "no row names the columns that are needed; start the file with '%s'",
             text_string(&header));
    text_free(&header);
    return false;
}

bool csv_read_records(const char *path, const struct csv_field *fields, size_t field_count,
                      csv_record_fn *on_record, void *context, struct error *err)
{
    struct input *input = input_open_text(path, err);
    if (!input)
        return false;
    struct reader reader = {
        .path = path,
        .fields = fields,
        .field_count = field_count,
        .on_record = on_record,
        .context = context,
        .err = err,
        .line = 1,
        .column_of_field = mem_alloc(field_count, sizeof(size_t)),
    };
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    bool ok = parse_input(&reader, input, &parser);
    if (ok && !reader.has_header)
        ok = refuse_missing_header(&reader);
    csv_free(&parser);
    strings_free(&reader.row);
    free(reader.column_of_field);
    input_close(input);
    return ok;
}
