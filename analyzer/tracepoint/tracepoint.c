/* Channels, and each thread's open spans. The state is global because a trace is the process's. */
#include "tracepoint.h"

#include "file.h"
#include "format.h"
#include "options.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

enum { CLOSE_WAIT_STEPS = 1000, CLOSE_WAIT_STEP_NS = 1000000 };

struct channel {
    struct tracepoint_channel shared; /* live even while off, to end the spans left open */
    atomic_bool on;
    bool allowed;
    struct channel *next;
    size_t escaped_length;
    char escaped[TRACEPOINT_CHANNEL_BYTES];
    char *name;
};

struct open_span {
    const struct channel *channel;
    size_t unrecorded; /* spans open inside it that began while the channel was off */
};

struct thread {
    atomic_bool busy; /* in a tracepoint: close waits; nested ones are dropped */
    bool listed, exited;
    LIST_ENTRY(thread) link;
    struct tracepoint_block block;
    struct open_span *spans;
    size_t span_count, span_capacity;
    size_t identity_length;
    char identity[48];
};

static pthread_once_t started = PTHREAD_ONCE_INIT;
static struct tracepoint_options options;
static pthread_key_t exit_key;
static atomic_bool recording;

/* Guards the two lists. Taken before the file's lock. */
static pthread_mutex_t lists_lock = PTHREAD_MUTEX_INITIALIZER;
static struct channel *channels;
static LIST_HEAD(, thread) threads;

static _Thread_local struct thread this_thread;

static bool enter(struct thread *thread)
{
    return !atomic_exchange(&thread->busy, true);
}

static void leave(struct thread *thread)
{
    atomic_store_explicit(&thread->busy, false, memory_order_release);
}

static void lock_lists(void)
{
    pthread_mutex_lock(&lists_lock);
}

static void unlock_lists(void)
{
    pthread_mutex_unlock(&lists_lock);
}

/* It asks to run once more, so that other keys' destructors can still end their spans. */
static void on_thread_exit(void *value)
{
    struct thread *thread = value;
    if (!thread->exited && pthread_setspecific(exit_key, thread) == 0) {
        thread->exited = true;
        return;
    }
    lock_lists();
    if (thread->listed)
        LIST_REMOVE(thread, link);
    enter(thread); /* never left: its storage is about to be freed */
    unlock_lists();
    tracepoint_file_release(&thread->block);
    free(thread->spans);
    thread->spans = NULL;
    thread->span_count = 0;
}

static void before_fork(void)
{
    lock_lists();
    tracepoint_file_before_fork();
}

static void after_fork_in_parent(void)
{
    tracepoint_file_after_fork(false);
    unlock_lists();
}

/* The spans that are open belong to the parent's trace. */
static void after_fork_in_child(void)
{
    tracepoint_file_after_fork(true);
    LIST_INIT(&threads);
    this_thread.listed = false;
    this_thread.block = (struct tracepoint_block){0};
    this_thread.span_count = 0;
    unlock_lists();
}

static void start(void)
{
    options = tracepoint_options_read();
    if (!options.enable)
        return;
    tracepoint_file_configure(options.directory);
    options.enable = pthread_key_create(&exit_key, on_thread_exit) == 0 &&
                     pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) == 0;
    if (!options.enable)
        tracepoint_warn("cannot register for thread exit and fork; the program goes on, untraced");
    recording = options.enable;
}

static void ensure_started(void)
{
    int host_errno = errno;
    pthread_once(&started, start);
    errno = host_errno;
}

static void list_thread(struct thread *thread)
{
    thread->identity_length = (size_t)snprintf(thread->identity, sizeof thread->identity,
                                               ",\"pid\":%d,\"tid\":%d", getpid(), gettid());
    lock_lists();
    LIST_INSERT_HEAD(&threads, thread, link);
    thread->listed = true;
    unlock_lists();
    pthread_setspecific(exit_key, thread);
}

/* Whether the thread may write an event. If so, it must call leave(). */
static bool enter_to_write(struct thread *thread)
{
    if (!enter(thread))
        return false;
    if (!thread->listed && recording)
        list_thread(thread);
    if (recording)
        return true;
    leave(thread);
    return false;
}

