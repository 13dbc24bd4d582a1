/* Shows one report after another in place, on the terminal's alternate screen. */
#ifndef CLI_LIVE_SCREEN_H
#define CLI_LIVE_SCREEN_H

#include "report/report.h"

size_t live_screen_height(FILE *out);

void live_screen_open(FILE *out);
/* What does not fit the screen is left out. */
void live_screen_show(FILE *out, const struct report *report);
/* Brings back what the terminal showed before. */
void live_screen_close(FILE *out);

#endif
