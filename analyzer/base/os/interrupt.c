#include "base/os/interrupt.h"

#include "base/memory.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

/* One Ctrl-C can arrive twice: from the terminal, and passed on by a calling program. */
enum { ECHO_MILLISECONDS = 500 };

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction inherited[COUNT_OF(SIGNALS)];
static bool is_catching;
static atomic_int caught;
static atomic_llong first_millisecond;

static void note_signal(int number)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long long millisecond = now.tv_sec * 1000LL + now.tv_nsec / 1000000, first = 0;
    caught = number;
    if (number == SIGINT &&
        !atomic_compare_exchange_strong(&first_millisecond, &first, millisecond) &&
        millisecond - first > ECHO_MILLISECONDS) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
}

void interrupt_catch(void)
{
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; !is_catching && i < COUNT_OF(SIGNALS); i++) {
        sigaction(SIGNALS[i], NULL, &inherited[i]);
        if (SIGNALS[i] != SIGHUP || inherited[i].sa_handler != SIG_IGN) /* as under nohup */
            sigaction(SIGNALS[i], &action, NULL);
    }
    is_catching = true;
}

void interrupt_release(void)
{
    for (size_t i = 0; is_catching && i < COUNT_OF(SIGNALS); i++)
        sigaction(SIGNALS[i], &inherited[i], NULL);
    is_catching = false;
}

int interrupt_signal(void)
{
    return caught;
}

void interrupt_clear(void)
{
    caught = 0;
}
