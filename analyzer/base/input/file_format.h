/* Formats, told by a file's first bytes, so that a refusal can say what the file is. */
#ifndef BASE_INPUT_FILE_FORMAT_H
#define BASE_INPUT_FILE_FORMAT_H

#include "base/error.h"

bool file_is_sqlite(const char *path);
/* For a file that should have been CSV. If its format is known, replaces the error. */
void file_explain_format(const char *path, struct error *err);

#endif
