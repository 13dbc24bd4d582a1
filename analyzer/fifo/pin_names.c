#include "fifo/pin_names.h"

#include <regex.h>
#include <stddef.h>

const char USUAL_CLOCK[] = "^(i_|ap_|sys_|a|axis_a|s_axis_a|m_axis_a)?(clk|clock)(_i|_in)?$";
const char ANY_CLOCK[] = "(clk|clock)(_i|_in)?$|^(clk|clock)_";
const char USUAL_RESET[] =
    "^(i_|ap_|sys_|axis_|s_axis_|m_axis_)?[asn]?(rst|reset)(_?n|_b|_l)?(_?i|_in)?$";
const char ANY_RESET[] = "(rst|reset)(_?n|_b|_l)?(_?i|_in)?$|^(rst|reset)_";
const char LOW_RESET[] =
    "(rst|reset)(_?n|_b|_l)(_?i|_in)?$|(^|_)n_?(rst|reset)|^(rst|reset).*_ni?$";

bool pin_name_matches(const char *pattern, const char *name)
{
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        return false;
    bool found = regexec(&regex, name, 0, NULL, 0) == 0;
    regfree(&regex);
    return found;
}
