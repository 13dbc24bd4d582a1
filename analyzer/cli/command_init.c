#include "cli/command.h"
#include "simulate/init/init.h"

static const struct option_spec options[] = {
    {"--bench", "COMMAND", "Run your own test bench by this shell command, in place of flowgauge's",
     0},
    {"--top", "NAME", "The top module, where several could be", 0},
    {"--define", "NAME[=VALUE]", "A macro that the sources need; may be repeated", 0},
    {"--parameter", "NAME=VALUE", "A parameter of the top; may be repeated", 0},
    {0},
};

static const char *const lacks[] = {"--format",   "--table",   "--output-dir",
                                    "--baseline", "--fail-on", NULL};
static const char *const finding_kinds[] = {NULL};

static bool run(struct invocation *invocation, struct report *report, struct error *err)
{
    const struct arguments *arguments = &invocation->arguments;
    if (invocation->output_folder || invocation->baseline || invocation->format != FORMAT_TEXT)
        return error_set(err,
                         "init prints a configuration, and no report; leave out -o, --format and "
                         "--baseline, and save it with '> design.ini'");
    struct init_request request = {&arguments->operands, option_text(arguments, "--top"),
                                   option_text(arguments, "--bench"),
                                   .progress = invocation->progress};
    struct text configuration = {0};
    option_all(arguments, "--define", &request.defines);
    option_all(arguments, "--parameter", &request.parameters);
    bool ok = init_write_configuration(&request, &configuration, err);
    if (ok)
        fputs(configuration.data, invocation->terminal.out);
    (void)report;
    text_free(&configuration);
    strings_free(&request.defines);
    strings_free(&request.parameters);
    return ok;
}

const struct command command_init = {
    .name = "init",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Print a configuration for your RTL, to simulate or size it",
    .details =
        "Each PATH is a source, a folder, a file list, or the output folder of Vitis HLS, hls4ml "
        "or FINN. It finds the top, its clocks, resets and streams, and the FIFO modules. The "
        "configuration's paths start in the working folder. With --bench, the sources may also be "
        "VHDL, where it finds the generics that look like depths.",
    .examples = "flowgauge init rtl/examples --top residual\n"
                "flowgauge init rtl/ lib/ > design.ini\n"
                "flowgauge init rtl/ --bench 'make -C tb' > design.ini",
    .options = options,
    .lacks = lacks,
    .finding_kinds = finding_kinds,
    .catches_interrupt = true,
    .has_no_report = true,
    .run = run,
};