static void finish_line(struct thread *thread, char *line, char *out)
{
    out = PUT_LITERAL(out, "},\n");
    if (!tracepoint_file_append(&thread->block, line, (size_t)(out - line)))
        recording = false;
}

/* This and its callers are inlined, so that an event without arguments pays nothing for them. */
__attribute__((always_inline)) static inline void
write_event(struct thread *thread, char phase, const struct channel *channel, const char *label,
            const struct tracepoint_argument *arguments, size_t count)
{
    char line[TRACEPOINT_EVENT_BYTES];
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    char *out = PUT_LITERAL(line, "{\"ph\":\"");
    *out++ = phase;
    if (label) {
        out = PUT_LITERAL(out, "\",\"name\":\"");
        out = tracepoint_put_escaped(out, label, TRACEPOINT_LABEL_BYTES);
    }
    out = PUT_LITERAL(out, "\",\"cat\":\"");
    out = mempcpy(out, channel->escaped, channel->escaped_length);
    out = PUT_LITERAL(out, "\",\"ts\":");
    out = tracepoint_put_time(out, now);
    if (count)
        out = tracepoint_put_arguments(out, arguments, count);
    finish_line(thread, line, mempcpy(out, thread->identity, thread->identity_length));
}

static bool is_on(const struct channel *channel)
{
    return atomic_load_explicit(&channel->on, memory_order_relaxed);
}

static struct open_span *innermost(const struct thread *thread, const struct channel *channel)
{
    for (size_t i = thread->span_count; i-- > 0;) {
        if (thread->spans[i].channel == channel)
            return &thread->spans[i];
    }
    return NULL;
}

static bool push_span(struct thread *thread, const struct channel *channel)
{
    if (thread->span_count == thread->span_capacity) {
        int host_errno = errno;
        size_t capacity = thread->span_capacity ? 2 * thread->span_capacity : 64;
        struct open_span *spans = realloc(thread->spans, capacity * sizeof *spans);
        errno = host_errno;
        if (!spans)
            return false;
        thread->spans = spans;
        thread->span_capacity = capacity;
    }
    thread->spans[thread->span_count++] = (struct open_span){channel, 0};
    return true;
}

__attribute__((always_inline)) static inline void
begin_span(struct tracepoint_channel *handle, const char *label,
           const struct tracepoint_argument *arguments, size_t count)
{
    const struct channel *channel = (const struct channel *)handle;
    struct thread *thread = &this_thread;
    bool recorded = false;
    if (is_on(channel) && enter_to_write(thread)) {
        recorded = push_span(thread, channel);
        if (recorded)
            write_event(thread, 'B', channel, label ? label : "", arguments, count);
        leave(thread);
    }
    if (recorded || atomic_load_explicit(&thread->busy, memory_order_relaxed))
        return;
    struct open_span *around = innermost(thread, channel);
    if (around)
        around->unrecorded++;
}

void tracepoint_record_begin(struct tracepoint_channel *handle, const char *label)
{
    begin_span(handle, label, NULL, 0);
}

void tracepoint_record_begin_with(struct tracepoint_channel *handle, const char *label,
                                  const struct tracepoint_argument *arguments, size_t count)
{
    begin_span(handle, label, arguments, count);
}

void tracepoint_record_end(struct tracepoint_channel *handle)
{
    const struct channel *channel = (const struct channel *)handle;
    struct thread *thread = &this_thread;
    if (atomic_load_explicit(&thread->busy, memory_order_relaxed))
        return;
    struct open_span *span = innermost(thread, channel);
    if (span && span->unrecorded > 0) {
        span->unrecorded--;
    } else if (span && enter_to_write(thread)) {
        for (thread->span_count--; span < thread->spans + thread->span_count; span++)
            span[0] = span[1];
        write_event(thread, 'E', channel, NULL, NULL, 0);
        leave(thread);
    }
}

__attribute__((always_inline)) static inline void
write_moment(struct tracepoint_channel *handle, char phase, const char *label,
             const struct tracepoint_argument *arguments, size_t count)
{
    const struct channel *channel = (const struct channel *)handle;
    if (is_on(channel) && enter_to_write(&this_thread)) {
        write_event(&this_thread, phase, channel, label ? label : "", arguments, count);
        leave(&this_thread);
    }
}

