#include "simulate/bus/bus_report.h"

#include "base/number.h"
#include "base/os/path.h"

#include <inttypes.h>
#include <stdlib.h>

/* What the master did, to follow the channel's name; and the rule. */
static const struct {
    const char *deed, *rule;
    bool has_address;
} RULES[RULE_COUNT] = {
    [RULE_VALID_STAYS] = {"valid fell before its transfer was taken",
                          "Valid must stay high until ready", false},
    [RULE_PAYLOAD_STAYS] = {"valid was waiting for ready, and its payload changed",
                            "The payload must stay until it is taken", false},
    [RULE_BURST_TYPE] = {"burst had the reserved value 3", "A burst is FIXED, INCR or WRAP", true},
    [RULE_BEAT_SIZE] = {"size asked for beats wider than the bus",
                        "A beat may be no wider than the data", true},
    [RULE_FIXED_LENGTH] = {"len made a FIXED burst too long", "A FIXED burst has at most 16 beats",
                           true},
    [RULE_WRAP_LENGTH] = {"len was wrong for a WRAP burst", "A WRAP burst has 2, 4, 8 or 16 beats",
                          true},
    [RULE_WRAP_ALIGNMENT] = {"addr began a WRAP burst between two beats",
                             "A WRAP burst must be aligned to its beats", true},
    [RULE_4_KIB] = {"addr began a burst that crosses a 4 KiB boundary",
                    "No burst may cross a 4 KiB boundary", true},
    [RULE_LAST] = {"last did not agree with the burst's length",
                   "WLAST must be high on the last beat of a burst, and on no other", true},
    [RULE_STROBES] = {"strb marked a byte outside the beat",
                      "WSTRB may mark only the byte lanes of the beat's address and size", true},
    [RULE_QUIET_IN_RESET] = {"valid was still high from the reset", "Valid must be low in reset",
                             false},
};

static void report_violation(const struct bus_run *run, size_t bus, enum axi_rule rule,
                             struct report *report)
{
    const struct violation *violation = &run->results[bus].violations[rule];
    struct text message = {0};
    text_format(&message, "In cycle %" PRIu64 ", %s%s", violation->cycle,
                axi_channel_word((enum axi_channel)violation->channel), RULES[rule].deed);
    if (RULES[rule].has_address)
        text_format(&message, ", at the address 0x%" PRIx64, violation->address);
    text_format(&message, ". %s.", RULES[rule].rule);
    if (violation->count > 1)
        text_format(&message, " That rule was broken %s times.",
                    number_grouped(violation->count).text);
    report_add_finding(report, "protocol_violation",
                       rule == RULE_QUIET_IN_RESET ? SEVERITY_WARNING : SEVERITY_ERROR,
                       run->map->buses[bus].name, "%s", message.data);
    text_free(&message);
}

void bus_report_violations(const struct bus_run *run, struct report *report)
{
    uint64_t first = UINT64_MAX;
    for (size_t bus = 0; bus < run->map->bus_count; bus++) {
        for (enum axi_rule rule = 0; rule < RULE_QUIET_IN_RESET; rule++) {
            const struct violation *violation = &run->results[bus].violations[rule];
            if (!violation->count)
                continue;
            report_violation(run, bus, rule, report);
            if (violation->cycle < first)
                report_set_headline(
                    report, "The design breaks the AXI protocol on %s in cycle %s. %s.",
                    run->map->buses[bus].name, number_grouped(first = violation->cycle).text,
                    RULES[rule].rule);
        }
    }
}

void bus_report_assumed_latency(const struct port_map *map, const struct stimulus *stimulus,
                                struct report *report)
{
    struct strings names = {0};
    for (size_t i = 0; i < map->bus_count; i++)
        if (bus_assumes_latency(&map->buses[i], &stimulus->buses[i]))
            strings_add(&names, map->buses[i].name);
    char *list = strings_summary(&names, 4);
    if (names.count)
        report_add_action(report,
                          "The memory behind %s was simulated with a latency of %d cycles, which "
                          "is only a guess. Give the real one as 'latency' in [memory %s].",
                          list, ASSUMED_LATENCY, names.count > 1 ? "NAME" : list);
    free(list);
    strings_free(&names);
}

