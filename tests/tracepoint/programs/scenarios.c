/* Uses the tracepoint library in the way that its argument names. */
#include "tracepoint/tracepoint.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, SPANS = 5000, FORKS = 10 };

static struct tracepoint_channel *work, *io;

static void span(struct tracepoint_channel *channel, const char *label)
{
    tracepoint_begin(channel, label);
    tracepoint_end(channel);
}

static void print_filename(void)
{
    const char *path = tracepoint_filename();
    puts(path ? path : "none");
    fflush(stdout);
}

static void basic(void)
{
    tracepoint_name_thread("main");
    tracepoint_begin(work, "step");
    tracepoint_begin(io, "sleep");
    usleep(20000);
    tracepoint_end(io);
    tracepoint_instant(work, "woke");
    tracepoint_end(work);
    print_filename();
}

static void switches(void)
{
    tracepoint_end(work);
    tracepoint_begin(work, "began on");
    tracepoint_enable(work, false);
    printf("%d", tracepoint_enabled(work));
    tracepoint_instant(work, "hidden");
    tracepoint_begin(work, "began off");
    tracepoint_enable(tracepoint_channel_named("work"), true);
    printf("%d", tracepoint_enabled(work));
    span(work, "first");
    tracepoint_end(work);
    span(work, "second");
    tracepoint_enable(work, false);
    tracepoint_end(work);
    tracepoint_enable(io, true);
    span(io, "after");
}

static void labels(void)
{
    char long_label[3001] = "";
    for (size_t i = 0; i < 1000; i++)
        snprintf(long_label + 3 * i, 4, "€");
    span(work, "quote\" slash\\ line\n é 😀");
    span(work, "bad \xFF \xED\xA0\x80 \xC3");
    span(work, long_label);
    span(tracepoint_channel_named("a\"b"), NULL);
}

static void closing(void)
{
    span(work, "before");
    tracepoint_close();
    span(work, "after");
    span(tracepoint_channel_named("new"), "after");
    tracepoint_close();
    print_filename();
    _exit(0);
}

static void *worker(void *forever)
{
    tracepoint_name_thread("worker");
    for (int i = 0; i < SPANS || forever; i++) {
        errno = EDOM;
        tracepoint_begin(work, "outer");
        span(io, "inner");
        tracepoint_end(work);
        if (errno != EDOM)
            abort();
        if (i > SPANS)
            usleep(100);
    }
    return NULL;
}

static void start_workers(pthread_t *threads, bool forever)
{
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, worker, forever ? threads : NULL);
}

static void threads(void)
{
    pthread_t workers[THREADS];
    start_workers(workers, false);
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i], NULL);
    puts("survived");
}

static void exit_while_busy(void)
{
    pthread_t workers[THREADS];
    start_workers(workers, true);
    worker(NULL);
}

static void forks(void)
{
    pthread_t workers[THREADS];
    tracepoint_begin(work, "parent");
    start_workers(workers, false);
    for (int i = 0; i < FORKS; i++) {
        int status = 0;
        pid_t child = fork();
        if (child == 0) {
            span(work, "child");
            tracepoint_end(work);
            tracepoint_close();
            _exit(0);
        }
        if (waitpid(child, &status, 0) != child || status != 0)
            abort();
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i], NULL);
    tracepoint_end(work);
}

static void killed(void)
{
    worker(NULL);
    tracepoint_begin(work, "hung");
    raise(SIGKILL);
}

static void killed_while_busy(void)
{
    exit_while_busy();
    raise(SIGKILL);
}

static void values(void)
{
    static char long_text[3000];
    struct tracepoint_argument many[100];
    memset(long_text, '"', sizeof long_text - 1);
    for (size_t i = 0; i < 100; i++)
        many[i] = tracepoint_text(i ? long_text : "first", long_text);
    tracepoint_instant_with(work, long_text, many, 100);

    const struct tracepoint_argument arguments[] = {
        tracepoint_text("file", "a\"b\n"), tracepoint_integer("least", LLONG_MIN),
        tracepoint_real("tenth", 0.1),     tracepoint_real("third", 1e-300 / 3),
        tracepoint_real("loss", NAN),      tracepoint_text(NULL, NULL)};
    tracepoint_begin_with(io, "read", arguments, 6);
    tracepoint_counter(io, "queue", 3);
    tracepoint_counter(io, "queue", INFINITY);
    tracepoint_counter(io, "queue", -0.5);
    tracepoint_end(io);
    tracepoint_enable(io, false);
    tracepoint_counter(io, "queue", 99);
}

/* As a daemon does. */
static void reused_descriptor(void)
{
    span(work, "before");
    for (int fd = 3; fd < 64; fd++)
        close(fd);
    int own = open("own.txt", O_RDWR | O_CREAT, 0600);
    worker(NULL);
    tracepoint_close();
    dprintf(own, "mine");
}

int main(int argc, char **argv)
{
#define SCENARIO(name) \
    {                  \
#name, name    \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {SCENARIO(basic),
                     SCENARIO(switches),
                     SCENARIO(labels),
                     SCENARIO(values),
                     SCENARIO(closing),
                     SCENARIO(threads),
                     SCENARIO(exit_while_busy),
                     SCENARIO(forks),
                     SCENARIO(killed),
                     SCENARIO(killed_while_busy),
                     SCENARIO(reused_descriptor)};
    work = tracepoint_channel_named("work");
    io = tracepoint_channel_named("io");
    for (size_t i = 0; argc == 2 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            return 0;
        }
    }
    return 2;
}
