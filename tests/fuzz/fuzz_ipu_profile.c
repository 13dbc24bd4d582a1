/* profile.pop and the viewer's cache. Changing the file's bytes would mostly test SQLite, so most
 * mutations change cells. */
#include "base/text.h"
#include "fuzz.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

static unsigned below(unsigned limit, unsigned *seed)
{
    return (unsigned)rand_r(seed) % limit;
}

/* The first column of one of a query's rows, or "". The caller frees it. */
static char *pick(sqlite3 *database, const char *query, const char *argument, unsigned *seed)
{
    char *sql = sqlite3_mprintf(query, argument), *picked = mem_strdup("");
    sqlite3_stmt *rows = NULL;
    sqlite3_prepare_v2(database, sql, -1, &rows, NULL);
    for (unsigned seen = 1; rows && sqlite3_step(rows) == SQLITE_ROW; seen++) {
        if (below(seen, seed) == 0 && sqlite3_column_text(rows, 0)) {
            free(picked);
            picked = mem_strdup((const char *)sqlite3_column_text(rows, 0));
        }
    }
    sqlite3_finalize(rows);
    sqlite3_free(sql);
    return picked;
}

/* The SQL function mutated(value). */
static void mutated(sqlite3_context *context, int count, sqlite3_value **values)
{
    static const int64_t edges[] = {0,         -1,        1,         65535,     1 << 20,  INT32_MAX,
                                    1LL << 32, 1LL << 40, 1LL << 48, 1LL << 62, INT64_MAX};
    unsigned *seed = sqlite3_user_data(context), way = below(16, seed);
    int type = sqlite3_value_type(values[0]);
    (void)count;
    if (way == 0) {
        sqlite3_result_null(context);
    } else if (way == 1) {
        sqlite3_result_double(context, (double)edges[below(COUNT_OF(edges), seed)] * 1e-3);
    } else if (way == 2 || (type == SQLITE_INTEGER && way < 8)) {
        sqlite3_result_int64(context, edges[below(COUNT_OF(edges), seed)]);
    } else if (type == SQLITE_INTEGER && way < 15) {
        sqlite3_result_int64(context, sqlite3_value_int64(values[0]) ^ 1LL << below(8, seed));
    } else {
        uint8_t bytes[512] = {0};
        const void *old = sqlite3_value_blob(values[0]);
        size_t length = MIN((size_t)sqlite3_value_bytes(values[0]), sizeof bytes);
        if (old)
            memcpy(bytes, old, length);
        int size = (int)LLVMFuzzerMutate(bytes, MAX(length, 1), sizeof bytes);
        if (type == SQLITE_TEXT)
            sqlite3_result_text(context, (const char *)bytes, size, SQLITE_TRANSIENT);
        else
            sqlite3_result_blob(context, bytes, size, SQLITE_TRANSIENT);
    }
}

static bool change(sqlite3 *database, unsigned *seed)
{
    char *table = pick(database, "SELECT name FROM sqlite_schema WHERE type = %Q", "table", seed);
    char *column = pick(database, "SELECT name FROM pragma_table_info(%Q)", table, seed);
    char *row = pick(database, "SELECT rowid FROM \"%w\"", table, seed), *sql;
    unsigned way = below(32, seed);
    if (way == 0)
        sql = sqlite3_mprintf("DELETE FROM \"%w\"", table);
    else if (way == 1)
        sql = sqlite3_mprintf("ALTER TABLE \"%w\" DROP COLUMN \"%w\"", table, column);
    else if (way < 4)
        sql = sqlite3_mprintf("DELETE FROM \"%w\" WHERE rowid = %Q", table, row);
    else if (way < 6)
        sql = sqlite3_mprintf("INSERT INTO \"%w\" SELECT * FROM \"%w\" WHERE rowid = %Q", table,
                              table, row);
    else
        sql = sqlite3_mprintf("UPDATE \"%w\" SET \"%w\" = mutated(\"%w\") WHERE rowid = %Q OR %d",
                              table, column, column, row, way < 8);
    bool changed = sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK;
    sqlite3_free(sql);
    free(table);
    free(column);
    free(row);
    return changed;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    sqlite3 *database = NULL;
    uint8_t *copy = sqlite3_malloc64(capacity);
    REQUIRE(copy && sqlite3_open(":memory:", &database) == SQLITE_OK);
    memcpy(copy, data, size);
    sqlite3_deserialize(database, "main", copy, (sqlite3_int64)size, (sqlite3_int64)capacity, 0);
    sqlite3_create_function(database, "mutated", 1, SQLITE_UTF8, &seed, mutated, NULL, NULL);
    sqlite3_int64 length = 0;
    if (below(16, &seed) && change(database, &seed))
        sqlite3_serialize(database, "main", &length, SQLITE_SERIALIZE_NOCOPY);
    sqlite3_close(database);
    if (length > 0)
        memcpy(data, copy, (size_t)length);
    sqlite3_free(copy);
    return length > 0 ? (size_t)length : LLVMFuzzerMutate(data, size, capacity);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_write("profile.pop", data, size);
    if (fuzz_command(&command_ipu, LIST_OF(path)))
        fuzz_command(&command_ipu, LIST_OF(path, "--tile", "1", "--step", "2", "--baseline", path));
    return 0;
}
