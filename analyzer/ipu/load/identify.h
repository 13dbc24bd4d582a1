/* What a file is, by its content. */
#ifndef IPU_LOAD_IDENTIFY_H
#define IPU_LOAD_IDENTIFY_H

#include "ipu/model/model.h"

/* Sets the file's size and kind. A file that is none of a report's is IPU_FILE_OTHER, unless the
 * user `asked` for it or it has the name of one: then that is a failure, with its cause. */
bool ipu_identify(struct ipu_file *file, bool asked, struct error *err);

const char *ipu_file_kind_name(enum ipu_file_kind kind);
/* Why a kind is not read, or NULL if it is. */
const char *ipu_file_kind_obstacle(enum ipu_file_kind kind);

#endif
