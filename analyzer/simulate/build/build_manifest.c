#include "simulate/build/build_manifest.h"

#include "base/csv/csv_reader.h"
#include "base/csv/csv_writer.h"
#include "base/index.h"
#include "base/os/output.h"
#include "base/os/path.h"
#include "simulate/build/shadowed_includes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

uint64_t build_manifest_file_hash(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    if (string_starts_with(path_name(path), "verilator") && status.st_mode & S_IXUSR) {
        int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
        return hash_bytes(facts, sizeof facts, 0);
    }
    FILE *in = fopen(path, "rbe");
    if (!in)
        return 0;
    char chunk[16 << 10];
    uint64_t hash = 1;
    for (size_t length; (length = fread(chunk, 1, sizeof chunk, in)) > 0;)
        hash = hash_bytes(chunk, length, hash);
    fclose(in);
    return hash;
}

uint64_t build_manifest_program_hash(const char *name)
{
    char *path = strchr(name, '/') ? mem_strdup(name) : path_of_program(name);
    struct stat status;
    uint64_t hash = 0;
    if (path && stat(path, &status) == 0) {
        int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
        hash = hash_bytes(facts, sizeof facts, 0);
    }
    free(path);
    return hash;
}

static bool changed_since(const char *path, struct timespec time)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           (status.st_ctim.tv_sec != time.tv_sec ? status.st_ctim.tv_sec > time.tv_sec
                                                 : status.st_ctim.tv_nsec > time.tv_nsec);
}

void build_inputs_free(struct build_inputs *inputs)
{
    strings_free(&inputs->files);
    strings_free(&inputs->programs);
    strings_free(&inputs->folders);
    strings_free(&inputs->endings);
}

static uint64_t hash_paths(const struct strings *paths)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < paths->count; i++)
        hash = hash_bytes(paths->items[i], strlen(paths->items[i]), hash);
    return hash;
}

struct writer {
    FILE *out;
    uint64_t digest;
};

static void write_row(struct writer *writer, const char *kind, uint64_t stamp, const char *name)
{
    fprintf(writer->out, "%s,%" PRIu64 ",", kind, stamp);
    csv_write_text(writer->out, name);
    fputc('\n', writer->out);
    writer->digest = hash_bytes(&stamp, sizeof stamp, writer->digest);
}

/* `hash` may be NULL. */
static void write_rows(struct writer *writer, const char *kind, const struct strings *names,
                       uint64_t (*hash)(const char *))
{
    struct index written = {0};
    for (size_t i = 0; i < names->count; i++) {
        size_t known = written.count;
        if (index_add(&written, names->items[i]) == known)
            write_row(writer, kind, hash ? hash(names->items[i]) : 0, names->items[i]);
    }
    index_free(&written);
}

static bool any_changed_since(const struct strings *paths, struct timespec time)
{
    for (size_t i = 0; i < paths->count; i++)
        if (changed_since(paths->items[i], time))
            return true;
    return false;
}

bool build_manifest_save(const char *path, const struct build_inputs *inputs,
                         const char *const *products, struct timespec started, uint64_t *digest,
                         struct error *err)
{
    struct output output;
    if (!output_open(&output, path, err))
        return false;
    struct writer writer = {.out = output.stream};
    struct strings shadows = {0};
    shadowed_includes_list(inputs, &shadows);
    fputs("kind,stamp,name\n", output.stream);
    write_rows(&writer, "file", &inputs->files, build_manifest_file_hash);
    write_rows(&writer, "program", &inputs->programs, build_manifest_program_hash);
    *digest = writer.digest;
    write_rows(&writer, "folder", &inputs->folders, NULL);
    write_rows(&writer, "ending", &inputs->endings, NULL);
    write_row(&writer, "shadows", hash_paths(&shadows), "all");
    for (; *products; products++)
        write_row(&writer, "product", build_manifest_file_hash(*products), *products);
    write_row(&writer, "digest", *digest, "all");
    bool is_outdated =
        any_changed_since(&inputs->files, started) || any_changed_since(&shadows, started);
    strings_free(&shadows);
    if (!is_outdated)
        return output_commit(&output, err);
    output_discard(&output);
    /* Nobody knows which text was compiled, so no other build may share its digest. */
    *digest = hash_bytes(&started, sizeof started, *digest);
    return true;
}

struct reader {
    struct build_inputs inputs;
    uint64_t digest;
    bool is_whole; /* the digest is the last row */
};

static bool has_same_shadows(const struct build_inputs *inputs, uint64_t stamp)
{
    struct strings shadows = {0};
    shadowed_includes_list(inputs, &shadows);
    bool is_same = hash_paths(&shadows) == stamp;
    strings_free(&shadows);
    return is_same;
}

static bool is_unchanged(void *context, const char *const *values, uint64_t line, struct error *err)
{
    struct reader *reader = context;
    const char *kind = values[0], *name = values[2];
    uint64_t stamp = strtoull(values[1], NULL, 10);
    (void)line, (void)err;
    if (strcmp(kind, "program") == 0)
        return stamp == build_manifest_program_hash(name);
    if (strcmp(kind, "shadows") == 0)
        return has_same_shadows(&reader->inputs, stamp);
    if (strcmp(kind, "digest") == 0) {
        reader->digest = stamp;
        return reader->is_whole = true;
    }
    if (strcmp(kind, "folder") == 0 || strcmp(kind, "ending") == 0) {
        strings_add(kind[0] == 'f' ? &reader->inputs.folders : &reader->inputs.endings, name);
        return true;
    }
    if (strcmp(kind, "file") == 0)
        strings_add(&reader->inputs.files, name);
    return stamp == build_manifest_file_hash(name);
}

bool build_manifest_is_current(const char *path, const char *working_folder, uint64_t *digest)
{
    static const struct csv_field fields[] = {{"kind", true}, {"stamp", true}, {"name", true}};
    struct reader reader = {.inputs.working_folder = working_folder};
    struct error ignored;
    bool is_current =
        csv_read_own_records(path, fields, COUNT_OF(fields), is_unchanged, &reader, &ignored);
    build_inputs_free(&reader.inputs);
    *digest = reader.digest;
    return is_current && reader.is_whole;
}
