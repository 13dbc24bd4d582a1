#include "report/data/xlsx.h"

#include "base/os/output.h"
#include "base/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xlsxwriter.h>

enum { SHEET_ROWS = 1048576, NARROWEST_COLUMN = 12, INKS = EMPHASIS_BAD + 1 };
enum { FRAME_BYTES = 64 * 1024 }; /* ample for the XML around a sheet's rows */

static const char TEMPORARY_NAME[] = "the workbook's temporary file in /tmp";

struct xlsx {
    struct output output;
    const char *name;
    const struct column *columns;
    size_t column_count;
    lxw_workbook *workbook;
    lxw_format *formats[INKS];
    lxw_worksheet *sheet;
    unsigned sheet_count;
    lxw_row_t next_row;
    off_t row_bytes; /* of the finished sheets */
};

static bool check(const struct xlsx *xlsx, lxw_error code, struct error *err)
{
    if (code == LXW_NO_ERROR)
        return true;
    return error_at(err, xlsx->output.path, 0,
                    "cannot write the workbook (%s); make room here and in /tmp, or write CSV",
                    lxw_strerror(code));
}

static void add_formats(struct xlsx *xlsx)
{
    for (size_t i = EMPHASIS_STRONG; i < INKS; i++) {
        xlsx->formats[i] = workbook_add_format(xlsx->workbook);
        format_set_bold(xlsx->formats[i]);
    }
    format_set_font_color(xlsx->formats[EMPHASIS_GOOD], LXW_COLOR_GREEN);
    format_set_font_color(xlsx->formats[EMPHASIS_BAD], LXW_COLOR_RED);
}

static bool start_sheet(struct xlsx *xlsx, struct error *err)
{
    char *name = xlsx->sheet_count++ ? mem_format("%.24s %u", xlsx->name, xlsx->sheet_count)
                                     : mem_format("%.24s", xlsx->name);
    xlsx->sheet = workbook_add_worksheet(xlsx->workbook, name);
    free(name);
    if (!xlsx->sheet)
        return check(xlsx, LXW_ERROR_CREATING_TMPFILE, err);
    worksheet_freeze_panes(xlsx->sheet, 1, 0);
    xlsx->next_row = 1;
    lxw_error code = LXW_NO_ERROR;
    for (size_t i = 0; i < xlsx->column_count && !code; i++) {
        const char *heading = xlsx->columns[i].name;
        double width = (double)MAX(strlen(heading) + 4, NARROWEST_COLUMN);
        worksheet_set_column(xlsx->sheet, (lxw_col_t)i, (lxw_col_t)i, width, NULL);
        code = worksheet_write_string(xlsx->sheet, 0, (lxw_col_t)i, heading,
                                      xlsx->formats[EMPHASIS_STRONG]);
    }
    return check(xlsx, code, err);
}

/* The library keeps the rows in a temporary file, and does not check its writes to it. */
static bool finish_sheet(struct xlsx *xlsx, struct error *err)
{
    FILE *rows = xlsx->sheet->optimize_tmpfile;
    if (rows && !output_flush(rows, TEMPORARY_NAME, err))
        return false;
    xlsx->row_bytes += rows ? ftello(rows) : 0;
    lxw_col_t last_column = (lxw_col_t)(xlsx->column_count - 1);
    return check(xlsx, worksheet_autofilter(xlsx->sheet, 0, 0, xlsx->next_row - 1, last_column),
                 err);
}

struct xlsx *xlsx_open(const char *path, const char *name, const struct column *columns,
                       size_t column_count, struct error *err)
{
    struct xlsx *xlsx = mem_alloc(1, sizeof *xlsx);
    *xlsx = (struct xlsx){.name = name, .columns = columns, .column_count = column_count};
    lxw_workbook_options options = {.constant_memory = LXW_TRUE};
    bool ok = output_open(&xlsx->output, path, err);
    if (ok) {
        xlsx->workbook = workbook_new_opt(xlsx->output.temporary, &options);
        ok = xlsx->workbook || error_system(err, "write it", path, ENOMEM);
    }
    if (ok)
        add_formats(xlsx);
    if (ok && start_sheet(xlsx, err))
        return xlsx;
    xlsx_discard(xlsx);
    return NULL;
}

/* In a workbook, _xHHHH_ is an escape. The library uses it for control characters, but does not
 * escape text that looks like one, nor U+FFFE and U+FFFF, which XML forbids. NULL if nothing needs
 * escaping. */
static char *escaped(const char *text)
{
    if (!strstr(text, "_x") && !strstr(text, "\xEF\xBF"))
        return NULL;
    struct text out = {0};
    for (size_t length; *text; text += length) {
        uint32_t character;
        length = utf8_decode(text, &character);
        if (character == 0xFFFE || character == 0xFFFF ||
            (string_starts_with(text, "_x") && strspn(text + 2, "0123456789abcdefABCDEF") == 4))
            text_format(&out, "_x%04" PRIX32 "_", character);
        else
            text_append_bytes(&out, text, length);
    }
    return text_take(&out);
}

static lxw_error write_text(struct xlsx *xlsx, lxw_col_t column, const char *text,
                            lxw_format *format)
{
    char *safe = escaped(text);
    lxw_error code =
        worksheet_write_string(xlsx->sheet, xlsx->next_row, column, safe ? safe : text, format);
    free(safe);
    return code;
}

static lxw_error write_cell(struct xlsx *xlsx, lxw_col_t column, struct value cell)
{
    lxw_format *format = xlsx->formats[cell.emphasis];
    lxw_row_t row = xlsx->next_row;
    switch (cell.kind) {
    case VALUE_NULL:
        return LXW_NO_ERROR;
    case VALUE_BOOL:
        return worksheet_write_boolean(xlsx->sheet, row, column, cell.truth, format);
    case VALUE_TEXT:
        return write_text(xlsx, column, cell.text, format);
    default:
        return worksheet_write_number(xlsx->sheet, row, column, value_number(cell), format);
    }
}

bool xlsx_add_row(struct xlsx *xlsx, const struct value *cells, struct error *err)
{
    if (xlsx->next_row == SHEET_ROWS && !(finish_sheet(xlsx, err) && start_sheet(xlsx, err)))
        return false;
    lxw_error code = LXW_NO_ERROR;
    for (size_t i = 0; i < xlsx->column_count && !code; i++)
        code = write_cell(xlsx, (lxw_col_t)i, cells[i]);
    xlsx->next_row++;
    return check(xlsx, code, err);
}

/* Packing copies the rows to more unchecked temporary files, so check the disk space first. */
static bool check_room(const struct xlsx *xlsx, struct error *err)
{
    FILE *trial = tmpfile();
    int code = trial ? posix_fallocate(fileno(trial), 0, xlsx->row_bytes + FRAME_BYTES) : errno;
    if (trial)
        fclose(trial);
    return code == 0 || error_system(err, "write it", TEMPORARY_NAME, code);
}

static bool pack(struct xlsx *xlsx, struct error *err)
{
    lxw_error code = workbook_close(xlsx->workbook);
    xlsx->workbook = NULL;
    return check(xlsx, code, err);
}

bool xlsx_commit(struct xlsx *xlsx, struct error *err)
{
    bool ok = finish_sheet(xlsx, err) && check_room(xlsx, err) && pack(xlsx, err) &&
              output_commit(&xlsx->output, err);
    xlsx_discard(xlsx);
    return ok;
}

void xlsx_discard(struct xlsx *xlsx)
{
    if (xlsx->workbook)
        workbook_close(xlsx->workbook); /* Nothing else closes its temporary files. */
    output_discard(&xlsx->output);
    free(xlsx);
}
