/* VHDL's part of the outline. Verilog's tokeniser cuts ":=" and "=>" in two. */
#include "simulate/init/outline.h"

#include <ctype.h>
#include <string.h>

/* Of the comment, string, character or stray mark that starts here; 0 if there is none. */
static size_t blank_length(const char *at, bool follows_name)
{
    if (at[0] == '-' && at[1] == '-')
        return strcspn(at, "\r\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end + 2 - at) : strlen(at);
    }
    if (at[0] == '"') {
        size_t length = 1 + strcspn(at + 1, "\"\r\n");
        return length + (at[length] == '"');
    }
    if (at[0] == '\'' && !follows_name && at[1] && at[2] == '\'')
        return 3;
    return at[0] == '\'' || at[0] == '\\';
}

void outline_blank_vhdl(char *code)
{
    for (char *at = code; *at;) {
        size_t length = blank_length(at, at > code && isalnum((unsigned char)at[-1]));
        memset(at, ' ', length);
        at += MAX(length, 1);
    }
}

static bool starts_with_words(const struct token *token, const char *first, const char *second)
{
    return token_is(token, first) && token_is(token + 1, second);
}

/* Reads "a, b : type := value", and gives the token that ends it. */
static const struct token *bind_names(struct outline *outline, const struct token *first,
                                      struct binding *binding)
{
    const struct token *end = first += token_is(first, "constant");
    binding->value = NULL;
    for (; end->kind && !token_is(end, ";") && !token_is(end, ")"); end = token_skip(end))
        if (starts_with_words(end, ":", "="))
            binding->value = end + 2;
    for (binding->name = first; binding->name->kind == TOKEN_NAME; binding->name += 2) {
        outline_bind(outline, *binding);
        binding->position++;
        if (!token_is(binding->name + 1, ","))
            break;
    }
    return end;
}

static const struct token *bind_actuals(struct outline *outline, size_t instance,
                                        const struct token *token)
{
    struct binding actual = {BINDING_ACTUAL, .scope = instance};
    do {
        token++;
        actual.name =
            token->kind == TOKEN_NAME && starts_with_words(token + 1, "=", ">") ? token : NULL;
        actual.value = actual.name ? token + 3 : token;
        if (!token_is(actual.value, "open"))
            outline_bind(outline, actual);
        actual.position++;
        token = token_end_of_expression(actual.value);
    } while (token_is(token, ","));
    return token;
}

/* Reads "label : entity library.name(architecture) generic map (...)", or a component's instance.
 * Gives the last token that it took. */
static const struct token *scan_instance(struct outline *outline, size_t owner,
                                         const struct token *label)
{
    bool is_entity = token_is(label + 2, "entity");
    const struct token *name = label + 2 + (is_entity || token_is(label + 2, "component"));
    while (name->kind == TOKEN_NAME && token_is(name + 1, "."))
        name += 2;
    if (name->kind != TOKEN_NAME)
        return label;
    const struct token *map =
        is_entity && token_is(name + 1, "(") ? token_skip(name + 1) : name + 1;
    bool has_generics = starts_with_words(map, "generic", "map") && token_is(map + 2, "(");
    if (!has_generics && !starts_with_words(map, "port", "map") &&
        !(is_entity && token_is(map, ";")))
        return label;
    size_t instance = outline_instantiate(
        outline, (struct scope){
                     .owner = owner, outline_scope(outline, name), label, is_entity ? NULL : name});
    return has_generics ? bind_actuals(outline, instance, map + 2) : name;
}

/* The unit or package whose text starts here, or else `scope`. */
static size_t scope_from(struct outline *outline, const struct token *token, size_t scope)
{
    if (token_is(token, "entity") && token_is(token + 2, "is"))
        return outline_declare(outline, token + 1, SCOPE_UNIT);
    if (token_is(token, "architecture") && token_is(token + 2, "of"))
        return outline_scope(outline, token + 3);
    if (starts_with_words(token, "package", "body") && token_is(token + 3, "is"))
        return outline_scope(outline, token + 2);
    if (token_is(token, "package") && token_is(token + 2, "is") && !token_is(token + 3, "new"))
        return outline_declare(outline, token + 1, SCOPE_PACKAGE);
    return scope;
}

void outline_scan_vhdl(struct outline *outline, const struct token *first)
{
    size_t scope = OUTLINE_GLOBAL_SCOPE;
    const struct token *component = NULL;
    for (const struct token *token = first; token->kind; token += token->kind != TOKEN_END) {
        scope = scope_from(outline, token, scope);
        if (token_is(token, "end")) {
            component = NULL;
        } else if (token_is(token, "component") && !token_is(token - 1, "end")) {
            component = token + 1;
        } else if (starts_with_words(token, "port", "(")) {
            outline->scopes[scope].has_ports |= !component;
        } else if (starts_with_words(token, "generic", "(")) {
            struct binding generic = {BINDING_GENERIC, scope, .component = component};
            token++;
            do
                token = bind_names(outline, token + 1, &generic);
            while (token_is(token, ";"));
        } else if (token_is(token, "constant") && !token_is(token - 1, "(")) {
            token = bind_names(outline, token, &(struct binding){BINDING_CONSTANT, .scope = scope});
        } else if (token->kind == TOKEN_NAME && token_is(token + 1, ":")) {
            token = scan_instance(outline, scope, token);
        }
    }
}
