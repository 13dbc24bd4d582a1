/* Standard error: messages, and a progress line where it is a terminal. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "base/progress.h"
#include "report/terminal/terminal.h"

#include <pthread.h>

struct console {
    struct progress progress;
    pthread_mutex_t lock;
    bool is_terminal, line_shown;
    double last_update;
};

void console_init(struct console *console);
/* Removes the progress line, before results are printed. */
void console_clear(struct console *console);
void console_error(const char *message);

/* One that can move its cursor. */
bool console_is_terminal(FILE *stream);
/* The width and colour that suit the stream. */
struct terminal console_terminal(FILE *stream);

#endif