void tracepoint_record_instant(struct tracepoint_channel *handle, const char *label)
{
    write_moment(handle, 'i', label, NULL, 0);
}

void tracepoint_record_instant_with(struct tracepoint_channel *handle, const char *label,
                                    const struct tracepoint_argument *arguments, size_t count)
{
    write_moment(handle, 'i', label, arguments, count);
}

void tracepoint_record_counter(struct tracepoint_channel *handle, const char *name, double value)
{
    struct tracepoint_argument sample = tracepoint_real("value", value);
    if (isfinite(value))
        write_moment(handle, 'C', name, &sample, 1);
}

void tracepoint_name_thread(const char *name)
{
    char line[TRACEPOINT_EVENT_BYTES];
    struct thread *thread = &this_thread;
    ensure_started();
    if (!enter_to_write(thread))
        return;
    char *out = PUT_LITERAL(line, "{\"ph\":\"M\",\"name\":\"thread_name\",\"args\":{\"name\":\"");
    out = tracepoint_put_escaped(out, name ? name : "", TRACEPOINT_LABEL_BYTES);
    out = PUT_LITERAL(out, "\"}");
    finish_line(thread, line, mempcpy(out, thread->identity, thread->identity_length));
    leave(thread);
}

static struct channel *add_channel(const char *name)
{
    struct channel *channel = calloc(1, sizeof *channel);
    if (!channel || !(channel->name = strdup(name))) {
        free(channel);
        return NULL;
    }
    char *end = tracepoint_put_escaped(channel->escaped, name, sizeof channel->escaped);
    channel->escaped_length = (size_t)(end - channel->escaped);
    channel->allowed = tracepoint_options_allow(&options, name);
    channel->on = channel->allowed;
    channel->shared.live = channel->allowed;
    channel->next = channels;
    return channels = channel;
}

struct tracepoint_channel *tracepoint_channel_named(const char *name)
{
    static struct channel never_on;
    ensure_started();
    if (!options.enable || !name)
        return &never_on.shared;
    int host_errno = errno;
    lock_lists();
    struct channel *channel = channels;
    while (channel && strcmp(channel->name, name) != 0)
        channel = channel->next;
    channel = channel ? channel : add_channel(name);
    unlock_lists();
    errno = host_errno;
    return channel ? &channel->shared : &never_on.shared;
}

void tracepoint_enable(struct tracepoint_channel *handle, bool on)
{
    struct channel *channel = (struct channel *)handle;
    channel->on = on && channel->allowed;
}

bool tracepoint_enabled(const struct tracepoint_channel *handle)
{
    return is_on((const struct channel *)handle) && recording;
}

const char *tracepoint_filename(void)
{
    ensure_started();
    int host_errno = errno;
    const char *path = options.enable ? tracepoint_file_path() : NULL;
    errno = host_errno;
    return path;
}

/* So that an exit right after closing leaves no partial line. Bounded, as a thread may be
 * stopped. */
static void wait_for_other_threads(void)
{
    int steps = 0;
    const struct thread *thread;
    LIST_FOREACH(thread, &threads, link)
    {
        while (thread != &this_thread && thread->busy && steps++ < CLOSE_WAIT_STEPS)
            nanosleep(&(struct timespec){.tv_nsec = CLOSE_WAIT_STEP_NS}, NULL);
    }
}

/* Last among destructors, since those of the program may hold tracepoints. */
__attribute__((destructor(101))) static void finish(void)
{
    /* A signal handler that exits in the middle of a tracepoint may be inside our locks. */
    if (!atomic_exchange(&recording, false) || !enter(&this_thread))
        return;
    int host_errno = errno, cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    lock_lists();
    for (struct channel *channel = channels; channel; channel = channel->next)
        __atomic_store_n(&channel->shared.live, 0, __ATOMIC_RELAXED);
    wait_for_other_threads();
    tracepoint_file_release(&this_thread.block);
    tracepoint_file_close();
    unlock_lists();
    leave(&this_thread);
    pthread_setcancelstate(cancel_state, NULL);
    errno = host_errno;
}

void tracepoint_close(void)
{
    ensure_started();
    finish();
}
