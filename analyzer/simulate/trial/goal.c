#include "simulate/trial/goal.h"

#include "base/number.h"

const char *const cost_kind_names[] = {"bits", "fpga", NULL};
const char *const kept_speed_names[] = {"cycles", "interval", NULL};

bool goal_read_device(struct goal *goal, const struct config *config, struct error *err)
{
    goal->device = config->device;
    if (goal->device.luts || goal->device.bram18 || goal->device.uram)
        return true;
    return config_error(err,
                        config_find(config, (struct config_query){.section = "device"}, "luts"),
                        "luts, bram18 and uram are all 0, so the device could hold no FIFO; give "
                        "the count of at least one");
}

void goal_fit_model(const struct goal *goal, struct fifo_model *model)
{
    const struct device_settings *device = &goal->device;
    bool is_auto = model->asked == MEMORY_AUTO;
    if (goal->cost != COST_FPGA || model->kind == MODEL_VITIS)
        return;
    if (!device->bram18 && (is_auto || model->asked == MEMORY_BLOCK))
        model->asked = device->uram ? MEMORY_ULTRA : MEMORY_DISTRIBUTED;
    else if (!device->uram &&
             (model->asked == MEMORY_ULTRA || (is_auto && model->kind != MODEL_Q_SRL)))
        model->asked = device->bram18 ? MEMORY_BLOCK : MEMORY_DISTRIBUTED;
}

uint64_t goal_speed(const struct goal *goal, const struct outcome *outcome)
{
    return goal->keep == KEEP_INTERVAL ? outcome->interval : outcome->cycles;
}

/* With a rounding margin, so that 10% of 100 is 10 although 0.1 is not exact. */
static uint64_t with_slack(uint64_t time, double slack)
{
    return time + (uint64_t)fmin((double)time * slack / 100 * (1 + 1e-12), 1e18);
}

uint64_t goal_limit(const struct goal *goal, const struct outcome *reference, double slack)
{
    return slack == SLACK_ANY ? 0 : with_slack(goal_speed(goal, reference), slack);
}

uint64_t goal_time_lost(const struct goal *goal, const struct outcome *outcome,
                        const struct outcome *reference, double slack)
{
    uint64_t limit = goal_limit(goal, reference, slack), speed = goal_speed(goal, outcome),
             lost = 0;
    if (!reference->span_count)
        return limit ? speed - MIN(speed, limit) : 0;
    for (size_t i = 0; slack != SLACK_ANY && i < MIN(outcome->span_count, reference->span_count);
         i++)
        lost = MAX(lost, outcome->spans[i] -
                             MIN(outcome->spans[i], with_slack(reference->spans[i], slack)));
    return (lost + 999) / 1000;
}

enum run_status goal_judge(const struct goal *goal, const struct outcome *outcome,
                           const struct outcome *reference, double slack)
{
    bool is_late = goal_time_lost(goal, outcome, reference, slack) ||
                   (goal_limit(goal, reference, slack) && !goal_speed(goal, outcome));
    return outcome->status == RUN_PASSED && is_late ? RUN_LATE : outcome->status;
}

const char *goal_time_unit(const struct goal *goal, uint64_t count)
{
    return goal->is_in_ns ? "ns" : count == 1 ? "cycle" : "cycles";
}

const char *goal_speed_unit(const struct goal *goal)
{
    return goal->keep == KEEP_INTERVAL ? "cycles per frame" : goal_time_unit(goal, 0);
}

void goal_describe(const struct goal *goal, double slack, struct text *text)
{
    const char *speed = goal->keep == KEEP_INTERVAL ? "the full frame rate" : "full speed";
    if (slack == SLACK_ANY)
        text_append(text, "avoid deadlock");
    else if (slack > 0)
        text_format(text, "keep within %g%% of %s", slack, speed);
    else
        text_format(text, "keep %s", speed);
}

static double share_of(uint64_t used, uint64_t count)
{
    return !used ? 0 : count ? (double)used / (double)count : HUGE_VAL;
}

double goal_device_share(const struct goal *goal, struct storage storage)
{
    return share_of(storage.luts, goal->device.luts) +
           share_of(storage.bram18, goal->device.bram18) +
           share_of(storage.uram, goal->device.uram);
}

double goal_cost(const struct goal *goal, const struct sized_fifo *fifo)
{
    if (goal->cost == COST_FPGA)
        return goal_device_share(goal, sized_storage(fifo));
    if (goal->counts_words)
        return (double)fifo->depth;
    return fifo->memory_bits ? (double)fifo->memory_bits
                             : (double)fifo->depth * (double)fifo->width;
}

char *goal_describe_cost(const struct goal *goal, double cost)
{
    return goal->cost == COST_FPGA
               ? mem_format("%.3g%% of the device", 100 * cost)
               : mem_format("%s %s%s", number_grouped((uint64_t)cost).text,
                            goal->counts_words ? "word" : "bit", plural((uint64_t)cost));
}
