/* The page is edited, not parsed and written anew, so every other byte stays as it was. Add and
 * MatMul can have the same shapes, so a cell changes only under the name of its own operator. */
#include "ops/shapes/page_rewrite.h"

#include "base/input/input.h"
#include "base/os/output.h"
#include "base/os/path.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { LARGEST_PAGE = 256 << 20 };

struct editor {
    const struct page_changes *changes;
    struct text out;
    const char *type; /* that the page named last, or NULL */
    bool in_cell;
    size_t changed;
};

static bool is_tag(const char *tag, const char *name)
{
    size_t length = strlen(name);
    return strncasecmp(tag + 1, name, length) == 0 && !isalnum((unsigned char)tag[1 + length]);
}

/* Returns the end of the tag, or of a whole comment, script or style. */
static const char *pass_tag(struct editor *editor, const char *tag)
{
    const char *closing = string_starts_with(tag, "<!--") ? "-->"
                          : is_tag(tag, "script")         ? "</script"
                          : is_tag(tag, "style")          ? "</style"
                                                          : ">";
    const char *end = strcasestr(tag, closing);
    if (is_tag(tag, "td") || is_tag(tag, "th"))
        editor->in_cell = true;
    else if (is_tag(tag, "/td") || is_tag(tag, "/th") || is_tag(tag, "/table"))
        editor->in_cell = false;
    if (is_tag(tag, "/table"))
        editor->type = NULL;
    return end ? end + strlen(closing) : tag + strlen(tag);
}

/* The text without spaces and quotes, whether literal or written as entities. */
static char *bare_text(const char *start, const char *end)
{
    static const char *const dropped[] = {"&quot;", "&#34;", "&#x22;", "\"", " ", "\t", "\r", "\n"};
    struct text bare = {0};
    while (start < end) {
        size_t skip = 0;
        for (size_t i = 0; i < COUNT_OF(dropped); i++)
            skip = string_starts_with(start, dropped[i]) ? strlen(dropped[i]) : skip;
        if (!skip)
            text_append_bytes(&bare, start, 1);
        start += skip ? skip : 1;
    }
    return text_take(&bare);
}

static void look_for_type(struct editor *editor, const char *start, const char *end)
{
    const struct index *types = editor->changes->types;
    for (const char *word = start, *at = start; at <= end; at++) {
        if (at < end && (isalnum((unsigned char)*at) || *at == '_'))
            continue;
        size_t found = index_find_bytes(types, word, (size_t)(at - word));
        if (found != INDEX_NONE)
            editor->type = types->keys[found].bytes;
        word = at + 1;
    }
}

static void pass_text(struct editor *editor, const char *start, const char *end)
{
    size_t found = INDEX_NONE;
    char *shapes = editor->in_cell && editor->type ? bare_text(start, end) : NULL;
    if (shapes && !shapes[strspn(shapes, "0123456789,;")]) {
        char *key = mem_format("%s %s", editor->type, shapes);
        found = index_find(editor->changes->shapes, key);
        free(key);
    }
    if (found == INDEX_NONE) {
        look_for_type(editor, start, end);
        text_append_bytes(&editor->out, start, (size_t)(end - start));
    } else {
        text_format(&editor->out, "<span title=\"%s\">%s</span>", shapes,
                    editor->changes->replacements->items[found]);
        editor->changed++;
    }
    free(shapes);
}

static void edit(struct editor *editor, const char *at)
{
    while (*at) {
        const char *end = *at == '<' ? pass_tag(editor, at) : at + strcspn(at, "<");
        if (*at == '<')
            text_append_bytes(&editor->out, at, (size_t)(end - at));
        else
            pass_text(editor, at, end);
        at = end;
    }
}

static bool read_page(const char *path, struct text *page, struct error *err)
{
    struct input *input = input_open(path, err);
    bool ok =
        input && (!input_is_plain_file(input) || input_read_all(input, LARGEST_PAGE, page, err));
    input_close(input);
    const char *bytes = text_string(page);
    if (ok && (strlen(bytes) < page->length || !strcasestr(bytes, "<table")))
        return error_at(err, path, 0,
                        "this is not an HTML page with tables; give op_analysis_combined.html");
    return ok;
}

static bool replace_page(const char *path, const struct text *page, struct error *err)
{
    struct stat status;
    char *target = path_absolute(path); /* not a link to it */
    bool ok = (stat(target, &status) == 0 || error_system(err, "read it", path, errno)) &&
              output_write_file(target, page->data, page->length, err) &&
              (chmod(target, status.st_mode) == 0 || error_system(err, "write it", path, errno));
    free(target);
    return ok;
}

bool page_rewrite(const char *path, const struct page_changes *changes, size_t *changed,
                  struct error *err)
{
    struct text page = {0};
    struct editor editor = {.changes = changes};
    bool ok = read_page(path, &page, err);
    if (ok)
        edit(&editor, text_string(&page));
    ok = ok && (!editor.changed || replace_page(path, &editor.out, err));
    *changed = editor.changed;
    text_free(&page);
    text_free(&editor.out);
    return ok;
}
