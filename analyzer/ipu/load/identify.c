#include "ipu/load/identify.h"

#include "base/os/path.h"
#include "ipu/container/database.h"
#include "ipu/container/document.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { HEAD_BYTES = 64, MOST_KEYS = 64 };

struct head {
    unsigned char bytes[HEAD_BYTES];
    size_t length;
};

const char *ipu_file_kind_name(enum ipu_file_kind kind)
{
    static const char *const names[] = {
        [IPU_FILE_PROFILE] = "profile",
        [IPU_FILE_LEGACY_PAIR] = "graph and execution profile",
        [IPU_FILE_LEGACY_GRAPH] = "graph profile",
        [IPU_FILE_LEGACY_EXECUTION] = "execution profile",
        [IPU_FILE_TRACE_CACHE] = "trace cache",
        [IPU_FILE_ARCHIVE] = "tile archive",
        [IPU_FILE_DEBUG] = "debug information",
        [IPU_FILE_FRAMEWORK] = "framework information",
        [IPU_FILE_APPLICATION] = "application information",
        [IPU_FILE_PROFILE_INFO] = "capture information",
        [IPU_FILE_CAPNP] = "Cap'n Proto message",
        [IPU_FILE_SERIALIZED_GRAPH] = "serialized graph",
        [IPU_FILE_EXECUTABLE] = "serialized executable",
        [IPU_FILE_OTHER] = "other",
    };
    return names[kind];
}

const char *ipu_file_kind_obstacle(enum ipu_file_kind kind)
{
    return kind == IPU_FILE_CAPNP  ? "not read: it has no public schema"
           : kind > IPU_FILE_CAPNP ? "not read: it is not a profile"
                                   : NULL;
}

static bool is_one_of(const char *word, const char *const *words)
{
    while (*words && strcmp(*words, word) != 0)
        words++;
    return *words;
}

static bool has_report_name(const char *name)
{
    static const char *const names[] = {
        "debug.cbor",     "graph.json", "graph.cbor", "execution.json",
        "execution.cbor", "archive.a",  NULL};
    return is_one_of(name, names) || string_ends_with(name, ".pop") ||
           string_ends_with(name, ".pop_cache");
}

static bool read_head(struct ipu_file *file, struct head *head, struct error *err)
{
    struct stat status;
    if (stat(file->path, &status) != 0)
        return error_system(err, "read it", file->name, errno);
    if (!S_ISREG(status.st_mode))
        return error_at(err, file->name, 0, "it is no regular file; save the report to one first");
    FILE *in = fopen(file->path, "rb");
    if (!in)
        return error_system(err, "read it", file->name, errno);
    file->bytes = (uint64_t)status.st_size;
    head->length = fread(head->bytes, 1, sizeof head->bytes, in);
    bool ok = !ferror(in) || error_system(err, "read it", file->name, errno);
    fclose(in);
    return ok;
}

static bool starts_with(const struct head *head, const char *magic)
{
    return head->length >= strlen(magic) && memcmp(head->bytes, magic, strlen(magic)) == 0;
}

static uint64_t little_endian(const unsigned char *bytes)
{
    return bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 | (uint64_t)bytes[3] << 24;
}

/* It has no magic, but starts with its segments' sizes, which add up to the file's. */
static bool is_capnp(const struct head *head, uint64_t file_bytes)
{
    uint64_t segments = little_endian(head->bytes) + 1, words = segments / 2 + 1;
    if (4 * (segments + 1) > head->length)
        return false;
    for (size_t i = 1; i <= segments; i++)
        words += little_endian(head->bytes + 4 * i);
    return 8 * words == file_bytes;
}

static bool identify_database(struct ipu_file *file, struct error *err)
{
    struct database *database = database_open(file->path, file->name, err);
    if (!database)
        return false;
    if (database_has_table(database, "version_info") || database_has_table(database, "target_info"))
        file->kind = IPU_FILE_PROFILE;
    else if (database_has_table(database, "cache_info"))
        file->kind = IPU_FILE_TRACE_CACHE;
    database_close(database);
    return file->kind != IPU_FILE_OTHER ||
           error_at(err, file->name, 0,
                    "it is an SQLite database, but has no table version_info, as a profile has; "
                    "name the profile.pop that Poplar wrote");
}

static bool has(const struct strings *keys, const char *key)
{
    return strings_contain(keys, key);
}

