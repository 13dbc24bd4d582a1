#include "simulate/minimize/journal.h"

#include "base/csv/csv_reader.h"
#include "base/os/output.h"
#include "base/os/path.h"
#include "report/folder/output_manifest.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char FILE_NAME[] = "minimize_progress.csv";

static size_t number_count(const struct journal *journal)
{
    return journal->key_count + 2 * journal->gauge_count + 2 * journal->stream_count;
}

struct journal_entry *journal_new_entry(const struct journal *journal, const uint64_t *depths,
                                        double slack)
{
    struct journal_entry *entry =
        mem_alloc(1, sizeof *entry + number_count(journal) * sizeof(uint64_t));
    entry->slack = slack;
    entry->depths = (uint64_t *)(entry + 1);
    entry->peaks = entry->depths + journal->key_count;
    entry->required = entry->peaks + journal->gauge_count;
    entry->stalls = entry->required + journal->gauge_count;
    entry->moved_until = entry->stalls + journal->stream_count;
    if (depths)
        memcpy(entry->depths, depths, journal->key_count * sizeof *depths);
    return entry;
}

static void remember(struct journal *journal, struct journal_entry *entry)
{
    size_t known = journal->by_depths.count;
    size_t number =
        index_add_bytes(&journal->by_depths, entry->depths, journal->key_count * sizeof(uint64_t));
    if (number == known)
        journal->latest = mem_grow(journal->latest, known, sizeof *journal->latest);
    journal->latest[number] = journal->count;
    *ARRAY_PUSH(journal->entries, journal->count) = entry;
}

/* It covers the fingerprint too, so a torn row and a row of another design both fail it. */
static uint64_t check_of(const struct journal *journal, const struct journal_entry *entry)
{
    uint64_t head[] = {journal->fingerprint, entry->status, entry->cycles, entry->cycles_lost,
                       entry->was_stopped};
    uint64_t hash =
        hash_bytes(&entry->slack, sizeof entry->slack, hash_bytes(head, sizeof head, 0));
    return hash_bytes(entry->depths, number_count(journal) * sizeof(uint64_t), hash);
}

static void write_entry(const struct journal *journal, const struct journal_entry *entry, FILE *out)
{
    fprintf(out, "%u,%.17g,%" PRIu64 ",%" PRIu64 " %d", entry->status, entry->slack, entry->cycles,
            entry->cycles_lost, entry->was_stopped);
    for (size_t i = 0; i < number_count(journal); i++)
        fprintf(out, " %" PRIu64, entry->depths[i]);
    fprintf(out, ",%" PRIu64 "\n", check_of(journal, entry));
}

static bool on_row(void *context, const char *const *values, uint64_t line, struct error *err)
{
    struct journal *journal = context;
    struct journal_entry *entry = journal_new_entry(journal, NULL, strtod(values[1], NULL));
    char *at = (char *)values[3];
    (void)line, (void)err;
    entry->status = (enum run_status)(strtoul(values[0], NULL, 10) % RUN_STATUS_COUNT);
    entry->cycles = strtoull(values[2], NULL, 10);
    entry->cycles_lost = strtoull(at, &at, 10);
    entry->was_stopped = strtoull(at, &at, 10);
    for (size_t i = 0; i < number_count(journal); i++)
        entry->depths[i] = strtoull(at, &at, 10);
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

bool journal_open(struct journal *journal, const struct testbench *bench, size_t key_count,
                  uint64_t fingerprint, struct error *err)
{
    static const struct csv_field fields[] = {
        {"verdict", true}, {"slack", true}, {"cycles", true}, {"numbers", true}, {"check", true}};
    *journal = (struct journal){
        key_count,   bench->gauge_count,        bench->port_map.stream_count,
        fingerprint, PTHREAD_MUTEX_INITIALIZER, .path = path_join(bench->folder, FILE_NAME)};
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
    index_free(&journal->by_depths);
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

const struct journal_entry *journal_find(const struct journal *journal, const uint64_t *depths,
                                         double slack)
{
    size_t number =
        index_find_bytes(&journal->by_depths, depths, journal->key_count * sizeof *depths);
    const struct journal_entry *entry =
        number == INDEX_NONE ? NULL : journal->entries[journal->latest[number]];
    if (entry && entry->status == RUN_PASSED && slack < entry->slack)
        return NULL;
    return entry && entry->status == RUN_LATE && slack > entry->slack ? NULL : entry;
}

void journal_note_levels(struct journal_entry *entry, const struct run_result *result)
{
    for (size_t i = 0; i < result->gauge_count; i++) {
        entry->peaks[i] = MAX(entry->peaks[i], result->gauges[i].peak);
        entry->required[i] = MAX(entry->required[i], result->gauges[i].required_depth);
    }
}

bool journal_outcome(const struct journal_entry *entry, struct search_outcome *outcome)
{
    if (entry)
        *outcome = (struct search_outcome){entry->status == RUN_PASSED,
                                           entry->cycles ? entry->cycles_lost : 0, entry->peaks,
                                           entry->required};
    return entry != NULL;
}
