#include "simulate/resize/patch.h"

#include "base/os/output.h"
#include "base/os/path.h"
#include "base/os/process.h"

#include <stdlib.h>
#include <string.h>

static bool is_inside(const char *root, const char *path)
{
    return !root[1] || (string_starts_with(path, root) && path[strlen(root)] == '/');
}

char *patch_root(const char *folder, const struct patch_edit *edits, size_t count)
{
    char *root = path_absolute(folder);
    for (size_t i = 0; i < count; i++) {
        while (edits[i].file && !is_inside(root, edits[i].file->path)) {
            char *above = path_folder(root);
            free(root);
            root = above;
        }
    }
    return root;
}

const char *patch_relative_path(const char *root, const struct source_file *file)
{
    return file->path + strlen(root) + (root[1] != '\0');
}

/* In quotes, as git writes it, where a space or a sign would end or change the name. */
static char *label_of(char side, const char *path)
{
    struct text label = {0};
    bool needs_quotes = false;
    for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
        bool is_special = *at < ' ' || *at == '"' || *at == '\\';
        needs_quotes |= is_special || *at == ' ';
        text_format(&label, is_special ? "\\%03o" : "%c", *at);
    }
    char *whole = mem_format(needs_quotes ? "\"%c/%s\"" : "%c/%s", side, text_string(&label));
    text_free(&label);
    return whole;
}

static void apply_edits(struct text *out, const struct source_file *file,
                        const struct patch_edit *edits, size_t count)
{
    for (size_t done = 0;;) {
        const struct patch_edit *next = NULL;
        for (size_t i = 0; i < count; i++)
            if (edits[i].file == file && edits[i].offset >= done &&
                (!next || edits[i].offset < next->offset))
                next = &edits[i];
        text_append_bytes(out, file->text.data + done,
                          (next ? next->offset : file->text.length) - done);
        if (!next)
            return;
        text_append(out, next->text);
        done = next->offset + next->length;
    }
}

static bool run_diff(const char *const *argv, const char *output, struct text *patch,
                     struct error *err)
{
    struct process_result result = {0};
    struct source_files read = {0};
    /* Its note on a missing last newline must be in English. */
    static const char *const unset[] = {"LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", NULL};
    bool ok =
        process_run(&(struct process_spec){.argv = argv, .unset = unset, .stdout_path = output},
                    &result, err) &&
        (result.exit_code == 1 ||
         error_set(err, "diff could not make the patch: %s; check the disk, and run again",
                   text_string(&result.output)));
    if (ok)
        text_append(patch, text_string(&source_files_get(&read, output)->text));
    source_files_free(&read);
    text_free(&result.output);
    return ok;
}

static bool diff_file(const struct source_file *file, const struct text *edited, const char *root,
                      const char *scratch, struct text *patch, struct error *err)
{
    struct strings argv = {0};
    char *output = path_join(scratch, PATCH_FILE);
    strings_split(&argv, "diff --text --unified", " ");
    for (const char *side = "ab"; *side; side++) {
        strings_add(&argv, "--label");
        strings_adopt(&argv, label_of(*side, patch_relative_path(root, file)));
    }
    strings_adopt(&argv, path_join(scratch, "before"));
    strings_adopt(&argv, path_join(scratch, "after"));
    bool ok =
        output_write_file(argv.items[argv.count - 2], file->text.data, file->text.length, err) &&
        output_write_file(argv.items[argv.count - 1], edited->data, edited->length, err) &&
        run_diff((const char *const *)argv.items, output, patch, err);
    strings_free(&argv);
    free(output);
    return ok;
}

bool patch_attach(const struct patch_edit *edits, size_t count, const char *root,
                  const char *scratch, bool is_verified, struct report *report, struct error *err)
{
    struct text patch = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        bool is_first = edits[i].file != NULL;
        for (size_t earlier = 0; earlier < i; earlier++)
            is_first &= edits[earlier].file != edits[i].file;
        if (!is_first)
            continue;
        struct text edited = {0};
        if (!is_verified && !patch.length)
            text_append(&patch,
                        "NOT VERIFIED: report.html says why these depths cannot be trusted.\n");
        apply_edits(&edited, edits[i].file, edits, count);
        ok = diff_file(edits[i].file, &edited, root, scratch, &patch, err);
        text_free(&edited);
    }
    report_attach_text(report, PATCH_FILE, text_string(&patch));
    text_free(&patch);
    return ok;
}
