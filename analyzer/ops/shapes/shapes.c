#include "ops/shapes/shapes.h"

#include "base/number.h"
#include "ops/section/sections.h"
#include "ops/shapes/page_rewrite.h"
#include "ops/shapes/shape_rows.h"

#include <stdlib.h>
#include <strings.h>

enum { TYPES_NAMED = 12 };

static bool is_asked_for(const struct op_type *type, const char *asked)
{
    if (type->rule && (strcasecmp(asked, "all") == 0 || strcasecmp(asked, type->rule->family) == 0))
        return true;
    return strcasecmp(asked, type->name) == 0;
}

static bool *choose_types(const struct profile *profile, const struct strings *asked)
{
    bool *chosen = mem_alloc(profile->type_count, sizeof *chosen);
    for (size_t i = 0; i < profile->type_count; i++)
        for (size_t k = 0; k < asked->count; k++)
            chosen[i] |= is_asked_for(&profile->types[i], asked->items[k]);
    return chosen;
}

static bool is_chosen(const struct shape_selection *selection, const struct op_type *type)
{
    return selection->chosen[type - selection->profile->types];
}

static bool add_to_table(void *context, const struct value *cells, struct error *err)
{
    struct table *table = context;
    (void)err;
    table_add_row(table, NULL, cells, table->column_count);
    return true;
}

static bool list_calls(struct report *report, const struct row_source *rows, struct error *err)
{
    struct table *table =
        report_add_table(report, rows->name, "Calls", rows->columns, rows->column_count);
    table->preview_rows = 0;
    return rows->produce(rows->context, add_to_table, table, err);
}

static void explain_no_calls(struct report *report, const struct pivot *pivot, const char *asked)
{
    struct strings types = {0};
    for (size_t i = 0; i < pivot->profile->type_count; i++)
        strings_add(&types, pivot->types[i].type->name);
    char *names = strings_summary(&types, TYPES_NAMED);
    report_set_headline(
        report,
        "No call matches --op %s. It takes matmul, rmsnorm, fia, flash, conv, all, or a type: %s.",
        asked, names);
    free(names);
    strings_free(&types);
}

static void summarise(struct report *report, const struct pivot *pivot,
                      const struct shapes_settings *settings, struct shape_counts counts)
{
    char *asked = strings_summary(&settings->operators, TYPES_NAMED);
    report_set_title(report, "Shapes of %s in %s", asked, settings->path);
    if (counts.calls)
        report_set_headline(report,
                            "Found the dimensions of %s of the %s call%s chosen by --op %s.",
                            number_grouped(counts.calls - counts.unresolved).text,
                            number_grouped(counts.calls).text, plural(counts.calls), asked);
    else
        explain_no_calls(report, pivot, asked);
    report_set_fact(report, "calls", NULL, value_count(counts.calls));
    report_set_fact(report, "errors", NULL, value_count(counts.unresolved));
    report_set_fact(report, "assumed", NULL, value_count(counts.assumed));
    if (counts.assumed)
        report_add_note(
            report,
            "Dimensions are marked as assumed where the shapes allow another reading: a product "
            "with no recorded output, or attention or a convolution whose layout is not recorded.");
    free(asked);
}

static bool rewrite_page(struct report *report, const char *path, const struct pivot *pivot,
                         const struct shape_selection *selection, struct error *err)
{
    struct index types = {0}, shapes = {0};
    struct strings replacements = {0};
    for (size_t i = 0; i < pivot->group_count; i++) {
        const struct shape_group *group = &pivot->groups[i];
        struct shape_figures figures;
        index_add(&types, group->type->name);
        shape_figures_find(pivot->profile, group, &figures);
        char *name = shape_group_name(group);
        if (is_chosen(selection, group->type) && figures.readings.count &&
            index_add(&shapes, name) == replacements.count)
            strings_adopt(&replacements, shape_figures_describe(&figures));
        free(name);
        shape_figures_free(&figures);
    }
    size_t changed = 0;
    bool ok =
        page_rewrite(path, &(struct page_changes){&types, &shapes, &replacements}, &changed, err);
    report_set_fact(report, "cells_rewritten", "Cells rewritten", value_count(changed));
    if (!changed)
        report_add_note(report,
                        "%s is unchanged: its shapes are rewritten already, or none stands under "
                        "the name of one of these operators.",
                        path);
    index_free(&types);
    index_free(&shapes);
    strings_free(&replacements);
    return ok;
}

static bool deliver(const struct shapes_settings *settings, const struct pivot *pivot,
                    const struct shape_selection *selection, struct report *report,
                    struct error *err)
{
    struct row_source rows = shape_rows(selection);
    if (settings->lists_calls && !list_calls(report, &rows, err))
        return false;
    struct shape_counts counts = section_distinct_shapes(report, pivot, selection->chosen);
    summarise(report, pivot, settings, counts);
    section_inputs(report, pivot->profile);
    section_shape_conflicts(report, pivot->profile, selection->chosen);
    if (settings->output && !row_file_save(settings->output, &rows, err))
        return false;
    if (settings->output)
        progress_say(settings->progress, "Wrote %s row%s to %s", number_grouped(counts.calls).text,
                     plural(counts.calls), settings->output);
    return !settings->html_file || rewrite_page(report, settings->html_file, pivot, selection, err);
}

bool shapes_analyse(const struct shapes_settings *settings, struct report *report,
                    struct error *err)
{
    struct profile_request request = {
        .sources = {.path = settings->path, .for_shapes = true, .patterns = &settings->patterns},
        .logs_calls = settings->lists_calls || settings->output,
        .jobs = settings->jobs,
        .progress = settings->progress,
    };
    if (settings->output && !row_file_check_name(settings->output, err))
        return false;
    struct profile *profile = profile_load(&request, err);
    if (!profile)
        return false;
    struct pivot pivot;
    pivot_build(&pivot, profile, 0);
    bool *chosen = choose_types(profile, &settings->operators);
    bool ok = deliver(settings, &pivot, &(struct shape_selection){profile, chosen}, report, err);
    free(chosen);
    pivot_free(&pivot);
    profile_free(profile);
    return ok;
}
