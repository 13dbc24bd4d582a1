/* Why a setting is no lower, in the words of the tables `depths` and `edits`. */
#include "simulate/present/presentation.h"

#include "base/number.h"

static void describe_limit(const struct presentation *shown, const struct depth_setting *setting,
                           const struct reason *reason, struct depth_reason *worded)
{
    static const char *const words[][2] = {
        [REASON_LEAST] = {"least allowed", "the least allowed"},
        [REASON_MARGIN] = {"metastability", "keeps a margin for metastability"},
        [REASON_FIXED] = {"fixed", "fixed"},
        [REASON_KEEPS_MEMORY] = {"least in this memory", "the least in this memory"},
        [REASON_LEFT] = {"left as written", "left unchanged"}};
    bool is_least = reason->kind == REASON_LEAST,
         is_cheapest = is_least && shown->goal->cost == COST_FPGA;
    worded->text = is_cheapest ? "cheapest" : words[reason->kind][0];
    worded->explanation = is_cheapest                   ? "the cheapest"
                          : is_least && setting->mirror ? "the highest allowed"
                                                        : words[reason->kind][1];
}

static void describe_failure(const struct goal *goal, const struct reason *reason, uint64_t number,
                             struct text *text, struct text *explanation)
{
    const struct journal_entry *trial = reason->trial;
    const char *per_frame = goal->keep == KEEP_INTERVAL ? " per frame" : "";
    if (trial->cycles_lost) {
        text_append(text, !trial->was_stopped ? "" : trial->cycles ? "about " : "at least ");
        text_format(text, "%s %s", number_grouped(trial->cycles_lost).text,
                    goal_time_unit(goal, trial->cycles_lost));
        text_format(explanation, "%s slower%s", text->data, per_frame);
        text_format(text, " lost%s", per_frame);
    } else {
        text_append(explanation, run_status_verb(trial->status));
        text_append(text, run_status_reason(trial->status));
    }
    text_format(explanation, " at %s", number_grouped(number).text);
    if (reason->traffic)
        text_format(explanation, ", with %s", reason->traffic);
    if (reason->traffic && !trial->cycles_lost)
        text_format(text, " with %s", reason->traffic);
    text_append(explanation, reason->is_of_stand_in ? " (emulated)" : "");
}

static const char *name_what_ran(const struct design *design, const struct depth_setting *setting)
{
    for (size_t i = 0; i < setting->fifo_count; i++)
        if (design->fifos[setting->fifos[i].number].is_vendor_model)
            return "model";
    return setting->is_exact ? "gauge" : "real FIFO";
}

struct depth_reason present_reason(const struct presentation *shown,
                                   const struct depth_setting *setting, struct report *report)
{
    const struct reason *reason = &shown->answer->reasons[setting - shown->design->settings];
    struct depth_reason worded = {0};
    if (!reason->trial) {
        describe_limit(shown, setting, reason, &worded);
        return worded;
    }
    struct text text = {0}, explanation = {0};
    describe_failure(shown->goal, reason, setting_number(setting, reason->below), &text,
                     &explanation);
    worded = (struct depth_reason){string_pool_text(&report->pool, text.data),
                                   string_pool_text(&report->pool, explanation.data),
                                   reason->below - setting->has_zero, reason->trial->cycles_lost,
                                   reason->is_of_stand_in ? "stand-in"
                                                          : name_what_ran(shown->design, setting)};
    text_free(&text);
    text_free(&explanation);
    return worded;
}
