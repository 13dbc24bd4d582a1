#include "fifo/waveform/waveform_left_out.h"

#include "fifo/vcd/waveform_scopes.h"

#include <stdlib.h>

enum { SCOPES_LISTED = 50 };

static bool is_part_of_any(const struct index *fifos, const char *scope)
{
    char *around = mem_strdup(scope);
    bool is_part = false;
    while (!is_part && scope_go_up(around))
        is_part = index_find(fifos, around) != INDEX_NONE;
    free(around);
    return is_part;
}

/* The scopes around the targets, which have the wires to their ports. */
static void list_holders(const struct targets *targets, struct index *holders)
{
    for (size_t i = 0; i < targets->count; i++) {
        char *scope = mem_strdup(targets->items[i].scope);
        while (targets->items[i].kind != TARGET_STREAM && scope_go_up(scope))
            index_add(holders, scope);
        free(scope);
    }
}

void left_out_describe(const struct targets *targets, const enum choice *choices,
                       struct strings *sentences)
{
    struct index measured = {0}, holders = {0}, reasons = {0};
    struct strings *scopes = mem_alloc(targets->left_out_count, sizeof *scopes);
    for (size_t i = 0; i < targets->count; i++)
        if (choices[i] == CHOICE_KEPT && targets->items[i].kind == TARGET_FIFO)
            index_add(&measured, targets->items[i].scope);
    list_holders(targets, &holders);
    for (size_t i = 0; i < targets->left_out_count; i++) {
        const struct left_out *left = &targets->left_out[i];
        if (!is_part_of_any(&measured, left->scope) &&
            !(left->is_by_names && index_find(&holders, left->scope) != INDEX_NONE))
            strings_add(&scopes[index_add(&reasons, left->reason)], scope_below_top(left->scope));
    }
    for (size_t i = 0; i < reasons.count; i++) {
        char *list = strings_summary(&scopes[i], SCOPES_LISTED);
        strings_adopt(sentences,
                      mem_format("Left out %s%s: %s.", scopes[i].count > 1 ? "each of " : "", list,
                                 reasons.keys[i].bytes));
        free(list);
        strings_free(&scopes[i]);
    }
    free(scopes);
    index_free(&reasons);
    index_free(&holders);
    index_free(&measured);
}
