/* The design with its settings at other values. */
#ifndef SIMULATE_RESIZE_REBUILD_H
#define SIMULATE_RESIZE_REBUILD_H

#include "simulate/resize/depth_settings.h"

enum rebuild_kind {
    REBUILD_TRIAL,    /* exact settings stay as written, since their gauges take any depth */
    REBUILD_STAND_IN, /* and the FIFOs that allow it take any lower depth too */
    REBUILD_FINAL,    /* every value applied, and every stream_fifo real if it has a setting */
};

/* A zeroed one is closed. */
struct rebuild {
    struct testbench *bench; /* the original where nothing differs; NULL if it did not compile */
    char *complaint;         /* then, why */
    uint64_t *depths;        /* for each gauge, to run it as built */
};

/* `values` has one for each setting; 0 leaves a gauge unbounded. With `quick`, it compiles faster
 * and runs slower. Whatever happens, the caller closes it. */
bool rebuild_open(struct rebuild *rebuild, const struct depth_settings *settings,
                  const uint64_t *values, enum rebuild_kind kind, bool quick, struct error *err);
void rebuild_close(struct rebuild *rebuild);
/* Only its netlist, which the caller frees. If it does not elaborate, *complaint is set, and the
 * caller frees that. */
bool rebuild_elaborate(const struct depth_settings *settings, const struct depth_setting *changed,
                       size_t count, const uint64_t *values, struct netlist *netlist,
                       char **complaint, struct error *err);
/* False if the stream_fifos are still gauges in a REBUILD_FINAL. */
bool rebuild_is_real(const struct depth_settings *settings);
/* Whether a stand-in says anything of that FIFO: it must have a ready that its writer heeds. */
bool rebuild_can_stand_in(const struct depth_settings *settings, size_t gauge);

#endif
