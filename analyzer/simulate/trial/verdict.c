#include "simulate/trial/verdict.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

void verdict_add(struct verdict *verdict, const char *kind, const char *subject, const char *format,
                 ...)
{
    const char *traffic = verdict->traffic && verdict->traffic[0] ? verdict->traffic : NULL;
    for (struct doubt *doubt = verdict->doubts; doubt < verdict->doubts + verdict->count; doubt++) {
        if (traffic && doubt->traffic && strcmp(doubt->traffic, traffic) != 0 &&
            strcmp(doubt->kind, kind) == 0 && strcmp(doubt->subject, subject) == 0) {
            doubt->repeats++;
            return;
        }
    }
    va_list arguments;
    va_start(arguments, format);
    *ARRAY_PUSH(verdict->doubts, verdict->count) =
        (struct doubt){kind, mem_strdup(subject), mem_vformat(format, arguments),
                       traffic ? mem_strdup(traffic) : NULL, 0};
    va_end(arguments);
}

void verdict_report(const struct verdict *verdict, struct report *report)
{
    for (const struct doubt *doubt = verdict->doubts; doubt < verdict->doubts + verdict->count;
         doubt++) {
        struct text where = {0};
        if (doubt->traffic)
            text_format(&where, " That happened with %s.", doubt->traffic);
        if (doubt->repeats)
            text_format(&where, " The same holds for %zu other %s.", doubt->repeats,
                        doubt->repeats == 1 ? "stimulus" : "stimuli");
        report_add_finding(report, doubt->kind,
                           string_starts_with(doubt->kind, "not_") ? SEVERITY_WARNING
                                                                   : SEVERITY_ERROR,
                           doubt->subject, "%s%s", doubt->message, text_string(&where));
        text_free(&where);
    }
    report_set_fact(report, "verified", "Verified",
                    value_bool(verdict_is_verified(verdict) && !report->design_failed));
}

void verdict_free(struct verdict *verdict)
{
    for (size_t i = 0; i < verdict->count; i++) {
        free(verdict->doubts[i].subject);
        free(verdict->doubts[i].message);
        free(verdict->doubts[i].traffic);
    }
    free(verdict->doubts);
    *verdict = (struct verdict){0};
}
