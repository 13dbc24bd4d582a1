#include "rtl/fifo_ports.h"

#include "rtl/handshake_names.h"
#include "rtl/pin_names.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum side { SIDE_NONE, SIDE_IN, SIDE_OUT };

/* Those that are likelier to mark a port than an inner wire come first. */
static const char IN_WORDS[] =
    " s i in inp input enq slave slv sink src up upstream push write wr w ";
static const char OUT_WORDS[] =
    " m o out oup output deq master mst source dst down downstream pop read rd r ";
static const char PLAIN_WORDS[] = " io axis axi v t if stream data ";

#define STROBE(words) "^(i_|o_|if_|io_|fifo_)?(" words ")(_?n)?(_?i|_?o|_in|_out)?$"
static const char WRITE[] =
    STROBE("(wr?|write|push|enq)_?(en|enable|req)|wr|we|winc|write|push|enq");
static const char READ[] =
    STROBE("(rd?|read|pop|deq)_?(en|enable|req)|rd|re|rinc|read|pop|pull|deq");
static const char FULL[] = STROBE("(wr?_?)?full");
static const char EMPTY[] = STROBE("(rd?_?)?empty");
static const char WRITTEN[] = "^((if_)?din|(wr?|write)_?data(_i)?|data(_i|_?in)?|i_data|d_in)$";
static const char READ_DATA[] =
    "^((if_)?dout|(rd?|read)_?data(_o)?|data(_o|_?out)|o_data|d_out|q)$";
static const char FLUSH[] = STROBE("s?flush");
static const char CLEAR[] = STROBE("(s|a|sync_)?(clr|clear)");

#define SIDED(sides, kind, ends) \
    "^(i_|io_)?(" sides ")_?a?(" kind ")" ends "$|^(i_)?a?(" kind ")_?(" sides ")" ends "$"
#define IN_SIDES "w|wr|write|s|s_axis|src|in|input|enq|push"
#define OUT_SIDES "r|rd|read|m|m_axis|dst|dest|out|output|deq|pop"
static const char IN_CLOCK[] = SIDED(IN_SIDES, "clk|clock", "(_i|_in)?");
static const char OUT_CLOCK[] = SIDED(OUT_SIDES, "clk|clock", "(_i|_in)?");
static const char IN_RESET[] = SIDED(IN_SIDES, "rst|reset", "(_?n)?(_?i|_in)?");
static const char OUT_RESET[] = SIDED(OUT_SIDES, "rst|reset", "(_?n)?(_?i|_in)?");

/* Ports that are known only as a whole set. The handshakes are in the order of enum pin. */
static const struct port_set {
    const char *handshakes[4], *in_data, *out_data, *depth;
} PORT_SETS[] = {
    {{"w_en", "w_rdy", "r_rdy", "r_en"}, "w_data", "r_data", NULL},                 /* Amaranth */
    {{"i_v", "i_r", "o_v", "o_r"}, "i_d", "o_d", "depth"},                          /* Q_srl */
    {{"enq.en", "enq.rdy", "deq.rdy", "deq.en"}, "enq.msg", "deq.ret", NULL},       /* PyMTL3 */
    {{"enq__en", "enq__rdy", "deq__rdy", "deq__en"}, "enq__msg", "deq__ret", NULL}, /* as Verilog */
};

static const char LOW[] = "_n(_?i|_?o|_in|_out)?$|(full|empty)n$";
static const char *const DEPTHS[] = {"DEPTH", "Depth", "FIFO_DEPTH", "FifoDepth",
                                     "FIFO_WRITE_DEPTH"};

void fifo_ports_set(struct fifo_ports *ports, enum pin pin, const char *signal, bool opposite)
{
    bool marked = signal[0] == '!' || signal[0] == '~', absent = strcasecmp(signal, "none") == 0;
    bool is_bit = pin != PIN_CLOCK && pin != PIN_OUT_CLOCK && pin < PIN_LEVEL;
    bool is_reset = pin == PIN_RESET || pin == PIN_OUT_RESET;
    char *name = mem_strdup(absent ? "" : signal + (marked && is_bit));
    bool low = marked || (!strpbrk(name, " |&") &&
                          (is_reset ? pin_is_low_reset(name) : pin_name_matches(LOW, name)));
    free(ports->pins[pin]);
    ports->pins[pin] = name;
    ports->inverted[pin] = is_bit && !absent && low != opposite;
}

/* The rest of `words` from that word on, or NULL. */
static const char *find_word(const char *words, const char *word, size_t length)
{
    for (const char *at = words; at[1]; at = strchr(at + 1, ' '))
        if (strncasecmp(at + 1, word, length) == 0 && at[length + 1] == ' ')
            return at;
    return NULL;
}

