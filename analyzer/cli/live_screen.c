#include "cli/live_screen.h"

#include "cli/console.h"
#include "report/terminal/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_HEIGHT = 24 };

size_t live_screen_height(FILE *out)
{
    struct winsize size;
    return ioctl(fileno(out), TIOCGWINSZ, &size) == 0 && size.ws_row ? size.ws_row : USUAL_HEIGHT;
}

void live_screen_open(FILE *out)
{
    fputs("\033[?1049h", out);
}

/* Each line overwrites the one before it: clearing the screen first would flicker. */
void live_screen_show(FILE *out, const struct report *report)
{
    char *frame = NULL;
    size_t length = 0, room = live_screen_height(out) - 1;
    struct terminal terminal = console_terminal(out);
    terminal.out = mem_open_stream(&frame, &length);
    text_write_report(&terminal, report);
    mem_close_stream(terminal.out);
    fputs("\033[H", out);
    for (const char *line = frame, *end; room > 0 && (end = strchr(line, '\n')); room--) {
        fprintf(out, "\033[K%.*s\n", (int)(end - line), line);
        line = end + 1;
    }
    fputs("\033[J", out);
    free(frame);
}

void live_screen_close(FILE *out)
{
    fputs("\033[?1049l", out);
    fflush(out);
}
