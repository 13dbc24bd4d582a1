#include "simulate/trial/trial.h"

static const struct {
    const char *label, *reason, *verb;
} STATUS_WORDS[RUN_STATUS_COUNT] = {
    [RUN_PASSED] = {"passed", "passed", "passes"},
    [RUN_LATE] = {"late", "frames differ", "is too slow"},
    [RUN_DEADLOCK] = {"deadlock", "deadlock", "deadlocks"},
    [RUN_WRONG_OUTPUT] = {"wrong_output", "wrong output", "gives wrong words"},
    [RUN_REFUSED] = {"source_refused", "source refused", "refuses a source that cannot wait"},
    [RUN_ASSERTION] = {"assertion_failed", "assertion failed", "fails an assertion"},
    [RUN_NEVER_ENDS] = {"never_ends", "never ends", "never ends"},
    [RUN_DROPPED] = {"words_dropped", "words dropped", "drops words"},
    [RUN_NO_OUTPUT] = {"no_output", "no output", "gives no output"},
    [RUN_NOT_BUILT] = {"not_built", "illegal", "is illegal"},
    [RUN_BENCH_FAILED] = {"bench_failed", "bench failed", "fails its bench"},
    [RUN_OTHER_TRAFFIC] = {"other_traffic", "less traffic", "gets less traffic from its bench"},
    [RUN_UNDERRUN] = {"underrun", "underrun", "starves a sink that cannot wait"},
    [RUN_BREAKS_PROTOCOL] = {"protocol_violation", "protocol broken", "breaks the AXI protocol"},
    [RUN_BEHIND] = {"behind", "fell behind", "falls behind"},
};

const char *run_status_label(enum run_status status)
{
    return STATUS_WORDS[status].label;
}

const char *run_status_reason(enum run_status status)
{
    return STATUS_WORDS[status].reason;
}

const char *run_status_verb(enum run_status status)
{
    return STATUS_WORDS[status].verb;
}
