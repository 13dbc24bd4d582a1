#include "fifo/waveform/waveform_targets.h"

#include "base/number.h"
#include "fifo/graph/graph.h"
#include "fifo/graph/sides.h"
#include "fifo/vcd/vcd_changes.h"
#include "fifo/vcd/waveform_scopes.h"
#include "fifo/waveform/waveform_handshakes.h"
#include "rtl/pin_names.h"

#include <stdlib.h>
#include <string.h>

struct finder {
    struct targets *targets;
    const struct vcd_header *header;
    const struct signal_map *map;
    struct index mapped_scopes;
    struct index timed_scopes;
    struct fifo_ports *timings; /* for each of those, its own clock and reset */
};

/* One attempt to make a target of a scope. */
struct draft {
    struct target target;
    struct fifo_ports ports;
    struct error why_not;
    const struct fifo_ports *given; /* by the map; or NULL */
};

static void add_name_parts(struct index *named, const char *name)
{
    for (size_t length; name && *name; name += length + (name[length] == '.')) {
        length = strcspn(name, ".");
        index_add_bytes(named, name, MIN(length, strcspn(name, "[")));
    }
}

static void add_named_ports(struct index *named, const struct fifo_ports *ports)
{
    for (size_t i = 0; i < PIN_COUNT; i++)
        add_name_parts(named, ports->pins[i] ? scope_last_part(ports->pins[i]) : NULL);
    for (size_t i = 0; i < ports->in_data.count; i++)
        add_name_parts(named, scope_last_part(ports->in_data.items[i]));
    for (size_t i = 0; i < ports->out_data.count; i++)
        add_name_parts(named, scope_last_part(ports->out_data.items[i]));
}

void targets_list_named(const struct signal_map *map, struct index *named)
{
    add_named_ports(named, &map->timing);
    for (size_t i = 0; i < map->section_count; i++)
        add_named_ports(named, &map->sections[i].ports);
}

static void target_free(struct target *target)
{
    free(target->scope);
    free(target->in_data.parts);
    free(target->out_data.parts);
    free(target->level.parts);
    free(target->depth_signal.parts);
    free(target->keep.parts);
}

static const char *records_hint(const struct finder *finder, const char *name)
{
    return finder->header->writer == WRITER_GHDL && strchr(name, '.') ? ". " GHDL_RECORDS_REMEDY
                                                                      : "";
}

static bool add_number(struct finder *finder, struct draft *draft, const char *name,
                       struct target_number *number)
{
    struct signal_parts parts = scope_find(finder->header, draft->target.scope, name);
    for (size_t i = 0; i < parts.count; i++) {
        *ARRAY_PUSH(number->parts, number->count) =
            (struct number_part){index_add(&finder->targets->codes, parts.items[i]->code),
                                 vcd_bit_weight(number->width)};
        number->width += parts.items[i]->width;
    }
    free(parts.items);
    return parts.count ||
           error_set(&draft->why_not,
                     "%s has no signal '%s'; check the name, and that it was dumped%s",
                     draft->target.scope, name, records_hint(finder, name));
}

static bool add_bit(struct finder *finder, struct draft *draft, enum pin pin)
{
    const char *name = draft->ports.pins[pin];
    struct target_bit *bit = &draft->target.bits[pin];
    struct target_number number = {0};
    *bit = (struct target_bit){
        pin >= PIN_IN_VALID && pin <= PIN_OUT_READY ? SIGNAL_ONE : SIGNAL_ZERO, 1};
    if (!name || !name[0])
        return true;
    bool ok = add_number(finder, draft, name, &number) &&
              (number.width == 1 ||
               error_set(&draft->why_not, "%s of %s has %s bits; name a signal of one bit", name,
                         draft->target.scope, number_grouped(number.width).text));
    if (ok)
        *bit = (struct target_bit){number.parts[0].signal, !draft->ports.inverted[pin]};
    free(number.parts);
    return ok;
}

/* A vector that is only named like a reset or a flush is neither, and does not hide the FIFO. */
static bool may_go_without(const struct draft *draft, enum pin pin)
{
    return (pin == PIN_RESET || pin > PIN_OUT_READY) && !(draft->given && draft->given->pins[pin]);
}

