/* The amounts, lists and row ids in the tables of a report's SQLite files. */
#ifndef IPU_CONTAINER_DATABASE_H
#define IPU_CONTAINER_DATABASE_H

#include "base/input/database.h"
#include "ipu/container/integer_list.h"

/* A whole number from 0 to IPU_MOST_AMOUNT. The second returns IPU_UNKNOWN for NULL. */
uint64_t query_amount(struct query *query, int column);
uint64_t query_optional(struct query *query, int column);
/* False for NULL. */
bool query_list(struct query *query, int column, enum integer_encoding encoding,
                struct integer_list *list);
/* A plain list, which the caller frees. NULL is an empty one. */
uint64_t *query_numbers(struct query *query, int column, size_t *count);

/* Maps row ids, which may have gaps, to array indices. Rows must be read in order of id. */
struct row_ids {
    uint64_t *ids;
    size_t count;
};

/* Adds the id in the query's first column, and returns it. */
uint64_t row_ids_add(struct row_ids *ids, struct query *query);
/* How many ids are below this one. */
size_t row_ids_rank(const struct row_ids *ids, uint64_t id);
/* Its index, or INDEX_NONE. */
size_t row_ids_find(const struct row_ids *ids, uint64_t id);

#endif
