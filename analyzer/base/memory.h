/* Allocation that never returns NULL, and growable arrays. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define NEVER_NULL __attribute__((returns_nonnull))

/* Sets what happens when memory runs out, since no caller could carry on.
 * The handler must not return. Bound a size read from a file before allocating it. */
void mem_on_exhaustion(void (*handler)(void));

/* The caller frees each result with free(). mem_alloc zeroes; mem_resize does not. */
void *mem_alloc(size_t count, size_t size) NEVER_NULL;
void *mem_resize(void *block, size_t count, size_t size) NEVER_NULL;
void *mem_duplicate(const void *items, size_t count, size_t size) NEVER_NULL;
char *mem_strdup(const char *text) NEVER_NULL;
char *mem_strndup(const char *text, size_t length) NEVER_NULL;
char *mem_format(const char *format, ...) PRINTF_LIKE(1, 2) NEVER_NULL;
char *mem_vformat(const char *format, va_list args) PRINTF_LIKE(1, 0) NEVER_NULL;

/* open_memstream and its fclose. */
FILE *mem_open_stream(char **content, size_t *length) NEVER_NULL;
void mem_close_stream(FILE *stream);

/* For an array that holds `count` items and has only ever grown through this function:
 * makes room for one more, and zeroes it. The capacity follows from the count. */
void *mem_grow(void *items, size_t count, size_t size) NEVER_NULL;

/* Appends a zeroed item and gives its address, which the next push may move. */
#define ARRAY_PUSH(items, count) \
    ((items) = mem_grow((items), (count), sizeof(__typeof__(*(items)))), &(items)[(count)++])

/* qsort, for an array that may be empty and so NULL. */
void array_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#endif