static uint64_t width_of(const struct finder *finder, const char *scope, const char *name)
{
    struct signal_parts parts = scope_find(finder->header, scope, name);
    free(parts.items);
    return parts.width;
}

static bool add_payload(struct finder *finder, struct draft *draft, const struct strings *names,
                        struct target_number *number)
{
    bool ok = true;
    for (size_t i = 0; ok && i < names->count; i++)
        ok = add_number(finder, draft, names->items[i], number);
    return ok;
}

static bool is_in_reach(const struct finder *finder, const char *scope, const char *name)
{
    return width_of(finder, scope, name) > 0;
}

/* Kept, since a scope may hold thousands of FIFOs that all ask. */
static const struct fifo_ports *timing_of(struct finder *finder, const char *scope)
{
    size_t known = finder->timed_scopes.count, number = index_add(&finder->timed_scopes, scope);
    if (number == known) {
        struct strings names = {0};
        scope_list_names(finder->header, scope, &names);
        fifo_ports_find_timing(ARRAY_PUSH(finder->timings, known), &names);
        strings_free(&names);
    }
    return &finder->timings[number];
}

static void take_pin(struct fifo_ports *ports, const struct fifo_ports *from, enum pin pin)
{
    if (ports->pins[pin] || !from->pins[pin])
        return;
    ports->pins[pin] = mem_strdup(from->pins[pin]);
    ports->inverted[pin] = from->inverted[pin];
}

/* What the scope lacks comes from [design], or else from the nearest scope above that has it. */
static void inherit_timing(struct finder *finder, struct draft *draft)
{
    struct fifo_ports *ports = &draft->ports;
    const struct fifo_ports *given = &finder->map->timing;
    char *scope = mem_strdup(draft->target.scope);
    for (enum pin pin = PIN_CLOCK; pin <= PIN_RESET; pin++)
        if (given->pins[pin] && is_in_reach(finder, scope, given->pins[pin]))
            take_pin(ports, given, pin);
    bool needs_own_clock = !draft->target.is_mapped && !ports->pins[PIN_CLOCK];
    while (!needs_own_clock && !(ports->pins[PIN_CLOCK] && ports->pins[PIN_RESET])) {
        for (enum pin pin = PIN_CLOCK; pin <= PIN_RESET; pin++)
            take_pin(ports, timing_of(finder, scope), pin);
        if (!scope_go_up(scope))
            break;
    }
    free(scope);
}

static bool add_signals(struct finder *finder, struct draft *draft)
{
    struct fifo_ports *ports = &draft->ports;
    struct target *target = &draft->target;
    const char *depth = ports->pins[PIN_DEPTH];
    inherit_timing(finder, draft);
    if (!(ports->pins[PIN_CLOCK] && ports->pins[PIN_CLOCK][0]) && target->kind != TARGET_LEVEL)
        return error_set(&draft->why_not, "%s has no clock by a usual name; add 'clock = SIGNAL'",
                         target->is_mapped ? target->scope : "it");
    bool ok = true;
    for (enum pin pin = PIN_CLOCK; ok && pin < PIN_LEVEL; pin++)
        ok = add_bit(finder, draft, pin) || may_go_without(draft, pin);
    target->is_guess = ports->is_guess;
    target->has_write = ports->has_write;
    target->has_read = ports->has_read;
    target->has_sided_resets = ports->has_sided_resets;
    if (ok && depth && depth[0] && !number_parse_count(depth, &target->depth))
        add_number(finder, draft, depth, &target->depth_signal); /* Few dump their parameters. */
    if (target->kind == TARGET_LEVEL)
        return ok && add_number(finder, draft, ports->pins[PIN_LEVEL], &target->level);
    ok = ok && add_payload(finder, draft, &ports->in_data, &target->in_data) &&
         add_payload(finder, draft, &ports->out_data, &target->out_data);
    const char *read_data = ports->pins[PIN_READ_DATA];
    target->out_width = read_data && !target->out_data.width
                            ? width_of(finder, target->scope, read_data)
                            : target->out_data.width;
    const char *keep =
        ports->pins[target->out_width > target->in_data.width ? PIN_OUT_KEEP : PIN_IN_KEEP];
    if (ok && target->takes_two_widths && keep && keep[0])
        add_number(finder, draft, keep, &target->keep);
    return ok;
}

