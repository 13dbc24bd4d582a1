#include "report/string_pool.h"

#include "base/utf8.h"

const char *string_pool_text(struct string_pool *pool, const char *text)
{
    if (!text)
        return NULL;
    size_t number = index_find(&pool->strings, text);
    if (number == INDEX_NONE) {
        struct text valid = {0};
        utf8_append_valid(&valid, text);
        number = index_add(&pool->strings, text_string(&valid));
        text_free(&valid);
    }
    return pool->strings.keys[number].bytes;
}

struct value string_pool_value(struct string_pool *pool, struct value value)
{
    if (value.kind == VALUE_TEXT)
        value.text = string_pool_text(pool, value.text);
    return value;
}

void string_pool_free(struct string_pool *pool)
{
    index_free(&pool->strings);
}
