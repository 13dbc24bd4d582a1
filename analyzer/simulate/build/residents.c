#include "simulate/build/residents.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

/* Each holds a design's memory, and most trials that fail do so on the first stimulus. */
enum { MOST_STIMULI = 2 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

struct resident *residents_claim(struct residents *residents, size_t stimulus)
{
    struct resident *found = NULL;
    if (stimulus >= MOST_STIMULI)
        return NULL;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; !found && i < residents->count; i++)
        if (!residents->items[i]->is_busy && residents->items[i]->stimulus == stimulus)
            found = residents->items[i];
    if (!found)
        found = *ARRAY_PUSH(residents->items, residents->count) = mem_alloc(1, sizeof *found);
    found->stimulus = stimulus;
    found->is_busy = true;
    pthread_mutex_unlock(&lock);
    return found;
}

void residents_release(struct resident *resident)
{
    pthread_mutex_lock(&lock);
    if (resident)
        resident->is_busy = false;
    pthread_mutex_unlock(&lock);
}

void residents_dismiss(struct residents *residents)
{
    for (size_t i = 0; i < residents->count; i++) {
        process_dismiss(residents->items[i]->process);
        free(residents->items[i]);
    }
    free(residents->items);
    *residents = (struct residents){0};
}
