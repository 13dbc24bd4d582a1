#include "rtl/finn.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

static bool is_number(const char *text)
{
    return text[0] && !text[strspn(text, DIGITS)];
}

size_t finn_loop_length(const char *name)
{
    static const char prefix[] = "FINNLoop_";
    if (!string_starts_with(name, prefix))
        return 0;
    size_t digits = strspn(name + strlen(prefix), DIGITS), length = strlen(prefix) + digits;
    return digits && (name[length] == '_' || !name[length]) ? length : 0;
}

char *finn_scope_of(const char *name)
{
    size_t loop = finn_loop_length(name);
    return loop ? mem_strndup(name, loop) : mem_strdup(FINN_MAIN_SCOPE);
}

bool finn_is_fifo_name(const char *name)
{
    const char *stem = strstr(name, FINN_FIFO_TYPE "_rtl_");
    return stem && is_number(stem + strlen(FINN_FIFO_TYPE "_rtl_"));
}

bool finn_is_fifo_key(const char *key)
{
    const char *stem = strstr(key, FINN_FIFO_TYPE "_");
    return stem && (stem == key || finn_loop_length(key)) &&
           (finn_is_fifo_name(stem) || is_number(stem + strlen(FINN_FIFO_TYPE "_")));
}

char *finn_folding_key(const char *name, bool repeats_loop)
{
    struct text key = {0};
    const char *rest = name;
    for (size_t length; (length = finn_loop_length(rest)) && rest[length]; rest += length + 1) {
        const char *loop = repeats_loop ? name : rest;
        text_format(&key, "%.*s_body_", (int)(rest + length - loop), loop);
    }
    text_append(&key, repeats_loop ? name : rest);
    return text_take(&key);
}

size_t finn_unsplit_length(const char *name)
{
    const char *last = strrchr(name, '_');
    char *whole = mem_strndup(name, last ? (size_t)(last - name) : 0);
    size_t length = finn_is_fifo_key(whole) && is_number(last + 1) ? strlen(whole) : 0;
    free(whole);
    return length;
}

char *finn_node_name(const char *path)
{
    if (!string_starts_with(path, FINN_DESIGN_INSTANCE "."))
        return NULL;
    struct strings levels = {0};
    const char *loop = NULL;
    char *node = NULL;
    strings_split(&levels, path, ".");
    for (char **level = levels.items; *level && !node; level++) {
        size_t length = finn_loop_length(*level);
        if (finn_is_fifo_key(*level) || finn_unsplit_length(*level))
            node = loop && !length ? mem_format("%s_%s", loop, *level) : mem_strdup(*level);
        else if (length && !(*level)[length])
            loop = *level;
    }
    strings_free(&levels);
    return node;
}

size_t finn_unsuffixed_length(const char *name)
{
    size_t length = strlen(name), cut = length - MIN(length, FINN_SUFFIX_LENGTH + 1);
    bool has_suffix = name[cut] == '_' && !name[cut + strspn(name + cut, FINN_SUFFIX_LETTERS "_")];
    return has_suffix ? cut : 0;
}

void finn_cut_wrapper_levels(char *path)
{
    size_t cut = string_ends_with(path, ".inst.fifo") ? strlen(".inst.fifo")
                 : string_ends_with(path, ".fifo")    ? strlen(".fifo")
                                                      : 0;
    path[strlen(path) - cut] = '\0';
}
