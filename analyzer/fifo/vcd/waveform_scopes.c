#include "fifo/vcd/waveform_scopes.h"

#include "rtl/fifo_ports.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

char *scope_join(const char *scope, const char *name)
{
    return mem_format("%s%s%s", scope, scope[0] && name[0] ? "." : "", name);
}

bool scope_go_up(char *scope)
{
    char *dot = strrchr(scope, '.');
    bool had_part = scope[0] != '\0';
    *(dot ? dot : scope) = '\0';
    return had_part;
}

const char *scope_last_part(const char *scope)
{
    const char *dot = strrchr(scope, '.');
    return dot ? dot + 1 : scope;
}

const char *scope_below_top(const char *scope)
{
    if (string_starts_with(scope, "TOP."))
        scope += strlen("TOP."); /* Verilator's own */
    const char *dot = strchr(scope, '.');
    return dot ? dot + 1 : scope;
}

/* A test bench is often named after the FIFO in it, so the top's name says nothing. */
bool scope_is_named_fifo(const char *scope)
{
    const char *name = scope_last_part(scope);
    bool is_top =
        name == scope || (string_starts_with(scope, "TOP.") && scope + strlen("TOP.") == name);
    return !is_top && (strcasestr(name, "fifo") || strcasestr(name, "queue"));
}

bool scope_matches(const char *pattern, const char *scope)
{
    if (strchr(pattern, '*') && !strchr(pattern, '.'))
        return fnmatch(pattern, scope_last_part(scope), 0) == 0;
    for (const char *rest = scope; rest; rest = strchr(rest, '.') ? strchr(rest, '.') + 1 : NULL)
        if (strcmp(pattern, rest) == 0 || (strchr(pattern, '*') && fnmatch(pattern, rest, 0) == 0))
            return true;
    return false;
}

static void add_once(struct index *seen, struct strings *names, const char *name, size_t length)
{
    if (index_add_bytes(seen, name, length) == names->count)
        strings_adopt(names, mem_strndup(name, length));
}

void scope_list_names(const struct vcd_header *header, const char *scope, struct strings *names)
{
    char *prefix = mem_format("%s%s", scope, scope[0] ? "." : "");
    size_t skipped = strlen(prefix);
    struct index seen = {0};
    for (size_t i = vcd_header_seek(header, prefix);
         i < header->count && string_starts_with(header->variables[i].path, prefix); i++) {
        const struct vcd_variable *variable = &header->variables[i];
        const char *name = variable->path + skipped;
        size_t inner = variable->name_offset - MIN(skipped, variable->name_offset),
               length = inner + strcspn(name + inner, "[");
        char *child = mem_strndup(name, inner ? strcspn(name, ".") : 0);
        if (!inner || (inner == strlen(child) + 1 && fifo_ports_is_side(child)))
            add_once(&seen, names, name, length);
        if (inner &&
            (strcasestr(child, "dat") || strstr(child, "payload") || strstr(child, "bits")))
            add_once(&seen, names, name, strcspn(name, ".["));
        free(child);
    }
    index_free(&seen);
    free(prefix);
}

static int compare_parts(const void *a, const void *b)
{
    const struct vcd_variable *left = *(const struct vcd_variable *const *)a,
                              *right = *(const struct vcd_variable *const *)b;
    int by_path = string_compare_natural(left->path, right->path);
    return by_path ? by_path : COMPARE(left->lowest_bit, right->lowest_bit);
}

/* Where the whole is dumped, its bits add nothing. */
static struct signal_parts find_at(const struct vcd_header *header, const char *path)
{
    struct signal_parts parts = {0};
    size_t length = strlen(path);
    bool has_whole = false;
    for (size_t i = vcd_header_seek(header, path);
         i < header->count && string_starts_with(header->variables[i].path, path); i++) {
        const struct vcd_variable *variable = &header->variables[i];
        char next = variable->path[length];
        has_whole |= !next;
        if (!next || (!has_whole && (next == '[' || next == '.'))) {
            *ARRAY_PUSH(parts.items, parts.count) = variable;
            parts.width += variable->width;
        }
    }
    array_sort(parts.items, parts.count, sizeof *parts.items, compare_parts);
    return parts;
}

struct signal_parts scope_find(const struct vcd_header *header, const char *scope, const char *name)
{
    struct signal_parts parts = {0};
    char *place = mem_strdup(scope);
    do {
        char *path = scope_join(place, name);
        parts = find_at(header, path);
        free(path);
    } while (!parts.count && scope_go_up(place));
    free(place);
    return parts;
}
