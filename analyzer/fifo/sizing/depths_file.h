/* A CSV file with the columns fifo and depth. */
#ifndef FIFO_SIZING_DEPTHS_FILE_H
#define FIFO_SIZING_DEPTHS_FILE_H

#include "base/error.h"
#include "base/text.h"

/* Sets `depths[i]` for each row that names `names->items[i]`, and leaves the others 0. A row that
 * names none of them is an error. */
bool depths_file_read(const char *path, const struct strings *names, uint64_t *depths,
                      struct error *err);
/* Leaves out those with an empty name. */
void depths_file_format(struct text *out, const struct strings *names, const uint64_t *depths);

#endif
