/* One reader per format. Each adds what its file has to the model. */
#ifndef IPU_READ_READERS_H
#define IPU_READ_READERS_H

#include "ipu/model/model.h"

bool ipu_read_profile(struct ipu_model *model, const struct ipu_file *file, struct error *err);
bool ipu_read_trace_cache(struct ipu_model *model, const struct ipu_file *file, struct error *err);
/* Both also read their half of a file that holds the two. The graph comes first. */
bool ipu_read_legacy_graph(struct ipu_model *model, const struct ipu_file *file, struct error *err);
bool ipu_read_legacy_execution(struct ipu_model *model, const struct ipu_file *file,
                               struct error *err);
bool ipu_read_archive(struct ipu_model *model, const struct ipu_file *file, struct error *err);
/* Any JSON, as properties of the section. */
bool ipu_read_metadata(struct ipu_model *model, const struct ipu_file *file, const char *section,
                       struct error *err);
/* Counts the contexts. Unless `most_unreferenced` is 0, it also keeps those that the model refers
 * to, with their ancestors; or, for a model without programs, the first so many. */
bool ipu_read_debug(struct ipu_model *model, const struct ipu_file *file, size_t most_unreferenced,
                    struct error *err);

#endif
