/* From Verilator's C++ to a program, with all that designs share taken from the cache. */
#ifndef SIMULATE_BUILD_COMPILE_H
#define SIMULATE_BUILD_COMPILE_H

#include "base/progress.h"
#include "simulate/build/build_manifest.h"

/* A program that runs only briefly is not worth the compiler's time. */
enum optimization { OPTIMIZE_FULLY, OPTIMIZE_LIGHTLY, OPTIMIZE_NOTHING };

struct compilation {
    const char *cache;
    const char *objects; /* Verilator's output folder, with a copy of sim/ in harness/ */
    const char *log_path;
    const struct strings *c_sources; /* the user's */
    uint64_t tools;                  /* identifies Verilator and the harness */
    size_t jobs;
    enum optimization optimization;
    const struct progress *progress;
};

/* The one with which building and then simulating so many cycles takes the least time. */
enum optimization optimization_for(uint64_t cycles);
/* Makes `program`, and adds the compilers, headers and libraries that it used to `inputs`. */
bool compile_program(const struct compilation *compilation, const char *program,
                     struct build_inputs *inputs, struct error *err);

#endif