/* What a name says of the side that it is on. */
struct marks {
    enum side side;
    size_t side_words;
    size_t place; /* of the first in its list */
    bool is_pure; /* it says nothing but the side, as s_axis does and skid_in does not */
};

static struct marks marks_of(const char *text)
{
    static const char between[] = "_.0123456789";
    struct marks marks = {.is_pure = true};
    for (size_t length; *(text += strspn(text, between)); text += length) {
        length = strcspn(text, between);
        const char *in = find_word(IN_WORDS, text, length),
                   *out = find_word(OUT_WORDS, text, length);
        marks.is_pure &= in || out || find_word(PLAIN_WORDS, text, length);
        if ((in || out) && marks.side_words++ == 0) {
            marks.side = in ? SIDE_IN : SIDE_OUT;
            marks.place = (size_t)(in ? in - IN_WORDS : out - OUT_WORDS);
        }
    }
    return marks;
}

bool fifo_ports_is_side(const char *name)
{
    struct marks marks = marks_of(name);
    return marks.side && marks.is_pure;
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

/* Whether it is a channel of a memory-mapped AXI port: such a port has an address channel. */
static bool is_memory_mapped(const struct handshake_name *name, const struct strings *names)
{
    if (!pin_name_matches("(^|[_.])(aw|ar|w|r|b)[_.]?$", name->before))
        return false;
    size_t end = strlen(name->before);
    end -= strchr("_.", name->before[end - 1]) != NULL;
    size_t start = end - (end >= 2 && strchr("aA", name->before[end - 2]) ? 2 : 1);
    for (size_t i = 0; i < names->count; i++)
        if (strncasecmp(names->items[i], name->before, start) == 0 &&
            pin_name_matches("^a[wr][_.]?valid", names->items[i] + start))
            return true;
    return false;
}

/* The side is SIDE_NONE unless it is a valid that could be a port, and has its ready. */
static struct marks marks_of_valid(const char *signal, const struct strings *names, bool *is_axi)
{
    struct handshake_name name;
    *is_axi = false;
    if (!handshake_name_parse(&name, signal))
        return (struct marks){0};
    char *around = mem_format("%s_%s", name.before, name.after);
    struct marks marks = marks_of(around);
    if ((name.after[0] && !fifo_ports_is_side(name.after)) || !fifo_ports_ready_of(signal, names))
        marks.side = SIDE_NONE;
    *is_axi = marks.side && is_memory_mapped(&name, names);
    free(around);
    handshake_name_free(&name);
    return marks;
}

/* Above 0 if `a` is likelier to be the port: m_axis_tvalid beside an inner m_axis_tvalid_out. */
static int compare_marks(const struct marks *a, const struct marks *b)
{
    if (a->is_pure != b->is_pure)
        return a->is_pure ? 1 : -1;
    return a->place != b->place ? COMPARE(b->place, a->place)
                                : COMPARE(b->side_words, a->side_words);
}

/* NULL unless one is better than all the others, which s0_valid and s1_valid are not. */
static const char *find_valid(const struct strings *names, enum side side, bool *is_guess)
{
    const char *found = NULL;
    struct marks best = {0};
    for (size_t i = 0; i < names->count; i++) {
        bool is_axi;
        struct marks marks = marks_of_valid(names->items[i], names, &is_axi);
        if (marks.side != side || is_axi)
            continue;
        int order = best.side ? compare_marks(&marks, &best) : 1;
        *is_guess |= best.side && best.is_pure == marks.is_pure && best.place != marks.place;
        if (order >= 0) {
            found = order ? names->items[i] : NULL;
            best = marks;
        }
    }
    return found;
}

const char *fifo_ports_why_not(const struct strings *names)
{
    size_t streams[SIDE_OUT + 1] = {0}, channels = 0;
    for (size_t i = 0; i < names->count; i++) {
        bool is_axi;
        enum side side = marks_of_valid(names->items[i], names, &is_axi).side;
        channels += is_axi;
        streams[is_axi ? SIDE_NONE : side]++;
    }
    if (streams[SIDE_IN] && streams[SIDE_OUT])
        return "it has several inputs or outputs; if it is a FIFO, name its in_valid and out_valid";
    if (channels > 1)
        return "its handshakes are the channels of a memory-mapped AXI port";
    if (pin_find_port(names, FULL) && pin_find_port(names, EMPTY))
        return "it has full and empty, but no write and read by usual names; if it is a FIFO, name "
               "them";
    return NULL;
}

static void find_sideband(struct fifo_ports *ports, const struct strings *names,
                          const struct handshake_name *valid, enum pin pin, const char *word)
{
    for (size_t i = 0; i < names->count && !ports->pins[pin]; i++)
        if (handshake_name_has(valid, word, names->items[i]))
            fifo_ports_set(ports, pin, names->items[i], false);
}

static void find_handshake(struct fifo_ports *ports, const struct strings *names, enum side side,
                           bool other_reading)
{
    enum pin valid = side == SIDE_IN ? PIN_IN_VALID : PIN_OUT_VALID, ready = valid + 1;
    const char *found = ports->pins[valid] ? NULL : find_valid(names, side, &ports->is_guess);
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
    find_sideband(ports, names, &name, side == SIDE_IN ? PIN_IN_LAST : PIN_OUT_LAST, "last");
    find_sideband(ports, names, &name, side == SIDE_IN ? PIN_IN_KEEP : PIN_OUT_KEEP, "keep");
    handshake_name_free(&name);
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
        !(flag_name = flag_name ? flag_name : pin_find_port(names, flag_pattern)) ||
        !(strobe_name = strobe_name ? strobe_name : pin_find_port(names, strobe_pattern)))
        return false;
    if (!ports->pins[strobe])
        fifo_ports_set(ports, strobe, strobe_name, false);
    if (!ports->pins[flag])
        fifo_ports_set(ports, flag, flag_name, true);
    return true;
}

