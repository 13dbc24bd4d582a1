#include "base/input/encoding.h"

#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

size_t encoding_ascii_length(const unsigned char *bytes, size_t length)
{
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= length; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        if (word & UINT64_C(0x8080808080808080))
            break;
    }
    while (at < length && bytes[at] < 0x80)
        at++;
    return at;
}

/* Most, not all: the sample may end inside a character, and a tool may have cut a name short. */
static bool is_mostly_utf8(const unsigned char *bytes, size_t length)
{
    char *sample = mem_strndup((const char *)bytes, length);
    size_t valid = 0, invalid = 0;
    for (size_t at = 0, step; at < length; at += step) {
        uint32_t character;
        step = bytes[at] < 0x80 ? 1 : utf8_decode(sample + at, &character);
        valid += step > 1 ? step : 0;
        invalid += step == 1 && bytes[at] >= 0x80;
    }
    free(sample);
    return valid > 4 * invalid;
}

/* Common Chinese characters are two high bytes, while accents stand alone among ASCII letters. */
static bool is_gb18030(const unsigned char *bytes, size_t length)
{
    size_t typical = 0, rare = 0;
    for (size_t at = 0; at + 1 < length; at++) {
        if (bytes[at] < 0x80)
            continue;
        unsigned char lead = bytes[at], trail = bytes[++at];
        bool four_bytes = trail >= '0' && trail <= '9' && at + 2 < length && bytes[at + 1] > 0x80;
        if (lead == 0x80 || lead == 0xFF || trail == 0xFF || (trail < 0x40 && !four_bytes))
            return false;
        at += four_bytes ? 2 : 0;
        typical += four_bytes || trail >= 0x80;
        rare += !four_bytes && trail < 0x80;
    }
    return typical > 0 && typical >= rare;
}

const char *encoding_guess(const unsigned char *bytes, size_t length)
{
    if (is_mostly_utf8(bytes, length))
        return NULL;
    return is_gb18030(bytes, length) ? "GB18030" : "WINDOWS-1252";
}
