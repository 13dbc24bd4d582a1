/* Prints the nanoseconds of CPU time that a tracepoint takes, then those of reading the clock.
 * Arguments: how many spans, and "on" or "off" for the channel's switch. */
#include "tracepoint/tracepoint.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double cpu_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(int argc, char **argv)
{
    enum { CLOCK_READS = 1000000 };
    if (argc != 3)
        return 2;
    long spans = strtol(argv[1], NULL, 10);
    struct tracepoint_channel *channel = tracepoint_channel_named("bench");
    tracepoint_enable(channel, strcmp(argv[2], "on") == 0);

    double start = cpu_nanoseconds();
    for (long i = 0; i < spans; i++) {
        tracepoint_begin(channel, "load_batch");
        tracepoint_end(channel);
    }
    tracepoint_close();
    double traced = cpu_nanoseconds();
    for (long i = 0; i < CLOCK_READS; i++) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
    }
    printf("%f %f\n", (traced - start) / (2 * (double)spans),
           (cpu_nanoseconds() - traced) / CLOCK_READS);
    return 0;
}
