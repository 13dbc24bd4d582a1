/* Drives a search, and runs trials ahead of it on spare threads. */
#include "simulate/minimize/search.h"

#include "base/index.h"
#include "base/os/parallel.h"

#include <stdlib.h>

struct batch {
    const struct search_evaluator *evaluator;
    struct index trials; /* each key is a set of depths */
};

static bool evaluate_trial(void *context, size_t number, struct error *err)
{
    const struct batch *batch = context;
    const void *depths = batch->trials.keys[number].bytes;
    return batch->evaluator->evaluate(batch->evaluator->context, depths, err);
}

/* The next trial, and those that the search would want if each failed. Only a failure can be played
 * out in advance, since a pass brings new peaks. */
static void plan_batch(struct batch *batch, const struct search *search, size_t jobs,
                       uint64_t *depths)
{
    struct search ahead;
    search_copy(&ahead, search);
    while (batch->trials.count < jobs && search_next(&ahead, depths)) {
        const uint64_t *peaks = NULL;
        if (!batch->evaluator->look_up(batch->evaluator->context, depths, &peaks)) {
            index_add_bytes(&batch->trials, depths, search->count * sizeof *depths);
            if (search_expects_pass(&ahead))
                break;
        }
        search_learn(&ahead, peaks);
    }
    search_free(&ahead);
}

bool search_run(struct search *search, const struct search_evaluator *evaluator, size_t jobs,
                struct error *err)
{
    uint64_t *depths = mem_alloc(search->count, sizeof *depths);
    bool ok = true;
    while (search_next(search, depths)) {
        const uint64_t *peaks = NULL;
        if (evaluator->look_up(evaluator->context, depths, &peaks)) {
            search_learn(search, peaks);
            continue;
        }
        if (!ok)
            break; /* only now, so that the trials that did finish count */
        evaluator->show_progress(evaluator->context, search);
        struct batch batch = {evaluator, {0}};
        plan_batch(&batch, search, jobs, depths);
        ok = parallel_run(batch.trials.count, jobs, evaluate_trial, &batch, err);
        index_free(&batch.trials);
    }
    free(depths);
    return ok;
}
