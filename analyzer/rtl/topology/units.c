#include "base/groups.h"
#include "rtl/topology/survey.h"

#include <stdlib.h>
#include <string.h>

enum { VALID = 1U << CHANNEL_VALID, READY = 1U << CHANNEL_READY, DATA = 1U << CHANNEL_DATA };
enum { MOST_NAMED = 12 };

/* Some logic that an end's words go through. */
struct member {
    size_t end;
    struct touch touch;
};

struct unit_parts {
    struct index blocks, holders; /* by their paths below the top */
    struct strings sources, sinks;
    const char *input, *output; /* the first FIFO that it reads, and that it writes */
    size_t givers, takers;
    bool has_logic, has_state, changes_data, is_gated, feeds_itself;
    bool has_own_pace; /* logic in the top makes words by a counter, whatever its blocks do */
    char *name;
};

struct grouping {
    struct survey *survey;
    size_t *groups; /* of the ends, and then of the instances */
    bool *is_linked;
    struct member *members;
    size_t member_count;
    struct unit_parts *units; /* at each group's leader */
};

static bool makes_words(const struct touch *touch)
{
    return touch->block == INDEX_NONE && touch->has_counter && touch->passed & DATA;
}

static void add_member(struct grouping *grouping, size_t end, struct touch touch)
{
    *ARRAY_PUSH(grouping->members, grouping->member_count) = (struct member){end, touch};
    if (touch.block != INDEX_NONE)
        groups_join(grouping->groups, end, grouping->survey->end_count + touch.block);
}

static unsigned channels_to(const struct end *end, size_t other)
{
    for (size_t i = 0; i < end->arrival_count; i++)
        if (end->arrivals[i].end == other)
            return end->arrivals[i].channels;
    return 0;
}

/* The block that is nearest to an end among those that drive its valid, or INDEX_NONE. */
static size_t nearest_driver(const struct end *taker)
{
    for (size_t i = 0; i < taker->touched.count; i++)
        if (taker->touches[i].block != INDEX_NONE && taker->touches[i].changed & VALID)
            return taker->touches[i].block;
    return INDEX_NONE;
}

/* What both ends reach lies between them. A block that only has a say in one half of the handshake
 * may serve several units, so it counts only if it is the last on the way. */
static void link_ends(struct grouping *grouping, size_t from, size_t to)
{
    const struct end *giver = &grouping->survey->ends[from], *taker = &grouping->survey->ends[to];
    size_t last = nearest_driver(taker);
    groups_join(grouping->groups, from, to);
    grouping->is_linked[from] = grouping->is_linked[to] = true;
    for (size_t i = 0; i < giver->touched.count; i++) {
        const struct index_key *key = &giver->touched.keys[i];
        size_t other = index_find_bytes(&taker->touched, key->bytes, key->length);
        if (other == INDEX_NONE)
            continue;
        struct touch both = giver->touches[i];
        both.passed &= taker->touches[other].passed;
        both.changed &= both.passed;
        both.has_state &= taker->touches[other].has_state;
        both.has_counter = taker->touches[other].has_counter;
        if (both.changed && (both.block == INDEX_NONE || both.block == last ||
                             (both.passed != VALID && both.passed != READY)))
            add_member(grouping, from, both);
    }
}

/* A returned credit or a status flag reaches a valid too, but brings no word and gets no ready. */
static void find_links(struct grouping *grouping, size_t from)
{
    const struct end *ends = grouping->survey->ends;
    for (size_t i = 0; ends[from].gives && i < ends[from].arrival_count; i++) {
        struct arrival arrival = ends[from].arrivals[i];
        if (arrival.channels & VALID &&
            (arrival.channels & DATA || channels_to(&ends[arrival.end], from) & READY))
            link_ends(grouping, from, arrival.end);
    }
}

/* For an end whose words come from no other, or go to none: the blocks that answer its handshake,
 * or else the nearest that drives it, or else the only one that looks at it. A block
 * behind logic that makes the words only configures that. */