static enum ipu_file_kind kind_with_keys(const struct strings *keys)
{
    if (strcmp(keys->items[0], "contexts") == 0)
        return IPU_FILE_DEBUG;
    if (has(keys, "graphProfile"))
        return IPU_FILE_LEGACY_PAIR;
    if (has(keys, "profilerMode"))
        return IPU_FILE_LEGACY_EXECUTION;
    if (has(keys, "target") && has(keys, "memory") && has(keys, "graph"))
        return IPU_FILE_LEGACY_GRAPH;
    if (has(keys, "vars") && (has(keys, "targetInfo") || has(keys, "vertexTypes")))
        return IPU_FILE_SERIALIZED_GRAPH;
    if (has(keys, "System Information"))
        return IPU_FILE_FRAMEWORK;
    return IPU_FILE_OTHER;
}

static bool identify_document(struct ipu_file *file, const struct head *head, struct error *err)
{
    struct document *document = document_open(file, err);
    if (!document)
        return false;
    struct strings keys = {0};
    bool is_map = document_peek(document) == DOCUMENT_MAP && document_enter(document, DOCUMENT_MAP);
    while (is_map && keys.count < MOST_KEYS && document_next(document)) {
        strings_add(&keys, document_key(document));
        if ((file->kind = kind_with_keys(&keys)) != IPU_FILE_OTHER)
            break;
        document_skip(document);
    }
    strings_free(&keys);
    if (!document_close(document, err) && is_map)
        return false;
    return file->kind != IPU_FILE_OTHER ||
           error_at(err, file->name, 0, "it is %s; %s",
                    is_map ? "JSON or CBOR, but lacks the keys of a Graphcore profile"
                    : starts_with(head, "\x1f\x8b") ? "compressed"
                    : starts_with(head, "version https://git-lfs")
                        ? "a Git LFS pointer, not the file itself"
                        : "no Graphcore report: it is not SQLite, JSON, CBOR or a tile archive",
                    starts_with(head, "\x1f\x8b") ? "unpack it first"
                                                  : "copy or capture the report again");
}

/* These have no fixed content, so they are identified by name. */
static enum ipu_file_kind kind_with_name(const char *name)
{
    return strcmp(name, "app.json") == 0            ? IPU_FILE_APPLICATION
           : strcmp(name, "framework.json") == 0    ? IPU_FILE_FRAMEWORK
           : strcmp(name, "profile_info.json") == 0 ? IPU_FILE_PROFILE_INFO
           : string_ends_with(name, ".capnp")       ? IPU_FILE_CAPNP
                                                    : IPU_FILE_OTHER;
}

static bool identify(struct ipu_file *file, struct error *err)
{
    struct head head = {0};
    if (!read_head(file, &head, err))
        return false;
    if (starts_with(&head, "SQLite format 3"))
        return identify_database(file, err);
    if (starts_with(&head, "!<arch>\n"))
        file->kind = IPU_FILE_ARCHIVE;
    else if (starts_with(&head, "GC_EXE_"))
        file->kind = IPU_FILE_EXECUTABLE;
    else if (is_capnp(&head, file->bytes))
        file->kind = IPU_FILE_CAPNP;
    else
        file->kind = kind_with_name(path_name(file->name));
    if (file->kind != IPU_FILE_OTHER)
        return true;
    if (!head.length)
        return error_at(err, file->name, 0,
                        "it is empty; copy it again, once the program that writes it has ended");
    return identify_document(file, &head, err);
}

/* A static library is an archive too, but its first member is not a tile's ELF file. */
static bool starts_with_tile(struct ipu_file *file, struct error *err)
{
    struct head head = {0};
    return read_head(file, &head, err) && starts_with(&head, "!<arch>\nt_");
}

bool ipu_identify(struct ipu_file *file, bool asked, struct error *err)
{
    const char *name = path_name(file->name);
    bool expected = asked || has_report_name(name);
    file->kind = IPU_FILE_OTHER;
    if (!identify(file, err)) {
        /* An unfinished program may not have written any of it yet. */
        bool unwritten = !asked && strcmp(name, "debug.cbor") == 0 && !file->bytes;
        return !expected || unwritten;
    }
    if (file->kind == IPU_FILE_ARCHIVE && !expected && !starts_with_tile(file, err))
        file->kind = IPU_FILE_OTHER;
    return true;
}
