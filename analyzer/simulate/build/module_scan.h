/* The names in each module of preprocessed Verilog. It skims: Verilator does the real parsing. */
#ifndef SIMULATE_BUILD_MODULE_SCAN_H
#define SIMULATE_BUILD_MODULE_SCAN_H

#include "base/index.h"
#include "base/text.h"

struct scanned_module {
    char *name;
    struct strings interface; /* its ports and parameters, and members such as s_axis.tvalid */
    struct strings ports, inputs;
    struct index words; /* every identifier in it */
};

struct scanned_modules {
    struct scanned_module *items;
    size_t count;
};

/* Adds the modules whose names match the pattern. `text` has no comments. */
void modules_scan(struct scanned_modules *modules, const char *text, const char *pattern);
void modules_free(struct scanned_modules *modules);

#endif
