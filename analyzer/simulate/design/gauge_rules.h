/* What the [gauge] sections say about depths. */
#ifndef SIMULATE_DESIGN_GAUGE_RULES_H
#define SIMULATE_DESIGN_GAUGE_RULES_H

#include "config/config.h"
#include "fifo/sizing/depth_report.h"

struct parameter_rule parameter_rule_of(const struct gauge_settings *given);
/* The depth once a fixed one or a floor is applied. */
uint64_t depth_under_rules(const struct gauge_settings *given, uint64_t depth);
/* Fails for a section that names none of the FIFOs. */
bool sizing_apply_config(struct sizing *sizing, const struct config *config, struct error *err);
/* Refuses a parameter in bytes where the FIFO's width does not tell those of a word. */
bool parameter_rule_check(const struct sized_fifo *fifo, const char *config_path,
                          struct error *err);

#endif
