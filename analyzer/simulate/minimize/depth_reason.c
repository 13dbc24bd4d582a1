#include "simulate/minimize/depth_reason.h"

#include "base/number.h"

#include <stdio.h>

static const char *describe_failure(enum run_status status)
{
    static const char *const words[RUN_STATUS_COUNT] = {
        [RUN_LATE] = "frames differ",         [RUN_DEADLOCK] = "deadlock",
        [RUN_WRONG_OUTPUT] = "wrong output",  [RUN_REFUSED] = "source refused",
        [RUN_ASSERTION] = "assertion failed", [RUN_NEVER_ENDS] = "never ends",
        [RUN_DROPPED] = "words dropped",      [RUN_NO_OUTPUT] = "no output",
        [RUN_NOT_BUILT] = "does not compile"};
    return words[status] ? words[status] : run_status_label(status);
}

struct depth_reason depth_reason(const struct goal *goal, const struct search_variable *variable,
                                 uint64_t below, const struct journal_entry *trial)
{
    struct depth_reason reason = {0};
    if (!below) {
        snprintf(reason.text, sizeof reason.text, "%s",
                 variable->is_fixed        ? "fixed"
                 : goal->cost == COST_FPGA ? "cheapest"
                                           : "least allowed");
    } else if (trial && trial->cycles_lost) {
        reason.cycles_lost = trial->cycles_lost;
        snprintf(reason.text, sizeof reason.text, "%s%.26s cycle%s lost%s",
                 !trial->was_stopped ? ""
                 : trial->cycles     ? "about "
                                     : "at least ",
                 number_grouped(trial->cycles_lost).text, plural(trial->cycles_lost),
                 goal->keep == KEEP_INTERVAL ? " per frame" : "");
    } else if (trial && trial->status != RUN_PASSED) {
        snprintf(reason.text, sizeof reason.text, "%s", describe_failure(trial->status));
    }
    reason.failed_at = reason.text[0] ? below : 0;
    return reason;
}

bool depth_reason_wants_rerun(const struct budget *budget, const struct journal_entry *trial)
{
    return trial && trial->was_stopped && !trial->cycles && budget_trials_left(budget);
}
