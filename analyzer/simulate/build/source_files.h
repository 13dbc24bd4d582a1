/* Which of the files that a design names are compiled. */
#ifndef SIMULATE_BUILD_SOURCE_FILES_H
#define SIMULATE_BUILD_SOURCE_FILES_H

#include "base/error.h"
#include "base/text.h"

#define GAUGE_FILE "fifo_gauge.sv"

/* Adds the files that an absolute pattern matches, in natural order; a part that is ** stands for
 * any depth of folders. A path with no wildcard, or of a file that is there, is added as it is. */
bool source_files_match(const char *pattern, struct strings *files, struct error *err);

/* Adds `arguments` to Verilator's `argv`, less a file that is named again, the design's own
 * GAUGE_FILE, and a header that is there only to be included. Adds each header's folder as -I. */
void source_files_select(const struct strings *arguments, struct strings *argv);

#endif
