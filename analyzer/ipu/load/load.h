/* From paths to a model. */
#ifndef IPU_LOAD_LOAD_H
#define IPU_LOAD_LOAD_H

#include "base/progress.h"
#include "ipu/model/model.h"

/* Reads the one report that the files and folders make up, here or on another host.
 * `debug_contexts` is as `most_unreferenced` of ipu_read_debug. */
bool ipu_load(struct ipu_model *model, const struct strings *operands, size_t debug_contexts,
              const struct progress *progress, struct error *err);

#endif
