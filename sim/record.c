#include "record.h"

#include "fault.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct record record_open(const char *path)
{
    char *text = NULL;
    FILE *in = fopen(path, "rbe");
    long length = in && fseek(in, 0, SEEK_END) == 0 ? ftell(in) : -1;
    if (length >= 0)
        text = flowgauge_alloc((size_t)length + 1, 1);
    if (length < 0 || fseek(in, 0, SEEK_SET) != 0 ||
        fread(text, 1, (size_t)length, in) != (size_t)length)
        flowgauge_fault("%s: cannot read it: %s; check the path", path, strerror(errno));
    fclose(in);
    return (struct record){.path = path, .next = text, .end_of_file = text + length};
}

const char *record_next(struct record *record)
{
    if (record->next >= record->end_of_file)
        flowgauge_fault("%s: the plan is cut short; check the disk, and run again", record->path);
    record->keyword = record->next;
    record->next = record->fields = record->keyword + strlen(record->keyword) + 1;
    while (record->next < record->end_of_file && strchr(record->next, '='))
        record->next += strlen(record->next) + 1;
    return record->keyword;
}

bool record_equals(const struct record *a, const struct record *b)
{
    return a->next - a->fields == b->next - b->fields &&
           memcmp(a->fields, b->fields, (size_t)(a->next - a->fields)) == 0;
}

const char *record_text(const struct record *record, const char *name)
{
    size_t length = strlen(name);
    for (const char *field = record->fields; field < record->next; field += strlen(field) + 1)
        if (strncmp(field, name, length) == 0 && field[length] == '=')
            return field + length + 1;
    flowgauge_fault("%s: a '%s' record has no '%s'; flowgauge and its sim/ folder must be of one "
                    "release",
                    record->path, record->keyword, name);
}

uint64_t record_number(const struct record *record, const char *name)
{
    return strtoull(record_text(record, name), NULL, 10);
}

void record_put_keyword(FILE *out, const char *keyword)
{
    fprintf(out, "%s%c", keyword, '\0');
}

void record_put_text(FILE *out, const char *name, const char *text)
{
    fprintf(out, "%s=%s%c", name, text, '\0');
}

void record_put_number(FILE *out, const char *name, uint64_t number)
{
    fprintf(out, "%s=%" PRIu64 "%c", name, number, '\0');
}
