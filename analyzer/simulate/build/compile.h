/* From Verilator's C++ to a program, with all that designs share taken from the cache. */
#ifndef SIMULATE_BUILD_COMPILE_H
#define SIMULATE_BUILD_COMPILE_H

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"

struct compilation {
    const char *cache;
    const char *objects; /* Verilator's output folder, with a copy of sim/ in harness/ */
    const char *log_path;
    const struct strings *c_sources; /* the user's */
    uint64_t tools;                  /* identifies Verilator and the harness */
    size_t jobs;
    bool quick;
    const struct progress *progress;
};

/* Makes `program`, and adds the names of the compilers that it ran to `compilers`. */
bool compile_program(const struct compilation *compilation, const char *program,
                     struct strings *compilers, struct error *err);

#endif
