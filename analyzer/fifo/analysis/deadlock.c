#include "fifo/analysis/deadlock.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>

/* Cycles. Without a circular wait, a slow unit looks the same as a stuck one for longer. */
enum { SHORTEST_SILENCE = 16, SHORTEST_SILENCE_WITHOUT_CIRCLE = 512 };
enum { NAMED_FIFOS = 6 };

struct standstill {
    const struct fifo_set *set;
    const struct graph *graph;
};

static bool is_full(const struct standstill *at, size_t link)
{
    const struct fifo *fifo = fifo_set_fifo_of(at->set, &at->graph->links[link]);
    return fifo && fifo_ends_full(fifo);
}

static bool is_empty(const struct standstill *at, size_t link)
{
    const struct fifo *fifo = fifo_set_fifo_of(at->set, &at->graph->links[link]);
    return fifo && fifo->stats.final_occupancy == 0;
}

/* A unit waits for the reader of an output that is full, and for the writer of an input that is
 * empty. Gives the unit that `unit` waits for through its port of that number, or INDEX_NONE. */
static size_t awaited(const struct standstill *at, const struct unit *unit, size_t port,
                      size_t *link)
{
    if (port < unit->output_count) {
        *link = unit->outputs[port];
        return is_full(at, *link) ? at->graph->links[*link].to : INDEX_NONE;
    }
    *link = unit->inputs[port - unit->output_count];
    bool unknown = !fifo_set_fifo_of(at->set, &at->graph->links[*link]);
    return unknown || is_empty(at, *link) ? at->graph->links[*link].from : INDEX_NONE;
}

struct circular_wait {
    size_t *links; /* in the order of waiting, from a full one */
    size_t count;
};

/* The shortest chain of waiting that leads from the full link's reader back to its writer. */
static struct circular_wait circle_through(const struct standstill *at, size_t full)
{
    const struct graph *graph = at->graph;
    size_t start = graph->links[full].to, goal = graph->links[full].from, queued = 0;
    size_t *queue = mem_alloc(graph->unit_count, sizeof *queue),
           *steps = mem_alloc(graph->unit_count, sizeof *steps);
    size_t *came_by = mem_alloc(graph->unit_count, sizeof *came_by);
    queue[queued++] = start;
    steps[start] = 1;
    for (size_t next = 0; next < queued; next++) {
        const struct unit *unit = &graph->units[queue[next]];
        for (size_t port = 0, link; port < unit->input_count + unit->output_count; port++) {
            size_t other = awaited(at, unit, port, &link);
            if (other != INDEX_NONE && !steps[other]) {
                steps[other] = steps[queue[next]] + 1;
                came_by[other] = link;
                queue[queued++] = other;
            }
        }
    }
    struct circular_wait circle = {mem_alloc(steps[goal], sizeof(size_t)), steps[goal]};
    circle.links[0] = full;
    for (size_t i = circle.count, unit = goal; i-- > 1;) {
        const struct link *link = &graph->links[circle.links[i] = came_by[unit]];
        unit = link->to == unit ? link->from : link->to;
    }
    free(queue);
    free(steps);
    free(came_by);
    return circle;
}

/* Deepening any full FIFO of the circular wait helps. The one at a join is where the paths differ.
 */
static struct circular_wait find_circle(const struct standstill *at)
{
    struct circular_wait best = {0};
    for (int at_join = 1; at_join >= 0 && !best.count; at_join--) {
        for (size_t i = 0; i < at->graph->link_count; i++) {
            if (!is_full(at, i) ||
                (at->graph->units[at->graph->links[i].to].input_count > 1) != at_join)
                continue;
            struct circular_wait circle = circle_through(at, i);
            bool better = circle.count && (!best.count || circle.count < best.count);
            free(better ? best.links : circle.links);
            best = better ? circle : best;
        }
    }
    return best;
}

static bool has_word_to_give(const struct standstill *at, const struct unit *unit)
{
    for (size_t i = 0; i < unit->input_count; i++)
        if (fifo_set_fifo_of(at->set, &at->graph->links[unit->inputs[i]]) &&
            !is_empty(at, unit->inputs[i]))
            return true;
    return false;
}

/* A writer with no input that we can see may have finished. In a circular wait, it more likely has
 * not. */
