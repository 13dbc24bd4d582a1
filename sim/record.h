/* The form of the plan and the results: NUL-terminated strings. A record is a keyword, and then
 * its fields, each as name=value. The keyword "end" closes the file. */
#ifndef SIM_RECORD_H
#define SIM_RECORD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct record {
    const char *path; /* for messages */
    const char *keyword, *fields, *next, *end_of_file;
};

/* Reads the whole file, whose text the caller then owns through `next`. */
struct record record_open(const char *path);
/* Moves to the next record, and gives its keyword. */
const char *record_next(struct record *record);
/* Whether the two have the same fields. */
bool record_equals(const struct record *a, const struct record *b);
/* A field that is absent is a fault. */
const char *record_text(const struct record *record, const char *name);
uint64_t record_number(const struct record *record, const char *name);

void record_put_keyword(FILE *out, const char *keyword);
void record_put_text(FILE *out, const char *name, const char *text);
void record_put_number(FILE *out, const char *name, uint64_t number);

#endif