void bus_report_table(const struct bus_run *run, struct report *report)
{
    static const struct column columns[] = {
        {.name = "name", .heading = "bus"},
        {.name = "kind"},
        {.name = "bursts",
         .help = "Reads and writes. An access of AXI4-Lite is a burst of one beat"},
        {.name = "bytes"},
        {.name = "most_in_flight",
         .heading = "in flight",
         .help = "The most reads, or the most writes, that were outstanding at once"},
        {.name = "stall_cycles",
         .heading = "stalled",
         .help = "Cycles in which any channel had a valid and no ready"},
        {.name = "read_bursts", .detail = true},
        {.name = "read_bytes", .detail = true},
        {.name = "write_bursts", .detail = true},
        {.name = "write_bytes", .detail = true},
    };
    if (!run->map->bus_count)
        return;
    struct table *table = report_add_table(report, "buses", "Buses", columns, COUNT_OF(columns));
    for (size_t i = 0; i < run->map->bus_count; i++) {
        const struct mapped_bus *mapped = &run->map->buses[i];
        const struct bus_result *bus = &run->results[i];
        TABLE_ADD_ROW(table, NULL, value_text(mapped->name),
                      value_text(mapped->is_master ? "memory" : "registers"),
                      value_count(bus->reads.bursts + bus->writes.bursts),
                      value_count(bus->reads.bytes + bus->writes.bytes),
                      value_count(MAX(bus->reads.most_in_flight, bus->writes.most_in_flight)),
                      value_count(bus->stalled_cycles), value_count(bus->reads.bursts),
                      value_count(bus->reads.bytes), value_count(bus->writes.bursts),
                      value_count(bus->writes.bytes));
        if (bus->violations[RULE_QUIET_IN_RESET].count)
            report_violation(run, i, RULE_QUIET_IN_RESET, report);
        if (bus->unfinished_writes)
            report_add_action(report,
                              "The run ended while a write on %s still lacked its address or some "
                              "of its data.",
                              mapped->name);
    }
    bus_report_assumed_latency(run->map, run->stimulus, report);
}

static char *describe_script(const struct script *script, uint64_t frames)
{
    static const char *const kinds[] = {"write", "read", "poll", "wait"};
    struct text text = {0};
    text_format(&text, "%s run%s of %s", number_grouped(frames).text, plural(frames),
                path_name(script->path));
    for (size_t kind = 0; kind < STEP_KIND_COUNT; kind++)
        if (script->counts[kind])
            text_format(&text, ", %s %s%s", number_grouped(script->counts[kind]).text, kinds[kind],
                        plural(script->counts[kind]));
    text_append(&text, script->first_guess ? ", with guessed values" : "");
    return text_take(&text);
}

char *bus_describe(const struct port_map *map, const struct stimulus *stimulus, size_t number)
{
    const struct bus_stimulus *bus = &stimulus->buses[number];
    const struct memory_settings *given = &bus->memory;
    if (!map->buses[number].is_master)
        return describe_script(&bus->script, stimulus->frames);
    struct text text = {0};
    uint64_t latency = stimulus_latency(stimulus, number);
    text_format(&text, "a latency of %s cycle%s", number_grouped(latency).text, plural(latency));
    if (given->outstanding < MOST_OUTSTANDING)
        text_format(&text, ", up to %s in flight", number_grouped(given->outstanding).text);
    if (given->idle_percent > 0)
        text_format(&text, ", idle in %g%% of cycles", given->idle_percent);
    if (given->max_pause != SETTING_NOT_GIVEN && given->max_pause)
        text_format(&text, ", pauses of up to %s cycle%s", number_grouped(given->max_pause).text,
                    plural(given->max_pause));
    for (size_t i = 0; i < bus->load_count; i++)
        text_format(&text, ", %s at 0x%" PRIx64, path_name(bus->loads[i].path),
                    bus->loads[i].address);
    text_append(&text, bus->load_count ? ", otherwise random" : ", random contents");
    return text_take(&text);
}