static bool holds_back_a_word(const struct standstill *at, size_t link)
{
    const struct unit *writer = &at->graph->units[at->graph->links[link].from];
    if (fifo_set_fifo_of(at->set, &at->graph->links[link])->refusing ||
        has_word_to_give(at, writer))
        return true;
    struct circular_wait circle =
        writer->input_count ? (struct circular_wait){0} : circle_through(at, link);
    free(circle.links);
    return circle.count > 0;
}

/* The cycle up to which every log is known; 0 if one is cut short, or goes on past the window. */
static uint64_t known_until(const struct standstill *at)
{
    uint64_t end = NO_CYCLE;
    for (size_t i = 0; i < at->graph->link_count; i++) {
        const struct fifo *fifo = fifo_set_fifo_of(at->set, &at->graph->links[i]);
        if (fifo)
            end = MIN(end, fifo->stats.complete ? fifo_seen_until(fifo) : 0);
    }
    return end > at->set->window.to ? 0 : end;
}

/* The longest pause of any one FIFO: a unit may take as long again before it moves a word. */
static uint64_t usual_silence(const struct standstill *at)
{
    uint64_t longest = 0;
    for (size_t i = 0; i < at->graph->link_count; i++) {
        const struct fifo *fifo = fifo_set_fifo_of(at->set, &at->graph->links[i]);
        if (fifo)
            longest =
                MAX(longest, clock_main_cycles(fifo_clock(fifo, SIDE_IN), fifo->stats.longest_gap));
    }
    return longest;
}

/* That many cycles of the slowest clock. */
static uint64_t in_slowest_clock(const struct standstill *at, uint64_t cycles)
{
    uint64_t longest = cycles;
    for (size_t i = 0; i < at->graph->link_count; i++) {
        const struct fifo *fifo = fifo_set_fifo_of(at->set, &at->graph->links[i]);
        for (enum side side = SIDE_IN; fifo && side <= SIDE_OUT; side++)
            longest = MAX(longest, clock_main_cycles(fifo_clock(fifo, side), cycles));
    }
    return longest;
}

bool deadlock_is_evident(const struct fifo_set *set, size_t design)
{
    struct standstill at = {set, &set->designs[design].graph};
    uint64_t end = known_until(&at), moved_until = fifo_set_moved_until(set, design);
    if (!moved_until || end <= moved_until)
        return false;
    struct circular_wait circle = find_circle(&at);
    uint64_t shortest =
        in_slowest_clock(&at, circle.count ? SHORTEST_SILENCE : SHORTEST_SILENCE_WITHOUT_CIRCLE);
    free(circle.links);
    if (end - moved_until < MAX(2 * usual_silence(&at), shortest))
        return false;
    for (size_t i = 0; i < at.graph->link_count; i++)
        if (is_full(&at, i) && holds_back_a_word(&at, i))
            return true;
    return false;
}

static bool lacks_an_input(const struct standstill *at, const struct unit *unit)
{
    for (size_t i = 0; i < unit->input_count; i++)
        if (is_empty(at, unit->inputs[i]))
            return true;
    return false;
}

static bool blocks_a_join(const struct standstill *at, size_t link)
{
    if (!is_full(at, link) || !lacks_an_input(at, &at->graph->units[at->graph->links[link].to]))
        return false;
    struct circular_wait circle = circle_through(at, link);
    free(circle.links);
    return circle.count > 0;
}

enum deadlock_role *deadlock_roles(const struct fifo_set *set, size_t design)
{
    struct standstill at = {set, &set->designs[design].graph};
    enum deadlock_role *roles = mem_alloc(at.graph->link_count, sizeof *roles);
    struct circular_wait circle = find_circle(&at);
    for (size_t i = 0; i < circle.count; i++)
        roles[circle.links[i]] = i ? DEADLOCK_WAITS : DEADLOCK_TO_DEEPEN;
    for (size_t i = 0; circle.count && i < at.graph->link_count; i++)
        if (blocks_a_join(&at, i))
            roles[i] = DEADLOCK_TO_DEEPEN;
    free(circle.links);
    return roles;
}

/* That of the circular wait, and the full inputs of joins in other ones. The caller frees the list.
 */