static void find_partners(struct grouping *grouping, size_t number)
{
    const struct end *end = &grouping->survey->ends[number];
    const struct touch *driver = NULL, *observer = NULL;
    unsigned incoming = end->gives ? READY : VALID, outgoing = end->gives ? VALID : READY;
    size_t partners = 0, observers = 0;
    bool is_made_inline = false;
    for (size_t i = 0; i < end->touched.count; i++) {
        const struct touch *touch = &end->touches[i];
        if (touch->block == INDEX_NONE) {
            is_made_inline |= makes_words(touch);
            if (touch->changed & incoming)
                add_member(grouping, number, *touch);
        } else if (touch->changed && touch->passed & incoming && touch->passed & outgoing) {
            add_member(grouping, number, *touch);
            partners++;
        } else if (touch->changed & incoming && touch->passed & DATA && !driver &&
                   !is_made_inline) {
            driver = touch;
        } else if (touch->changed & VALID && end->gives) {
            observer = touch;
            observers++;
        }
    }
    if (!partners && (driver || observers == 1))
        add_member(grouping, number, driver ? *driver : *observer);
}

/* "" for the top itself. */
static const char *below_top(const struct netlist *netlist, const char *path)
{
    path += MIN(strlen(netlist->instances[0].path), strlen(path));
    return path + (*path == '.');
}

static void note_member(struct grouping *grouping, const struct member *member)
{
    const struct netlist *netlist = grouping->survey->netlist;
    struct unit_parts *unit = &grouping->units[groups_find(grouping->groups, member->end)];
    const struct touch *touch = &member->touch;
    size_t instance =
        touch->block == INDEX_NONE ? netlist->scopes[touch->scope].instance : touch->block;
    if (touch->block != INDEX_NONE || (instance && touch->has_state))
        index_add(touch->block == INDEX_NONE ? &unit->holders : &unit->blocks,
                  below_top(netlist, netlist->instances[instance].path));
    unit->has_logic = true;
    unit->has_own_pace |= instance == 0 && makes_words(touch);
    unit->has_state |= touch->has_state;
    unit->changes_data |= (touch->changed & DATA) != 0;
}

static void note_end(struct grouping *grouping, size_t number)
{
    const struct end *end = &grouping->survey->ends[number];
    size_t group = groups_find(grouping->groups, number);
    struct unit_parts *unit = &grouping->units[group];
    const char **fifo = end->gives ? &unit->input : &unit->output;
    unit->givers += end->gives;
    unit->takers += !end->gives;
    unit->is_gated |= end->is_gated;
    if (!end->neighbour)
        strings_add(end->gives ? &unit->sources : &unit->sinks, end->name);
    else if (!*fifo)
        *fifo = end->name;
    unit->feeds_itself |= end->neighbour && number && end[-1].name == end->name &&
                          groups_find(grouping->groups, number - 1) == group;
}

static enum neighbour_kind kind_of(const struct unit_parts *unit)
{
    bool is_plain = !unit->blocks.count && !unit->is_gated;
    if (unit->feeds_itself && !unit->has_state)
        return NEIGHBOUR_UNKNOWN;
    if (unit->givers + unit->takers == 1)
        return is_plain || !unit->has_logic ? NEIGHBOUR_OUTSIDE : NEIGHBOUR_UNIT;
    if (!is_plain || unit->givers != 1 || unit->takers != 1)
        return NEIGHBOUR_UNIT;
    return !unit->input || !unit->output ? NEIGHBOUR_OUTSIDE
           : unit->changes_data          ? NEIGHBOUR_UNIT
                                         : NEIGHBOUR_WIRE;
}

static bool holds_any(const char *path, const struct index *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        if (string_starts_with(paths->keys[i].bytes, path) &&
            paths->keys[i].bytes[strlen(path)] == '.')
            return true;
    return false;
}

