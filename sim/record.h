/* The form of the plan and the results: NUL-terminated strings. A record is a keyword, and then
 * its fields, each as name=value. The keyword "end" closes the file. */
#ifndef SIM_RECORD_H
#define SIM_RECORD_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct record {
    const char *path; /* for messages */
    const char *keyword, *fields, *next, *end_of_file;
};

/* Reads the whole file, whose text then lasts as long as the program. */
struct record record_open(const char *path);
/* Moves to the next record, and gives its keyword. */
const char *record_next(struct record *record);
/* A field that is absent is a fault. */
const char *record_text(const struct record *record, const char *name);
uint64_t record_number(const struct record *record, const char *name);

void record_put_keyword(FILE *out, const char *keyword);
void record_put_text(FILE *out, const char *name, const char *text);
void record_put_number(FILE *out, const char *name, uint64_t number);

#endif
