/* FINN's all_verilog_srcs.txt, which has the paths of the machine that built it, copies of one file
 * under many paths, and packages in no order. */
#ifndef SIMULATE_BUILD_FINN_SOURCES_H
#define SIMULATE_BUILD_FINN_SOURCES_H

#include "base/error.h"
#include "base/text.h"
#include "rtl/families/models.h"

/* Turns the words of the list at `path` into ones that Verilator can use here. */
bool finn_sources_adapt(const char *path, struct strings *words, struct error *err);

#endif
