#include "simulate/harness/hidden_guards.h"

#include "base/os/path.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NESTING = 64, LONGEST_GUARD = 80 };

struct scan {
    const struct testbench *bench;
    const struct source_file *file;
    size_t instance;
    bool is_fifo; /* or else one that holds it */
    struct depth_setting *setting;
};

/* A proof's assertions stop no simulation, so its macro counts as defined. */
static bool is_defined(const struct scan *scan, const struct token *macro)
{
    static const char *const always[] = {"VERILATOR", "verilator", "FLOWGAUGE", "FORMAL", NULL};
    struct strings given = {0};
    bool is = token_is_among(macro, always);
    config_list(scan->bench->config, (struct config_query){.section = "design"}, "defines", &given);
    for (size_t i = 0; i < given.count; i++)
        is |= strcspn(given.items[i], "=") == macro->length &&
              memcmp(given.items[i], macro->start, macro->length) == 0;
    strings_free(&given);
    return is;
}

/* Above the FIFO, a module may have the depths of others too. */
static bool is_depth(const struct scan *scan, const struct token *token)
{
    const struct netlist *netlist = &scan->bench->netlist;
    const struct origin *origin = &scan->setting->origin;
    char *name = token_text(token);
    bool may_be =
             scan->is_fifo || (!netlist_find_parameter(netlist, scan->instance, origin->name) &&
                               netlist_find_parameter(netlist, scan->instance, name)->value ==
                                   (int64_t)origin->value),
         is = strcmp(name, origin->name) == 0 || (may_be && origin_name_suggests_depth(name));
    free(name);
    return is;
}

/* Whether it is known at elaboration, and so is no check of the running design. */
static bool is_of_parameters(const struct scan *scan, const struct token *open,
                             const struct token *end)
{
    bool is = true;
    for (const struct token *token = open; is && token < end; token++) {
        char *name = token_text(token);
        is = token->kind != TOKEN_NAME || name[0] == '$' ||
             netlist_find_parameter(&scan->bench->netlist, scan->instance, name);
        free(name);
    }
    return is;
}

/* The value as written is legal, so it shows which side of `NAME < 8` is. False if the comparison
 * is of another form, or not of the setting's own number. */
static bool narrow(const struct scan *scan, const struct token *name)
{
    static const char *const starts[] = {"(", "&&", "||", "&", "|", NULL}, *const ends[] = {
                                                                               ")", "&&", "||",
                                                                               "&", "|",  NULL};
    struct depth_setting *setting = scan->setting;
    const struct token *number = name + 1;
    while (number->kind == TOKEN_SYMBOL && strchr("<>=!", number->start[0]))
        number++;
    uint64_t bound, most;
    if (number == name + 1 || !token_number(number, &bound, &most) ||
        !token_is_among(name - 1, starts) || !token_is_among(number + 1, ends))
        return false;
    bool is_ordering = strchr("<>", name[1].start[0]),
         has_equals = number[-1].start[number[-1].length - 1] == '=';
    uint64_t first_above = bound + (!is_ordering || (name[1].start[0] == '<') == has_equals);
    char *text = token_text(name);
    bool is_own = netlist_find_parameter(&scan->bench->netlist, scan->instance, text)->value ==
                  (int64_t)setting->written;
    free(text);
    if (first_above <= 1 || !is_own || (!is_ordering && bound == setting->written))
        return first_above <= 1;
    if (setting->written >= first_above)
        setting->ladder.least = MAX(setting->ladder.least, first_above);
    else
        setting->ladder.most = MIN(setting->ladder.most, first_above - 1 - !is_ordering);
    return true;
}

/* `stop` ends a simulation, or is an assertion. */
static void apply_guard(const struct scan *scan, const struct token *stop)
{
    const struct token *test = stop;
    while (test->kind && stop - test < LONGEST_GUARD && !token_is(test, "if") &&
           !token_is(test, "assert"))
        test--;
    if (!test->kind || !token_is(test + 1, "(") ||
        !is_of_parameters(scan, test + 1, token_skip(test + 1)))
        return;
    struct depth_setting *setting = scan->setting;
    for (const struct token *token = test + 1, *end = token_skip(token);
         token < end && !setting->why_left; token++)
        if (token->kind == TOKEN_NAME && token->start[0] != '$' && is_depth(scan, token) &&
            !narrow(scan, token))
            setting_leave_as_written(
                setting,
                mem_format("The check at %s:%" PRIu32
                           " is in an `ifdef branch that Verilator skips, so no run shows "
                           "which values it allows. List them, as with 'values = pow2 2..%" PRIu64
                           "' under [parameter %s].",
                           path_name(scan->file->path), test->line, setting->written,
                           setting->origin.name));
}

static void scan_file(const struct scan *scan)
{
    static const char *const stops[] = {"$fatal", "$error", "$finish", "$stop", "assert", NULL};
    bool is_skipped[MOST_NESTING + 1] = {0}, was_taken[MOST_NESTING + 1] = {0};
    size_t depth = 0;
    for (const struct token *token = scan->file->tokens + 1; token->kind; token++) {
        bool opens = token_is(token, "`ifdef") || token_is(token, "`ifndef");
        if (opens && depth < MOST_NESTING)
            was_taken[++depth] = false;
        if (depth && (opens || token_is(token, "`elsif") || token_is(token, "`else"))) {
            bool holds = token_is(token, "`else") ||
                         is_defined(scan, token + 1) != token_is(token, "`ifndef");
            is_skipped[depth] = is_skipped[depth - 1] || was_taken[depth] || !holds;
            was_taken[depth] |= holds;
        }
        depth -= depth && token_is(token, "`endif");
        if (is_skipped[depth] && token_is_among(token, stops))
            apply_guard(scan, token);
    }
}

void setting_apply_hidden_guards(struct harness *harness, struct depth_setting *setting)
{
    const struct netlist *netlist = &harness->bench->netlist;
    for (size_t i = 0; i < setting->fifo_count; i++) {
        const struct bench_gauge *gauge = &harness->bench->gauges[setting->fifos[i].number];
        for (size_t instance = gauge->ports ? gauge->instance : INDEX_NONE; instance != INDEX_NONE;
             instance = netlist->instances[instance].parent) {
            const char *path = netlist->modules[netlist->instances[instance].module].place.file;
            scan_file(&(struct scan){harness->bench, source_files_get(&harness->files, path),
                                     instance, instance == gauge->instance, setting});
        }
    }
}
