#include "simulate/run/run_result.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cursor {
    const char *next, *end;
};

static const char *take_text(struct cursor *cursor)
{
    if (cursor->next >= cursor->end)
        return "";
    const char *text = cursor->next;
    cursor->next += strlen(text) + 1;
    return text;
}

#define TAKE_NUMBERS(cursor, ...) take_numbers(cursor, (uint64_t *const[]){__VA_ARGS__, NULL})

static void take_numbers(struct cursor *cursor, uint64_t *const *numbers)
{
    for (; *numbers; numbers++)
        **numbers = strtoull(take_text(cursor), NULL, 10);
}

static void take_gauge(struct cursor *cursor, struct gauge_result *g)
{
    g->path = take_text(cursor);
    g->name = take_text(cursor);
    g->from = take_text(cursor);
    g->to = take_text(cursor);
    TAKE_NUMBERS(cursor, &g->width, &g->depth, &g->latency, &g->cycles, &g->words_in, &g->words_out,
                 &g->peak, &g->required_depth, &g->occupancy, &g->full_cycles, &g->resets,
                 &g->moved_until, &g->digest, &g->offers_in_reset, &g->refusing);
}

static void take_probe(struct cursor *cursor, struct gauge_result *gauge)
{
    struct observation *s = &gauge->seen;
    s->kind = OBSERVED_HANDSHAKES;
    gauge->probed_module = take_text(cursor);
    TAKE_NUMBERS(cursor, &s->declared_depth, &s->full_cycles, &s->full_level, &s->stall_cycles,
                 &s->longest_stall, &s->latency, &s->withheld_cycles, &s->wrong_words,
                 &s->first_wrong_cycle, &s->overflows, &s->first_overflow_cycle);
}

static void take_stream(struct cursor *cursor, struct stream_result *s)
{
    s->got = take_text(cursor);
    s->expected = take_text(cursor);
    TAKE_NUMBERS(cursor, &s->total, &s->words, &s->stalled_cycles, &s->moved_until, &s->wrong_words,
                 &s->first_wrong, &s->first_wrong_cycle, &s->wrong_against_reference,
                 &s->shifted_words, &s->first_shifted, &s->first_shifted_cycle,
                 &s->first_shifted_from);
}

static bool take_run(struct cursor *cursor, struct run_result *result)
{
    static const char *const endings[] = {"complete", "finish",     "idle",    "refused",
                                          "wrong",    "late",       "endless", "max_cycles",
                                          "failed",   "interrupted"};
    const char *keyword = take_text(cursor), *ending = take_text(cursor);
    size_t number = 0;
    while (number < COUNT_OF(endings) && strcmp(endings[number], ending) != 0)
        number++;
    result->ending = (enum ending)number;
    result->detail = take_text(cursor);
    TAKE_NUMBERS(cursor, &result->cycles_run);
    return strcmp(keyword, "run") == 0 && number < COUNT_OF(endings);
}

bool run_result_read(struct run_result *result, const char *path)
{
    FILE *in = fopen(path, "rbe");
    if (!in)
        return false;
    char chunk[16 << 10];
    for (size_t length; (length = fread(chunk, 1, sizeof chunk, in)) > 0;)
        text_append_bytes(&result->fields, chunk, length);
    fclose(in);

    struct cursor cursor = {text_string(&result->fields),
                            text_string(&result->fields) + result->fields.length};
    if (!take_run(&cursor, result))
        return false;
    for (;;) {
        const char *keyword = take_text(&cursor);
        if (strcmp(keyword, "gauge") == 0)
            take_gauge(&cursor, ARRAY_PUSH(result->gauges, result->gauge_count));
        else if (strcmp(keyword, "probe") == 0 && result->gauge_count)
            take_probe(&cursor, &result->gauges[result->gauge_count - 1]);
        else if (strcmp(keyword, "stream") == 0)
            take_stream(&cursor, ARRAY_PUSH(result->streams, result->stream_count));
        else
            return strcmp(keyword, "end") == 0;
    }
}

void run_result_free(struct run_result *result)
{
    free(result->gauges);
    free(result->streams);
    text_free(&result->fields);
    text_free(&result->printed);
    *result = (struct run_result){0};
}
