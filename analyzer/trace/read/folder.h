/* Finds the traces in a folder. */
#ifndef TRACE_READ_FOLDER_H
#define TRACE_READ_FOLDER_H

#include "base/error.h"
#include "base/text.h"

/* Adds the traces at any depth to `traces`, and to `left_out` the other JSON files: those that are
 * no trace, or that repeat one. Fails if there is no trace. */
bool trace_find_in_folder(const char *folder, struct strings *traces, struct strings *left_out,
                          struct error *err);

#endif
