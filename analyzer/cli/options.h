/* Declared options, and a command line parsed against them. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/error.h"
#include "base/text.h"

/* A list of these ends with a zeroed one. */
struct option_spec {
    const char *name;     /* with its dashes */
    const char *argument; /* what its value is called; NULL for a switch */
    const char *help;
    char letter; /* its short form, if any */
};

extern const struct option_spec common_options[];

struct given_option {
    const struct option_spec *spec;
    const char *value; /* inside argv */
};

struct arguments {
    struct strings operands;
    struct given_option *options;
    size_t option_count;
};

/* Takes the common options and `own`. Whether or not it succeeds, the caller frees the result. */
bool arguments_parse(struct arguments *arguments, const struct option_spec *own, char **argv,
                     struct error *err);
void arguments_free(struct arguments *arguments);

bool option_given(const struct arguments *arguments, const char *name);
/* The last value given, or NULL. */
const char *option_text(const struct arguments *arguments, const char *name);
/* Adds every value of an option that may be repeated. */
void option_all(const struct arguments *arguments, const char *name, struct strings *values);

/* These leave the result as it is when the option was not given. */
bool option_count(const struct arguments *arguments, const char *name, uint64_t least,
                  uint64_t *count, struct error *err);
bool option_real(const struct arguments *arguments, const char *name, double least, double *real,
                 struct error *err);
/* `choices` ends with NULL. */
bool option_choice(const struct arguments *arguments, const char *name, const char *const *choices,
                   size_t *choice, struct error *err);
/* "<what> '<typed>'; did you mean ...? Choose from ..." */
bool refuse_choice(const char *what, const char *typed, const char *const *choices,
                   struct error *err);

#endif
