#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void (*exhaustion_handler)(void);

void mem_on_exhaustion(void (*handler)(void))
{
    exhaustion_handler = handler;
}

static _Noreturn void exhausted(void)
{
    if (exhaustion_handler)
        exhaustion_handler();
    abort();
}

void *mem_alloc(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size ? size : 1);
    if (!block)
        exhausted();
    return block;
}

void *mem_resize(void *block, size_t count, size_t size)
{
    void *resized = reallocarray(block, count ? count : 1, size ? size : 1);
    if (!resized)
        exhausted();
    return resized;
}

char *mem_strndup(const char *text, size_t length)
{
    char *copy = mem_alloc(length + 1, 1);
    if (length)
        memcpy(copy, text, length);
    return copy;
}

char *mem_strdup(const char *text)
{
    return mem_strndup(text, strlen(text));
}

char *mem_vformat(const char *format, va_list args)
{
    char *text = NULL;
    if (vasprintf(&text, format, args) < 0)
        exhausted();
    return text;
}

char *mem_format(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = mem_vformat(format, args);
    va_end(args);
    return text;
}

FILE *mem_open_stream(char **content, size_t *length)
{
    FILE *stream = open_memstream(content, length);
    if (!stream)
        exhausted();
    return stream;
}

void mem_close_stream(FILE *stream)
{
    if (ferror(stream) || fclose(stream) != 0)
        exhausted();
}

void *mem_grow(void *items, size_t count, size_t size)
{
    if (!items || (count & (count - 1)) == 0)
        items = mem_resize(items, count ? 2 * count : 1, size);
    memset((char *)items + count * size, 0, size);
    return items;
}

void array_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}

void *mem_duplicate(const void *items, size_t count, size_t size)
{
    void *copy = mem_alloc(count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}
