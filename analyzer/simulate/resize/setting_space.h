/* The settings of a design, as the variables of a search. */
#ifndef SIMULATE_RESIZE_SETTING_SPACE_H
#define SIMULATE_RESIZE_SETTING_SPACE_H

#include "simulate/minimize/depth_evaluator.h"
#include "simulate/resize/depth_settings.h"

struct setting_space {
    struct search_space space;
    const struct depth_settings *settings;
    const struct depth_evaluator *evaluator;
    struct sized_fifo *fifos; /* for each gauge, what it is costed as */
};

/* At the settings' present ladders and capacities. It must not move until it is closed. */
void setting_space_open(struct setting_space *space, const struct depth_settings *settings,
                        const struct depth_evaluator *evaluator);
void setting_space_close(struct setting_space *space);

#endif
