/* The text of a Verilator file list, and the paths in it. */
#include "fuzz.h"
#include "simulate/build/file_list.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = mem_strndup((const char *)data, size);
    struct strings words = {0};
    size_t length = 0;
    file_list_split(text, &words);
    for (size_t i = 0; i < words.count; i++) {
        char *path = file_list_path("/lists", words.items[i]);
        REQUIRE(words.items[i][0] && path[0] == '/');
        length += strlen(words.items[i]);
        free(path);
    }
    REQUIRE(length <= size);
    strings_free(&words);
    free(text);
    return 0;
}
