/* What the fuzz targets share. Readers take paths, so an input is first written to files. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "cli/command.h"

#include <stdint.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

extern const struct command command_report, command_size, command_ops, command_shapes,
    command_trace, command_ipu;

#define LIST_OF(...) ((const char *const[]){__VA_ARGS__, NULL})
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))

_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

/* The folder of this run's files, and a file in it. The results last as long as the process. */
const char *fuzz_folder(void);
const char *fuzz_path(const char *name);

const char *fuzz_write(const char *name, const void *bytes, size_t size);
/* Splits an input at each "\n=====\n" into a file for each name. An empty part leaves no file. */
void fuzz_write_parts(const uint8_t *data, size_t size, const char *const *names);
bool fuzz_has(const char *name);

/* Gives `ok`, and requires a message with a refusal. It clears the message for the next call. */
bool fuzz_check(bool ok, struct error *err);

/* Runs a command, and writes its report in each format that needs no other program. False if the
 * input was refused. */
bool fuzz_command(const struct command *command, const char *const *arguments);

#endif
