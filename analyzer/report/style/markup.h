/* Users' text in HTML, XML and the drawings that become SVG. */
#ifndef REPORT_STYLE_MARKUP_H
#define REPORT_STYLE_MARKUP_H

#include "base/text.h"

#include <stdio.h>

/* Fit for an element's content or a quoted attribute. NULL writes nothing. */
void markup_write(FILE *out, const char *text);
/* Writes ` name="value"`, unless the value is NULL. */
void markup_write_attribute(FILE *out, const char *name, const char *value);
/* Writes `before`, the text and `after`, unless the text is NULL or empty. */
void markup_write_between(FILE *out, const char *before, const char *text, const char *after);

/* One line of at most `width` columns, with no character that XML forbids. Not yet escaped.
 * The caller frees it. */
char *markup_label(const char *text, size_t width) NEVER_NULL;

#endif
