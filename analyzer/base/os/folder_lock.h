/* A folder for one flowgauge at a time. A lock is a descriptor, and lasts until that is closed. */
#ifndef BASE_OS_FOLDER_LOCK_H
#define BASE_OS_FOLDER_LOCK_H

#include "base/error.h"
#include "base/progress.h"

enum folder_lock_patience { FOLDER_LOCK_BRIEFLY, FOLDER_LOCK_UNTIL_FREE };

/* Makes the folder if it is not there. Gives -1 on failure, and after Ctrl-C. */
int folder_lock(const char *folder, enum folder_lock_patience patience,
                const struct progress *progress, struct error *err);
/* Gives -1 unless the folder is there, is no link, and is known to be free. */
int folder_lock_if_free(const char *folder);

#endif
