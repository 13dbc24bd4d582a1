#include "report/terminal/terminal.h"

#include "base/utf8.h"

void terminal_print(const struct terminal *terminal, enum ink ink, const char *text)
{
    static const char *const codes[] = {"", "1", "2", "1;31", "1;33", "32", "1;34"};
    if (terminal->colour && ink != INK_PLAIN)
        fprintf(terminal->out, "\033[%sm%s\033[0m", codes[ink], text);
    else
        fputs(text, terminal->out);
}

static void wrap_paragraph(const struct terminal *terminal, enum ink ink, size_t column,
                           size_t indent, const char *paragraph)
{
    struct text line = {0};
    struct strings words = {0};
    utf8_append_printable(&line, paragraph);
    strings_split(&words, text_string(&line), " ");
    text_clear(&line);
    for (size_t i = 0; i < words.count; i++) {
        size_t width = utf8_width(words.items[i]);
        if (column + (line.length > 0) + width > terminal->width && column > indent) {
            terminal_print(terminal, ink, text_string(&line));
            fprintf(terminal->out, "\n%*s", (int)indent, "");
            text_clear(&line);
            column = indent;
        }
        column += (line.length > 0) + width;
        text_format(&line, "%s%s", line.length ? " " : "", words.items[i]);
    }
    terminal_print(terminal, ink, text_string(&line));
    strings_free(&words);
    text_free(&line);
}

void terminal_wrap(const struct terminal *terminal, enum ink ink, size_t column, size_t indent,
                   const char *text)
{
    struct strings paragraphs = {0};
    strings_split(&paragraphs, text, "\n");
    for (size_t i = 0; i < paragraphs.count; i++) {
        if (i > 0)
            fprintf(terminal->out, "\n%*s", (int)indent, "");
        wrap_paragraph(terminal, ink, i ? indent : column, indent, paragraphs.items[i]);
    }
    fputc('\n', terminal->out);
    strings_free(&paragraphs);
}
