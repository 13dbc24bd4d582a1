/* The settings that [parameter NAME] describes by `file` and `match`, or by `want`. */
#ifndef SIMULATE_HARNESS_NAMED_NUMBERS_H
#define SIMULATE_HARNESS_NAMED_NUMBERS_H

#include "simulate/harness/harness.h"
#include "simulate/size/answer.h"

/* The number that the section's pattern finds; the origin borrows its name. `is_elaborated` gets
 * whether Verilator reads it. */
bool named_number_find(struct harness *harness, const struct config_entry *section,
                       struct origin *origin, bool *is_elaborated, struct error *err);
/* For a setting of which no FIFO is known: one of unknown width, as deep as its value. */
void setting_assume_fifo(struct design *design, struct depth_setting *setting);
/* Makes it one that costs no memory. `section` is for messages. */
bool setting_make_threshold(struct depth_setting *setting, size_t want,
                            const struct config_entry *section, struct error *err);
/* After a search that failed: the one setting that may be too high, if it can be searched as for
 * 'want = highest'; or NULL. */
struct depth_setting *named_number_too_high(const struct answer *answer, struct design *design);
bool named_number_turn_downwards(struct harness *harness, struct depth_setting *setting,
                                 struct error *err);

#endif
