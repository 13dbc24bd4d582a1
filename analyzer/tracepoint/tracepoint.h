/* Tracepoints that a program writes as Trace Event JSON, for `flowgauge trace` or Perfetto.
 *
 *     struct tracepoint_channel *io = tracepoint_channel_named("io");
 *     tracepoint_begin(io, "load");
 *     load();
 *     tracepoint_end(io);
 *
 * Nothing is recorded unless FLOWGAUGE_TRACE is set, for example to
 * {"enable": true, "directory": "traces", "channels": ["io"]}. Where it is unset, PVTI_OPTIONS is
 * read in its place.
 *
 * Every function may be called from any thread, copies the strings that it is given, and leaves
 * errno alone. None fails: on trouble, one line goes to standard error and recording stops. */
#ifndef FLOWGAUGE_TRACEPOINT_H
#define FLOWGAUGE_TRACEPOINT_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TRACEPOINT_API __attribute__((visibility("default")))
#define TRACEPOINT_INLINE static inline __attribute__((no_instrument_function))

struct tracepoint_channel {
    int live; /* the library's own: 0 while a tracepoint has nothing to do */
};

/* A named value of an event. Make one with tracepoint_text, tracepoint_integer or tracepoint_real.
 */
struct tracepoint_argument {
    const char *key;
    int kind; /* which of the next three it holds */
    const char *text;
    long long integer;
    double real;
};

enum { TRACEPOINT_TEXT, TRACEPOINT_INTEGER, TRACEPOINT_REAL };

/* The one channel of that name, which lasts as long as the process and is never NULL. A new one
 * is on. Finding it takes a lock, so keep the result where speed matters. */
TRACEPOINT_API struct tracepoint_channel *tracepoint_channel_named(const char *name);

/* A channel that FLOWGAUGE_TRACE leaves out stays off. A span is recorded whole if its channel
 * was on when it began. */
TRACEPOINT_API void tracepoint_enable(struct tracepoint_channel *channel, bool on);
/* Whether a tracepoint would be recorded now: ask before building a costly label. */
TRACEPOINT_API bool tracepoint_enabled(const struct tracepoint_channel *channel);

/* Names the calling thread. */
TRACEPOINT_API void tracepoint_name_thread(const char *name);

/* The absolute path of this process's trace, or NULL if it has none. A forked child has its own. */
TRACEPOINT_API const char *tracepoint_filename(void);

/* Finishes the file, as a normal exit does. Later tracepoints do nothing. */
TRACEPOINT_API void tracepoint_close(void);

/* The tracepoints below, for languages that cannot call an inline function. */
TRACEPOINT_API void tracepoint_record_begin(struct tracepoint_channel *channel, const char *label);
TRACEPOINT_API void tracepoint_record_end(struct tracepoint_channel *channel);
TRACEPOINT_API void tracepoint_record_instant(struct tracepoint_channel *channel,
                                              const char *label);
TRACEPOINT_API void tracepoint_record_begin_with(struct tracepoint_channel *channel,
                                                 const char *label,
                                                 const struct tracepoint_argument *arguments,
                                                 size_t count);
TRACEPOINT_API void tracepoint_record_instant_with(struct tracepoint_channel *channel,
                                                   const char *label,
                                                   const struct tracepoint_argument *arguments,
                                                   size_t count);
TRACEPOINT_API void tracepoint_record_counter(struct tracepoint_channel *channel, const char *name,
                                              double value);

TRACEPOINT_INLINE bool tracepoint_is_live(const struct tracepoint_channel *channel)
{
    return __builtin_expect(__atomic_load_n(&channel->live, __ATOMIC_RELAXED), 0) != 0;
}

TRACEPOINT_INLINE void tracepoint_begin(struct tracepoint_channel *channel, const char *label)
{
    if (tracepoint_is_live(channel))
        tracepoint_record_begin(channel, label);
}

/* Ends the span that this thread began last on the channel. */
TRACEPOINT_INLINE void tracepoint_end(struct tracepoint_channel *channel)
{
    if (tracepoint_is_live(channel))
        tracepoint_record_end(channel);
}

TRACEPOINT_INLINE void tracepoint_instant(struct tracepoint_channel *channel, const char *label)
{
    if (tracepoint_is_live(channel))
        tracepoint_record_instant(channel, label);
}

TRACEPOINT_INLINE struct tracepoint_argument tracepoint_text(const char *key, const char *text)
{
    struct tracepoint_argument argument = {key, TRACEPOINT_TEXT, text, 0, 0};
    return argument;
}

TRACEPOINT_INLINE struct tracepoint_argument tracepoint_integer(const char *key, long long integer)
{
    struct tracepoint_argument argument = {key, TRACEPOINT_INTEGER, "", integer, 0};
    return argument;
}

TRACEPOINT_INLINE struct tracepoint_argument tracepoint_real(const char *key, double real)
{
    struct tracepoint_argument argument = {key, TRACEPOINT_REAL, "", 0, real};
    return argument;
}

/* The same with arguments, of which about 2,000 bytes are kept. */
TRACEPOINT_INLINE void tracepoint_begin_with(struct tracepoint_channel *channel, const char *label,
                                             const struct tracepoint_argument *arguments,
                                             size_t count)
{
    if (tracepoint_is_live(channel))
        tracepoint_record_begin_with(channel, label, arguments, count);
}

TRACEPOINT_INLINE void tracepoint_instant_with(struct tracepoint_channel *channel,
                                               const char *label,
                                               const struct tracepoint_argument *arguments,
                                               size_t count)
{
    if (tracepoint_is_live(channel))
        tracepoint_record_instant_with(channel, label, arguments, count);
}

/* A sample of the process's counter of that name. One that is not finite is left out. */
TRACEPOINT_INLINE void tracepoint_counter(struct tracepoint_channel *channel, const char *name,
                                          double value)
{
    if (tracepoint_is_live(channel))
        tracepoint_record_counter(channel, name, value);
}

#ifdef __cplusplus
}
#endif

#endif
