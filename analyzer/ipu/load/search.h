/* Finds the files of one report. */
#ifndef IPU_LOAD_SEARCH_H
#define IPU_LOAD_SEARCH_H

#include "ipu/load/remote.h"

/* Adds the file, or those of the one report at any depth under the folder, to the model's files.
 * A remote operand is fetched into `copy` first, which the caller removes. */
bool ipu_search(struct ipu_model *model, const char *operand, struct remote_copy *copy,
                const struct progress *progress, struct error *err);

#endif
