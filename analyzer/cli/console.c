#include "cli/console.h"

#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, BAR_AND_PERCENT = BAR_WIDTH + 9, NARROWEST = 60 };

static const double TERMINAL_SECONDS = 0.1;
static const double LOG_SECONDS = 10; /* off a terminal, each update is a line of a log */

bool console_is_terminal(FILE *stream)
{
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

struct terminal console_terminal(FILE *stream)
{
    const char *no_colour = getenv("NO_COLOR");
    struct terminal terminal = {stream, TERMINAL_WIDTH,
                                console_is_terminal(stream) && !(no_colour && *no_colour)};
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col >= NARROWEST)
        terminal.width = MIN(size.ws_col, terminal.width);
    return terminal;
}

/* Messages quote users' files, so control characters must not reach the terminal. */
static void print_lines(const char *prefix, const char *message)
{
    struct strings lines = {0};
    struct text printable = {0};
    strings_split(&lines, message, "\n");
    text_append(&printable, prefix);
    for (size_t i = 0; i < lines.count; i++) {
        utf8_append_printable(&printable, lines.items[i]);
        text_append(&printable, "\n");
    }
    fputs(text_string(&printable), stderr);
    text_free(&printable);
    strings_free(&lines);
}

static void erase_line(struct console *console)
{
    if (console->line_shown)
        fputs("\r\033[K", stderr);
    console->line_shown = false;
}

static void draw(struct console *console, const char *activity, double fraction)
{
    struct text printable = {0}, line = {0};
    utf8_append_printable(&printable, activity);
    utf8_append_shortened(&line, text_string(&printable),
                          console_terminal(stderr).width - BAR_AND_PERCENT);
    fraction = MIN(fraction, 1);
    if (fraction >= 0 && console->is_terminal) {
        int filled = (int)(fraction * BAR_WIDTH);
        text_format(&line, " [%.*s%*s]", filled, "####################", BAR_WIDTH - filled, "");
    }
    if (fraction >= 0)
        text_format(&line, " %.0f%%", 100 * fraction);
    fprintf(stderr, console->is_terminal ? "\r%s\033[K" : "%s\n", text_string(&line));
    console->line_shown = console->is_terminal;
    text_free(&line);
    text_free(&printable);
}

static void show(void *context, const char *activity, double fraction)
{
    struct console *console = context;
    pthread_mutex_lock(&console->lock);
    double now = progress_clock();
    if (now - console->last_update >= (console->is_terminal ? TERMINAL_SECONDS : LOG_SECONDS)) {
        console->last_update = now;
        draw(console, activity, fraction);
    }
    pthread_mutex_unlock(&console->lock);
}

static void say(void *context, const char *message)
{
    struct console *console = context;
    pthread_mutex_lock(&console->lock);
    erase_line(console);
    print_lines("", message);
    console->last_update = progress_clock();
    pthread_mutex_unlock(&console->lock);
}

void console_init(struct console *console)
{
    *console = (struct console){
        .progress = {show, say, console},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .is_terminal = console_is_terminal(stderr),
        .last_update = progress_clock(),
    };
}

void console_clear(struct console *console)
{
    erase_line(console);
}

void console_error(const char *message)
{
    print_lines("flowgauge: ", message);
}
