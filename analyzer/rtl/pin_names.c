#include "rtl/pin_names.h"

#include "base/index.h"
#include "base/memory.h"

#include <pthread.h>
#include <regex.h>
#include <stdlib.h>

const char USUAL_CLOCK[] = "^(i_|ap_|sys_|a|axis_a|s_axis_a|m_axis_a)?(clk|clock)(_i|_in)?$";
const char ANY_CLOCK[] = "(clk|clock)(_i|_in)?$|^(clk|clock)_";
const char USUAL_RESET[] =
    "^(i_|ap_|sys_|axis_|s_axis_|m_axis_)?[asn]?(rst|reset)(_?n|_b|_l)?(_?i|_in)?$";
const char ANY_RESET[] = "(rst|reset)(_?n|_b|_l)?(_?i|_in)?$|^(rst|reset)_";
const char LOW_RESET[] =
    "(rst|reset)(_?n|_b|_l)(_?i|_in)?$|(^|_)n_?(rst|reset)|^(rst|reset).*_ni?$";

/* Compiling a pattern takes far longer than matching it, and a waveform has many names. */
static const regex_t *compiled(const char *pattern)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct index patterns;
    static regex_t **regexes;
    pthread_mutex_lock(&lock);
    size_t known = patterns.count, number = index_add(&patterns, pattern);
    if (number == known) {
        regex_t *regex = mem_alloc(1, sizeof *regex);
        if (regcomp(regex, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0) {
            free(regex);
            regex = NULL;
        }
        *ARRAY_PUSH(regexes, known) = regex;
    }
    const regex_t *found = regexes ? regexes[number] : NULL;
    pthread_mutex_unlock(&lock);
    return found;
}

bool pin_name_matches(const char *pattern, const char *name)
{
    const regex_t *regex = compiled(pattern);
    return regex && regexec(regex, name, 0, NULL, 0) == 0;
}
