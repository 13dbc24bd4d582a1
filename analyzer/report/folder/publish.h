/* Puts a report's finished files in the place of the earlier ones. */
#ifndef REPORT_FOLDER_PUBLISH_H
#define REPORT_FOLDER_PUBLISH_H

#include "base/error.h"

struct publication {
    const char *folder;
    const char *fresh; /* holds the new files */
    const char *aside; /* takes the earlier ones; the caller removes both */
    const char *owner; /* in the folder's ledger */
};

/* After a failure the earlier files are back. Even if we are killed, files of the two reports never
 * stand side by side, and report.json is there only with all the others. */
bool publish_files(const struct publication *publication, struct error *err);

#endif
