#include "base/csv/csv_writer.h"

#include "base/memory.h"

#include <csv.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Looks past apostrophes, so that guarding can always be undone. */
static bool needs_guard(const char *text)
{
    text += strspn(text, "'");
    return *text && strchr("=+-@\t\r", *text);
}

void csv_write_text(FILE *out, const char *text)
{
    char *guarded = needs_guard(text) ? mem_format("'%s", text) : NULL;
    const char *cell = guarded ? guarded : text;
    size_t length = strlen(cell);
    if (strpbrk(cell, ",;\"\t\r\n") || (length && (cell[0] == ' ' || cell[length - 1] == ' ')))
        csv_fwrite(out, cell, length);
    else
        fputs(cell, out);
    free(guarded);
}

const char *csv_unguarded(const char *cell)
{
    return cell[0] == '\'' && needs_guard(cell) ? cell + 1 : cell;
}