static char *list_fifos_to_deepen(const struct standstill *at, const struct circular_wait *circle)
{
    struct strings names = {0};
    strings_add(&names, at->graph->links[circle->links[0]].name);
    for (size_t i = 0; i < at->graph->link_count; i++)
        if (i != circle->links[0] && blocks_a_join(at, i))
            strings_add(&names, at->graph->links[i].name);
    char *list = strings_summary(&names, NAMED_FIFOS);
    strings_free(&names);
    return list;
}

static const char *explain_circle(struct text *message, const struct standstill *at,
                                  const struct circular_wait *circle)
{
    const struct graph *graph = at->graph;
    text_append(message, " These wait on each other: ");
    for (size_t i = 0; i < circle->count; i++) {
        const struct link *link = &graph->links[circle->links[i]];
        const char *from = graph->units[link->from].name, *to = graph->units[link->to].name;
        if (is_full(at, circle->links[i]))
            text_format(message, "%s cannot write to %s (full, depth %" PRIu64 ")", from,
                        link->name, link->capacity);
        else if (is_empty(at, circle->links[i]))
            text_format(message, "%s waits for %s (empty)", to, link->name);
        else
            text_format(message, "%s waits for %s", to, from);
        text_append(message, i + 1 < circle->count ? "; " : ".");
    }
    return graph->links[circle->links[0]].name;
}

/* With no circular wait, the place to look is the last FIFO that still holds words. */
static const char *explain_chain(struct text *message, const struct standstill *at, size_t design)
{
    struct strings holding = {0};
    const struct fifo *last = NULL;
    const struct unit *reader = NULL;
    for (const struct fifo *fifo = at->set->fifos; fifo < at->set->fifos + at->set->fifo_count;
         fifo++) {
        if (fifo->design != design || fifo->stats.final_occupancy == 0)
            continue;
        strings_adopt(&holding, mem_format("%s (%s%s)", fifo->name,
                                           number_grouped(fifo->stats.final_occupancy).text,
                                           fifo_ends_full(fifo) ? ", full" : ""));
        const struct link *link = graph_find_link(at->graph, fifo->name);
        const struct unit *unit = link ? &at->graph->units[link->to] : NULL;
        bool blocked = false;
        for (size_t i = 0; unit && i < unit->output_count; i++)
            blocked |= is_full(at, unit->outputs[i]);
        if (!last || (!blocked && fifo_ends_full(fifo) >= fifo_ends_full(last))) {
            last = fifo;
            reader = unit;
        }
    }
    char *list = strings_summary(&holding, NAMED_FIFOS);
    if (!last)
        text_append(message, " Every FIFO is empty, so no depth is to blame: a unit keeps or drops "
                             "words, or takes none.");
    else if (reader && reader->role == ROLE_UNIT)
        text_format(
            message,
            " Words wait in %s. No circular wait explains it: find out why %s does not read %s.",
            list, reader->name, last->name);
    else
        text_format(message, " Words wait in %s. Find out why nothing reads %s%s.", list,
                    last->name, fifo_ends_full(last) ? ", or deepen it" : "");
    free(list);
    strings_free(&holding);
    return last ? last->name : "design";
}

void deadlock_suspect(const struct fifo_set *set, size_t design, struct report *report)
{
    struct standstill at = {set, &set->designs[design].graph};
    if (set->window.to != NO_CYCLE || (known_until(&at) && fifo_set_moved_until(set, design)))
        return;
    struct circular_wait circle = find_circle(&at);
    if (circle.count) {
        struct text chain = {0};
        char *to_deepen = list_fifos_to_deepen(&at, &circle);
        explain_circle(&chain, &at, &circle);
        report_set_headline(report, "The design may be deadlocked: if it was stuck, deepen %s.",
                            to_deepen);
        report_add_action(report,
                          "The end of the logs looks like a deadlock.%s Verbose logs of a run that "
                          "ends by itself would show whether it is stuck or only slow.",
                          chain.data);
        text_free(&chain);
        free(to_deepen);
    }
    free(circle.links);
}

