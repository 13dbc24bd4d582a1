#include "fifo/model/activity.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PAGE_BLOCKS = 512, PAGE_BYTES = PAGE_BLOCKS * sizeof(struct block) };

static const char *spool_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

void spool_init(struct spool *spool)
{
    *spool = (struct spool){.lock = PTHREAD_MUTEX_INITIALIZER, .fd = -1};
}

static void spool_fail(struct spool *spool, int code)
{
    pthread_mutex_lock(&spool->lock);
    spool->failure = spool->failure ? spool->failure : code;
    pthread_mutex_unlock(&spool->lock);
}

bool spool_check(struct spool *spool, struct error *err)
{
    return !spool->failure ||
           error_system(err, "keep a temporary file here (TMPDIR names the place)", spool_folder(),
                        spool->failure);
}

void spool_free(struct spool *spool)
{
    if (spool->fd >= 0)
        close(spool->fd);
}

static uint64_t spool_write(struct spool *spool, const struct block *page)
{
    pthread_mutex_lock(&spool->lock);
    if (spool->fd < 0 && !spool->failure) {
        char *path = mem_format("%s/flowgauge-XXXXXX", spool_folder());
        spool->fd = mkostemp(path, O_CLOEXEC);
        if (spool->fd < 0 || unlink(path) != 0)
            spool->failure = errno;
        free(path);
    }
    uint64_t number = spool->pages++;
    int fd = spool->fd;
    pthread_mutex_unlock(&spool->lock);
    ssize_t written = pwrite(fd, page, PAGE_BYTES, (off_t)(number * PAGE_BYTES));
    if (written != PAGE_BYTES)
        spool_fail(spool, written < 0 ? errno : ENOSPC);
    return number;
}

void activity_restart(struct activity *activity, uint64_t first_occupancy)
{
    activity->first_occupancy = first_occupancy;
    activity->page_count = activity->recent_count = 0;
}

void activity_add(struct activity *activity, struct block block)
{
    if (!activity->spool)
        return;
    if (!activity->recent)
        activity->recent = mem_resize(NULL, PAGE_BLOCKS, sizeof block);
    activity->recent[activity->recent_count++] = block;
    if (activity->recent_count == PAGE_BLOCKS) {
        *ARRAY_PUSH(activity->pages, activity->page_count) =
            spool_write(activity->spool, activity->recent);
        activity->recent_count = 0;
    }
}

void activity_free(struct activity *activity)
{
    free(activity->pages);
    free(activity->recent);
    *activity = (struct activity){.spool = activity->spool};
}

size_t activity_read_page(const struct activity *activity, size_t number, struct block **blocks)
{
    if (number >= activity->page_count) {
        size_t count = number == activity->page_count ? activity->recent_count : 0;
        if (count && !*blocks)
            *blocks = mem_resize(NULL, activity->page_count ? PAGE_BLOCKS : count, sizeof **blocks);
        if (count)
            memcpy(*blocks, activity->recent, count * sizeof **blocks);
        return count;
    }
    if (!*blocks)
        *blocks = mem_resize(NULL, PAGE_BLOCKS, sizeof **blocks);
    off_t offset = (off_t)(activity->pages[number] * PAGE_BYTES);
    if (pread(activity->spool->fd, *blocks, PAGE_BYTES, offset) == PAGE_BYTES)
        return PAGE_BLOCKS;
    spool_fail(activity->spool, EIO);
    return 0;
}

static void load_next(struct activity_cursor *cursor)
{
    const struct activity *activity = cursor->activity;
    if (cursor->next == cursor->end && cursor->next_page < activity->page_count) {
        size_t count = activity_read_page(activity, cursor->next_page++, &cursor->page);
        cursor->next = cursor->page;
        cursor->end = cursor->page + count;
    } else if (cursor->next == cursor->end && cursor->next_page++ == activity->page_count &&
               activity->recent) {
        cursor->next = activity->recent;
        cursor->end = activity->recent + activity->recent_count;
    }
    cursor->next_number = cursor->next == cursor->end ? UINT64_MAX : cursor->next->number;
}

void activity_cursor_open(struct activity_cursor *cursor, const struct activity *activity,
                          uint64_t capacity)
{
    *cursor = (struct activity_cursor){
        .activity = activity, .capacity = capacity, .occupancy = activity->first_occupancy};
    load_next(cursor);
}

/* Most FIFOs hold a word at most. Then each change flips the occupancy, and a block takes no loop.
 */
static bool follow_single_words(struct activity_cursor *cursor, struct block_state *state)
{
    uint64_t changes = state->in ^ state->out, holds_after = changes ^ cursor->occupancy;
    for (unsigned shift = 1; shift < 64; shift *= 2)
        holds_after ^= holds_after << shift;
    if ((holds_after ^ state->in) & changes)
        return false;
    state->empty = ~(holds_after ^ changes);
    state->full = cursor->capacity == 1 ? ~state->empty : 0;
    cursor->occupancy = holds_after >> 63;
    return true;
}

static void follow_flushes(struct activity_cursor *cursor, struct block_state *state)
{
    state->empty = state->full = 0;
    for (uint64_t bit = 1; bit; bit <<= 1) {
        state->empty |= cursor->occupancy ? 0 : bit;
        state->full |= cursor->capacity && cursor->occupancy >= cursor->capacity ? bit : 0;
        cursor->occupancy += (state->in & bit) != 0;
        cursor->occupancy -= (state->out & bit) && cursor->occupancy;
        cursor->occupancy = state->flush & bit ? 0 : cursor->occupancy;
    }
}

struct block_state activity_cursor_take(struct activity_cursor *cursor, uint64_t number)
{
    uint64_t occupancy = cursor->occupancy,
             capacity = cursor->capacity ? cursor->capacity : UINT64_MAX;
    struct block_state state = {.empty = occupancy ? 0 : UINT64_MAX,
                                .full = occupancy >= capacity ? UINT64_MAX : 0};
    if (number != cursor->next_number)
        return state;
    state.in = cursor->next->in;
    state.out = cursor->next->out;
    state.flush = cursor->next->flush;
    cursor->next++;
    load_next(cursor);
    if (state.flush) {
        follow_flushes(cursor, &state);
        return state;
    }
    if (occupancy > 64 && occupancy + 64 < capacity) {
        cursor->occupancy +=
            (uint64_t)(__builtin_popcountll(state.in) - __builtin_popcountll(state.out));
        return state;
    }
    if (occupancy <= 1 && follow_single_words(cursor, &state))
        return state;
    for (uint64_t changes = state.in ^ state.out; changes; changes &= changes - 1) {
        uint64_t bit = changes & (0 - changes), later = 0 - (bit << 1), before = occupancy;
        uint64_t rises = (state.in & bit) != 0;
        occupancy += rises - ((rises ^ 1) & (occupancy > 0));
        state.empty ^= later & (0 - (uint64_t)((before == 0) != (occupancy == 0)));
        state.full ^= later & (0 - (uint64_t)((before >= capacity) != (occupancy >= capacity)));
    }
    cursor->occupancy = occupancy;
    return state;
}

void activity_cursor_close(struct activity_cursor *cursor)
{
    free(cursor->page);
}
