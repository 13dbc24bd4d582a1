#include "simulate/init/parameter_sections.h"

#include "simulate/init/depth_numbers.h"
#include "simulate/init/ini_writer.h"
#include "simulate/init/number_pattern.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void append_name(struct text *name, const char *spelling, size_t length)
{
    for (size_t i = 0; i < length; i++)
        text_append_bytes(name, isalnum((unsigned char)spelling[i]) ? &spelling[i] : "_", 1);
}

/* What an instance sets is called after both, as b_DEPTH is. The caller frees it. */
static char *name_of(const struct outline *outline, const struct binding *binding)
{
    struct text name = {0};
    const struct token *label = outline->scopes[binding->scope].label;
    if (label) {
        append_name(&name, outline_spelling(outline, binding->file, label), label->length);
        text_append(&name, "_");
    }
    if (binding->name)
        append_name(&name, outline_spelling(outline, binding->file, binding->name),
                    binding->name->length);
    else
        text_append(&name, "depth");
    return text_take(&name);
}

static char *pattern_of(const struct outline *outline, const struct depth_number *number)
{
    const struct binding *binding = number->binding;
    const struct token *label = outline->scopes[binding->scope].label, *lead = binding->name;
    if (!lead)
        lead = binding->value - 1;
    return number_pattern((struct number_place){
        text_string(&outline->files[binding->file].text),
        outline_spelling(outline, binding->file, lead),
        outline_spelling(outline, binding->file, number->digits),
        label ? outline_spelling(outline, binding->file, label) : NULL, label ? label->length : 0});
}

static void write_heading(struct text *out, const char *name, struct index *taken)
{
    char *distinct = mem_strdup(name);
    for (size_t i = 2; index_find(taken, distinct) != INDEX_NONE; i++) {
        free(distinct);
        distinct = mem_format("%s_%zu", name, i);
    }
    index_add(taken, distinct);
    text_format(out, "\n[parameter %s]", distinct);
    free(distinct);
}

static bool write_section(struct text *out, const struct outline *outline,
                          const struct depth_number *number, struct index *taken, struct error *err)
{
    const char *path = outline->files[number->binding->file].source->path;
    char *name = name_of(outline, number->binding),
         *pattern = number->digits ? pattern_of(outline, number) : NULL;
    unsigned line = number->binding->value->line;
    bool ok = true;
    if (pattern) {
        write_heading(out, name, taken);
        ini_end_line(out, "check: %.*s, on line %u, looks like %s", (int)number->digits->length,
                     number->digits->start, line,
                     number->is_exponent ? "the logarithm of a depth" : "a depth");
        ok = ini_value(out, "file", path, err) && ini_value(out, "match", pattern, err);
        text_format(out, "; values = %s", number->is_exponent ? "1..12" : "pow2 2..4096");
        ini_end_line(out, "if the design allows only some");
    } else {
        text_append(out, "\n");
        ini_comment(out, "check: no [parameter %s] for %s:%u, since %s.", name, path, line,
                    number->digits ? "no short pattern matches only that number"
                                   : "its value is no plain decimal number");
    }
    free(name);
    free(pattern);
    return ok;
}

bool parameter_sections_write(struct text *out, const struct source_set *set, const char *top,
                              size_t *count, struct error *err)
{
    struct outline outline = {0};
    struct depth_numbers numbers = {0};
    struct index taken = {0};
    bool ok = outline_read(&outline, set, err) && depth_numbers_find(&numbers, &outline, top, err);
    for (size_t i = 0; ok && i < numbers.count; i++)
        ok = write_section(out, &outline, &numbers.items[i], &taken, err);
    *count = taken.count;
    index_free(&taken);
    free(numbers.items);
    outline_free(&outline);
    return ok;
}
