/* What the text writers share: width, colour and wrapping. */
#ifndef REPORT_TERMINAL_TERMINAL_H
#define REPORT_TERMINAL_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

enum { TERMINAL_WIDTH = 100 };

struct terminal {
    FILE *out;
    size_t width;
    bool colour;
};

enum ink { INK_PLAIN, INK_BOLD, INK_DIM, INK_RED, INK_YELLOW, INK_GREEN, INK_BLUE };

/* `text` is not sanitized: remove control characters from users' text first. */
void terminal_print(const struct terminal *terminal, enum ink ink, const char *text);
/* Prints any text from `column` on, breaking at spaces and newlines, with later lines indented.
 * Ends the line. */
void terminal_wrap(const struct terminal *terminal, enum ink ink, size_t column, size_t indent,
                   const char *text);

#endif
