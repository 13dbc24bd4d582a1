#include "rtl/netlist/names.h"

#include "rtl/netlist/types.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct name_key {
    size_t scope, name;
};

void names_declare(struct netlist *netlist, size_t scope, const char *name, struct meaning meaning)
{
    struct name_key key = {scope, index_add(&netlist->tree->strings, name)};
    size_t count = netlist->names.count,
           number = index_add_bytes(&netlist->names, &key, sizeof key);
    if (number == count)
        (void)ARRAY_PUSH(netlist->meanings, count);
    netlist->meanings[number] = meaning;
    if (scope != INDEX_NONE && meaning.scope != INDEX_NONE)
        *ARRAY_PUSH(netlist->scopes[scope].inner, netlist->scopes[scope].inner_count) =
            meaning.scope;
}

const struct meaning *names_find(const struct netlist *netlist, size_t scope, const char *name)
{
    struct name_key key = {scope, index_find(&netlist->tree->strings, name)};
    size_t number = index_find_bytes(&netlist->names, &key, sizeof key);
    return number == INDEX_NONE ? NULL : &netlist->meanings[number];
}

char *names_decode(const char *name)
{
    static const char *const marks[] = {"__BRA__", "__KET__", "__DOT__"};
    struct text plain = {0};
    while (*name) {
        char character = *name;
        size_t length = 1;
        for (size_t i = 0; i < COUNT_OF(marks); i++) {
            if (string_starts_with(name, marks[i])) {
                character = "[]."[i];
                length = strlen(marks[i]);
            }
        }
        if (string_starts_with(name, "__0") && isxdigit((unsigned char)name[3]) &&
            isxdigit((unsigned char)name[4])) {
            character = (char)strtol((char[]){name[3], name[4], '\0'}, NULL, 16);
            length = 5;
        }
        text_append_bytes(&plain, &character, 1);
        name += length;
    }
    return text_take(&plain);
}

/* Only the first scope of a dotted name is also looked for in the instances above. */
static const struct meaning *find_outwards(const struct netlist *netlist, size_t scope,
                                           const char *name, bool is_scope)
{
    size_t instance = netlist->scopes[scope].instance;
    for (; scope != INDEX_NONE && (is_scope || netlist->scopes[scope].instance == instance);
         scope = netlist->scopes[scope].parent) {
        const struct meaning *meaning = names_find(netlist, scope, name);
        if (meaning && (!is_scope || meaning->scope != INDEX_NONE))
            return meaning;
    }
    if (is_scope)
        return names_find(netlist, INDEX_NONE, name);
    const struct meaning *meaning = NULL;
    for (size_t i = 1;
         !meaning && i < netlist->instance_count && netlist->instances[i].parent == INDEX_NONE; i++)
        meaning = names_find(netlist, netlist->instances[i].scope, name);
    return meaning;
}

size_t names_scope(const struct netlist *netlist, size_t scope, const char *dotted)
{
    char *path = names_decode(dotted), *rest = path;
    const struct meaning *meaning = find_outwards(netlist, scope, strsep(&rest, "."), true);
    while (rest && meaning && meaning->scope != INDEX_NONE)
        meaning = names_find(netlist, meaning->scope, strsep(&rest, "."));
    free(path);
    return meaning ? meaning->scope : INDEX_NONE;
}

const struct meaning *names_resolve(const struct netlist *netlist, size_t scope, const char *dotted,
                                    const char *name)
{
    if (!dotted[0])
        return find_outwards(netlist, scope, name, false);
    size_t named = names_scope(netlist, scope, dotted);
    return named == INDEX_NONE ? NULL : names_find(netlist, named, name);
}

/* Takes the longest start of `*path` that the scope declares, since a name may hold any character.
 */
static const struct meaning *take_name(const struct netlist *netlist, size_t scope,
                                       const char **path)
{
    char *name = mem_strdup(*path);
    const struct meaning *meaning = NULL;
    for (size_t length = strlen(name); length && !meaning; length--) {
        if ((*path)[length] && !strchr(".[", (*path)[length]))
            continue;
        name[length] = '\0';
        if ((meaning = names_find(netlist, scope, name)))
            *path += length;
    }
    free(name);
    return meaning;
}

