/* A value as people read it, the same in the terminal and on the page. */
#ifndef REPORT_STYLE_DISPLAY_H
#define REPORT_STYLE_DISPLAY_H

#include "base/text.h"
#include "report/value.h"

/* Appends it. `decimals` is as in struct column. */
void display_value(struct text *out, struct value value, enum number_style style, int decimals);

#endif