void bus_report_wrong_step(const struct bus_run *run, size_t number, uint64_t count, uint64_t cycle,
                           struct report *report)
{
    enum { SLAVE_ERROR = 2 };
    const struct bus_result *bus = &run->results[number];
    const char *script = path_name(run->stimulus->buses[number].script.path);
    char *step = script_step_text(&bus->wrong_step),
         *answer = bus->wrong_response
                       ? mem_format("the response %s",
                                    bus->wrong_response == SLAVE_ERROR ? "SLVERR" : "DECERR")
                       : mem_format("0x%" PRIx64, bus->wrong_value);
    report_add_finding(report, "data_mismatch", SEVERITY_ERROR, run->map->buses[number].name,
                       "The step '%s' at %s:%" PRIu64 " got %s, in cycle %" PRIu64
                       "; %s step%s failed in all. Check the design, and the script against its "
                       "register map.",
                       step, script, bus->wrong_step.line, answer, cycle,
                       number_grouped(count).text, plural(count));
    report_set_headline(report, "The step at %s:%" PRIu64 " got %s.", script, bus->wrong_step.line,
                        answer);
    free(step);
    free(answer);
}

void bus_report_stuck_step(const struct bus_run *run, size_t number, uint64_t frame,
                           struct report *report)
{
    const struct bus_result *bus = &run->results[number];
    const char *script = path_name(run->stimulus->buses[number].script.path),
               *name = run->map->buses[number].name;
    char *step = script_step_text(&bus->step);
    if (bus->answers) {
        report_add_finding(
            report, "poll_never_ends", SEVERITY_ERROR, name,
            "The step '%s' at %s:%" PRIu64 " began in cycle %" PRIu64 ", in run %" PRIu64
            " of the script. It read %s time%s, and last got 0x%" PRIx64
            ". Check that the script starts the design, and its address, mask and value. If the "
            "design computes for long with no word moving, raise idle_cycles in [registers %s].",
            step, script, bus->step.line, bus->step_cycle, frame + 1,
            number_grouped(bus->answers).text, plural(bus->answers), bus->value, name);
        report_set_headline(report, "The poll at %s:%" PRIu64 " never ends.", script,
                            bus->step.line);
    } else {
        report_add_finding(report, "deadlock", SEVERITY_ERROR, name,
                           "The step '%s' at %s:%" PRIu64 " began in cycle %" PRIu64
                           ", and got no response. Check the slave's clock and reset, and that it "
                           "decodes that address.",
                           step, script, bus->step.line, bus->step_cycle);
        report_set_headline(report, "%s never answers the step at %s:%" PRIu64 ".", name, script,
                            bus->step.line);
    }
    free(step);
}

void bus_report_idle(const struct port_map *map, bool is_cause, struct report *report)
{
    for (size_t i = 0; i < map->idle_bus_count; i++) {
        const struct idle_bus *bus = &map->idle_buses[i];
        char *remedy = idle_bus_remedy(bus);
        report_add_finding(report, "bus_tied", is_cause ? SEVERITY_ERROR : SEVERITY_WARNING,
                           bus->name,
                           "Nothing drove %s: its inputs are tied off in [ports]. To drive it, %s.",
                           bus->description, remedy);
        free(remedy);
    }
}

void bus_lead_with_idle(const struct port_map *map, struct report *report)
{
    if (!map->idle_bus_count)
        return;
    char *remedy = idle_bus_remedy(map->idle_buses);
    report_set_headline(report, "No word came out, and %s is tied off. To drive it, %s.",
                        map->idle_buses->description, remedy);
    free(remedy);
}

void bus_lead_with_guess(const struct bus_run *run, struct report *report)
{
    for (size_t i = 0; report->headline && i < run->map->bus_count; i++) {
        const struct script *script = &run->stimulus->buses[i].script;
        if (!script->first_guess)
            continue;
        report_set_headline(report,
                            "The run fails with the value at %s:%" PRIu64 ", which is only a "
                            "guess: write your own first. %s",
                            path_name(script->path), script->first_guess, report->headline);
        return;
    }
}
