#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool number_parse_count(const char *text, uint64_t *count)
{
    uint64_t sum = 0;
    if (!*text)
        return false;
    for (; *text; text++) {
        if (*text < '0' || *text > '9')
            return false;
        uint64_t digit = (uint64_t)(*text - '0');
        if (sum > (INT64_MAX - digit) / 10)
            return false;
        sum = sum * 10 + digit;
    }
    *count = sum;
    return true;
}

bool number_parse_real(const char *text, double *real)
{
    /* strtod alone would take spaces, hexadecimal, "inf" and "nan". */
    if (!*text || text[strspn(text, "0123456789+-.eE")])
        return false;
    char *end = NULL;
    double parsed = strtod(text, &end);
    if (*end || !isfinite(parsed))
        return false;
    *real = parsed;
    return true;
}

bool number_may_be_thousands(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits >= 1 && digits <= 3 && text[0] != '0' &&
           (text[digits] == '.' || text[digits] == ',') && strcmp(text + digits + 1, "000") == 0;
}

bool number_parse_whole_cell(const char *text, uint64_t *number)
{
    double real;
    if (!number_parse_real(text, &real) || real < 0 || real > UINT32_MAX || real != floor(real) ||
        number_may_be_thousands(text))
        return false;
    *number = (uint64_t)real;
    return true;
}

static struct number_text group_thousands(const char *plain)
{
    struct number_text result = {{0}};
    char *out = result.text;
    if (*plain == '-')
        *out++ = *plain++;
    for (size_t digits = strspn(plain, "0123456789"); digits > 0; digits--) {
        *out++ = *plain++;
        if (digits > 1 && digits % 3 == 1)
            *out++ = ',';
    }
    while (*plain)
        *out++ = *plain++;
    return result;
}

struct number_text number_grouped(uint64_t count)
{
    char plain[24];
    snprintf(plain, sizeof plain, "%" PRIu64, count);
    return group_thousands(plain);
}

struct number_text number_fixed(double real, int decimals)
{
    char plain[36];
    snprintf(plain, sizeof plain, fabs(real) < 1e18 ? "%.*f" : "%.*e", decimals, real);
    return group_thousands(plain);
}

struct number_text number_bytes(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    struct number_text result;
    double scaled = (double)bytes;
    size_t unit = 0;
    for (; scaled >= 1024; unit++)
        scaled /= 1024;
    snprintf(result.text, sizeof result.text, "%.*f %s", unit ? 1 : 0, scaled, units[unit]);
    return result;
}

uint64_t number_round_up_to_power_of_two(uint64_t number)
{
    uint64_t power = 1;
    while (power < number && power <= UINT64_MAX / 2)
        power *= 2;
    return power;
}

uint64_t number_common_divisor(uint64_t a, uint64_t b)
{
    return b ? number_common_divisor(b, a % b) : a;
}
