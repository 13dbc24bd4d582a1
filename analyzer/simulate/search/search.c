/* Drives a search, and runs on spare threads the trials that it is likeliest to want. */
#include "simulate/search/search_state.h"

#include "base/index.h"
#include "base/memory.h"
#include "base/os/parallel.h"

#include <stdlib.h>
#include <string.h>

struct driver {
    const struct search_space *space;
    const struct search_evaluator *evaluator;
    struct search_result *result;
    struct index path; /* the trials that the search has had, by a hash of their values */
    bool is_waiting, is_stopped;
    struct index batch;
};

static size_t size_of_values(const struct driver *driver)
{
    return driver->space->count * sizeof(uint64_t);
}

static void keep_if_cheaper(const struct driver *driver, uint64_t **best, const uint64_t *values)
{
    if (*best && search_cost(driver->space, *best) <= search_cost(driver->space, values))
        return;
    free(*best);
    *best = mem_duplicate(values, driver->space->count, sizeof *values);
}

static void note_pass(struct driver *driver, const uint64_t *values, const uint64_t *peaks)
{
    const struct search_space *space = driver->space;
    bool is_bounded = true;
    for (size_t i = 0; i < space->count; i++)
        is_bounded &= values[i] || space->variables[i].is_fixed;
    if (is_bounded)
        keep_if_cheaper(driver, &driver->result->tried, values);
    uint64_t *tightened = mem_duplicate(values, space->count, sizeof *values);
    search_tighten(space, tightened, peaks);
    keep_if_cheaper(driver, &driver->result->values, tightened);
    free(tightened);
}

/* After the first trial that is not known, the step only has to end. */
static struct search_outcome ask_on_path(void *context, struct search_trial trial, double chance)
{
    struct driver *driver = context;
    const struct search_evaluator *evaluator = driver->evaluator;
    struct search_outcome outcome = {0};
    (void)chance;
    if (driver->is_waiting)
        return outcome;
    uint64_t hash = hash_bytes(trial.values, size_of_values(driver), 0);
    bool is_known = evaluator->look_up(evaluator->context, trial, &outcome);
    hash += trial.may_give_up && !outcome.peaks; /* A whole trial of those is another run. */
    bool is_new = index_find_bytes(&driver->path, &hash, sizeof hash) == INDEX_NONE;
    driver->is_stopped = is_new && !evaluator->may_try(evaluator->context, driver->result->values,
                                                       driver->path.count, is_known);
    driver->is_waiting = driver->is_stopped || !is_known;
    if (driver->is_waiting)
        return (struct search_outcome){0};
    index_add_bytes(&driver->path, &hash, sizeof hash);
    if (is_new && outcome.has_passed)
        note_pass(driver, trial.values, outcome.peaks);
    return outcome;
}

/* One way in which the trials that are not known yet may go. */
struct future {
    struct search search; /* at the start of a step */
    char *guesses;        /* for the unknown trials from there: 'p' for a pass, or 'f' */
    double chance;
};

struct lookahead {
    struct driver *driver;
    const char *guesses; /* those that are left */
    bool has_found;      /* a trial for which there was none, */
    double chance;       /* and that of its passing */
};

static struct search_outcome ask_ahead(void *context, struct search_trial trial, double chance)
{
    struct lookahead *lookahead = context;
    const struct search_evaluator *evaluator = lookahead->driver->evaluator;
    struct search_outcome outcome = {0};
    if (lookahead->has_found || evaluator->look_up(evaluator->context, trial, &outcome))
        return outcome;
    if (*lookahead->guesses)
        return (struct search_outcome){.has_passed = *lookahead->guesses++ == 'p'};
    search_add_to_batch(&lookahead->driver->batch, lookahead->driver->space, trial);
    lookahead->has_found = true;
    lookahead->chance = chance;
    return (struct search_outcome){0};
}

/* Takes the future up to the step that needs a new trial, and adds that trial to the batch. */
static struct lookahead look_ahead(struct driver *driver, struct future *future)
{
    struct lookahead lookahead = {driver, future->guesses, false, 0};
    while (!lookahead.has_found && future->search.stage < SEARCH_DONE) {
        struct search ahead;
        search_copy(&ahead, &future->search);
        ahead.ask = ask_ahead;
        ahead.context = &lookahead;
        search_take_step(&ahead);
        search_close(lookahead.has_found ? &ahead : &future->search);
        if (lookahead.has_found)
            break;
        future->search = ahead;
        memmove(future->guesses, lookahead.guesses, strlen(lookahead.guesses) + 1);
        lookahead.guesses = future->guesses;
    }
    return lookahead;
}

