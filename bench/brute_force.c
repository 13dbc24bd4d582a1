/* The fewest bits that keep the speed of a design of small_network.sv, on a model of it.
 * Usage: brute_force WORDS_IN WORDS_OUT < units.hex. It prints the cycles, the bits and the depths.
 *
 * These units have no arbiter, so deeper is never slower. That lets it skip all the depths that
 * start with some that fail while the rest are unbounded. */
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIFOS = 10, NONE = 10, QUEUE = 256, UNBOUNDED = INT_MAX };

struct unit {
    int in[2], out[2], takes, gives, interval, latency, room;
};

struct unit_state {
    int due[QUEUE], next_read, reads, first, last;
    bool has_given[2];
};

struct network {
    struct unit units[FIFOS];
    int words_in, words_out;
};

static int width_of(int fifo)
{
    return 8 << fifo % 3;
}

static void step_unit(const struct unit *unit, struct unit_state *state, int now, const int *depths,
                      const int *levels, int *next)
{
    bool is_last_read = state->reads + 1 == unit->takes,
         takes = unit->takes && now >= state->next_read && levels[unit->in[0]] &&
                 levels[unit->in[1]] &&
                 (!is_last_read || state->last - state->first + unit->gives <= unit->room),
         offers = state->first != state->last && state->due[state->first % QUEUE] <= now;
    for (int i = 0; i < 2; i++) {
        int out = unit->out[i];
        bool gives = offers && !state->has_given[i] && (out == NONE || levels[out] < depths[out]);
        state->has_given[i] |= gives;
        next[out] += gives;
        next[unit->in[i]] -= takes;
    }
    if (state->has_given[0] && state->has_given[1]) {
        state->has_given[0] = state->has_given[1] = false;
        state->first++;
    }
    if (!takes)
        return;
    state->next_read = now + unit->interval;
    state->reads = is_last_read ? 0 : state->reads + 1;
    for (int i = 0; is_last_read && i < unit->gives; i++)
        state->due[state->last++ % QUEUE] = now + unit->latency;
}

/* More than `limit` if it is late or stuck. */
static int cycles_at(const struct network *network, const int *depths, int limit)
{
    struct unit_state states[FIFOS] = {0};
    int levels[FIFOS + 1] = {0}, next[FIFOS + 1] = {0}, sent = 0, taken = 0, now = 0;
    for (; taken < network->words_out && now <= limit; now++) {
        bool sends = sent < network->words_in && levels[0] < depths[0];
        levels[NONE] = 1;
        sent += sends;
        next[0] += sends;
        taken += levels[FIFOS - 1] > 0;
        next[FIFOS - 1] -= levels[FIFOS - 1] > 0;
        for (int i = 0; i < FIFOS; i++)
            step_unit(&network->units[i], &states[i], now, depths, levels, next);
        memcpy(levels, next, sizeof levels);
    }
    return now;
}

struct optimum {
    const struct network *network;
    int cycles, bits, best[FIFOS];
    int depths[FIFOS], least[FIFOS]; /* being tried; and with all others unbounded */
};

static bool passes(const struct optimum *optimum)
{
    return cycles_at(optimum->network, optimum->depths, optimum->cycles) <= optimum->cycles;
}

/* `bits` counts this FIFO and those after it at their least. */
static void try_all_from(struct optimum *optimum, int fifo, int bits)
{
    if (fifo == FIFOS) {
        optimum->bits = bits;
        memcpy(optimum->best, optimum->depths, sizeof optimum->best);
        return;
    }
    bool has_passed = false;
    for (optimum->depths[fifo] = optimum->least[fifo]; bits < optimum->bits;
         optimum->depths[fifo]++, bits += width_of(fifo))
        if ((has_passed = has_passed || passes(optimum)))
            try_all_from(optimum, fifo + 1, bits);
    optimum->depths[fifo] = UNBOUNDED;
}

static struct optimum find_optimum(const struct network *network)
{
    struct optimum optimum = {network, .bits = INT_MAX};
    int bits = 0;
    for (int i = 0; i < FIFOS; i++)
        optimum.depths[i] = UNBOUNDED;
    optimum.cycles = cycles_at(network, optimum.depths, 1 << 20);
    for (int i = 0; i < FIFOS; i++) {
        for (optimum.depths[i] = 1; !passes(&optimum);)
            optimum.depths[i]++;
        optimum.least[i] = optimum.depths[i];
        optimum.depths[i] = UNBOUNDED;
        bits += optimum.least[i] * width_of(i);
    }
    /* A bound that is too high would let in a great many depths. */
    for (int bound = bits + 8; !optimum.best[0]; bound += (bound - bits) / 4 + 8) {
        optimum.bits = bound;
        try_all_from(&optimum, 0, bits);
    }
    return optimum;
}

static bool read_unit(struct unit *unit)
{
    int *fields[] = {&unit->in[0], &unit->in[1],    &unit->out[0],  &unit->out[1], &unit->takes,
                     &unit->gives, &unit->interval, &unit->latency, &unit->room};
    char digits[9];
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        if (scanf("%8s", digits) != 1)
            return false;
        *fields[i] = (int)strtol(digits, NULL, 16);
    }
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    struct network network = {.words_in = (int)strtol(argv[1], NULL, 10),
                              .words_out = (int)strtol(argv[2], NULL, 10)};
    for (int i = 0; i < FIFOS; i++)
        if (!read_unit(&network.units[i]))
            return 2;
    struct optimum optimum = find_optimum(&network);
    printf("%d %d", optimum.cycles, optimum.bits);
    for (int i = 0; i < FIFOS; i++)
        printf(" %d", optimum.best[i]);
    return puts("") < 0;
}