/* Where a port push has an inner wr_en, the read's name tells which of the two is the port. */
static void match_strobes(struct fifo_ports *ports, const struct strings *names)
{
    const char *write = ports->pins[PIN_IN_VALID], *read = ports->pins[PIN_OUT_READY];
    const char *push = pin_find_port(names, "^push$"), *pop = pin_find_port(names, "^(pop|pull)$");
    if (!push || !pop)
        return;
    if (strcmp(write, push) == 0 || strcmp(read, pop) == 0) {
        fifo_ports_set(ports, PIN_IN_VALID, push, false);
        fifo_ports_set(ports, PIN_OUT_READY, pop, false);
    }
}

/* `signal` may be NULL. */
static void set_if_unknown(struct fifo_ports *ports, enum pin pin, const char *signal)
{
    if (signal && !ports->pins[pin])
        fifo_ports_set(ports, pin, signal, false);
}

static const char *other_than(const char *name, const char *taken)
{
    return name && taken && strcmp(name, taken) == 0 ? NULL : name;
}

/* A clock that was given may be either side's. Some FIFOs have a common clock beside one for each
 * side, and use only the one or the two. */
static void find_clocks(struct fifo_ports *ports, const struct strings *names)
{
    const char *in = pin_find_port(names, IN_CLOCK), *out = pin_find_port(names, OUT_CLOCK);
    bool is_out_given = ports->pins[PIN_OUT_CLOCK] != NULL;
    set_if_unknown(ports, PIN_CLOCK, other_than(pin_find_inner_clock(names), in ? out : NULL));
    set_if_unknown(ports, PIN_CLOCK, in);
    if (!ports->pins[PIN_CLOCK])
        return;
    set_if_unknown(ports, PIN_OUT_CLOCK, other_than(out, ports->pins[PIN_CLOCK]));
    set_if_unknown(ports, PIN_OUT_CLOCK, other_than(in, ports->pins[PIN_CLOCK]));
    if (out && !other_than(out, ports->pins[PIN_CLOCK]))
        set_if_unknown(ports, PIN_OUT_CLOCK, other_than(pin_find_inner_clock(names), out));
    if (out && !is_out_given && ports->pins[PIN_OUT_CLOCK] &&
        !other_than(out, ports->pins[PIN_CLOCK])) {
        char *own = ports->pins[PIN_CLOCK];
        ports->pins[PIN_CLOCK] = ports->pins[PIN_OUT_CLOCK];
        ports->pins[PIN_OUT_CLOCK] = own;
    }
}

void fifo_ports_find_timing(struct fifo_ports *ports, const struct strings *names)
{
    find_clocks(ports, names);
    const char *in = pin_find_port(names, IN_RESET), *out = pin_find_port(names, OUT_RESET);
    bool is_given = ports->pins[PIN_RESET] != NULL;
    set_if_unknown(ports, PIN_RESET, other_than(pin_find_inner_reset(names), in ? out : NULL));
    set_if_unknown(ports, PIN_RESET, in);
    if (in && out && strcmp(ports->pins[PIN_RESET], in) == 0)
        set_if_unknown(ports, PIN_OUT_RESET, out);
    ports->has_sided_resets = ports->pins[PIN_OUT_RESET] != NULL;
    if (is_given)
        return;
    /* Some have a synchronous reset beside an asynchronous one. */
    for (size_t i = 0; i < names->count; i++)
        if (pin_is_usual_reset(names->items[i]))
            set_if_unknown(ports, PIN_OUT_RESET,
                           other_than(names->items[i], ports->pins[PIN_RESET]));
}

static void find_flush(struct fifo_ports *ports, const struct strings *names)
{
    if (ports->pins[PIN_FLUSH])
        return;
    set_if_unknown(ports, PIN_FLUSH,
                   other_than(pin_find_port(names, FLUSH), ports->pins[PIN_RESET]));
    set_if_unknown(ports, PIN_CLEAR,
                   other_than(pin_find_port(names, CLEAR), ports->pins[PIN_RESET]));
}

