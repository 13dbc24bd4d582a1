/* The Verilated design, as C sees it. There is one. */
#ifndef SIM_MODEL_H
#define SIM_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MODEL_HALF_PERIOD = 5 }; /* time units of a clock that has no frequency */

struct model_port {
    unsigned char *bytes;
    size_t size; /* of all its elements, if it is an unpacked array */
};

void model_create(void);
/* Before it first runs: whether $dumpvars writes its file. */
void model_allow_dump(bool allowed);
/* Ports are numbered in the order of ports.inc. */
struct model_port model_port(size_t number);
/* The ticks of simulated time in one time unit of the top module. */
uint64_t model_time_unit(void);
double model_ticks_per_second(void);
uint64_t model_time(void);

/* Runs the design's own delays that end before `time`, then settles it at that time. */
void model_run_to(uint64_t time);
/* For a design that drives itself: settles it at its next delay's end. False if it has none. */
bool model_run_next_event(void);
void model_run_final_blocks(void);
void model_check_assertions(bool on);

/* The stream behind a $fopen result, or NULL. */
FILE *model_file(int descriptor);

/* The harness defines these. The model calls them; only the first returns. */
void model_on_finish(void);
void model_on_failure(const char *file, int line, const char *message);
void model_on_missing_memory(const char *file);

#ifdef __cplusplus
}
#endif

#endif