static struct future branch(const struct future *from, const char *guess, double chance)
{
    struct future future = {.guesses = mem_format("%s%s", from->guesses, guess),
                            .chance = from->chance * chance};
    search_copy(&future.search, &from->search);
    return future;
}

static void future_free(struct future *future)
{
    search_close(&future->search);
    free(future->guesses);
}

static void plan_batch(struct driver *driver, const struct search *search)
{
    const double least_chance = 0.02;
    struct future *futures = NULL;
    size_t count = 0;
    *ARRAY_PUSH(futures, count) = branch(&(struct future){*search, "", 1}, "", 1);
    while (driver->batch.count < MAX(driver->evaluator->jobs, 1)) {
        size_t likeliest = 0;
        for (size_t i = 1; i < count; i++)
            likeliest = futures[i].chance > futures[likeliest].chance ? i : likeliest;
        if (futures[likeliest].chance < least_chance)
            break;
        struct lookahead lookahead = look_ahead(driver, &futures[likeliest]);
        struct future parent = futures[likeliest];
        futures[likeliest].chance = 0;
        if (lookahead.has_found) {
            *ARRAY_PUSH(futures, count) = branch(&parent, "f", 1 - lookahead.chance);
            *ARRAY_PUSH(futures, count) = branch(&parent, "p", lookahead.chance);
        }
    }
    for (size_t i = 0; i < count; i++)
        future_free(&futures[i]);
    free(futures);
}

/* A key is whether it may give up, and then its values. */
void search_add_to_batch(struct index *batch, const struct search_space *space,
                         struct search_trial trial)
{
    uint64_t *key = mem_alloc(1 + space->count, sizeof *key);
    key[0] = trial.may_give_up;
    memcpy(key + 1, trial.values, space->count * sizeof *key);
    index_add_bytes(batch, key, (1 + space->count) * sizeof *key);
    free(key);
}

struct batch {
    const struct search_evaluator *evaluator;
    const struct index *trials;
};

static bool evaluate_trial(void *context, size_t number, struct error *err)
{
    const struct batch *batch = context;
    const uint64_t *key = (const void *)batch->trials->keys[number].bytes;
    return batch->evaluator->evaluate(batch->evaluator->context,
                                      (struct search_trial){key + 1, key[0]}, err);
}

bool search_evaluate(const struct search_evaluator *evaluator, struct index *batch,
                     struct error *err)
{
    bool ok = parallel_run(batch->count, evaluator->jobs, evaluate_trial,
                           &(struct batch){evaluator, batch}, err);
    index_free(batch);
    *batch = (struct index){0};
    return ok;
}

static bool run_batch(struct driver *driver, const struct search *search, struct error *err)
{
    const struct search_evaluator *evaluator = driver->evaluator;
    evaluator->show_progress(evaluator->context, driver->result->values, driver->path.count,
                             search_trials_left(search));
    plan_batch(driver, search);
    return search_evaluate(evaluator, &driver->batch, err);
}

/* False, with the search as it was, if the step needs a trial that it cannot have yet. */
static bool advance(struct driver *driver, struct search *search)
{
    struct search next;
    search_copy(&next, search);
    next.ask = ask_on_path;
    next.context = driver;
    driver->is_waiting = false;
    search_take_step(&next);
    search_close(driver->is_waiting ? &next : search);
    if (!driver->is_waiting)
        *search = next;
    return !driver->is_waiting;
}

bool search_run(const struct search_space *space, const struct search_plan *plan,
                const struct search_evaluator *evaluator, struct search_result *result,
                struct error *err)
{
    struct driver driver = {space, evaluator, .result = result};
    struct search search;
    bool ok = true;
    *result = (struct search_result){0};
    note_pass(&driver, plan->start, plan->outcome.peaks);
    search_open(&search, space, plan);
    while (search.stage < SEARCH_DONE) {
        if (advance(&driver, &search))
            continue;
        if (!ok || driver.is_stopped)
            break; /* only now, so that the trials that did finish count */
        ok = run_batch(&driver, &search, err);
    }
    result->stage = search.stage;
    result->trials = driver.path.count;
    if (search.stage == SEARCH_DONE)
        memcpy(result->values, search.values, size_of_values(&driver));
    search_close(&search);
    index_free(&driver.path);
    return ok;
}

void search_result_free(struct search_result *result)
{
    free(result->values);
    free(result->tried);
    *result = (struct search_result){0};
}
