/* The list, kept in an output folder, of the files there that we wrote. It is what lets us
 * replace our own files and never a user's. */
#ifndef REPORT_FOLDER_OUTPUT_MANIFEST_H
#define REPORT_FOLDER_OUTPUT_MANIFEST_H

#include "base/error.h"
#include "base/index.h"
#include "base/text.h"

struct output_manifest {
    char *folder;
    struct index names; /* relative to the folder */
    char **owners;      /* for each name, the job that wrote it; NULL once it is removed */
};

/* Whether or not it succeeds, the caller frees it. A missing file is an empty list. */
bool output_manifest_load(struct output_manifest *manifest, const char *folder, struct error *err);
bool output_manifest_save(const struct output_manifest *manifest, struct error *err);
void output_manifest_free(struct output_manifest *manifest);

/* Notes that `owner` is about to write the file. Fails if one is there that is not ours. */
bool output_manifest_claim(struct output_manifest *manifest, const char *name, const char *owner,
                           struct error *err);
/* The same without the check, for a file whose content shows that we wrote it. */
void output_manifest_adopt(struct output_manifest *manifest, const char *name, const char *owner);
void output_manifest_forget(struct output_manifest *manifest, size_t number);
/* Deletes the files of `owner`. */
bool output_manifest_remove_files(struct output_manifest *manifest, const char *owner,
                                  struct error *err);

/* Whether the folder is one that we write reports to. */
bool output_manifest_exists(const char *folder);

#endif
