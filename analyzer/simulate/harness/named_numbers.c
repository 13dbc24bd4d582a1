#include "simulate/harness/named_numbers.h"

#include "base/os/path.h"
#include "rtl/finn.h"
#include "simulate/harness/tree_copy.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

/* As Verilator names it, so that both ways to a number find the same one; or NULL. */
static const char *elaborated_path(const struct netlist *netlist, const char *path)
{
    const char *found = NULL;
    for (size_t i = 0; !found && i < netlist->files.count; i++) {
        char *other = path_absolute(netlist->files.items[i]);
        found = strcmp(other, path) == 0 ? netlist->files.items[i] : NULL;
        free(other);
    }
    return found;
}

static uint32_t line_at(const char *text, size_t offset)
{
    uint32_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

static bool match_once(const struct source_file *file, const struct config_entry *pattern,
                       struct token *number, struct error *err)
{
    const char *text = text_string(&file->text);
    regex_t compiled;
    regmatch_t first[2], second[1];
    if (strlen(text) < file->text.length)
        return config_error(err, pattern, "%s has NUL bytes, as UTF-16 has; save it as UTF-8",
                            file->path);
    regcomp(&compiled, pattern->value, REG_EXTENDED | REG_NEWLINE); /* checked on loading */
    bool is_found = regexec(&compiled, text, 2, first, 0) == 0 && first[1].rm_so >= 0,
         is_repeated =
             is_found && regexec(&compiled, text + first[0].rm_eo, 1, second, REG_NOTBOL) == 0;
    regfree(&compiled);
    if (!is_found)
        return config_error(
            err, pattern,
            "'%s' matches nothing in %s; copy the line from there, with ([0-9]+) for "
            "the number and a backslash before each of ( ) [ * + . $",
            pattern->value, file->path);
    *number = (struct token){text + first[1].rm_so, (size_t)(first[1].rm_eo - first[1].rm_so),
                             TOKEN_NUMBER, .line = line_at(text, (size_t)first[1].rm_so)};
    if (is_repeated)
        return config_error(
            err, pattern, "'%s' matches lines %u and %u of %s; add what tells them apart",
            pattern->value, number->line,
            line_at(text, (size_t)first[0].rm_eo + (size_t)second[0].rm_so), file->path);
    bool is_cut = (first[1].rm_so && strchr("0123456789#", number->start[-1])) ||
                  strspn(number->start + number->length, "0123456789#") ||
                  (number->start[number->length] == '_' &&
                   strspn(number->start + number->length + 1, "0123456789"));
    return !is_cut ||
           config_error(
               err, pattern,
               "'%s' takes only a part of the number at %s:%u; put all its digits in the brackets",
               pattern->value, file->path, number->line);
}

/* The file's own token, if Verilog has one there. */
static const struct token *keep_token(struct harness *harness, const struct source_file *file,
                                      struct token number, bool *is_verilog)
{
    const char *end = number.start + number.length;
    for (const struct token *token = file->tokens;
         *is_verilog && token < file->tokens + file->token_count; token++)
        if (token->kind == TOKEN_NUMBER && token->start + token->length == end)
            return token;
    *is_verilog = false;
    for (size_t i = 0; i < harness->number_count; i++)
        if (harness->numbers[i]->start == number.start)
            return harness->numbers[i];
    harness->numbers =
        mem_resize(harness->numbers, harness->number_count + 1, sizeof(struct token *));
    return harness->numbers[harness->number_count++] = mem_duplicate(&number, 1, sizeof number);
}

bool named_number_find(struct harness *harness, const struct config_entry *section,
                       struct origin *origin, bool *is_elaborated, struct error *err)
{
    const struct config *config = harness->bench->config;
    struct config_query query = {.section = "parameter", .name = section->name};
    struct parameter_settings given;
    config_get(config, query, &given);
    char *path = path_absolute(given.file);
    const char *known = elaborated_path(&harness->bench->netlist, path);
    const struct source_file *file = source_files_get(&harness->files, known ? known : path);
    const struct config_entry *named = config_find(config, query, "file"),
                              *pattern = config_find(config, query, "match");
    struct token number = {0};
    free(path);
    if (!file->text.length)
        return config_error(
            err, named,
            "%s is empty or cannot be read; a path starts from the configuration's folder",
            file->path);
    if (!match_once(file, pattern, &number, err))
        return false;
    *is_elaborated = known;
    *origin = (struct origin){ORIGIN_LITERAL,
                              section->name,
                              file,
                              keep_token(harness, file, number, is_elaborated),
                              .is_whole = true,
                              .is_unaltered = true};
    if (!token_number(origin->token, &origin->value, &origin->most) || !origin->value)
        return config_error(
            err, pattern,
            "the brackets of '%s' take '%.*s' at %s:%u; they must take a whole number, 1 or more",
            pattern->value, (int)MIN(number.length, 40), number.start, file->path, number.line);
    if (*is_elaborated || config->bench.command)
        return true;
    char *root = path_absolute(config->folder);
    *is_elaborated = config->design.generate && tree_relative(root, file->path);
    free(root);
    return *is_elaborated ||
           config_error(err, named,
                        "Verilator does not read the number at %s:%u; to size it, name a 'command' "
                        "in [bench] that builds and runs the design, or one that makes the Verilog "
                        "from files in the configuration's folder as 'generate' in [design]",
                        file->path, number.line);
}

/* Four times an address width would take all the memory of the machine. */
static bool may_be_logarithm(const struct origin *origin)
{
    enum { MOST_ADDRESS_BITS = 24 };
    static const char *const words[] = {"log", "lg", "addr", "aw", "bits", "width", "exp"};
    bool may = false;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        may |= strcasestr(origin->name, words[i]) != NULL;
    return may && origin->value <= MOST_ADDRESS_BITS;
}

void setting_assume_fifo(struct design *design, struct depth_setting *setting)
{
    enum { MORE_ADDRESS_BITS = 4 };
    *ARRAY_PUSH(setting->fifos, setting->fifo_count) =
        (struct setting_fifo){design->fifo_count, {1, 2}, 0};
    design->fifos = mem_resize(design->fifos, design->fifo_count + 1, sizeof *design->fifos);
    design->fifos[design->fifo_count++] = (struct design_fifo){
        {setting->origin.name, FINN_MAIN_SCOPE, .rule = {.least = 1, .multiple = 1}},
        .written_entries = setting->written};
    setting->samples[0] = 1;
    setting->samples[1] = 2;
    setting->is_logarithm = setting->is_coupled = false;
    if (!setting->is_ladder_given && may_be_logarithm(&setting->origin))
        setting->ladder.most = MIN(setting->ladder.most, setting->written + MORE_ADDRESS_BITS);
}

enum { MOST_VALUES = 1 << 16 }; /* of a threshold */

bool setting_make_threshold(struct depth_setting *setting, size_t want,
                            const struct config_entry *section, struct error *err)
{
    struct ladder *ladder = &setting->ladder, turned = {.step = 1};
    setting->is_threshold = true;
    if (want == WANT_LOWEST)
        return true;
    uint64_t top = ladder_at_most(ladder, UINT32_MAX);
    setting->mirror = MAX(top, setting->written) + 1;
    for (uint64_t value = top; value && turned.count <= MOST_VALUES;
         value = ladder_at_most(ladder, value - 1))
        *ARRAY_PUSH(turned.list, turned.count) = setting->mirror - value;
    free(ladder->list);
    *ladder = turned;
    if (!turned.count || turned.count > MOST_VALUES)
        return config_error(err, section,
                            "want = highest needs to know how high %s may go; add a line such as "
                            "'values = 1..64', with at most %d values",
                            section->name, MOST_VALUES);
    ladder->least = turned.list[0];
    ladder->most = turned.list[turned.count - 1];
    setting->written = setting->mirror - setting->written;
    return true;
}

struct depth_setting *named_number_too_high(const struct answer *answer, struct design *design)
{
    struct depth_setting *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < design->setting_count; i++) {
        if (answer_suspects_too_high(answer, &design->settings[i])) {
            found = &design->settings[i];
            count++;
        }
    }
    return count == 1 && !found->has_zero && found->written <= MOST_VALUES ? found : NULL;
}

bool named_number_turn_downwards(struct harness *harness, struct depth_setting *setting,
                                 struct error *err)
{
    progress_say(harness->bench->progress,
                 "No higher %s works; searching for the highest that does", setting->origin.name);
    setting->ladder.most = MIN(setting->ladder.most, setting->written);
    free(setting->raise_obstacle);
    setting->raise_obstacle = NULL;
    harness->generation++; /* The same values now stand for other numbers. */
    struct config_entry section = {.origin = harness->bench->config->path,
                                   .name = setting->origin.name};
    return setting_make_threshold(setting, WANT_HIGHEST, &section, err);
}
