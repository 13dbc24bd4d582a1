/* A unified diff of a few replaced bytes, made by `diff` from copies. */
#ifndef SIMULATE_RESIZE_PATCH_H
#define SIMULATE_RESIZE_PATCH_H

#include "report/report.h"
#include "rtl/source/tokens.h"

#define PATCH_FILE "depths.patch"

struct patch_edit {
    const struct source_file *file; /* NULL for an edit to pass over */
    size_t offset, length;
    char *text;
    uint64_t line;
};

/* `folder`, or the nearest one above it that holds every file: neither patch nor git takes "..".
 * The caller frees it. */
char *patch_root(const char *folder, const struct patch_edit *edits, size_t count) NEVER_NULL;
const char *patch_relative_path(const char *root, const struct source_file *file);
bool patch_attach(const struct patch_edit *edits, size_t count, const char *root,
                  const char *scratch, bool is_verified, struct report *report, struct error *err);

#endif
