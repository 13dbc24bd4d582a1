/* The parts of harness_find_settings. */
#ifndef SIMULATE_HARNESS_SETTINGS_FINDER_H
#define SIMULATE_HARNESS_SETTINGS_FINDER_H

#include "simulate/harness/paired_widths.h"
#include "simulate/harness/plain_settings.h"

/* What a number must do to become a setting. */
enum demand { ANY_EFFECT, GROWS_A_FIFO, GROWS_ONLY_FIFOS };

struct finder {
    struct harness *harness;
    struct design *design;
    struct testbench *bench;
    struct origin_sources sources;
    struct origins *candidates; /* for each gauge */
    struct fifo_widths widths;
    struct depth_setting *refused; /* origins that were tried; each has its reason as an obstacle */
    size_t refused_count;
    struct plain_settings plain;
    bool wants_own_fifos;
};

/* `values` was checked when the configuration was loaded; it may be NULL. */
struct depth_setting finder_new_setting(const struct origin *origin, const char *values);
/* Adds it to the settings, or else to the refused. */
bool finder_try_origin(struct finder *finder, const struct origin *origin, const char *values,
                       enum demand demand, struct error *err);
void finder_leave_out(struct finder *finder, const char *name, const struct origins *tried);

/* named_settings.c: for each entry of a [parameter NAME] section. */
bool finder_add_named(struct finder *finder, const struct config_entry *entry, struct error *err);

#endif
