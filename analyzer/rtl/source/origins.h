/* Follows a parameter of an instance back to the numbers that it is made from: through wrappers,
 * defaults, packages and macros. These are candidates, which elaborating the design again confirms.
 */
#ifndef RTL_SOURCE_ORIGINS_H
#define RTL_SOURCE_ORIGINS_H

#include "rtl/netlist/netlist.h"
#include "rtl/source/readers.h"

enum origin_kind {
    ORIGIN_LITERAL,   /* a number in a source file */
    ORIGIN_OVERRIDE,  /* a default below the top, which an instance is to override */
    ORIGIN_PARAMETER, /* given to the top from outside */
    ORIGIN_DEFINE,    /* a macro given from outside */
};

struct origin {
    enum origin_kind kind;
    char *name;                     /* of the parameter or macro whose value it is, or is part of */
    const struct source_file *file; /* these two of the first two kinds */
    const struct token *token;      /* the number, or the name of the statement's first instance */
    uint64_t value, most;
    bool is_whole;      /* it is all of that parameter's value */
    bool is_unaltered;  /* and reaches the parameter that was asked for with no arithmetic */
    bool is_direct;     /* and is written at that very instance */
    bool is_foreign;    /* the default of a parameter in `foreign_file` */
    enum reader reader; /* of it, or of something on the way to it */
    const struct token *module; /* of an override: the name in its module's declaration */
};

struct origins {
    struct origin *items; /* the likeliest to be meant as a depth first */
    size_t count;
};

struct origin_sources {
    const struct netlist *netlist;
    struct source_files *files;
    const struct strings *parameters, *defines; /* each NAME=VALUE */
    const char *foreign_file;                   /* whose numbers are not the user's to edit */
};

/* Adds those of one parameter. */
void origins_find(struct origins *origins, const struct origin_sources *sources, size_t instance,
                  const char *parameter);
/* Adds those of a token in the file and the scope of that variable, if it is a parameter or a
 * macro. */
void origins_find_for_name(struct origins *origins, const struct origin_sources *sources,
                           const struct netlist_variable *beside, const struct token *name);
/* Adds those of the parameters and macros in the length of an array, by its variable's number. */
void origins_find_for_array(struct origins *origins, const struct origin_sources *sources,
                            size_t array);
/* Whether that length has a parameter or a macro in it at all. */
bool origins_array_is_named(const struct netlist *netlist, struct source_files *files,
                            size_t array);
void origins_free(struct origins *origins);
/* The caller frees its name. */
struct origin origin_copy(const struct origin *origin);
bool origins_are_same(const struct origin *a, const struct origin *b);
/* Whether a parameter or a macro is named like a depth or its logarithm. */
bool origin_name_suggests_depth(const char *name);

#endif
