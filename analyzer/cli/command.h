/* What a command declares, and what it is given. It fills a report; main does all the rest. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/progress.h"
#include "cli/options.h"
#include "report/report.h"
#include "report/terminal/terminal.h"

enum output_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_HTML };

struct invocation {
    struct arguments arguments;
    enum output_format format;
    size_t jobs;
    const char *baseline;   /* or NULL */
    struct strings fail_on; /* the kinds of finding */
    char *output_folder;    /* owned; a command with a default sets it when it is NULL */
    int folder_lock;        /* on that folder, or -1; see results_reserve */
    bool saves_nothing;     /* set by a command that was asked to write no report there */
    bool ends_a_stream;     /* set by one that prints lines of JSON: its report is the last line */
    const struct progress *progress;
    struct terminal terminal; /* standard output */
};

struct command {
    const char *name;
    const char *operands; /* as in the usage line */
    size_t least_operands, most_operands;
    const char *summary;  /* one line */
    const char *details;  /* for its --help, wrapped when shown; optional */
    const char *examples; /* a command a line */
    const struct option_spec *options;
    const char *const
        *lacks; /* the common options that are of no use to it; optional, ends with NULL */
    const char *const *finding_kinds; /* that --fail-on takes; ends with NULL */
    bool catches_interrupt;           /* it watches interrupt_signal() and ends tidily */
    bool has_no_report;               /* it prints its result itself */
    /* False, with `err`, is exit code 2. */
    bool (*run)(struct invocation *invocation, struct report *report, struct error *err);
};

/* Ends with NULL. */
extern const struct command *const commands[];

/* Whether to list that option for it. `command` may be NULL, for all of them. */
bool command_takes(const struct command *command, const struct option_spec *option);

#endif