/* Goes down through scopes, and leaves in `*path` what follows the last name that it knows. */
static const struct meaning *take_path(const struct netlist *netlist, size_t scope,
                                       const char **path)
{
    const struct meaning *meaning = take_name(netlist, scope, path);
    while (meaning && meaning->scope != INDEX_NONE && **path == '.') {
        ++*path;
        meaning = take_name(netlist, meaning->scope, path);
    }
    return meaning;
}

size_t netlist_find_instance(const struct netlist *netlist, const char *path)
{
    if (string_starts_with(path, "TOP.") && !names_find(netlist, INDEX_NONE, "TOP"))
        path += strlen("TOP.");
    const struct meaning *meaning = take_path(netlist, INDEX_NONE, &path);
    if (!meaning || *path || meaning->scope == INDEX_NONE)
        return INDEX_NONE;
    size_t instance = netlist->scopes[meaning->scope].instance;
    return netlist->instances[instance].scope == meaning->scope ? instance : INDEX_NONE;
}

const struct netlist_variable *netlist_find_parameter(const struct netlist *netlist,
                                                      size_t instance, const char *name)
{
    const struct meaning *meaning = names_find(netlist, netlist->instances[instance].scope, name);
    return meaning && meaning->variable != INDEX_NONE &&
                   netlist->variables[meaning->variable].is_parameter
               ? &netlist->variables[meaning->variable]
               : NULL;
}

/* Verilator keeps a string in quotes, or as a number with a byte for each letter. */
char *netlist_parameter_text(const struct netlist *netlist, size_t instance, const char *name)
{
    const struct meaning *meaning = names_find(netlist, netlist->instances[instance].scope, name);
    const struct ast_node *value = meaning ? node_find(meaning->declaration, "const") : NULL;
    const char *quote = value ? strchr(value->name, '"') : NULL,
               *digits = value ? strstr(value->name, "'h") : NULL;
    if (quote)
        return mem_strndup(quote + 1, strcspn(quote + 1, "\"\\"));
    if (!digits)
        return NULL;
    struct text text = {0};
    for (digits += strlen("'h"); digits[0] && digits[1]; digits += 2)
        text_format(&text, "%c", (char)strtol((char[]){digits[0], digits[1], '\0'}, NULL, 16));
    return text_take(&text);
}

static bool take_member(const struct tree *tree, const char **rest, const struct ast_node **type,
                        struct bit_span *span)
{
    size_t length = strcspn(++*rest, ".[");
    char *name = mem_strndup(*rest, length);
    uint64_t low = 0;
    const struct ast_node *member = type_member(tree, *type, name, &low);
    free(name);
    *rest += length;
    *type = type_of(tree, member);
    *span = (struct bit_span){span->variable, span->low + low, type_bits(tree, *type)};
    return member;
}

static bool take_index(const struct tree *tree, const char **rest, const struct ast_node **type,
                       struct bit_span *span)
{
    char *end;
    int64_t index = strtoll(*rest + 1, &end, 10);
    struct range range = node_range(*type);
    if (!*type || *end != ']' || end == *rest + 1 || index < MIN(range.left, range.right) ||
        index > MAX(range.left, range.right))
        return false;
    bool from_right = !node_is(*type, "unpackarraydtype") && range.left < range.right;
    span->width /= range_count(range);
    span->low += span->width * (uint64_t)(from_right ? range.right - index
                                                     : index - MIN(range.left, range.right));
    *type = type_is_array(*type) ? type_of(tree, *type) : NULL;
    *rest = end + 1;
    return true;
}

bool netlist_find_signal(const struct netlist *netlist, size_t instance, const char *name,
                         struct bit_span *span)
{
    const struct meaning *meaning = take_path(netlist, netlist->instances[instance].scope, &name);
    if (!meaning || meaning->variable == INDEX_NONE)
        return false;
    const struct ast_node *type = netlist->variables[meaning->variable].type;
    bool ok = true;
    *span = netlist_whole(netlist, meaning->variable);
    while (ok && *name)
        ok = *name == '.' ? take_member(netlist->tree, &name, &type, span)
                          : *name == '[' && take_index(netlist->tree, &name, &type, span);
    return ok;
}

size_t names_variable(const struct netlist *netlist, size_t scope, const struct ast_node *node)
{
    const struct meaning *meaning = node_is(node, "varref") || node_is(node, "varxref")
                                        ? names_resolve(netlist, scope, node->target, node->name)
                                        : NULL;
    return meaning ? meaning->variable : INDEX_NONE;
}
