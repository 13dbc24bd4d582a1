#include "report/style/display.h"

#include "base/number.h"
#include "base/utf8.h"

#include <inttypes.h>

static int decimals_for(double real, int decimals)
{
    if (decimals)
        return MAX(decimals, 0);
    return real == 0 || fabs(real) >= 10 ? 1 : fabs(real) >= 0.1 ? 2 : 3;
}

static void display_number(struct text *out, struct value value, enum number_style style,
                           int decimals)
{
    double number = value_number(value);
    if (style == STYLE_CHANGE && number > 0)
        text_append(out, "+");
    if (style == STYLE_PERCENT) {
        text_format(out, "%s%%", number_fixed(100 * number, decimals ? MAX(decimals, 0) : 1).text);
    } else if (style == STYLE_BYTES && fabs(number) < (double)INT64_MAX) {
        text_format(out, "%s%s", number < 0 ? "-" : "", number_bytes((uint64_t)fabs(number)).text);
    } else if (value.kind == VALUE_REAL) {
        text_append(out, number_fixed(number, decimals_for(number, decimals)).text);
    } else if (style == STYLE_ID) {
        text_format(out, "%" PRId64, value.integer);
    } else {
        uint64_t size = number < 0 ? 0 - (uint64_t)value.integer : (uint64_t)value.integer;
        text_format(out, "%s%s", number < 0 ? "-" : "", number_grouped(size).text);
    }
}

void display_value(struct text *out, struct value value, enum number_style style, int decimals)
{
    if (value.kind == VALUE_NULL)
        text_append(out, "-");
    else if (value.kind == VALUE_BOOL)
        text_append(out, value.truth ? "yes" : "no");
    else if (value.kind == VALUE_TEXT)
        utf8_append_printable(out, value.text);
    else
        display_number(out, value, style, decimals);
}