/* Frees the draft, but for why_not. */
static bool conclude(struct finder *finder, struct draft *draft, bool ok)
{
    if (ok)
        *ARRAY_PUSH(finder->targets->items, finder->targets->count) = draft->target;
    else
        target_free(&draft->target);
    fifo_ports_free(&draft->ports);
    return ok;
}

static bool has_own(const struct strings *names, const char *name)
{
    char *first = mem_strndup(name, strcspn(name, "["));
    bool has = !name[0] || strchr(name, '.') || strings_contain(names, first);
    free(first);
    return has;
}

/* Whether the section names a handshake or a level, and all that it names are the scope's own. */
static bool has_named_signals(const struct map_section *section, const struct strings *names)
{
    bool names_any = false, has_all = true;
    for (enum pin pin = PIN_IN_VALID; pin <= PIN_LEVEL; pin++) {
        const char *name = pin == PIN_OUT_CLOCK ? NULL : section->ports.pins[pin];
        names_any |= name && name[0];
        has_all &= !name || has_own(names, name);
    }
    return names_any && has_all;
}

/* The ways to watch one scope. What each then sees tells which is right. */
enum reading { OTHER_READY = 1, TWO_CLOCKS = 2, TWO_WIDTHS = 4, READINGS = 8 };

static unsigned readings_of(const struct draft *draft)
{
    const struct target *target = &draft->target;
    size_t out_clock = target->bits[PIN_OUT_CLOCK].signal;
    bool has_sides = target->kind == TARGET_FIFO;
    return (draft->ports.is_ambiguous ? OTHER_READY : 0) |
           (has_sides && out_clock != SIGNAL_ZERO && out_clock != target->bits[PIN_CLOCK].signal
                ? TWO_CLOCKS
                : 0) |
           (has_sides && widths_have_whole_factor(target->in_data.width, target->out_width)
                ? TWO_WIDTHS
                : 0);
}

/* `section` may be NULL. */
static bool try_fifo(struct finder *finder, const char *scope, const struct strings *names,
                     const struct map_section *section, struct error *why_not)
{
    bool ok = true;
    for (unsigned reading = 0, possible = 0; ok && reading < READINGS; reading++) {
        if (reading & ~possible)
            continue;
        struct draft draft = {.target = {.scope = mem_strdup(scope),
                                         .is_mapped = section != NULL,
                                         .takes_two_clocks = reading & TWO_CLOCKS,
                                         .takes_two_widths = reading & TWO_WIDTHS,
                                         .takes_other_ready = reading & OTHER_READY}};
        if (section) {
            fifo_ports_copy(&draft.ports, &section->ports);
            draft.given = &section->ports;
            draft.target.period = section->period;
        }
        fifo_ports_complete(&draft.ports, names, reading & OTHER_READY);
        const char *level = draft.ports.pins[PIN_LEVEL],
                   *missing = fifo_ports_missing(&draft.ports);
        draft.target.kind = level && level[0] ? TARGET_LEVEL : TARGET_FIFO;
        if (draft.target.kind == TARGET_FIFO && missing)
            ok = error_set(&draft.why_not,
                           "in %s, the signals' names do not show which is %s; name it", scope,
                           missing);
        ok = ok && add_signals(finder, &draft);
        possible |= readings_of(&draft);
        if (!conclude(finder, &draft, ok))
            *why_not = draft.why_not;
    }
    return ok;
}

static bool any_scope_matches(const struct vcd_header *header, const char *pattern)
{
    for (size_t i = 0; i < header->scopes.count; i++)
        if (scope_matches(pattern, header->scopes.keys[i].bytes))
            return true;
    return false;
}

/* A waveform does not say which module a scope is of. So a section that names no scope is taken for
 * a module's, and applies wherever its signals are. */
