#include "rtl/fifo_ports.h"

#include "rtl/handshake_names.h"
#include "rtl/pin_names.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum side { SIDE_NONE, SIDE_IN, SIDE_OUT };

static const char IN_WORDS[] = " s i in inp input enq push w wr write slave slv sink up upstream ";
static const char OUT_WORDS[] =
    " m o out oup output deq pop r rd read master mst source down downstream ";
static const char PLAIN_WORDS[] = " io axis axi v t if stream data ";

#define STROBE(words) "^(i_|o_|if_|io_|fifo_)?(" words ")(_?n)?(_?i|_?o|_in|_out)?$"
static const char WRITE[] =
    STROBE("(wr?|write|push|enq)_?(en|enable|req)|wr|we|winc|write|push|enq");
static const char READ[] = STROBE("(rd?|read|pop|deq)_?(en|enable|req)|rd|re|rinc|read|pop|deq");
static const char FULL[] = STROBE("(wr?_?)?full");
static const char EMPTY[] = STROBE("(rd?_?)?empty");
static const char WRITTEN[] = "^((if_)?din|(wr?|write)_?data(_i)?|data(_i|_?in)?|i_data|d_in)$";
static const char LOW[] = "_n(_?i|_?o|_in|_out)?$|(full|empty)n$";
static const char *const DEPTHS[] = {"DEPTH", "Depth", "FIFO_DEPTH", "FifoDepth",
                                     "FIFO_WRITE_DEPTH"};

void fifo_ports_set(struct fifo_ports *ports, enum pin pin, const char *signal, bool opposite)
{
    bool marked = signal[0] == '!' || signal[0] == '~', absent = strcasecmp(signal, "none") == 0;
    bool is_bit = pin != PIN_CLOCK && pin < PIN_LEVEL;
    char *name = mem_strdup(absent ? "" : signal + (marked && is_bit));
    bool low =
        marked || (!strpbrk(name, " |&") &&
                   (pin == PIN_RESET ? pin_is_low_reset(name) : pin_name_matches(LOW, name)));
    free(ports->pins[pin]);
    ports->pins[pin] = name;
    ports->inverted[pin] = is_bit && !absent && low != opposite;
}

static bool is_among(const char *words, const char *word, size_t length)
{
    for (const char *at = words; at[1]; at = strchr(at + 1, ' '))
        if (strncasecmp(at + 1, word, length) == 0 && at[length + 1] == ' ')
            return true;
    return false;
}

/* `is_pure` is whether it says nothing but the side, as s_axis does and skid_in does not. */
static enum side side_of(const char *text, bool *is_pure)
{
    static const char between[] = "_.0123456789";
    enum side side = SIDE_NONE;
    *is_pure = true;
    for (size_t length; *(text += strspn(text, between)); text += length) {
        length = strcspn(text, between);
        enum side said = is_among(IN_WORDS, text, length)    ? SIDE_IN
                         : is_among(OUT_WORDS, text, length) ? SIDE_OUT
                                                             : SIDE_NONE;
        *is_pure &= said || is_among(PLAIN_WORDS, text, length);
        side = side ? side : said;
    }
    return side;
}

bool fifo_ports_is_side(const char *name)
{
    bool is_pure;
    return side_of(name, &is_pure) && is_pure;
}

const char *fifo_ports_ready_of(const char *valid, const struct strings *names)
{
    struct handshake_name name;
    bool is_ambiguous;
    if (!handshake_name_parse(&name, valid))
        return NULL;
    const char *ready = handshake_find_ready(&name, names, false, &is_ambiguous);
    handshake_name_free(&name);
    return ready;
}

/* 0 if it is not the valid of that side; a port outranks a signal inside. */
static int rank_valid(const char *signal, enum side side, const struct strings *names)
{
    struct handshake_name name;
    if (!handshake_name_parse(&name, signal))
        return 0;
    char *marks = mem_format("%s_%s", name.before, name.after);
    bool is_pure, is_port = !name.after[0] || fifo_ports_is_side(name.after);
    bool fits = side_of(marks, &is_pure) == side && is_port && fifo_ports_ready_of(signal, names);
    free(marks);
    handshake_name_free(&name);
    return fits ? 1 + is_pure : 0;
}

/* NULL unless one is better than all the others. */
static const char *find_valid(const struct strings *names, enum side side)
{
    const char *found = NULL;
    int best = 0;
    for (size_t i = 0; i < names->count; i++) {
        int rank = rank_valid(names->items[i], side, names);
        if (rank && rank >= best)
            found = rank > best ? names->items[i] : NULL;
        best = MAX(best, rank);
    }
    return found;
}

static void find_handshake(struct fifo_ports *ports, const struct strings *names, enum side side,
                           bool other_reading)
{
    enum pin valid = side == SIDE_IN ? PIN_IN_VALID : PIN_OUT_VALID, ready = valid + 1;
    const char *found = ports->pins[valid] ? NULL : find_valid(names, side);
    struct handshake_name name;
    if (found)
        fifo_ports_set(ports, valid, found, false);
    if (!ports->pins[valid] || !handshake_name_parse(&name, ports->pins[valid]))
        return;
    if (!ports->pins[ready] &&
        (found = handshake_find_ready(&name, names, other_reading, &ports->is_ambiguous)))
        fifo_ports_set(ports, ready, found, false);
    for (size_t i = 0; i < names->count && !ports->data_is_given; i++)
        if (handshake_name_is_data(&name, names->items[i]))
            strings_add(side == SIDE_IN ? &ports->in_data : &ports->out_data, names->items[i]);
    handshake_name_free(&name);
}

