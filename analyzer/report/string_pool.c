#include "report/string_pool.h"

#include "base/utf8.h"

const char *store_text(struct store *store, const char *text)
{
    if (!text)
        return NULL;
    size_t number = index_find(&store->strings, text);
    if (number == INDEX_NONE) {
        struct text valid = {0};
        utf8_append_valid(&valid, text);
        number = index_add(&store->strings, text_string(&valid));
        text_free(&valid);
    }
    return store->strings.keys[number].bytes;
}

struct value store_value(struct store *store, struct value value)
{
    if (value.kind == VALUE_TEXT)
        value.text = store_text(store, value.text);
    return value;
}

void store_free(struct store *store)
{
    index_free(&store->strings);
}
