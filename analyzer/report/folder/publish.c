#include "report/folder/publish.h"

#include "base/os/path.h"
#include "report/folder/output_manifest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Commit marker: removed first, renamed last. */
static const char COMMIT_MARKER[] = "report.json";

struct exchange {
    const struct publication *publication;
    struct output_manifest manifest;
    struct strings names;    /* of the new files */
    struct strings from, to; /* each move so far */
};

static bool move(struct exchange *exchange, const char *from_folder, const char *to_folder,
                 const char *name, struct error *err)
{
    char *from = path_join(from_folder, name), *to = path_join(to_folder, name),
         *parent = path_folder(to), *shown = path_join(exchange->publication->folder, name);
    bool ok = path_make_folders(parent, err) &&
              (rename(from, to) == 0 || error_system(err, "write it", shown, errno));
    if (ok) {
        strings_add(&exchange->from, from);
        strings_add(&exchange->to, to);
    }
    free(from);
    free(to);
    free(parent);
    free(shown);
    return ok;
}

/* Moves an old file away. A folder of that name is the user's, and stays. */
static bool move_old_file(struct exchange *exchange, const char *name, struct error *err)
{
    const struct publication *publication = exchange->publication;
    char *path = path_join(publication->folder, name);
    bool is_there = path_exists(path) && !path_is_folder(path);
    free(path);
    return !is_there || move(exchange, publication->folder, publication->old_files, name, err);
}

static bool claim_names(struct exchange *exchange, struct error *err)
{
    const struct publication *publication = exchange->publication;
    struct strings paths = {0};
    bool ok = output_manifest_load(&exchange->manifest, publication->folder, err) &&
              path_list_files(publication->new_files, &paths, err);
    for (size_t i = 0; ok && i < paths.count; i++) {
        strings_add(&exchange->names, paths.items[i] + strlen(publication->new_files) + 1);
        ok = output_manifest_claim(&exchange->manifest, exchange->names.items[i],
                                   publication->owner, err);
    }
    strings_free(&paths);
    /* Saved first, so that a file is never there without being listed. */
    return ok && output_manifest_save(&exchange->manifest, err);
}

static bool take_out_earlier(struct exchange *exchange, struct error *err)
{
    struct output_manifest *manifest = &exchange->manifest;
    bool ok = move_old_file(exchange, COMMIT_MARKER, err);
    for (size_t i = 0; ok && i < manifest->names.count; i++) {
        const char *name = manifest->names.keys[i].bytes;
        if (strcmp(manifest->owners[i], exchange->publication->owner) != 0)
            continue;
        ok = move_old_file(exchange, name, err);
        if (!strings_contain(&exchange->names, name))
            output_manifest_forget(manifest, i);
    }
    return ok;
}

static bool bring_in_new(struct exchange *exchange, struct error *err)
{
    const char *new_files = exchange->publication->new_files,
               *folder = exchange->publication->folder;
    for (size_t i = 0; i < exchange->names.count; i++)
        if (strcmp(exchange->names.items[i], COMMIT_MARKER) != 0 &&
            !move(exchange, new_files, folder, exchange->names.items[i], err))
            return false;
    return move(exchange, new_files, folder, COMMIT_MARKER, err);
}

bool publish_files(const struct publication *publication, struct error *err)
{
    struct exchange exchange = {.publication = publication};
    bool ok = claim_names(&exchange, err) && take_out_earlier(&exchange, err) &&
              bring_in_new(&exchange, err) && output_manifest_save(&exchange.manifest, err);
    for (size_t i = ok ? 0 : exchange.to.count; i > 0; i--)
        if (rename(exchange.to.items[i - 1], exchange.from.items[i - 1]) != 0)
            break; /* or old and new files would be mixed */
    output_manifest_free(&exchange.manifest);
    strings_free(&exchange.names);
    strings_free(&exchange.from);
    strings_free(&exchange.to);
    return ok;
}
