/* The trace file of this process. Each thread stores its events straight into a mapped block of its
 * own, so the kernel has them at once and a kill loses nothing. The unused part of a block holds
 * spaces, which JSON allows. */
#ifndef TRACEPOINT_FILE_H
#define TRACEPOINT_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Belongs to one thread. A zeroed one is empty. */
struct tracepoint_block {
    char *bytes;
    size_t size, used;
    off_t offset;
};

/* Once, before the rest. The file is created when it is first needed. */
void tracepoint_file_configure(const char *directory);

/* Adds a line that starts with '{'. False once the file takes no more. */
bool tracepoint_file_append(struct tracepoint_block *block, const char *line, size_t length);
void tracepoint_file_release(struct tracepoint_block *block);

/* NULL if there is no file, and none can be created. */
const char *tracepoint_file_path(void);
void tracepoint_file_close(void);

void tracepoint_file_before_fork(void);
/* In the child no block is mapped any more: zero them. */
void tracepoint_file_after_fork(bool in_child);

#endif