/* A stream is named with the logic that it meets, since logs cannot tell which of them is slow. */
static char *name_of(const struct unit_parts *unit)
{
    struct strings parts = {0};
    struct text name = {0};
    for (size_t i = 0; i < unit->sources.count; i++)
        strings_add(&parts, unit->sources.items[i]);
    for (size_t i = 0; i < unit->blocks.count; i++)
        strings_add(&parts, unit->blocks.keys[i].bytes);
    for (size_t i = 0; i < unit->holders.count; i++)
        if (!holds_any(unit->holders.keys[i].bytes, &unit->blocks))
            strings_add(&parts, unit->holders.keys[i].bytes);
    if (parts.count == unit->sources.count || unit->has_own_pace)
        strings_adopt(&parts, parts.count || unit->sinks.count ? mem_strdup("logic")
                              : unit->input ? mem_format("logic after %s", unit->input)
                                            : mem_format("logic before %s", unit->output));
    for (size_t i = 0; i < unit->sinks.count; i++)
        strings_add(&parts, unit->sinks.items[i]);
    for (size_t i = 0; i < MIN(parts.count, MOST_NAMED); i++)
        text_format(&name, "%s%s", i ? "+" : "", parts.items[i]);
    if (parts.count > MOST_NAMED)
        text_format(&name, "+%zu more", parts.count - MOST_NAMED);
    strings_free(&parts);
    return text_take(&name);
}

/* An instance that holds FIFOs may have several pieces of logic. */
static void name_units(struct grouping *grouping)
{
    size_t count = grouping->survey->end_count, *uses = mem_alloc(count, sizeof *uses);
    struct index names = {0};
    for (struct unit_parts *unit = grouping->units; unit < grouping->units + count; unit++)
        if ((unit->input || unit->output) && kind_of(unit) == NEIGHBOUR_UNIT)
            uses[index_add(&names, unit->name = name_of(unit))]++;
    for (struct unit_parts *unit = grouping->units; unit < grouping->units + count; unit++) {
        char *shared = unit->name;
        if (shared && uses[index_find(&names, shared)] > 1) {
            unit->name = mem_format("%s %s %s", shared, unit->input ? "after" : "before",
                                    unit->input ? unit->input : unit->output);
            free(shared);
        }
    }
    index_free(&names);
    free(uses);
}

static void set_neighbours(struct grouping *grouping)
{
    const struct survey *survey = grouping->survey;
    for (size_t i = 0; i < grouping->member_count; i++)
        note_member(grouping, &grouping->members[i]);
    for (size_t i = 0; i < survey->end_count; i++)
        note_end(grouping, i);
    name_units(grouping);
    for (size_t i = 0; i < survey->end_count; i++) {
        size_t group = groups_find(grouping->groups, i);
        const struct unit_parts *unit = &grouping->units[group];
        if (survey->ends[i].neighbour)
            *survey->ends[i].neighbour =
                (struct neighbour){kind_of(unit), unit->name ? mem_strdup(unit->name) : NULL, group,
                                   "the path of its words is chosen at run time"};
    }
    for (struct unit_parts *unit = grouping->units; unit < grouping->units + survey->end_count;
         unit++) {
        index_free(&unit->blocks);
        index_free(&unit->holders);
        strings_free(&unit->sources);
        strings_free(&unit->sinks);
        free(unit->name);
    }
}

static void find_units(struct survey *survey)
{
    size_t count = survey->end_count;
    struct grouping grouping = {survey, groups_new(count + survey->netlist->instance_count),
                                mem_alloc(count, sizeof(bool)),
                                .units = mem_alloc(count, sizeof(struct unit_parts))};
    for (size_t i = 0; i < count; i++)
        find_links(&grouping, i);
    for (size_t i = 0; i < count; i++)
        if (!grouping.is_linked[i] && survey->ends[i].neighbour)
            find_partners(&grouping, i);
    set_neighbours(&grouping);
    free(grouping.groups);
    free(grouping.is_linked);
    free(grouping.members);
    free(grouping.units);
}

void topology_find(const struct netlist *netlist, struct topology_fifo *fifos, size_t fifo_count,
                   const struct topology_stream *streams, size_t stream_count)
{
    struct survey survey = {.netlist = netlist};
    for (size_t i = 0; i < stream_count; i++)
        survey_add_stream(&survey, &streams[i]);
    survey_add_fifos(&survey, fifos, fifo_count);
    if (survey_follow(&survey))
        find_units(&survey);
    else
        for (size_t i = 0; i < fifo_count; i++)
            fifos[i].writer = fifos[i].reader = (struct neighbour){
                NEIGHBOUR_UNKNOWN,
                .why = "following the handshakes passed the limit of 50,000,000 steps"};
    survey_free(&survey);
}
