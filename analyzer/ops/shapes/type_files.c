#include "ops/shapes/type_files.h"

#include "ops/shapes/shape_rows.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_STEM = 120 };
#define EVERY_PRODUCT SIZE_MAX

static const char PRODUCTS_FILE[] = "matmul_shapes.csv";

struct shared_profile {
    struct profile *profile;
    size_t users;
};

struct type_file {
    struct shared_profile *shared;
    size_t type; /* or EVERY_PRODUCT */
};

static void let_go(struct shared_profile *shared)
{
    if (--shared->users > 0)
        return;
    profile_free(shared->profile);
    free(shared);
}

static void release(void *context)
{
    struct type_file *file = context;
    let_go(file->shared);
    free(file);
}

static bool is_product(const struct op_type *type)
{
    return type->rule && strcmp(type->rule->family, "matmul") == 0;
}

static bool write_rows(void *context, const struct report *report, FILE *out, struct error *err)
{
    const struct type_file *file = context;
    const struct profile *profile = file->shared->profile;
    bool *chosen = mem_alloc(profile->type_count, sizeof *chosen);
    (void)report;
    for (size_t i = 0; i < profile->type_count; i++)
        chosen[i] = file->type == EVERY_PRODUCT ? is_product(&profile->types[i]) : i == file->type;
    struct shape_selection selection = {profile, chosen};
    struct row_source rows = shape_rows(&selection);
    bool ok = row_source_write_csv(&rows, out, err);
    free(chosen);
    return ok;
}

/* A type is the user's text, so it may hold a slash, or differ from another only in case. */
static char *file_name(const char *type, struct index *taken)
{
    char *stem = mem_strndup(type, MIN(strlen(type), LONGEST_STEM)), *name = NULL;
    for (char *at = stem; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '_';
    for (size_t known = taken->count, serial = 1; taken->count == known; serial++) {
        free(name);
        name = serial == 1 ? mem_format("%s_shapes.csv", stem)
                           : mem_format("%s_%zu_shapes.csv", stem, serial);
        char *folded = mem_strdup(name);
        for (char *at = folded; *at; at++)
            *at = (char)tolower((unsigned char)*at);
        index_add(taken, folded);
        free(folded);
    }
    free(stem);
    return name;
}

static void attach(struct report *report, const char *name, struct shared_profile *shared,
                   size_t type)
{
    struct type_file *file = mem_alloc(1, sizeof *file);
    *file = (struct type_file){shared, type};
    shared->users++;
    report_attach(report, (struct attachment){name, write_rows, file, release});
}

void type_files_attach(struct report *report, const struct pivot *pivot, struct profile *profile)
{
    struct shared_profile *shared = mem_alloc(1, sizeof *shared);
    struct index taken = {0};
    *shared = (struct shared_profile){profile, 1};
    for (size_t i = 0; i < pivot->top_count; i++) {
        const struct op_type *type = pivot->types[i].type;
        if (!pivot->types[i].group_count)
            continue;
        char *name = file_name(type->name, &taken);
        if (strcmp(name, PRODUCTS_FILE) != 0)
            attach(report, name, shared, (size_t)(type - profile->types));
        free(name);
    }
    bool has_product = false;
    for (size_t i = 0; i < pivot->group_count; i++)
        has_product |= is_product(pivot->groups[i].type);
    if (has_product)
        attach(report, PRODUCTS_FILE, shared, EVERY_PRODUCT);
    index_free(&taken);
    let_go(shared);
}