static bool add_fifo_section(struct finder *finder, const struct map_section *section,
                             struct error *err)
{
    const struct index *scopes = &finder->header->scopes;
    bool by_name = any_scope_matches(finder->header, section->name), found = false;
    bool is_exact = by_name && !strchr(section->name, '*'), is_bare = true;
    struct error why_not = {
        .message = "no scope has that name, or all the signals named here; check them, "
                   "and that they were dumped"};
    for (enum pin pin = PIN_IN_VALID; pin <= PIN_LEVEL; pin++)
        is_bare &= pin == PIN_OUT_CLOCK || !section->ports.pins[pin];
    for (size_t i = 0; i < scopes->count; i++) {
        const char *scope = scopes->keys[i].bytes;
        if (by_name && !scope_matches(section->name, scope))
            continue;
        struct strings names = {0};
        scope_list_names(finder->header, scope, &names);
        bool is_taken = index_find(&finder->mapped_scopes, scope) != INDEX_NONE;
        bool applies = is_exact || (by_name && is_bare) || has_named_signals(section, &names);
        if (applies && (is_taken || try_fifo(finder, scope, &names, section, &why_not))) {
            index_add(&finder->mapped_scopes, scope);
            found = true;
        }
        strings_free(&names);
    }
    if (is_bare && !by_name)
        strings_add(&finder->targets->idle_sections, section->name);
    return found || (is_bare && !by_name) ||
           error_at(err, section->origin, section->line, "[fifo %s]: %s", section->name,
                    why_not.message);
}

static bool try_stream(struct finder *finder, const struct map_section *section,
                       const struct handshake *handshake, struct error *why_not)
{
    struct draft draft = {.target = {.kind = TARGET_STREAM,
                                     .scope = mem_strdup(handshake->scope),
                                     .is_mapped = true}};
    fifo_ports_copy(&draft.ports, &section->ports);
    strings_free(&draft.ports.in_data);
    if (!draft.ports.pins[PIN_IN_VALID])
        fifo_ports_set(&draft.ports, PIN_IN_VALID, handshake->valid, false);
    if (!draft.ports.pins[PIN_IN_READY] && handshake->ready)
        fifo_ports_set(&draft.ports, PIN_IN_READY, handshake->ready, false);
    bool ok = add_signals(finder, &draft);
    free(draft.target.scope);
    draft.target.scope = mem_strdup(handshake->name);
    *why_not = draft.why_not;
    return conclude(finder, &draft, ok);
}

/* The section's name is then the user's own for the stream; its valid says where it is. */
static bool add_stream_by_valid(struct finder *finder, const struct map_section *section,
                                struct error *why_not)
{
    const struct index *scopes = &finder->header->scopes;
    const char *valid = section->ports.pins[PIN_IN_VALID], *best = NULL;
    bool by_name = any_scope_matches(finder->header, section->name);
    for (size_t i = 0; i < scopes->count && !best; i++)
        if ((!by_name || scope_matches(section->name, scopes->keys[i].bytes)) &&
            is_in_reach(finder, scopes->keys[i].bytes, valid))
            best = scopes->keys[i].bytes;
    if (!best)
        return error_set(why_not, "there is no signal '%s'; check that it was dumped%s", valid,
                         records_hint(finder, valid));
    char *scope = scope_join(best, valid);
    struct strings names = {0};
    if (strchr(valid, '.') &&
        index_find_bytes(scopes, valid, (size_t)(strrchr(valid, '.') - valid)) != INDEX_NONE)
        memmove(scope, valid, strlen(valid) + 1); /* It is a whole path already. */
    scope_go_up(scope);
    scope_list_names(finder->header, scope, &names);
    struct handshake handshake = {.scope = scope,
                                  .name = section->name,
                                  .ready =
                                      (char *)fifo_ports_ready_of(scope_last_part(valid), &names)};
    bool ok = try_stream(finder, section, &handshake, why_not);
    strings_free(&names);
    free(scope);
    return ok;
}