/* The FIFO furthest downstream whose words are known never to move, or NULL. */
static const struct fifo *find_stuck(const struct standstill *at, const struct unit **reader)
{
    const struct fifo *found = NULL;
    for (const struct link *link = at->graph->links;
         link < at->graph->links + at->graph->link_count; link++) {
        const struct fifo *fifo = fifo_set_fifo_of(at->set, link);
        const struct unit *unit = &at->graph->units[link->to];
        bool blocked = false;
        for (size_t i = 0; i < unit->output_count; i++)
            blocked |= is_full(at, unit->outputs[i]);
        if (fifo && fifo->is_stuck && (!found || !blocked)) {
            found = fifo;
            *reader = unit;
        }
    }
    return found;
}

static bool report_stuck(const struct standstill *at, const char *circumstance,
                         struct report *report)
{
    const struct unit *reader = NULL;
    const struct fifo *fifo = find_stuck(at, &reader);
    if (!fifo)
        return false;
    const char *who = reader->role == ROLE_UNIT ? reader->name : "its reader";
    char *what =
        fifo->stats.words_out
            ? mem_format("%s stops reading after %s of %s word%s", who,
                         number_grouped(fifo->stats.words_out).text,
                         number_grouped(fifo->stats.words_in).text, plural(fifo->stats.words_in))
            : mem_format("%s never reads the %s word%s in it", who,
                         number_grouped(fifo->stats.words_in).text, plural(fifo->stats.words_in));
    report_add_finding(report, "deadlock", SEVERITY_ERROR, fifo->name,
                       "Words are stuck here: %s. Find out what it waits for%s. %s", what,
                       lacks_an_input(at, reader) ? "; another of its inputs is empty" : "",
                       circumstance)
        ->key = string_pool_text(&report->pool, fifo->key);
    report_set_headline(report, "The design deadlocks at %s: %s.", fifo->name, what);
    free(what);
    return true;
}

void deadlock_report(const struct fifo_set *set, size_t design, const char *circumstance,
                     struct report *report)
{
    struct standstill at = {set, &set->designs[design].graph};
    struct circular_wait circle = find_circle(&at);
    struct text message = {0};
    uint64_t moved_until = fifo_set_moved_until(set, design);
    report->design_failed = true;
    report_set_fact(report, "deadlock_cycle", NULL,
                    value_if(moved_until > 0, value_count(moved_until - 1)));
    if (!circle.count && report_stuck(&at, circumstance, report)) {
        free(circle.links);
        return;
    }
    if (set->design_count > 1)
        text_format(&message, "In %s: ", set->designs[design].label);
    if (moved_until && !circumstance && known_until(&at) > moved_until)
        text_format(&message,
                    "Movement stopped at cycle %" PRIu64 ", and the logs go on for %s cycle%s.",
                    moved_until - 1, number_grouped(known_until(&at) - moved_until).text,
                    plural(known_until(&at) - moved_until));
    else if (moved_until)
        text_format(&message, "Movement stopped at cycle %" PRIu64 ", with the last transfer.",
                    moved_until - 1);
    else
        text_append(&message, "No word ever passed a FIFO.");
    const char *subject = circle.count ? explain_circle(&message, &at, &circle)
                                       : explain_chain(&message, &at, design);
    char *to_deepen = circle.count ? list_fifos_to_deepen(&at, &circle) : NULL;
    if (to_deepen)
        text_format(&message,
                    " Deepen %s. 'flowgauge minimize --slack any' finds by how much. If no depth "
                    "is enough, the paths carry different numbers of words.",
                    to_deepen);
    struct finding *finding =
        report_add_finding(report, "deadlock", SEVERITY_ERROR, subject, "%s%s%s", message.data,
                           circumstance ? " " : "", circumstance ? circumstance : "");
    const struct link *link = graph_find_link(at.graph, subject);
    if (link && fifo_set_fifo_of(set, link))
        finding->key = string_pool_text(&report->pool, fifo_set_fifo_of(set, link)->key);
    if (circle.count)
        report_set_headline(report, "The design deadlocks at cycle %s: deepen %s.",
                            number_grouped(moved_until - 1).text, to_deepen);
    else
        report_set_headline(report, "The design deadlocks: nothing moves from cycle %s on.",
                            number_grouped(moved_until).text);
    free(to_deepen);
    free(circle.links);
    text_free(&message);
}
