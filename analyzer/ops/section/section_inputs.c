#include "base/number.h"
#include "base/os/path.h"
#include "ops/section/sections.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FILES_NAMED = 4 };

static void report_flaw(struct report *report, const struct profile *profile,
                        const struct flaw *flaw)
{
    const struct source *source = &profile->sources.files[flaw->source];
    const char *file = source->shown;
    struct text where = {0};
    text_format(&where, "%s %" PRIu64, source->kind == SOURCE_DATABASE ? "Call" : "Line",
                flaw->first_line);
    if (flaw->count > 1)
        text_format(&where, ", the first of %s such rows,", number_grouped(flaw->count).text);
    if (flaw->kind == FLAW_LEFT_OUT)
        report_add_finding(
            report, "damaged_row", SEVERITY_WARNING, file,
            "%s is left out of every figure: %s. If it was a call, export the profile again.",
            where.data, flaw->first);
    else if (flaw->kind == FLAW_DAMAGED)
        report_add_finding(report, "damaged_row", SEVERITY_WARNING, file,
                           "%s is counted, but %s. Export the profile again to fix it.", where.data,
                           flaw->first);
    else if (flaw->kind == FLAW_COUNTER)
        report_add_finding(report, "impossible_counter", SEVERITY_WARNING, file,
                           "%s has a counter that cannot be right: %s. Such values are left out of "
                           "the means, while the durations count. Profile again to get them.",
                           where.data, flaw->first);
    else
        report_add_finding(report, "statistic_mismatch", SEVERITY_WARNING, file,
                           "The profiler's totals differ: %s. The report uses the calls. Check "
                           "that no slice is missing or cut short.",
                           flaw->first);
    text_free(&where);
}

static void report_missing_slice(struct report *report, const struct sources *sources,
                                 const struct source *leader)
{
    int64_t count = 0, last = 0;
    for (size_t i = 0; i < sources->file_count; i++) {
        const struct source *source = &sources->files[i];
        if (&sources->files[source->leader] == leader && !source->skipped) {
            count++;
            last = MAX(last, source->slice);
        }
    }
    if (last - MIN(leader->slice, 1) + 1 > count)
        report_add_finding(report, "unreadable_file", SEVERITY_WARNING, leader->shown,
                           "Its slices are numbered up to %" PRId64 ", but only %" PRId64
                           " of them could be read, so calls are missing. Copy the rest.",
                           last, count);
}

static void add_files(struct report *report, const struct sources *sources)
{
    static const struct column columns[] = {
        {.name = "file"}, {.name = "kind"}, {.name = "used"}, {.name = "rows"}, {.name = "remark"},
    };
    struct table *table = REPORT_ADD_TABLE(report, "files", "Files", columns, 0);
    struct strings used = {0}, skipped = {0};
    for (size_t i = 0; i < sources->file_count; i++) {
        const struct source *source = &sources->files[i];
        const char *remark = source->only_checked ? "only to check the totals" : source->skipped;
        TABLE_ADD_ROW(table, source->shown, value_text(source->shown),
                      value_text(source_kind_name(source->kind)), value_bool(!remark),
                      value_if(source->rows > 0, value_count(source->rows)), value_text(remark));
        if (!source->only_checked)
            strings_add(remark ? &skipped : &used, source->shown);
        if (source->unreadable)
            report_add_finding(report, "unreadable_file", SEVERITY_WARNING, source->shown,
                               "The report leaves this file out. %s.", source->skipped);
        if (source->doubt && !source->skipped)
            report_add_finding(report, "ambiguous_number", SEVERITY_WARNING, source->shown,
                               "Such numbers are read as decimals. %s.", source->doubt);
        if (!remark && source->slice != ID_UNKNOWN && source->leader == i &&
            path_is_folder(sources->request.path))
            report_missing_slice(report, sources, source);
    }
    char *names = strings_summary(&used, FILES_NAMED);
    report_set_fact(report, "files_used", "Files used", value_text(names));
    if (skipped.count)
        report_add_note(report,
                        "%zu other file%s not used, such as a second copy of the same calls; "
                        "--table files says why.",
                        skipped.count, skipped.count == 1 ? " is" : "s are");
    free(names);
    strings_free(&used);
    strings_free(&skipped);
}

void section_inputs(struct report *report, const struct profile *profile)
{
    add_files(report, &profile->sources);
    for (size_t i = 0; i < profile->flaw_count; i++)
        report_flaw(report, profile, &profile->flaws[i]);
    if (profile->repeated_communication)
        report_add_note(
            report,
            "%s communication row%s with the start and type of an earlier one counted only once.",
            number_grouped(profile->repeated_communication).text,
            plural(profile->repeated_communication));
    if (profile->has_types_from_names)
        report_add_note(
            report,
            "Some calls have no recorded type, as at profiler level 0, so it was taken from their "
            "names. For types and shapes, profile with profiler_level=ProfilerLevel.Level1.");
}
