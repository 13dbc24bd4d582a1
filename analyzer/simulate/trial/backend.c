#include "simulate/trial/backend.h"

#include <stdlib.h>

void backend_free(struct backend *backend)
{
    free(backend->streams);
    free(backend->is_repeat);
    free(backend->guess);
    free(backend->guess_cause);
    free(backend->guess_remedy);
    free(backend->flags);
    strings_free(&backend->stimuli);
    strings_free(&backend->pauses);
    traffic_list_free(&backend->traffic);
}

bool problem_run(const struct problem *problem, const struct trial *trial, struct outcome *outcome,
                 struct error *err)
{
    const struct backend *backend = problem->backend;
    *outcome =
        (struct outcome){.levels = mem_alloc(problem->design->fifo_count, sizeof *outcome->levels),
                         .streams = mem_alloc(backend->stream_count, sizeof *outcome->streams)};
    return backend->run(backend->self, trial, outcome, err);
}

void problem_forget(const struct problem *problem, struct outcome *outcome)
{
    if (outcome->detail)
        problem->backend->forget(problem->backend->self, outcome->detail);
    frames_free(&outcome->frames);
    free(outcome->levels);
    free(outcome->streams);
    free(outcome->spans);
    free(outcome->complaint);
    *outcome = (struct outcome){0};
}

struct effort problem_effort(const struct problem *problem)
{
    return problem->backend->effort(problem->backend->self);
}

double problem_cost(const struct problem *problem, size_t setting, uint64_t value)
{
    const struct depth_setting *own = &problem->design->settings[setting];
    double cost = 0;
    for (size_t i = 0; value && i < own->fifo_count; i++) {
        struct sized_fifo sized = design_size_fifo(problem->design, own, &own->fifos[i], value);
        cost += goal_cost(&problem->goal, &sized);
    }
    return cost;
}
