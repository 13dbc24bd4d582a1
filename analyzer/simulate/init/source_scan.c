#include "simulate/init/source_scan.h"

#include "base/index.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct token {
    const char *start;
    size_t length; /* 0 at the end */
};

struct scanner {
    struct source_scan *scan;
    size_t within;
    struct index mentioned; /* in that declaration */
};

static bool is_name_part(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '$';
}

static const char *skip_comments(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n\f");
        if (string_starts_with(at, "//")) {
            at += strcspn(at, "\r\n");
        } else if (string_starts_with(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static struct token next_token(struct token token)
{
    const char *start = skip_comments(token.start + token.length), *end = start + (*start != '\0');
    if (*start == '"') {
        while (*end && *end != '"' && *end != '\n')
            end += end[0] == '\\' && end[1] ? 2 : 1;
        end += *end == '"';
    } else if (*start == '\\') {
        end += strcspn(end, " \t\r\n");
    } else if (*start == ':') {
        end += *end == ':';
    } else if (*start == '`' || is_name_part(*start)) {
        while (is_name_part(*end))
            end++;
    }
    return (struct token){start, (size_t)(end - start)};
}

static bool is(struct token token, const char *word)
{
    return token.length == strlen(word) && memcmp(token.start, word, token.length) == 0;
}

static bool is_name(struct token token)
{
    return isalpha((unsigned char)token.start[0]) || token.start[0] == '_' ||
           (token.start[0] == '\\' && token.length > 1);
}

static char *name_of(struct token token)
{
    size_t escape = token.start[0] == '\\';
    return mem_strndup(token.start + escape, token.length - escape);
}

/* Looks through the header for a list in parentheses that is not that of the parameters. */
static bool has_ports(struct token name)
{
    enum { LONGEST_HEADER = 100000 };
    struct token previous = name, token = next_token(name);
    size_t depth = 0;
    bool in_import = false;
    for (size_t i = 0; token.length && i < LONGEST_HEADER && !is(token, "module"); i++) {
        if (!depth && is(token, "(") && !is(previous, "#"))
            return !is(next_token(token), ")");
        if (!depth && is(token, ";") && !in_import)
            return false;
        in_import = is(token, "import") || (in_import && !is(token, ";"));
        depth += (size_t)is(token, "(") - (depth && is(token, ")"));
        previous = token;
        token = next_token(token);
    }
    return false;
}

static void enter(struct scanner *scanner, size_t declaration)
{
    scanner->within = declaration;
    index_free(&scanner->mentioned);
}

static struct token declare(struct scanner *scanner, enum declaration_kind kind, struct token name)
{
    struct source_scan *scan = scanner->scan;
    while (is(name, "automatic") || is(name, "static"))
        name = next_token(name);
    if (!is_name(name) || is(name, "class"))
        return name;
    struct declaration *declaration = ARRAY_PUSH(scan->declarations, scan->declaration_count);
    declaration->kind = kind;
    if (kind == DECLARES_MACRO) {
        declaration->name = mem_format("`%.*s", (int)name.length, name.start);
        return name;
    }
    declaration->name = name_of(name);
    declaration->has_ports = kind == DECLARES_MODULE && has_ports(name);
    enter(scanner, scan->declaration_count - 1);
    return name;
}

static void mention(struct scanner *scanner, struct token token)
{
    size_t count = scanner->mentioned.count;
    if (index_add_bytes(&scanner->mentioned, token.start, token.length) == count)
        *ARRAY_PUSH(scanner->scan->mentions, scanner->scan->mention_count) =
            (struct mention){name_of(token), scanner->within};
}

static bool may_name_a_type(struct token previous, struct token next)
{
    return is(next, "::") ||
           (!is(previous, ":") && !is(previous, ".") &&
            (is_name(next) || is(next, "#") || is(next, ".") || next.start[0] == '`'));
}

void source_scan(struct source_scan *scan, const char *text)
{
    struct scanner scanner = {scan, .within = SIZE_MAX};
    for (struct token previous = {text, 0}, token = next_token(previous); token.length;
         previous = token, token = next_token(token)) {
        struct token next = next_token(token);
        if (is(token, "module") || is(token, "macromodule") || is(token, "primitive"))
            token = declare(&scanner, DECLARES_MODULE, next);
        else if (scanner.within == SIZE_MAX && (is(token, "interface") || is(token, "package")))
            token = declare(&scanner, is(token, "package") ? DECLARES_PACKAGE : DECLARES_INTERFACE,
                            next);
        else if (is(token, "`define"))
            token = declare(&scanner, DECLARES_MACRO, next);
        else if (is(token, "endmodule") || is(token, "endinterface") || is(token, "endpackage"))
            enter(&scanner, SIZE_MAX);
        else if (is(token, "`include") && next.start[0] == '"' && next.length > 2)
            strings_adopt(&scan->includes, mem_strndup(next.start + 1, next.length - 2));
        else if (token.start[0] == '`' || (is_name(token) && may_name_a_type(previous, next)))
            mention(&scanner, token);
    }
    index_free(&scanner.mentioned);
}

void source_scan_free(struct source_scan *scan)
{
    for (size_t i = 0; i < scan->declaration_count; i++)
        free(scan->declarations[i].name);
    for (size_t i = 0; i < scan->mention_count; i++)
        free(scan->mentions[i].name);
    free(scan->declarations);
    free(scan->mentions);
    strings_free(&scan->includes);
    *scan = (struct source_scan){0};
}
