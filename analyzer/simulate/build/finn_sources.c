#include "simulate/build/finn_sources.h"

#include "base/index.h"
#include "base/input/input.h"
#include "base/os/path.h"
#include "config/home.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define VIVADO_FIFO "axis_data_fifo_v2_"

static char *file_in(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    if (path_is_file(path))
        return path;
    free(path);
    return NULL;
}

/* The stitched IP's folder is a copy of the one that Vivado worked in, and has every other source
 * in its packaged IP. The caller frees it; NULL if it is nowhere. */
static char *find_here(const char *folder, const char *listed)
{
    char *found = file_in(folder, listed), *packaged = path_join(folder, "ip/src");
    for (const char *slash = strchr(listed, '/'); !found && slash; slash = strchr(slash + 1, '/'))
        found = file_in(folder, slash + 1);
    found = found ? found : file_in(packaged, path_name(listed));
    free(packaged);
    return found;
}

/* Adds our rtl/models/`file`, whose module takes its name from `macro`. */
static bool add_model(struct strings *words, const char *file, const char *macro, const char *name,
                      struct error *err)
{
    char *home = home_folder(err);
    if (!home)
        return false;
    strings_adopt(words,
                  mem_format("-D%s=%.*s", macro,
                             (int)strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_"), name));
    strings_adopt(words, mem_format("%s/rtl/models/%s", home, file));
    free(home);
    return true;
}

/* The module is called axis_data_fifo_v2_0_9_top, or the like. */
static bool add_vivado_fifo(struct strings *words, const char *text, struct error *err)
{
    const char *header = strstr(text, "module " VIVADO_FIFO);
    return !header || add_model(words, VIVADO_FIFO_MODEL, "FLOWGAUGE_VIVADO_FIFO",
                                header + strlen("module "), err);
}

/* Verilator 5.006 cannot compile its concatenations of unpacked arrays. */
static bool is_finns_fifo(const char *path, const char *text)
{
    return strcmp(path_name(path), "fifo.sv") == 0 && strstr(text, "RAM_STYLE") &&
           strstr(text, "module fifo");
}

struct sorted {
    struct index seen; /* each file's name and the hash of its text */
    struct strings packages, others, missing;
};

static bool add_file(struct sorted *sorted, const char *path, struct error *err)
{
    struct text content = {0};
    bool ok = input_read_text_file(path, SIZE_MAX, &content, err);
    char *key =
        mem_format("%s %" PRIx64, path_name(path), hash_bytes(content.data, content.length, 0));
    size_t known = sorted->seen.count;
    bool is_new = index_add(&sorted->seen, key) == known;
    char *folder = path_folder(path);
    /* Vitis HLS leaves pieces of modules as headers, which nothing may include. */
    if (is_new && string_ends_with(path, ".vh") && !strstr(text_string(&content), "`define"))
        strings_adopt(&sorted->others, mem_format("-I%s", folder));
    else if (is_new && string_starts_with(path_name(path), VIVADO_FIFO))
        ok = ok && add_vivado_fifo(&sorted->others, text_string(&content), err);
    else if (is_new && is_finns_fifo(path, text_string(&content)))
        ok = ok && add_model(&sorted->others, FINN_FIFO_MODEL, "FLOWGAUGE_FINN_FIFO", "fifo", err);
    else if (is_new)
        strings_add(strstr(text_string(&content), "endpackage") ? &sorted->packages
                                                                : &sorted->others,
                    path);
    free(folder);
    free(key);
    text_free(&content);
    return ok;
}

static bool add_word(struct sorted *sorted, const char *list, const char *word, struct error *err)
{
    if (string_ends_with(word, ".xci") || string_ends_with(word, ".dat"))
        return true;
    if (string_ends_with(word, ".vhd"))
        return error_at(err, list, 0,
                        "%s is VHDL, which Verilator cannot read; have FINN build that "
                        "node in Verilog, or remove the line and give a model of it in 'sources'",
                        word);
    char *folder = path_folder(list),
         *path = word[0] == '/' ? find_here(folder, word) : file_in(folder, word);
    bool ok = !path || add_file(sorted, path, err);
    if (!path) /* What is no absolute path may be an option, or hold a variable. */
        strings_add(word[0] == '/' ? &sorted->missing : &sorted->others, word);
    free(folder);
    free(path);
    return ok;
}

bool finn_sources_adapt(const char *path, struct strings *words, struct error *err)
{
    struct sorted sorted = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < words->count; i++)
        ok = add_word(&sorted, path, words->items[i], err);
    char *missing = strings_summary(&sorted.missing, 3);
    if (ok && sorted.missing.count)
        ok = error_at(err, path, 0,
                      "these sources are neither where it says nor in its own folder: %s; "
                      "copy the whole stitched_ip folder, or FINN's build folder, to this machine",
                      missing);
    free(missing);
    strings_free(words);
    *words = sorted.packages;
    /* FINN's units use unpacked structs in ways that Verilator supports only for packed ones. */
    strings_add(words, "--structs-packed");
    for (size_t i = 0; i < sorted.others.count; i++)
        strings_add(words, sorted.others.items[i]);
    strings_free(&sorted.others);
    strings_free(&sorted.missing);
    index_free(&sorted.seen);
    return ok;
}
