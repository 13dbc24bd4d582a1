/* Has Verilator write out the elaborated design, which takes a fraction of a build's time. */
#ifndef SIMULATE_BUILD_ELABORATE_H
#define SIMULATE_BUILD_ELABORATE_H

#include "rtl/netlist/netlist.h"

/* `arguments` is as verilator_arguments makes it, and is run in `folder`. It writes `path` and,
 * with a newer Verilator, a file beside it, for netlist_read. What Verilator prints goes to
 * `log_path`. */
bool elaborate(const struct strings *arguments, const char *folder, const char *path,
               const char *log_path, struct error *err);

#endif
