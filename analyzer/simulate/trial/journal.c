#include "simulate/trial/journal.h"

#include "base/csv/csv_reader.h"
#include "base/os/output.h"
#include "base/os/path.h"
#include "report/folder/output_manifest.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_TAIL = 2 }; /* the members of a key after its values */

static const char FILE_NAME[] = "minimize_progress.csv";

static size_t key_bytes(const struct journal *journal)
{
    return (journal->setting_count + KEY_TAIL) * sizeof(uint64_t);
}

static size_t number_count(const struct journal *journal)
{
    return journal->setting_count + KEY_TAIL + 2 * journal->fifo_count +
           journal->stream_count * (sizeof(struct stream_level) / sizeof(uint64_t));
}

/* Into room for `key_bytes`. */
static void write_key(const struct journal *journal, struct journal_key key, uint64_t *numbers)
{
    if (key.values)
        memcpy(numbers, key.values, journal->setting_count * sizeof *numbers);
    numbers[journal->setting_count] = key.fifos;
    numbers[journal->setting_count + 1] = key.requirements;
}

struct journal_entry *journal_new_entry(const struct journal *journal, struct journal_key key,
                                        double slack)
{
    struct journal_entry *entry =
        mem_alloc(1, sizeof *entry + number_count(journal) * sizeof(uint64_t));
    entry->slack = slack;
    entry->values = (uint64_t *)(entry + 1);
    entry->peaks = entry->values + journal->setting_count + KEY_TAIL;
    entry->required = entry->peaks + journal->fifo_count;
    entry->streams = (struct stream_level *)(entry->required + journal->fifo_count);
    write_key(journal, key, entry->values);
    return entry;
}

static void remember(struct journal *journal, struct journal_entry *entry)
{
    size_t known = journal->by_key.count;
    size_t number = index_add_bytes(&journal->by_key, entry->values, key_bytes(journal));
    if (number == known)
        journal->latest = mem_grow(journal->latest, known, sizeof *journal->latest);
    journal->latest[number] = journal->count;
    *ARRAY_PUSH(journal->entries, journal->count) = entry;
}

/* It covers the fingerprint too, so a torn row and a row of another design both fail it. */
static uint64_t check_of(const struct journal *journal, const struct journal_entry *entry)
{
    uint64_t head[] = {journal->fingerprint, entry->status,    entry->cycles, entry->cycles_lost,
                       entry->was_stopped,   entry->failed_on, entry->bits,   entry->cycles_behind};
    uint64_t hash =
        hash_bytes(&entry->slack, sizeof entry->slack, hash_bytes(head, sizeof head, 0));
    return hash_bytes(entry->values, number_count(journal) * sizeof(uint64_t), hash);
}

static void write_entry(const struct journal *journal, const struct journal_entry *entry, FILE *out)
{
    fprintf(out, "%u,%.17g,%" PRIu64 ",%" PRIu64 " %d %zu %" PRIu64 " %" PRIu64, entry->status,
            entry->slack, entry->cycles, entry->cycles_lost, entry->was_stopped, entry->failed_on,
            entry->bits, entry->cycles_behind);
    for (size_t i = 0; i < number_count(journal); i++)
        fprintf(out, " %" PRIu64, entry->values[i]);
    fprintf(out, ",%" PRIu64 "\n", check_of(journal, entry));
}

static bool on_row(void *context, const char *const *values, uint64_t line, struct error *err)
{
    struct journal *journal = context;
    struct journal_entry *entry =
        journal_new_entry(journal, (struct journal_key){0}, strtod(values[1], NULL));
    char *at = (char *)values[3];
    (void)line, (void)err;
    entry->status = (enum run_status)(strtoul(values[0], NULL, 10) % RUN_STATUS_COUNT);
    entry->cycles = strtoull(values[2], NULL, 10);
    entry->cycles_lost = strtoull(at, &at, 10);
    entry->was_stopped = strtoull(at, &at, 10);
    entry->failed_on = strtoull(at, &at, 10);
    entry->bits = strtoull(at, &at, 10);
    entry->cycles_behind = strtoull(at, &at, 10);
    for (size_t i = 0; i < number_count(journal); i++)
        entry->values[i] = strtoull(at, &at, 10);
    if (strtoull(values[4], NULL, 10) == check_of(journal, entry))
        remember(journal, entry);
    else
        free(entry);
    return true;
}

