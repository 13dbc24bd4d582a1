#include "simulate/build/build_manifest.h"

#include "base/csv/csv_reader.h"
#include "base/csv/csv_writer.h"
#include "base/index.h"
#include "base/os/output.h"
#include "base/os/path.h"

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

static void write_row(FILE *out, const char *file)
{
    fprintf(out, "%" PRIu64 ",", build_manifest_file_hash(file));
    csv_write_text(out, file);
    fputc('\n', out);
}

bool build_manifest_save(const char *path, const struct strings *inputs,
                         const char *const *products, struct timespec started, struct error *err)
{
    struct output output;
    if (!output_open(&output, path, err))
        return false;
    fputs("stamp,file\n", output.stream);
    for (size_t i = 0; i < inputs->count; i++) {
        write_row(output.stream, inputs->items[i]);
        if (changed_since(inputs->items[i], started)) {
            output_discard(&output);
            return true;
        }
    }
    for (; *products; products++)
        write_row(output.stream, *products);
    return output_commit(&output, err);
}

static bool is_unchanged(void *context, const char *const *values, uint64_t line, struct error *err)
{
    (void)context, (void)line, (void)err;
    return strtoull(values[0], NULL, 10) == build_manifest_file_hash(values[1]);
}

bool build_manifest_is_current(const char *path)
{
    static const struct csv_field fields[] = {{"stamp", true}, {"file", true}};
    struct error ignored;
    return csv_read_own_records(path, fields, COUNT_OF(fields), is_unchanged, NULL, &ignored);
}
