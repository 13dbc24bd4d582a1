/* The fastest parser of log lines against the portable one. */
#include "fifo/log/log_lines.h"
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t length = size + 1;
    char *buffer = mem_alloc(LOG_LINES_MARGIN + length + LOG_LINES_MARGIN, 1);
    char *text = buffer + LOG_LINES_MARGIN;
    memset(buffer, '\n', LOG_LINES_MARGIN);
    memcpy(text, data, size);
    text[size] = '\n';
    memcpy(text + length, data, MIN(size, LOG_LINES_MARGIN)); /* as if the next piece's start */

    struct event *portable = mem_alloc(length, sizeof *portable),
                 *fast = mem_alloc(length, sizeof *fast);
    size_t count = log_lines_parse_portable(text, length, portable);
    REQUIRE(log_lines_best_parser()(text, length, fast) == count);
    REQUIRE(memcmp(portable, fast, count * sizeof *fast) == 0);
    free(portable);
    free(fast);
    free(buffer);
    return 0;
}
