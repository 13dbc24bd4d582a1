/* Where flowgauge's own rtl/, sim/ and config/ are, and where it keeps builds. */
#ifndef CONFIG_HOME_H
#define CONFIG_HOME_H

#include "base/error.h"

/* The caller frees each result. NULL on failure. */
char *home_folder(struct error *err);
char *home_cache_folder(struct error *err);

#endif
