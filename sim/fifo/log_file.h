/* Buffered log files. The simulation fills one block of a file while a second thread formats,
 * compresses and writes the other. Call these from one thread. A failure is a flowgauge_fault. */
#ifndef SIM_LOG_FILE_H
#define SIM_LOG_FILE_H

#include <stdbool.h>
#include <stddef.h>

struct log_file {
    char *cursor; /* Write a line here and move it on; then, once past `limit`, hand over. */
    char *limit;
    bool holds_edges; /* each a struct log_edge, in place of lines of text */

    char *path;
    int fd; /* -1 when descriptors are short, and it is opened for each write */
    bool gzip;
    size_t block_bytes;
    char *filling, *spare;
    size_t spare_length; /* not 0 while the spare block waits to be written */
    int failure;         /* errno */
    struct log_file *next_waiting, *next_open;
};

/* Sizes the blocks of files opened later, so that thousands of them stay affordable. */
void log_files_expect(size_t count);

/* A path that ends in .gz is compressed. `longest_line` bytes always fit at the cursor. */
struct log_file *log_file_open(const char *path, size_t longest_line, bool holds_edges);
void log_file_hand_over(struct log_file *file);
/* Returns once all that was logged is in the file. */
void log_file_flush(struct log_file *file);
/* Flushes, and writes this after it. */
void log_file_write_text(struct log_file *file, const char *text);

/* Flushes every file and ends the thread. It also runs at exit. */
void log_files_close(void);

#endif
