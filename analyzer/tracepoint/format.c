#include "format.h"

#include <errno.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_ESCAPE = 6, KEY_BYTES = 128, NUMBER_BYTES = 48 };

/* The length of the multi-byte character there, or 0 if the bytes are not one. */
static size_t character_length(const unsigned char *bytes)
{
    unsigned lead = bytes[0];
    size_t length = lead < 0xC2 || lead > 0xF4 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    for (size_t i = 1; i < length; i++, low = 0x80, high = 0xBF) {
        if (bytes[i] < low || bytes[i] > high)
            return 0;
    }
    return length;
}

char *tracepoint_put_escaped(char *out, const char *text, size_t room)
{
    const char *last = out + room - LONGEST_ESCAPE;
    for (const unsigned char *in = (const unsigned char *)text; *in && out <= last; in++) {
        size_t length;
        if (*in >= ' ' && *in < 0x80) {
            if (*in == '"' || *in == '\\')
                *out++ = '\\';
            *out++ = (char)*in;
        } else if (*in < ' ') {
            out = PUT_LITERAL(out, "\\u00");
            *out++ = (char)('0' + *in / 16);
            *out++ = "0123456789abcdef"[*in % 16];
        } else if ((length = character_length(in)) > 0) {
            out = mempcpy(out, in, length);
            in += length - 1;
        } else {
            out = PUT_LITERAL(out, "\\ufffd");
        }
    }
    return out;
}

static char *put_three_digits(char *out, uint32_t number)
{
    out[0] = (char)('0' + number / 100);
    out[1] = (char)('0' + number / 10 % 10);
    out[2] = (char)('0' + number % 10);
    return out + 3;
}

char *tracepoint_put_time(char *out, struct timespec time)
{
    /* JSON allows no leading zero, and only differences matter: so count from one second. */
    uint64_t seconds = (uint64_t)time.tv_sec + 1;
    uint32_t nanoseconds = (uint32_t)time.tv_nsec;
    for (uint64_t rest = seconds; rest > 0; rest /= 10)
        out++;
    for (char *digit = out; seconds > 0; seconds /= 10)
        *--digit = (char)('0' + seconds % 10);
    out = put_three_digits(out, nanoseconds / 1000000);
    out = put_three_digits(out, nanoseconds / 1000 % 1000);
    *out++ = '.';
    return put_three_digits(out, nanoseconds % 1000);
}

/* The fewer of 15 and 17 digits that gives the number back. JSON has no NaN or infinity, so those
 * become text. */
static char *put_real(char *out, double real)
{
    if (!isfinite(real))
        return stpcpy(out, isnan(real) ? "\"NaN\"" : real > 0 ? "\"Infinity\"" : "\"-Infinity\"");
    char digits[NUMBER_BYTES];
    int host_errno = errno;
    snprintf(digits, sizeof digits, "%.15g", real);
    if (strtod(digits, NULL) != real)
        snprintf(digits, sizeof digits, "%.17g", real);
    errno = host_errno;
    for (const char *in = digits; *in; in++) {
        if (strchr("0123456789+-e", *in))
            *out++ = *in;
        else if (out[-1] != '.') /* the program's locale may have another decimal point */
            *out++ = '.';
    }
    return out;
}

static char *put_value(char *out, const struct tracepoint_argument *argument, size_t room)
{
    if (argument->kind == TRACEPOINT_INTEGER)
        return out + snprintf(out, NUMBER_BYTES, "%lld", argument->integer);
    if (argument->kind == TRACEPOINT_REAL)
        return put_real(out, argument->real);
    *out++ = '"';
    out = tracepoint_put_escaped(out, argument->text ? argument->text : "", room);
    *out++ = '"';
    return out;
}

char *tracepoint_put_arguments(char *out, const struct tracepoint_argument *arguments, size_t count)
{
    const char *end = out + TRACEPOINT_ARGUMENT_BYTES - sizeof "\"\"}";
    out = PUT_LITERAL(out, ",\"args\":{");
    for (size_t i = 0; i < count && end - out >= KEY_BYTES + 2 * NUMBER_BYTES; i++) {
        out = i ? PUT_LITERAL(out, ",\"") : PUT_LITERAL(out, "\"");
        out = tracepoint_put_escaped(out, arguments[i].key ? arguments[i].key : "", KEY_BYTES);
        out = PUT_LITERAL(out, "\":");
        size_t room = (size_t)(end - out);
        out = put_value(out, &arguments[i],
                        room < TRACEPOINT_LABEL_BYTES ? room : TRACEPOINT_LABEL_BYTES);
    }
    *out++ = '}';
    return out;
}
