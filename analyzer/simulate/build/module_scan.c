#include "simulate/build/module_scan.h"

#include "config/config.h"
#include "rtl/fifo_ports.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct token {
    const char *start;
    size_t length; /* 0 at the end */
};

struct skimmer {
    struct scanned_module *module;
    struct token previous, name; /* the second is the last identifier outside brackets */
    struct token before_previous;
    size_t depth;
    bool in_body, in_parameters, in_input, in_value, in_import;
};

static bool is_name_part(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '$';
}

static struct token next_token(struct token token)
{
    const char *start = token.start + token.length, *end;
    while (isspace((unsigned char)*start))
        start++;
    if (start[0] == '/' && start[1] == '*' && (end = strstr(start, "*/"))) {
        end += 2; /* Verilator keeps its own directives as comments. */
    } else if (*start == '"') {
        for (end = start + 1; *end && *end != '"' && *end != '\n';)
            end += end[0] == '\\' && end[1] ? 2 : 1;
        end += *end == '"';
    } else if (*start == '\\') {
        end = start + strcspn(start, " \t\r\n");
    } else {
        for (end = start + (*start != '\0'); is_name_part(*start) && is_name_part(*end);)
            end++;
    }
    return (struct token){start, (size_t)(end - start)};
}

static bool is(struct token token, const char *word)
{
    return token.length == strlen(word) && memcmp(token.start, word, token.length) == 0;
}

static bool is_identifier(struct token token)
{
    return token.length && (isalpha((unsigned char)token.start[0]) || token.start[0] == '_');
}

/* At the '=', ',', ';' or ')' that follows a declared name. */
static void end_declaration(struct skimmer *at)
{
    struct scanned_module *module = at->module;
    char *name =
        at->name.length && !at->in_value ? mem_strndup(at->name.start, at->name.length) : NULL;
    if (name && (at->in_parameters || !at->in_body))
        strings_add(&module->interface, name);
    if (name && !at->in_parameters && !at->in_body)
        strings_add(&module->ports, name);
    if (name && at->in_input)
        strings_add(&module->inputs, name);
    free(name);
    at->name.length = 0;
}

static void take_word(struct skimmer *at, struct token token)
{
    if (is(token, "input") || is(token, "output") || is(token, "inout"))
        at->in_input = is(token, "input");
    else if (is(token, "parameter") || is(token, "localparam"))
        at->in_parameters = true;
    else if (is(token, "import"))
        at->in_import = true;
    at->name = token;
}

/* The members of an interface port are known only by their use. */
static void take_member(struct skimmer *at, struct token member)
{
    struct scanned_module *module = at->module;
    char *port = mem_strndup(at->before_previous.start, at->before_previous.length),
         *name = mem_format("%s.%.*s", port, (int)member.length, member.start);
    if (strings_contain(&module->ports, port) && fifo_ports_is_side(port) &&
        !strings_contain(&module->interface, name))
        strings_add(&module->interface, name);
    free(port);
    free(name);
}

/* Names are declared at depth 1 in the header, and at depth 0 in the body. */
static void skim(struct skimmer *at, struct token token)
{
    char first = token.start[0];
    bool is_at_level = at->depth == (at->in_body ? 0 : 1);
    if (is_identifier(token)) {
        index_add_bytes(&at->module->words, token.start, token.length);
        if (at->in_body && is(at->previous, "."))
            take_member(at, token);
        if (is_at_level || is(token, "import"))
            take_word(at, token);
    } else if (strchr("([{", first)) {
        if (at->depth++ == 0 && !at->in_body)
            at->in_parameters = is(at->previous, "#");
    } else if (is_at_level && strchr("=,;)", first)) {
        end_declaration(at);
        at->in_value = first == '=';
    }
    if (strchr(")]}", first) && at->depth)
        at->depth--;
    if (first == ';' && at->depth == 0) {
        at->in_body |= !at->in_import;
        at->in_parameters = at->in_input = at->in_import = false;
        at->name.length = 0;
    }
    at->before_previous = at->previous;
    at->previous = token;
}

void modules_scan(struct scanned_modules *modules, const char *text, const char *pattern)
{
    for (struct token token = next_token((struct token){text, 0}); token.length;
         token = next_token(token)) {
        if (!is(token, "module") && !is(token, "macromodule"))
            continue;
        do
            token = next_token(token);
        while (is(token, "automatic") || is(token, "static"));
        char *name = mem_strndup(token.start, token.length);
        if (!config_name_matches(pattern, name)) {
            free(name);
            continue;
        }
        struct skimmer skimmer = {.module = ARRAY_PUSH(modules->items, modules->count)};
        skimmer.module->name = name;
        while ((token = next_token(token)).length && !is(token, "endmodule"))
            skim(&skimmer, token);
    }
}

void modules_free(struct scanned_modules *modules)
{
    for (struct scanned_module *module = modules->items; module < modules->items + modules->count;
         module++) {
        free(module->name);
        strings_free(&module->interface);
        strings_free(&module->ports);
        strings_free(&module->inputs);
        index_free(&module->words);
    }
    free(modules->items);
    *modules = (struct scanned_modules){0};
}
