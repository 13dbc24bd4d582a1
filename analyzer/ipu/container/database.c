#include "ipu/container/database.h"

uint64_t query_optional(struct query *query, int column)
{
    int type = sqlite3_column_type(query->statement, column);
    if (type == SQLITE_NULL)
        return IPU_UNKNOWN;
    uint64_t amount = (uint64_t)sqlite3_column_int64(query->statement, column);
    if (type == SQLITE_INTEGER && amount <= IPU_MOST_AMOUNT)
        return amount;
    query_refuse(query, column, "is negative, too large or no whole number");
    return 0;
}

uint64_t query_amount(struct query *query, int column)
{
    uint64_t amount = query_optional(query, column);
    if (amount != IPU_UNKNOWN)
        return amount;
    query_refuse(query, column, "is missing");
    return 0;
}

bool query_list(struct query *query, int column, enum integer_encoding encoding,
                struct integer_list *list)
{
    if (sqlite3_column_type(query->statement, column) == SQLITE_NULL)
        return false;
    list->bytes = sqlite3_column_blob(query->statement, column);
    list->size = (size_t)sqlite3_column_bytes(query->statement, column);
    list->encoding = encoding;
    return true;
}

uint64_t *query_numbers(struct query *query, int column, size_t *count)
{
    struct integer_list list = {0};
    query_list(query, column, INTEGERS_PLAIN, &list);
    *count = integer_list_length(list, list.size);
    if (*count == INDEX_NONE) {
        query_refuse(query, column, "is no list of numbers");
        *count = 0;
    }
    uint64_t *numbers = mem_alloc(*count, sizeof *numbers);
    integer_list_expand(list, numbers, *count);
    return numbers;
}

uint64_t row_ids_add(struct row_ids *ids, struct query *query)
{
    uint64_t id = query_amount(query, 0);
    if (ids->count && id <= ids->ids[ids->count - 1])
        query_refuse(query, 0, "has a value twice");
    *ARRAY_PUSH(ids->ids, ids->count) = id;
    return id;
}

size_t row_ids_rank(const struct row_ids *ids, uint64_t id)
{
    if (id < ids->count && ids->ids[id] == id)
        return id;
    size_t low = 0, high = ids->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ids->ids[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t row_ids_find(const struct row_ids *ids, uint64_t id)
{
    size_t place = row_ids_rank(ids, id);
    return place < ids->count && ids->ids[place] == id ? place : INDEX_NONE;
}
