/* The simulator defines fopen, open and getenv itself, so that Verilator's runtime, libstdc++ and
 * the user's DPI code all pass through here. */
#undef _FORTIFY_SOURCE /* which would define open inline */
#include "design_inputs.h"

#include "fault.h"
#include "record.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum use { USE_READ = 1, USE_WRITTEN = 2, USE_VARIABLE = 4 };
enum { MOST_INPUTS = 100000 };

struct design_input {
    char *name;
    unsigned uses;
};

static atomic_bool has_started;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct design_input *inputs;
static size_t input_count;

static void note_use(const char *name, enum use use)
{
    if (!has_started)
        return;
    pthread_mutex_lock(&lock);
    size_t at = input_count;
    while (at > 0 && strcmp(inputs[at - 1].name, name) != 0)
        at--;
    if (at == 0 && input_count < MOST_INPUTS) {
        inputs = flowgauge_resize(inputs, input_count + 1, sizeof *inputs);
        inputs[input_count] = (struct design_input){flowgauge_strdup(name), 0};
        at = ++input_count;
    }
    if (at > 0)
        inputs[at - 1].uses |= use;
    pthread_mutex_unlock(&lock);
}

FILE *fopen(const char *filename, const char *modes)
{
    FILE *(*next)(const char *, const char *);
    *(void **)&next = dlsym(RTLD_NEXT, "fopen");
    note_use(filename, modes[0] == 'r' && !strchr(modes, '+') ? USE_READ : USE_WRITTEN);
    return next(filename, modes);
}

int open(const char *file, int oflag, ...)
{
    va_list args;
    va_start(args, oflag);
    mode_t mode = (oflag & O_CREAT) || (oflag & O_TMPFILE) == O_TMPFILE ? va_arg(args, mode_t) : 0;
    va_end(args);
    if ((oflag & O_ACCMODE) == O_RDONLY)
        note_use(file, USE_READ);
    return openat(AT_FDCWD, file, oflag, mode);
}

FILE *fopen64(const char *filename, const char *modes) __attribute__((alias("fopen")));
int open64(const char *file, int oflag, ...) __attribute__((alias("open")));

char *getenv(const char *name)
{
    note_use(name, USE_VARIABLE);
    return secure_getenv(name);
}

void design_inputs_start(void)
{
    has_started = true;
}

/* A file that the design also writes is no input, nor is one that describes the machine. */
static bool is_input_file(const struct design_input *input)
{
    return (input->uses & (USE_READ | USE_WRITTEN)) == USE_READ &&
           strncmp(input->name, "/proc/", strlen("/proc/")) != 0 &&
           strncmp(input->name, "/sys/", strlen("/sys/")) != 0;
}

/* Not a log of ours, nor the results. */
static bool is_output_file(const struct design_input *input)
{
    return (input->uses & USE_WRITTEN) && !strstr(input->name, "/debug/fifo_logs/") &&
           !strstr(input->name, "/.flowgauge-scratch/");
}

void design_inputs_put(FILE *out)
{
    for (const struct design_input *input = inputs; input < inputs + input_count; input++) {
        if (is_input_file(input)) {
            record_put_keyword(out, "input_file");
            record_put_text(out, "path", input->name);
        }
        if (is_output_file(input))
            record_put_keyword(out, "output_file");
        if (input->uses & USE_VARIABLE) {
            const char *value = secure_getenv(input->name);
            record_put_keyword(out, "input_variable");
            record_put_text(out, "name", input->name);
            record_put_text(out, "value", value ? value : "");
        }
    }
}
