/* The generics, parameters, constants and instances that a design's text shows, in VHDL or Verilog.
 * It stands in for an elaboration where Verilator gives none. Letter case is ignored. */
#ifndef SIMULATE_INIT_OUTLINE_H
#define SIMULATE_INIT_OUTLINE_H

#include "rtl/source/tokens.h"
#include "simulate/init/source_set.h"

enum { OUTLINE_GLOBAL_SCOPE = 0, OUTLINE_LOOKAHEAD = 4 };

struct outline_file {
    const struct scanned_file *source;
    struct text text;
    char *code;           /* that text in lower case; of VHDL, without comments and strings */
    struct token *tokens; /* of the code, with OUTLINE_LOOKAHEAD ends on either side */
    size_t token_count;
};

/* SCOPE_UNIT is an entity with its architectures, or a module. */
enum scope_kind { SCOPE_UNDECLARED, SCOPE_UNIT, SCOPE_PACKAGE, SCOPE_INSTANCE };

struct scope {
    enum scope_kind kind;
    size_t file;
    bool has_ports;
    size_t owner, unit;                    /* of an instance: where it stands, and what it is */
    const struct token *label, *component; /* of an instance; the second may be NULL */
};

enum binding_kind {
    BINDING_GENERIC, /* or a parameter */
    BINDING_LOCAL_PARAMETER,
    BINDING_CONSTANT,
    BINDING_MACRO,  /* of one token */
    BINDING_ACTUAL, /* what an instance gives a generic */
};

/* A name and its value. */
struct binding {
    enum binding_kind kind;
    size_t scope;
    const struct token *name;      /* NULL for an actual that goes by its position */
    const struct token *value;     /* the first token of an expression, or NULL */
    size_t position;               /* among the generics, or the actuals */
    const struct token *component; /* the declaration that a generic is part of, or NULL */
    size_t file;
    size_t earlier_of_name; /* an earlier binding of this name in this scope, or INDEX_NONE */
};

/* A zeroed struct is empty. */
struct outline {
    struct outline_file *files;
    struct scope *scopes;
    struct binding *bindings;
    size_t file_count, binding_count;
    struct index scope_names, binding_keys;
    size_t *binding_of_key;
};

/* It borrows the set. Whatever happens, the caller frees the outline. */
bool outline_read(struct outline *outline, const struct source_set *set, struct error *err);
void outline_free(struct outline *outline);

/* The last binding with that scope, component and name or position; or INDEX_NONE. */
size_t outline_find(const struct outline *outline, struct binding like);
/* Where a token of that file stands in the text as it was written. */
const char *outline_spelling(const struct outline *outline, size_t file, const struct token *token);

/* For the scan of each language, which reads the last file. */
size_t outline_scope(struct outline *outline, const struct token *name);
size_t outline_declare(struct outline *outline, const struct token *name, enum scope_kind kind);
size_t outline_instantiate(struct outline *outline, struct scope instance);
void outline_bind(struct outline *outline, struct binding binding);
void outline_scan_verilog(struct outline *outline, const struct token *first);
void outline_scan_vhdl(struct outline *outline, const struct token *first);
/* Blanks what Verilog's tokeniser would misread. */
void outline_blank_vhdl(char *code);

#endif
