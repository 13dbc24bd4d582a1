/* The lists of whole numbers that a profile keeps in BLOBs.
 *
 * A number has seven bits per byte, most significant first, and the top bit marks its last byte.
 * A plain list is numbers back to back. A run-length list is runs, each led by a number h: h / 2
 * numbers follow when h is odd, and one that stands for h / 2 copies when it is even. */
#ifndef IPU_CONTAINER_INTEGER_LIST_H
#define IPU_CONTAINER_INTEGER_LIST_H

#include "ipu/model/model.h"

enum integer_encoding { INTEGERS_PLAIN, INTEGERS_RUN_LENGTH };

struct integer_list {
    const unsigned char *bytes;
    size_t size;
    enum integer_encoding encoding;
};

/* How many it holds, or INDEX_NONE if it is malformed or holds more than `most`. Expands nothing.
 */
size_t integer_list_length(struct integer_list list, size_t most);

/* For a list whose length was checked. The first writes at most `count` values. */
void integer_list_expand(struct integer_list list, uint64_t *values, size_t count);
/* Adds the values that lie in `tiles`, for a list that starts at `first_tile`. */
void integer_list_spread(struct integer_list list, size_t first_tile, struct ipu_range tiles,
                         struct ipu_spread *spread);

#endif