static bool start_file(struct journal *journal, struct error *err)
{
    struct output output;
    if (!output_open(&output, journal->path, err))
        return false;
    fputs("verdict,slack,cycles,numbers,check\n", output.stream);
    for (size_t i = 0; i < journal->count; i++)
        write_entry(journal, journal->entries[i], output.stream);
    return output_commit(&output, err) && ((journal->file = fopen(journal->path, "ae")) ||
                                           error_system(err, "write it", journal->path, errno));
}

static bool claim_file(const struct journal *journal, const char *owner, struct error *err)
{
    char *folder = path_folder(journal->path);
    struct output_manifest manifest;
    bool ok = output_manifest_load(&manifest, folder, err);
    if (journal->resumed) /* It may have been copied here. */
        output_manifest_adopt(&manifest, FILE_NAME, owner);
    ok = ok && output_manifest_claim(&manifest, FILE_NAME, owner, err) &&
         output_manifest_save(&manifest, err);
    output_manifest_free(&manifest);
    free(folder);
    return ok;
}

bool journal_open(struct journal *journal, const struct problem *problem, uint64_t fingerprint,
                  struct error *err)
{
    static const struct csv_field fields[] = {
        {"verdict", true}, {"slack", true}, {"cycles", true}, {"numbers", true}, {"check", true}};
    *journal = (struct journal){
        problem->design->setting_count, problem->design->fifo_count,
        problem->backend->stream_count, fingerprint,
        PTHREAD_MUTEX_INITIALIZER,      .path = path_join(problem->folder, FILE_NAME)};
    struct error ignored; /* What cannot be read is only simulated again. */
    if (path_is_file(journal->path))
        csv_read_own_records(journal->path, fields, COUNT_OF(fields), on_row, journal, &ignored);
    journal->resumed = journal->count;
    return claim_file(journal, "minimize-progress", err) && start_file(journal, err);
}

void journal_close(struct journal *journal, bool finished)
{
    if (journal->file) {
        fclose(journal->file); /* Each entry was flushed and checked. */
        /* As one of the command's earlier files, it goes only when the report is in place. */
        struct error ignored;
        if (finished)
            claim_file(journal, "minimize", &ignored);
    }
    for (size_t i = 0; i < journal->count; i++)
        free(journal->entries[i]);
    free(journal->entries);
    free(journal->latest);
    free(journal->path);
    index_free(&journal->by_key);
}

bool journal_add(struct journal *journal, struct journal_entry *entry, struct error *err)
{
    pthread_mutex_lock(&journal->lock);
    remember(journal, entry);
    write_entry(journal, entry, journal->file);
    bool ok = output_flush(journal->file, journal->path, err);
    pthread_mutex_unlock(&journal->lock);
    return ok;
}

const struct journal_entry *journal_find(struct journal *journal, struct journal_key key,
                                         double slack)
{
    uint64_t *numbers = mem_alloc(1, key_bytes(journal));
    write_key(journal, key, numbers);
    pthread_mutex_lock(&journal->lock);
    size_t number = index_find_bytes(&journal->by_key, numbers, key_bytes(journal));
    const struct journal_entry *entry =
        number == INDEX_NONE ? NULL : journal->entries[journal->latest[number]];
    pthread_mutex_unlock(&journal->lock);
    free(numbers);
    if (entry && entry->status == RUN_PASSED && slack < entry->slack)
        return NULL;
    bool is_late = entry && (entry->status == RUN_LATE || entry->status == RUN_BEHIND);
    return is_late && slack > entry->slack ? NULL : entry;
}

void journal_carry_over(const struct journal *journal, struct journal_entry *entry,
                        const struct journal_entry *earlier)
{
    entry->bits = earlier->bits;
    entry->cycles = earlier->cycles;
    entry->cycles_behind = earlier->cycles_behind;
    memcpy(entry->peaks, earlier->peaks,
           number_count(journal) * sizeof(uint64_t) - key_bytes(journal));
}

void journal_note_levels(const struct journal *journal, struct journal_entry *entry,
                         const struct outcome *outcome)
{
    for (size_t i = 0; i < journal->fifo_count; i++) {
        entry->peaks[i] = MAX(entry->peaks[i], outcome->levels[i].peak);
        entry->required[i] = MAX(entry->required[i], outcome->levels[i].required_depth);
    }
}
