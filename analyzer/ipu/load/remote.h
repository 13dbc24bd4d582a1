/* Reports on another machine, fetched through the user's own ssh in one connection. The remote host
 * needs only a POSIX shell and its usual tools. */
#ifndef IPU_LOAD_REMOTE_H
#define IPU_LOAD_REMOTE_H

#include "base/progress.h"
#include "ipu/model/model.h"

struct remote_copy {
    char *folder;         /* temporary */
    struct strings paths; /* of the copies */
    struct strings names; /* for each copy, host:path */
    bool is_folder;
};

/* Whether it has the form [user@]host:path and is no local file. */
bool remote_is_named(const char *operand);
/* Copies the file, or the files under the folder that may belong to a report. Whether or not it
 * succeeds, the caller removes the copy. */
bool remote_fetch(const char *operand, struct remote_copy *copy, const struct progress *progress,
                  struct error *err);
/* Its second step: splits the file that holds the host's answer into files in `copy->folder`. */
bool remote_unpack(const char *stream, const char *operand, struct remote_copy *copy,
                   struct error *err);
void remote_remove(struct remote_copy *copy);

#endif
