/* One call of an operator, whatever kind of file it came from. */
#ifndef OPS_READ_CALL_H
#define OPS_READ_CALL_H

#include "base/error.h"
#include "base/text.h"
#include "ops/dimensions/tensor.h"
#include "ops/read/pipes.h"

#include <math.h>

enum core { CORE_OTHER, CORE_CUBE, CORE_VECTOR, CORE_CPU, CORE_COMMUNICATION };

enum { ID_UNKNOWN = -1 };

/* Its strings are borrowed. A number that is unknown is NaN. */
struct call {
    uint64_t line;
    const char *type, *name;
    const char *start; /* as written, since a double cannot hold it; NULL if unknown */
    bool type_from_name;
    enum core core;
    int64_t device, blocks, step, stream;
    struct tensor_list inputs, outputs;
    double duration; /* in microseconds */
    double ratios[PIPE_COUNT];
    double core_times[SIDE_COUNT]; /* what the ratios are shares of */

    bool is_summary; /* then `duration` is the total of `count` calls */
    double count, shortest, longest;

    /* What is wrong with the row, for a message; or NULL. */
    const char *left_out; /* the row is not counted */
    const char *damage;   /* the row is still counted */
    const char *impossible_counter;
};

typedef bool call_fn(void *context, const struct call *call, struct error *err);

/* Holds the strings that a call borrows. A zeroed one is empty. */
struct call_texts {
    struct text type, input_shapes, output_shapes, counter;
};

/* As the profiler wrote them; "" where it wrote nothing. */
struct call_labels {
    const char *name, *type, *core;
    struct tensor_list inputs, outputs;
};

void call_identify(struct call *call, struct call_labels labels, struct call_texts *texts);
void call_mark_counter(struct call *call, const char *name, double counter,
                       struct call_texts *texts);

/* Gives `counter` if it is from 0 to `full`. Otherwise NaN, and the call is marked. */
static inline double call_check_counter(struct call *call, const char *name, double counter,
                                        double full, struct call_texts *texts)
{
    if (!(counter < 0 || counter > full * COUNTER_SLACK))
        return counter;
    call_mark_counter(call, name, counter, texts);
    return NAN;
}

/* Drops the ratios of a core that counted far more time than the call took. */
void call_check_core_times(struct call *call, bool has_one_core, struct call_texts *texts);
void call_texts_free(struct call_texts *texts);

/* A spreadsheet rounds a start time to something like 1.73641E+15, which many calls share. */
bool call_has_exact_start(const struct call *call);
/* ID_UNKNOWN unless it is exact. */
int64_t call_start_nanoseconds(const struct call *call);

#endif
