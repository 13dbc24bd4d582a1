/* An INI file as a list of entries, through inih, with nothing cut or guessed. */
#ifndef CONFIG_INI_FILE_H
#define CONFIG_INI_FILE_H

#include "base/error.h"

/* `key` and `value` are NULL for the line that opens a section. A line that continues a value comes
 * as another entry with the same key. All strings are borrowed. */
typedef bool ini_entry_fn(void *context, const char *section, const char *key, const char *value,
                          uint64_t line, struct error *err);

bool ini_file_read(const char *path, ini_entry_fn *on_entry, void *context, struct error *err);

#endif
