/* Replaces an earlier report's files with the finished new ones. */
#ifndef REPORT_FOLDER_PUBLISH_H
#define REPORT_FOLDER_PUBLISH_H

#include "base/error.h"

struct publication {
    const char *folder;
    const char *new_files; /* holds the new files */
    const char *old_files; /* receives the old files; the caller removes both */
    const char *owner;     /* in the folder's output manifest */
};

/* After a failure the earlier files are back. Even if we are killed, files of the two reports never
 * stand side by side, and report.json is there only with all the others. */
bool publish_files(const struct publication *publication, struct error *err);

#endif
