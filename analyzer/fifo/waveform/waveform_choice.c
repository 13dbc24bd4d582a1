#include "fifo/waveform/waveform_choice.h"

#include "fifo/vcd/waveform_scopes.h"

#include <stdlib.h>
#include <string.h>

struct chooser {
    const struct graph *graph;
    const struct target *targets;
    const struct sampled *results;
    enum choice *choices;
    size_t count;
};

static bool claims_to_be_fifo(const struct target *target)
{
    return target->is_mapped || scope_is_named_fifo(target->scope);
}

/* One that drops words gives the first ones right, and ends with more in than out. */
static bool changes_words(const struct target *target, const struct sampled *result)
{
    const struct fifo *fifo = result->fifo;
    return result->starts_wrong ||
           (target->out_data.width && target->in_data.width != target->out_data.width) ||
           (!fifo->stats.final_occupancy && fifo->seen.wrong_words > fifo->stats.words_out / 2);
}

static bool is_candidate(const struct chooser *chooser, size_t i)
{
    return chooser->choices[i] == CHOICE_KEPT && chooser->targets[i].kind == TARGET_FIFO;
}

static uint64_t count_faults(const struct fifo *fifo)
{
    return fifo->seen.obstacle ? UINT64_MAX - (fifo->seen.obstacle != OBSTACLE_UNEVEN_CLOCK)
                               : fifo->seen.wrong_words + fifo->stats.final_occupancy;
}

/* The readings of one scope are neighbours, and the plainest is the first. */
static void choose_readings(struct chooser *chooser)
{
    for (size_t i = 1, best = 0; i < chooser->count; i++) {
        if (!is_candidate(chooser, best) || !is_candidate(chooser, i) ||
            strcmp(chooser->targets[best].scope, chooser->targets[i].scope) != 0) {
            best = i;
            continue;
        }
        bool is_better =
            count_faults(chooser->results[i].fifo) < count_faults(chooser->results[best].fifo);
        chooser->choices[is_better ? best : i] = CHOICE_REPEATS;
        best = is_better ? i : best;
    }
}

static bool is_unit_of(const struct graph *graph, const struct target *target)
{
    const char *name = scope_last_part(target->scope);
    return index_find(&graph->unit_names, name) != INDEX_NONE && !graph_find_link(graph, name);
}

static enum choice judge_alone(const struct chooser *chooser, size_t i)
{
    const struct target *target = &chooser->targets[i];
    const struct sampled *result = &chooser->results[i];
    const struct fifo *fifo = result->fifo;
    if (fifo->seen.obstacle)
        return CHOICE_OBSTACLE;
    if (target->is_guess && !target->is_mapped && fifo->seen.wrong_words)
        return CHOICE_WRONG_GUESS;
    if (claims_to_be_fifo(target))
        return CHOICE_KEPT;
    if (changes_words(target, result))
        return CHOICE_CHANGES_WORDS;
    if (is_unit_of(chooser->graph, target))
        return CHOICE_IN_GRAPH;
    bool shows_nothing = result->edges && !result->signature && !result->skipped_cycles &&
                         !graph_find_link(chooser->graph, scope_last_part(target->scope)) &&
                         !graph_find_link(chooser->graph, scope_below_top(target->scope));
    return shows_nothing ? CHOICE_UNUSED : CHOICE_KEPT;
}

static void choose_between(struct chooser *chooser, size_t outer, size_t inner)
{
    const struct target *around = &chooser->targets[outer], *within = &chooser->targets[inner];
    bool is_same = chooser->results[outer].signature == chooser->results[inner].signature;
    if (!claims_to_be_fifo(around))
        chooser->choices[outer] = is_same ? CHOICE_REPEATS : CHOICE_HOLDS_FIFOS;
    else if (is_same)
        chooser->choices[within->is_mapped ? outer : inner] = CHOICE_REPEATS;
}

static void unwrap(struct chooser *chooser)
{
    struct index scopes = {0};
    size_t *target_of = mem_alloc(chooser->count, sizeof *target_of);
    for (size_t i = 0; i < chooser->count; i++)
        if (is_candidate(chooser, i))
            target_of[index_add(&scopes, chooser->targets[i].scope)] = i;
    for (size_t i = 0; i < scopes.count; i++) {
        char *scope = mem_strdup(scopes.keys[i].bytes);
        while (scope_go_up(scope)) {
            size_t outer = index_find(&scopes, scope);
            if (outer != INDEX_NONE && is_candidate(chooser, target_of[outer]))
                choose_between(chooser, target_of[outer], target_of[i]);
        }
        free(scope);
    }
    /* Verilator gives the top's ports a scope of their own, beside it. */
    size_t ports = index_find(&scopes, "$rootio");
    if (ports != INDEX_NONE && scopes.count > 1 && !chooser->targets[target_of[ports]].is_mapped)
        chooser->choices[target_of[ports]] = CHOICE_REPEATS;
    free(target_of);
    index_free(&scopes);
}

void waveform_choose(const struct targets *targets, const struct sampled *results,
                     const struct graph *graph, enum choice *choices)
{
    struct chooser chooser = {graph, targets->items, results, choices, targets->count};
    for (size_t i = 0; i < targets->count; i++)
        choices[i] = CHOICE_KEPT;
    choose_readings(&chooser);
    for (size_t i = 0; i < targets->count; i++)
        if (is_candidate(&chooser, i))
            choices[i] = judge_alone(&chooser, i);
    unwrap(&chooser);
}

#define MAP_INCLUDES_IT "; a [fifo SCOPE] section in --map includes it"

const char *choice_reason(enum choice choice, const struct sampled *result)
{
    switch (choice) {
    case CHOICE_OBSTACLE:
        return obstacle_reason(result->fifo->seen.obstacle);
    case CHOICE_CHANGES_WORDS:
        return "it changes its words, as a unit does" MAP_INCLUDES_IT;
    case CHOICE_HOLDS_FIFOS:
        return "it holds other FIFOs" MAP_INCLUDES_IT;
    case CHOICE_UNUSED:
        return "no word passed it, so nothing shows that it is a FIFO" MAP_INCLUDES_IT;
    case CHOICE_IN_GRAPH:
        return "it is a unit of the graph";
    case CHOICE_WRONG_GUESS:
        return "it has several inputs or outputs; if it is a FIFO, name its in_valid and out_valid";
    default:
        return NULL;
    }
}
