/* Decides what --baseline names, for every command, and loads it if it is a saved report. */
#ifndef REPORT_DATA_BASELINE_H
#define REPORT_DATA_BASELINE_H

#include "report/report.h"

/* What else the command takes as a baseline. */
enum baseline_input {
    BASELINE_INPUT_NONE,  /* nothing: every path is a saved report, or its folder */
    BASELINE_INPUT_OTHER, /* files that are never JSON: any JSON file is a saved report */
    BASELINE_INPUT_JSON,  /* files that may be JSON: a saved report is known by its first key */
};

struct baseline_spec {
    enum baseline_input input;
    /* Raw input in a folder wins over a report.json beside it. NULL if input is never a folder. */
    bool (*folder_has_input)(const char *folder, const void *context);
    const void *context;
    /* The tables to load, ending with NULL; a report of any command that has them will do.
     * NULL loads every table, and the report must be of the same command as `into`. */
    const char *const *tables;
};

enum baseline_kind {
    BASELINE_FAILED,
    BASELINE_SAVED, /* its facts and tables were added to `into` */
    BASELINE_RAW,   /* nothing was loaded: the command analyses `path` itself */
};

/* A loaded table has the columns of its first row, so none if it is empty. */
enum baseline_kind baseline_open(const char *path, struct baseline_spec spec, struct report *into,
                                 struct error *err);

#endif
