#include "base/input/encoding.h"

#include "base/index.h"
#include "base/utf8.h"

#include <iconv.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const char *override;
static struct index notes;
static pthread_mutex_t notes_lock = PTHREAD_MUTEX_INITIALIZER;

/* UTF-16 with no mark shows as two ASCII characters, each beside a zero byte. */
struct encoding_start encoding_of_start(const unsigned char *bytes, size_t length)
{
    unsigned char b[ENCODING_START_BYTES] = {0};
    bool whole = length >= sizeof b;
    memcpy(b, bytes, MIN(length, sizeof b));
    if (b[0] == 0xFF && b[1] == 0xFE)
        return (struct encoding_start){2, "UTF-16LE"};
    if (b[0] == 0xFE && b[1] == 0xFF)
        return (struct encoding_start){2, "UTF-16BE"};
    if (whole && b[0] && !b[1] && b[2] && !b[3])
        return (struct encoding_start){0, "UTF-16LE"};
    if (whole && !b[0] && b[1] && !b[2] && b[3])
        return (struct encoding_start){0, "UTF-16BE"};
    return (struct encoding_start){memcmp(b, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0, NULL};
}

size_t encoding_ascii_length(const unsigned char *bytes, size_t length)
{
    enum { STRIDE = 64 };
    size_t at = 0;
    for (; at + STRIDE <= length; at += STRIDE) {
        uint64_t all = 0, word;
#pragma GCC unroll 8
        for (size_t i = 0; i < STRIDE; i += sizeof word) {
            memcpy(&word, bytes + at + i, sizeof word);
            all |= word;
        }
        if (all & UINT64_C(0x8080808080808080))
            break;
    }
    while (at < length && bytes[at] < 0x80)
        at++;
    return at;
}

/* Mostly, not entirely: the sample may end inside a character, and a tool may have cut a name
 * short. */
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

bool encoding_set_override(const char *name, struct error *err)
{
    iconv_t converter = iconv_open("UTF-8", name);
    if ((intptr_t)converter == -1)
        return error_set(err,
                         "--encoding is '%s', which this system does not know; give a name that "
                         "'iconv -l' lists, such as WINDOWS-1252",
                         name);
    iconv_close(converter);
    override = name;
    return true;
}

const char *encoding_override(void)
{
    return override;
}

void encoding_record(const char *path, const char *name, bool is_guess)
{
    char *note = mem_format(
        "%s was read as %s%s.", path, name,
        is_guess ? ", which is a guess; if its names look wrong, give --encoding NAME" : "");
    pthread_mutex_lock(&notes_lock);
    index_add(&notes, note);
    pthread_mutex_unlock(&notes_lock);
    free(note);
}

struct strings encoding_take_notes(void)
{
    struct strings list = {0};
    for (size_t i = 0; i < notes.count; i++)
        strings_add(&list, notes.keys[i].bytes);
    strings_sort(&list);
    index_free(&notes);
    return list;
}