static bool add_stream_section(struct finder *finder, const struct map_section *section,
                               struct error *err)
{
    struct error why_not = {.message = "no handshake has that name; write it as SCOPE.PREFIX, or "
                                       "name its 'valid' and 'ready'"};
    struct handshakes all = {0};
    bool found = false, wants_all = strchr(section->name, '*');
    if (section->ports.pins[PIN_IN_VALID])
        found = add_stream_by_valid(finder, section, &why_not);
    else
        handshakes_find(&all, finder->header);
    for (size_t i = 0; i < all.count && (wants_all || !found); i++)
        if (scope_matches(section->name, all.items[i].name))
            found |= try_stream(finder, section, &all.items[i], &why_not);
    handshakes_free(&all);
    return found || error_at(err, section->origin, section->line, "[stream %s]: %s", section->name,
                             why_not.message);
}

void targets_leave_out(struct targets *targets, const char *scope, const char *reason,
                       bool is_by_names)
{
    *ARRAY_PUSH(targets->left_out, targets->left_out_count) =
        (struct left_out){mem_strdup(scope), mem_strdup(reason), is_by_names};
}

static bool has_both_sides(const struct strings *names)
{
    struct fifo_ports ports = {0};
    fifo_ports_complete(&ports, names, false);
    bool has = !fifo_ports_missing(&ports);
    fifo_ports_free(&ports);
    return has;
}

/* By its name, it is a FIFO; and it is no mere block inside one, as it has a clock. */
static bool is_named_fifo(const char *scope, const struct strings *names)
{
    return scope_is_named_fifo(scope) && pin_find_inner_clock(names);
}

static void add_by_usual_names(struct finder *finder, const char *scope,
                               const struct strings *names)
{
    struct error why_not;
    if (try_fifo(finder, scope, names, NULL, &why_not))
        return;
    const char *reason = has_both_sides(names) ? why_not.message : fifo_ports_why_not(names);
    if (!reason && is_named_fifo(scope, names))
        reason =
            finder->header->writer == WRITER_GHDL
                ? "the signals' names do not show its input and output; if it is a FIFO, name "
                  "them, but GHDL does not dump ports that are records"
                : "the signals' names do not show its input and output; if it is a FIFO, name them";
    if (reason)
        targets_leave_out(finder->targets, scope, reason, true);
}

bool targets_find(struct targets *targets, const struct vcd_header *header,
                  const struct signal_map *map, struct error *err)
{
    struct finder finder = {.targets = targets, .header = header, .map = map};
    bool ok = true;
    /* No code has a space in it, so these two never change. */
    index_add(&targets->codes, " 0");
    index_add(&targets->codes, " 1");
    /* From the last, since a later section overrides an earlier. */
    for (size_t i = map->section_count; ok && i-- > 0;)
        ok = map->sections[i].is_stream || add_fifo_section(&finder, &map->sections[i], err);
    for (size_t i = 0; ok && i < map->section_count; i++)
        ok = !map->sections[i].is_stream || add_stream_section(&finder, &map->sections[i], err);
    for (size_t i = 0; ok && i < header->scopes.count && targets->count <= MOST_FIFOS; i++) {
        const char *scope = header->scopes.keys[i].bytes;
        struct strings names = {0};
        scope_list_names(header, scope, &names);
        if (index_find(&finder.mapped_scopes, scope) == INDEX_NONE)
            add_by_usual_names(&finder, scope, &names);
        strings_free(&names);
    }
    for (size_t i = 0; i < finder.timed_scopes.count; i++)
        fifo_ports_free(&finder.timings[i]);
    free(finder.timings);
    index_free(&finder.timed_scopes);
    index_free(&finder.mapped_scopes);
    return ok;
}

void targets_free(struct targets *targets)
{
    for (size_t i = 0; i < targets->count; i++)
        target_free(&targets->items[i]);
    for (size_t i = 0; i < targets->left_out_count; i++) {
        free(targets->left_out[i].scope);
        free(targets->left_out[i].reason);
    }
    free(targets->left_out);
    free(targets->items);
    index_free(&targets->codes);
    strings_free(&targets->idle_sections);
}