static void find_depth(struct fifo_ports *ports, const struct strings *names)
{
    /* In the FIFOs that have these parameters, DEPTH counts bytes. */
    if (strings_contain(names, "DEPTH") && strings_contain(names, "KEEP_ENABLE") &&
        strings_contain(names, "KEEP_WIDTH"))
        set_if_unknown(ports, PIN_DEPTH, "KEEP_ENABLE ? DEPTH / KEEP_WIDTH : DEPTH");
    if (strings_contain(names, "DEPTH") && strings_contain(names, "S_KEEP_ENABLE") &&
        strings_contain(names, "S_KEEP_WIDTH"))
        set_if_unknown(ports, PIN_DEPTH, "S_KEEP_ENABLE ? DEPTH / S_KEEP_WIDTH : DEPTH");
    for (size_t i = 0; i < COUNT_OF(DEPTHS); i++)
        if (strings_contain(names, DEPTHS[i]))
            set_if_unknown(ports, PIN_DEPTH, DEPTHS[i]);
}

static void take_port_set(struct fifo_ports *ports, const struct strings *names,
                          const struct port_set *set)
{
    for (enum pin pin = PIN_IN_VALID; pin <= PIN_OUT_READY; pin++)
        if (ports->pins[pin] || !strings_contain(names, set->handshakes[pin - PIN_IN_VALID]))
            return;
    for (enum pin pin = PIN_IN_VALID; pin <= PIN_OUT_READY; pin++)
        fifo_ports_set(ports, pin, set->handshakes[pin - PIN_IN_VALID], false);
    if (set->depth && strings_contain(names, set->depth))
        set_if_unknown(ports, PIN_DEPTH, set->depth);
    if (!ports->data_is_given && strings_contain(names, set->in_data) &&
        strings_contain(names, set->out_data)) {
        strings_add(&ports->in_data, set->in_data);
        strings_add(&ports->out_data, set->out_data);
    }
}

/* The word that a read asks for may come a cycle later, so it is compared only when named. */
static void settle_data(struct fifo_ports *ports, const struct strings *names)
{
    const char *written = ports->has_write && !ports->data_is_given && !ports->in_data.count
                              ? pin_find_port(names, WRITTEN)
                              : NULL;
    if (written)
        strings_add(&ports->in_data, written);
    if (ports->has_read && !ports->data_is_given && ports->in_data.count)
        set_if_unknown(ports, PIN_READ_DATA, pin_find_port(names, READ_DATA));
    if (!ports->in_data.count)
        strings_free(&ports->out_data);
    if (!ports->data_is_given) {
        strings_sort(&ports->in_data);
        strings_sort(&ports->out_data);
    }
}

void fifo_ports_complete(struct fifo_ports *ports, const struct strings *names, bool other_reading)
{
    for (size_t i = 0; i < COUNT_OF(PORT_SETS); i++)
        take_port_set(ports, names, &PORT_SETS[i]);
    if (!ports->has_write)
        find_handshake(ports, names, SIDE_IN, other_reading);
    if (!ports->has_read)
        find_handshake(ports, names, SIDE_OUT, other_reading);
    bool finds_both = !ports->pins[PIN_IN_VALID] && !ports->pins[PIN_OUT_READY];
    ports->has_write |= find_strobe(ports, names, PIN_IN_VALID, WRITE, PIN_IN_READY, FULL);
    ports->has_read |= find_strobe(ports, names, PIN_OUT_READY, READ, PIN_OUT_VALID, EMPTY);
    if (finds_both && !fifo_ports_missing(ports))
        match_strobes(ports, names);
    if (fifo_ports_missing(ports) && !ports->pins[PIN_LEVEL])
        return;
    settle_data(ports, names);
    fifo_ports_find_timing(ports, names);
    find_flush(ports, names);
    find_depth(ports, names);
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
        "valid", "vld",  "ready", "rdy",  "dat",   "bits",  "payload", "clk",   "clock", "rst",
        "reset", "full", "empty", "wr",   "rd",    "read",  "push",    "pop",   "pull",  "enq",
        "deq",   "inc",  "depth", "din",  "d_in",  "usedw", "level",   "count", "fill",  "occup",
        "flush", "clr",  "clear", "dout", "d_out", "keep",  "last"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strcasestr(name, parts[i]))
            return true;
    if (strcspn(name, "[") <= strlen("i_v") && strchr("ioq", name[0]))
        return true;
    static const char short_strobes[] = " we re wen ren w r wenable renable wreq rreq ";
    for (size_t length; *(name += strspn(name, "_")); name += length)
        if (find_word(short_strobes, name, length = strcspn(name, "_")))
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
