#include "simulate/init/outline.h"

#include "base/input/input.h"

#include <ctype.h>
#include <stdlib.h>

static size_t add_scope(struct outline *outline, const void *name, size_t length)
{
    size_t count = outline->scope_names.count,
           number = index_add_bytes(&outline->scope_names, name, length);
    if (number == count)
        *ARRAY_PUSH(outline->scopes, count) = (struct scope){.kind = SCOPE_UNDECLARED};
    return number;
}

size_t outline_scope(struct outline *outline, const struct token *name)
{
    return add_scope(outline, name->start, name->length);
}

size_t outline_declare(struct outline *outline, const struct token *name, enum scope_kind kind)
{
    size_t number = outline_scope(outline, name);
    outline->scopes[number].kind = kind;
    outline->scopes[number].file = outline->file_count - 1;
    return number;
}

size_t outline_instantiate(struct outline *outline, struct scope instance)
{
    char *name = mem_format("instance %zu", outline->scope_names.count);
    size_t number = index_add(&outline->scope_names, name), count = number;
    instance.kind = SCOPE_INSTANCE;
    instance.file = outline->file_count - 1;
    *ARRAY_PUSH(outline->scopes, count) = instance;
    free(name);
    return number;
}

/* A macro is used with a backquote, and defined without. */
static char *key_of(struct binding binding)
{
    struct text key = {0};
    text_format(&key, "%zu ", binding.scope);
    if (binding.component)
        text_format(&key, "%.*s ", (int)binding.component->length, binding.component->start);
    if (binding.name) {
        size_t quote = binding.name->kind == TOKEN_DIRECTIVE;
        text_append_bytes(&key, binding.name->start + quote, binding.name->length - quote);
    } else {
        text_format(&key, "%zu", binding.position);
    }
    return text_take(&key);
}

void outline_bind(struct outline *outline, struct binding binding)
{
    char *key = key_of(binding);
    size_t count = outline->binding_keys.count, number = index_add(&outline->binding_keys, key);
    if (number == count)
        *ARRAY_PUSH(outline->binding_of_key, count) = INDEX_NONE;
    binding.file = outline->file_count - 1;
    binding.earlier_of_name = outline->binding_of_key[number];
    outline->binding_of_key[number] = outline->binding_count;
    *ARRAY_PUSH(outline->bindings, outline->binding_count) = binding;
    free(key);
}

size_t outline_find(const struct outline *outline, struct binding like)
{
    char *key = key_of(like);
    size_t number = index_find(&outline->binding_keys, key);
    free(key);
    return number == INDEX_NONE ? INDEX_NONE : outline->binding_of_key[number];
}

const char *outline_spelling(const struct outline *outline, size_t file, const struct token *token)
{
    return text_string(&outline->files[file].text) + (token->start - outline->files[file].code);
}

static void tokenize(struct outline_file *file)
{
    file->code = mem_strdup(text_string(&file->text));
    for (char *at = file->code; *at; at++)
        if ((unsigned char)*at < 0x80)
            *at = (char)tolower((unsigned char)*at);
    if (file->source->is_vhdl)
        outline_blank_vhdl(file->code);
    struct token token = token_before_text(file->code);
    for (size_t i = 0; i < OUTLINE_LOOKAHEAD; i++)
        *ARRAY_PUSH(file->tokens, file->token_count) = token;
    while ((token = token_after(token)).kind)
        *ARRAY_PUSH(file->tokens, file->token_count) = token;
    for (size_t i = 0; i < OUTLINE_LOOKAHEAD; i++)
        *ARRAY_PUSH(file->tokens, file->token_count) = token;
}

bool outline_read(struct outline *outline, const struct source_set *set, struct error *err)
{
    size_t global = add_scope(outline, "no unit", sizeof "no unit");
    outline->scopes[global].kind = SCOPE_PACKAGE;
    for (size_t i = 0; i < set->file_count; i++) {
        struct outline_file *file = ARRAY_PUSH(outline->files, outline->file_count);
        file->source = &set->files[i];
        if (!input_read_text_file(file->source->path, SOURCE_MOST_BYTES, &file->text, err))
            return false;
        tokenize(file);
        if (file->source->is_vhdl)
            outline_scan_vhdl(outline, file->tokens + OUTLINE_LOOKAHEAD);
        else
            outline_scan_verilog(outline, file->tokens + OUTLINE_LOOKAHEAD);
    }
    return true;
}

void outline_free(struct outline *outline)
{
    for (size_t i = 0; i < outline->file_count; i++) {
        text_free(&outline->files[i].text);
        free(outline->files[i].code);
        free(outline->files[i].tokens);
    }
    free(outline->files);
    free(outline->scopes);
    free(outline->bindings);
    free(outline->binding_of_key);
    index_free(&outline->scope_names);
    index_free(&outline->binding_keys);
    *outline = (struct outline){0};
}