/* The longest name that matches, since a port's has a mark of direction. */
static const char *find_longest(const struct strings *names, const char *pattern)
{
    const char *found = NULL;
    for (size_t i = 0; i < names->count; i++)
        if (pin_name_matches(pattern, names->items[i]) &&
            (!found || strlen(names->items[i]) > strlen(found)))
            found = names->items[i];
    return found;
}

static bool mentions(const struct strings *names, const char *word)
{
    for (size_t i = 0; i < names->count; i++)
        if (strcasestr(names->items[i], word))
            return true;
    return false;
}

/* Takes both or neither, and gives whether the side has a strobe. */
static bool find_strobe(struct fifo_ports *ports, const struct strings *names, enum pin strobe,
                        const char *strobe_pattern, enum pin flag, const char *flag_pattern)
{
    const char *strobe_name = ports->pins[strobe], *flag_name = ports->pins[flag];
    if ((strobe_name && flag_name) || !(flag_name || mentions(names, "full") || strobe_name) ||
        !(flag_name = flag_name ? flag_name : find_longest(names, flag_pattern)) ||
        !(strobe_name = strobe_name ? strobe_name : find_longest(names, strobe_pattern)))
        return false;
    if (!ports->pins[strobe])
        fifo_ports_set(ports, strobe, strobe_name, false);
    if (!ports->pins[flag])
        fifo_ports_set(ports, flag, flag_name, true);
    return true;
}

void fifo_ports_find_timing(struct fifo_ports *ports, const struct strings *names)
{
    const char *clock = pin_find_clock(names), *reset = pin_find_reset(names);
    if (clock && !ports->pins[PIN_CLOCK])
        fifo_ports_set(ports, PIN_CLOCK, clock, false);
    if (reset && !ports->pins[PIN_RESET])
        fifo_ports_set(ports, PIN_RESET, reset, false);
}

/* The word that a read asks for may come a cycle later, so it is compared only when named. */
static void settle_data(struct fifo_ports *ports, const struct strings *names)
{
    const char *written = ports->has_write && !ports->data_is_given && !ports->in_data.count
                              ? find_longest(names, WRITTEN)
                              : NULL;
    if (written)
        strings_add(&ports->in_data, written);
    if (!ports->in_data.count)
        strings_free(&ports->out_data);
    if (!ports->data_is_given) {
        strings_sort(&ports->in_data);
        strings_sort(&ports->out_data);
    }
}

void fifo_ports_complete(struct fifo_ports *ports, const struct strings *names, bool other_reading)
{
    if (!ports->has_write)
        find_handshake(ports, names, SIDE_IN, other_reading);
    if (!ports->has_read)
        find_handshake(ports, names, SIDE_OUT, other_reading);
    ports->has_write |= find_strobe(ports, names, PIN_IN_VALID, WRITE, PIN_IN_READY, FULL);
    ports->has_read |= find_strobe(ports, names, PIN_OUT_READY, READ, PIN_OUT_VALID, EMPTY);
    if (fifo_ports_missing(ports) && !ports->pins[PIN_LEVEL])
        return;
    settle_data(ports, names);
    fifo_ports_find_timing(ports, names);
    for (size_t i = 0; i < COUNT_OF(DEPTHS) && !ports->pins[PIN_DEPTH]; i++)
        if (strings_contain(names, DEPTHS[i]))
            fifo_ports_set(ports, PIN_DEPTH, DEPTHS[i], false);
}

const char *fifo_ports_missing(const struct fifo_ports *ports)
{
    static const char *const keys[] = {[PIN_IN_VALID] = "in_valid or write",
                                       "in_ready or full",
                                       "out_valid or empty",
                                       "out_ready or read"};
    for (enum pin pin = PIN_IN_VALID; pin <= PIN_OUT_READY; pin++)
        if (!ports->pins[pin])
            return keys[pin];
    return NULL;
}

bool fifo_ports_may_be_usual(const char *name)
{
    static const char *const parts[] = {
        "valid", "vld",   "ready", "rdy",  "dat",   "bits",  "payload", "clk",  "clock", "rst",
        "reset", "full",  "empty", "wr",   "rd",    "read",  "push",    "pop",  "enq",   "deq",
        "inc",   "depth", "din",   "d_in", "usedw", "level", "count",   "fill", "occup"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strcasestr(name, parts[i]))
            return true;
    static const char short_strobes[] = " we re wen ren w r wenable renable wreq rreq ";
    for (size_t length; *(name += strspn(name, "_")); name += length)
        if (is_among(short_strobes, name, length = strcspn(name, "_")))
            return true;
    return false;
}

void fifo_ports_copy(struct fifo_ports *to, const struct fifo_ports *from)
{
    *to = *from;
    to->in_data = to->out_data = (struct strings){0};
    for (size_t i = 0; i < PIN_COUNT; i++)
        to->pins[i] = from->pins[i] ? mem_strdup(from->pins[i]) : NULL;
    for (size_t i = 0; i < from->in_data.count; i++)
        strings_add(&to->in_data, from->in_data.items[i]);
    for (size_t i = 0; i < from->out_data.count; i++)
        strings_add(&to->out_data, from->out_data.items[i]);
}

void fifo_ports_free(struct fifo_ports *ports)
{
    for (size_t i = 0; i < PIN_COUNT; i++)
        free(ports->pins[i]);
    strings_free(&ports->in_data);
    strings_free(&ports->out_data);
    *ports = (struct fifo_ports){0};
}
