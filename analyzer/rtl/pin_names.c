#include "rtl/pin_names.h"

#include "base/index.h"
#include "base/memory.h"

#include <pthread.h>
#include <regex.h>
#include <stdlib.h>

static const char USUAL_CLOCK[] = "^(i_|ap_|sys_|a|axis_a|s_axis_a|m_axis_a)?(clk|clock)(_i|_in)?$";
static const char ANY_CLOCK[] = "(clk|clock)(_i|_in)?$|^(clk|clock)_";
static const char USUAL_RESET[] =
    "^(i_|ap_|sys_|axis_|s_axis_|m_axis_)?[asn]?(rst|reset)(_?n|_b|_l)?(_?i|_in)?$";
static const char ANY_RESET[] = "(rst|reset)(_?n|_b|_l)?(_?i|_in)?$|^(rst|reset)_";
static const char ONLY_ENDS_IN_RST[] = "burst|first|worst";
static const char LOW_RESET[] =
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

static const char *find_only(const struct strings *names, const char *pattern, const char *except)
{
    const char *found = NULL;
    for (size_t i = 0; i < names->count; i++) {
        if (!pin_name_matches(pattern, names->items[i]) ||
            (except && pin_name_matches(except, names->items[i])))
            continue;
        if (found)
            return NULL;
        found = names->items[i];
    }
    return found;
}

const char *pin_find_clock(const struct strings *names)
{
    const char *usual = find_only(names, USUAL_CLOCK, NULL);
    return usual ? usual : find_only(names, ANY_CLOCK, NULL);
}

const char *pin_find_reset(const struct strings *names)
{
    const char *usual = find_only(names, USUAL_RESET, NULL);
    return usual ? usual : find_only(names, ANY_RESET, ONLY_ENDS_IN_RST);
}

bool pin_is_usual_reset(const char *name)
{
    return pin_name_matches(USUAL_RESET, name);
}

bool pin_is_low_reset(const char *name)
{
    return pin_name_matches(LOW_RESET, name);
}
