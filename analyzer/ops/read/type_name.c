#include "ops/read/type_name.h"

#include <ctype.h>
#include <string.h>

static const char *skip_digits_back(const char *start, const char *end)
{
    while (end > start && isdigit((unsigned char)end[-1]))
        end--;
    return end;
}

/* trans_TransData_12 ends before "_12". */
static const char *drop_serial_words(const char *start, const char *end)
{
    for (;;) {
        const char *digits = skip_digits_back(start, end);
        if (digits == end || digits - start < 2 || digits[-1] != '_')
            return end;
        end = digits - 1;
    }
}

/* Conv2D12 is a Conv2D, and MatMulV212 a MatMulV2. */
static const char *drop_serial_digits(const char *start, const char *end)
{
    const char *digits = skip_digits_back(start, end);
    return digits < end && digits[-1] == 'V' ? digits + 1 : digits;
}

void type_from_name(const char *name, struct text *type)
{
    const char *start = name, *end = name + strlen(name), *group = strstr(name, "__");
    if (string_starts_with(name, "hcom_") && group) {
        end = group + 1; /* hcom_allReduce__868_0_1 is an hcom_allReduce_ */
    } else if (name[0] != '_') {
        const char *word = end = drop_serial_words(name, end);
        while (word > name && word[-1] != '_' && word[-1] != '/')
            word--;
        if (word < end && isupper((unsigned char)*word)) {
            start = word;
            end = string_starts_with(name, "aclnn") ? end : drop_serial_digits(start, end);
        }
    }
    text_clear(type);
    text_append_bytes(type, start, (size_t)(end - start));
}
