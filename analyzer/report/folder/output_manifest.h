/* The list, kept in an output folder, of the files there that we wrote. It is what lets us
 * replace our own files and never a user's. */
#ifndef REPORT_FOLDER_OUTPUT_MANIFEST_H
#define REPORT_FOLDER_OUTPUT_MANIFEST_H

#include "base/error.h"
#include "base/index.h"
#include "base/text.h"

struct ledger {
    char *folder;
    struct index names; /* relative to the folder */
    char **owners;      /* for each name, the job that wrote it; NULL once it is removed */
};

/* Whether or not it succeeds, the caller frees the ledger. An absent one is empty. */
bool ledger_load(struct ledger *ledger, const char *folder, struct error *err);
bool ledger_save(const struct ledger *ledger, struct error *err);
void ledger_free(struct ledger *ledger);

/* Notes that `owner` is about to write the file. Fails if one is there that is not ours. */
bool ledger_claim(struct ledger *ledger, const char *name, const char *owner, struct error *err);
/* The same without the check, for a file whose content shows that we wrote it. */
void ledger_adopt(struct ledger *ledger, const char *name, const char *owner);
void ledger_forget(struct ledger *ledger, size_t number);
/* Deletes the files of `owner`. */
bool ledger_remove_files(struct ledger *ledger, const char *owner, struct error *err);

/* Whether the folder is one that we write reports to. */
bool ledger_exists(const char *folder);

#endif
