/* The value that every command builds and every writer reads. Analyses fill it and never print;
 * writers show it and know nothing of its subject. It copies every string that it is given. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "base/error.h"
#include "report/chart.h"
#include "report/table.h"

#include <stdio.h>

struct fact {
    const char *name;  /* the JSON key: a contract */
    const char *label; /* for people; NULL shows it in JSON only */
    struct value value;
    enum number_style style;
};

enum severity { SEVERITY_INFO, SEVERITY_WARNING, SEVERITY_ERROR };

struct finding {
    const char *kind;
    enum severity severity;
    const char *subject;
    const char *message; /* what was seen, where and when, and what to try */
    const char *key;     /* of the row that it is about: the subject, unless changed */
};

struct note {
    const char *text;
    bool needs_action; /* before the result is used, so it comes above the tables */
};

/* A kind of finding that this input cannot show, so that its absence means nothing. */
struct blind_spot {
    const char *kind, *remedy;
};

struct report;

/* Writes an attached file when the report is saved, so that a large one is never held whole. */
typedef bool attachment_fn(void *context, const struct report *report, FILE *out,
                           struct error *err);

struct attachment {
    const char *name; /* a file name in the output folder */
    attachment_fn *write;
    void *context;
    void (*release)(void *context); /* called when the report is freed; optional */
};

struct report {
    struct string_pool pool;
    const char *command;
    const char *title;             /* what was analysed */
    const char *headline;          /* the answer in a sentence or two; optional */
    const char *diff_title, *diff; /* a unified diff that the page leads with; optional */
    bool design_failed;            /* exit code 1 */

    struct fact *facts;
    size_t fact_count;
    struct finding *findings; /* most severe first, then in the order added */
    size_t finding_count;
    struct blind_spot *blind_spots;
    size_t blind_spot_count;
    struct note *notes;
    size_t note_count;
    struct table **tables; /* the first is the one that --format csv prints */
    size_t table_count;
    struct chart **charts;
    size_t chart_count;
    struct attachment *attachments;
    size_t attachment_count;
};

struct report *report_new(const char *command) NEVER_NULL;
void report_free(struct report *report);

void report_set_title(struct report *report, const char *format, ...) PRINTF_LIKE(2, 3);
void report_set_headline(struct report *report, const char *format, ...) PRINTF_LIKE(2, 3);
void report_set_diff(struct report *report, const char *title, const char *diff);
/* A note says what is missing and how to get it, or gives a limit of the method. One that is
 * already there is not added again. */
void report_add_note(struct report *report, const char *format, ...) PRINTF_LIKE(2, 3);
void report_add_action(struct report *report, const char *format, ...) PRINTF_LIKE(2, 3);

/* Both replace a fact of the same name. */
void report_set_fact(struct report *report, const char *name, const char *label,
                     struct value value);
void report_set_styled_fact(struct report *report, struct fact fact);

/* The result is valid until the next finding is added. */
struct finding *report_add_finding(struct report *report, const char *kind, enum severity severity,
                                   const char *subject, const char *format, ...) PRINTF_LIKE(5, 6);

/* Both strings must be static. */
void report_add_blind_spot(struct report *report, const char *kind, const char *remedy);

/* The report owns the results, whose addresses last as long as it does. */
struct table *report_add_table(struct report *report, const char *name, const char *title,
                               const struct column *columns, size_t column_count) NEVER_NULL;
/* The same for an array of columns, with the number of rows that the terminal shows. */
#define REPORT_ADD_TABLE(report, name, title, columns, preview_rows)                     \
    table_set_preview(report_add_table(report, name, title, columns, COUNT_OF(columns)), \
                      preview_rows)
struct chart *report_add_chart(struct report *report, struct chart_spec spec) NEVER_NULL;

void report_attach(struct report *report, struct attachment attachment);
void report_attach_text(struct report *report, const char *name, const char *content);

/* Null if there is none. */
struct value report_fact(const struct report *report, const char *name);
/* NULL if there is none. */
struct table *report_find_table(const struct report *report, const char *name);
const struct finding *report_find_finding(const struct report *report, const char *kind);

const char *severity_name(enum severity severity);

#endif
