#include "unit.h"

#include "base/input/input.h"
#include "base/os/output.h"
#include "base/os/parallel.h"
#include "base/os/path.h"
#include "config/home.h"
#include "simulate/build/build.h"

#include <stdlib.h>
#include <string.h>

/* Each file is reached in another way, and has a word that ends up in the simulator. */
static const char *const FILES[][2] = {
    {"design.ini", "[design]\ntop = top\nfile_lists = all.f\nparameters = BITS=3\n"
                   "defines = EXTRA=1\n"},
    {"all.f", "-y lib\n$VARIANT_RTL/top.sv\n"},
    {"it's rtl/top.sv", "// \xb5s\r\n`include \"word.svh\"\r\n"
                        "module top #(BITS = 1) (input [BITS+`EXTRA-1:0] data);\r\n"
                        "  part part(); initial $display(\"top_old \", `WORD);\r\nendmodule\r\n"},
    {"lib/word.svh", "`define WORD \"header_old\"\n"},
    {"lib/part.sv", "module part; initial $display(\"part_old\"); endmodule"},
};
enum { TOP = 2, HEADER, PART };

struct design {
    char folder[32];
    struct config config;
    struct strings paths;
};

static void open_design(struct design *design)
{
    struct error err;
    *design = (struct design){.folder = "/tmp/flowgauge-variant-XXXXXX"};
    assert_non_null(mkdtemp(design->folder));
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        char *path = path_join(design->folder, FILES[i][0]), *folder = path_folder(path);
        assert_true(path_make_folders(folder, &err) &&
                    output_write_file(path, FILES[i][1], strlen(FILES[i][1]), &err));
        strings_adopt(&design->paths, path);
        free(folder);
    }
    char *home = home_folder(&err), *cache = path_join(home, "build/test-cache");
    setenv("FLOWGAUGE_CACHE", cache, 1);
    setenv("VARIANT_RTL", "it's rtl", 1);
    free(home);
    free(cache);
    assert_true(config_load(&design->config, design->paths.items[0], &(struct strings){0}, &err));
}

static bool file_holds(const char *path, const char *text)
{
    struct input *input = input_open(path, &(struct error){0});
    struct text content = {0};
    assert_true(input && input_read_all(input, SIZE_MAX, &content, &(struct error){0}));
    bool holds = memmem(text_string(&content), content.length, text, strlen(text)) != NULL;
    input_close(input);
    text_free(&content);
    return holds;
}

static void close_design(struct design *design)
{
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        assert_true(file_holds(design->paths.items[i], FILES[i][1]));
    assert_true(path_remove_tree(design->folder, &(struct error){0}));
    config_free(&design->config);
    strings_free(&design->paths);
}

static struct edit edit_of(const struct design *design, size_t file, const char *old,
                           const char *text)
{
    size_t offset = (size_t)(strstr(FILES[file][1], old) - FILES[file][1]);
    return (struct edit){design->paths.items[file], offset, strlen(old), .text = text};
}

struct job {
    const struct design *design;
    struct build_variant variant;
    char simulator[64];
    bool built;
    struct build_outcome outcome;
    struct error err;
};

static bool accept_ports(void *context, struct error *err)
{
    (void)context, (void)err;
    return true;
}

static bool build_job(void *jobs, size_t number, struct error *err)
{
    struct job *job = (struct job *)jobs + number;
    struct ports ports = {0};
    struct netlist netlist = {0};
    struct probed_modules probed = {0};
    struct build_request request = {.config = &job->design->config,
                                    .simulator = job->simulator,
                                    .jobs = 1,
                                    .on_ports = accept_ports,
                                    .netlist = &netlist,
                                    .probed = &probed,
                                    .variant = &job->variant,
                                    .outcome = &job->outcome};
    (void)err;
    snprintf(job->simulator, sizeof job->simulator, "%s/simulator%zu", job->design->folder, number);
    job->built = build_simulator(&request, &ports, &job->err);
    ports_free(&ports);
    probed_modules_free(&probed);
    netlist_free(&netlist);
    return true;
}

UNIT_TEST(variants_are_built_side_by_side_from_edited_text)
{
    struct design design;
    open_design(&design);
    struct edit edits[] = {edit_of(&design, TOP, "old", "is_new"),
                           edit_of(&design, PART, "old", "new"),
                           edit_of(&design, HEADER, "old", "2"),
                           edit_of(&design, TOP, "top_", "the_top_")},
                broken = edit_of(&design, TOP, "part part", "absent part"),
                beyond = {design.paths.items[PART], 1000, 1, .text = "x"};
    const struct edits all = {edits, .count = 4}, one = {edits + 1, .count = 1};
    struct job jobs[] = {
        {.design = &design, .variant = {&all, true}},
        {.design = &design, .variant = {&all, true}},
        {.design = &design, .variant = {&one, true}},
        {.design = &design, .variant = {&(struct edits){&broken, .count = 1}, false}},
        {.design = &design, .variant = {&(struct edits){&beyond, .count = 1}, false}}};
    assert_true(parallel_run(COUNT_OF(jobs), 4, build_job, jobs, &(struct error){0}));

    assert_true(jobs[0].built && jobs[1].built && jobs[2].built);
    assert_true(file_holds(jobs[0].simulator, "the_top_is_new"));
    assert_true(file_holds(jobs[0].simulator, "header_2"));
    assert_true(file_holds(jobs[0].simulator, "part_new"));
    assert_true(file_holds(jobs[2].simulator, "top_old"));
    assert_true(file_holds(jobs[2].simulator, "part_new"));
    assert_int_equal(jobs[0].outcome.digest, jobs[1].outcome.digest);
    assert_int_not_equal(jobs[0].outcome.digest, jobs[2].outcome.digest);

    assert_true(!jobs[3].built && jobs[3].outcome.is_refused);
    assert_non_null(strstr(jobs[3].err.message, "it's rtl/top.sv:4:"));
    assert_true(!jobs[4].built && !jobs[4].outcome.is_refused);
    close_design(&design);
}

static uint64_t width_of_port(const struct design *design, const struct build_variant *variant)
{
    struct netlist netlist = {0};
    struct ports ports = {0};
    struct build_request request = {
        .config = &design->config, .netlist = &netlist, .variant = variant};
    assert_true(build_netlist(&request, &(struct error){0}));
    ports_list(&ports, &netlist);
    uint64_t width = ports.items[0].width;
    ports_free(&ports);
    netlist_free(&netlist);
    return width;
}

UNIT_TEST(a_variant_is_elaborated_with_its_own_values)
{
    struct design design;
    struct strings parameters = {0}, defines = {0};
    open_design(&design);
    strings_add(&parameters, "BITS=10");
    strings_add(&defines, "EXTRA=20");
    struct edit edit = edit_of(&design, TOP, "BITS+", "4*BITS+");
    assert_int_equal(width_of_port(&design, NULL), 3 + 1);
    assert_int_equal(
        width_of_port(&design,
                      &(struct build_variant){&(struct edits){&edit, 1, parameters, defines, {0}},
                                              .optimization = OPTIMIZE_FULLY}),
        4 * 10 + 20);
    strings_free(&parameters);
    strings_free(&defines);
    close_design(&design);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variants_are_built_side_by_side_from_edited_text),
        cmocka_unit_test(a_variant_is_elaborated_with_its_own_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
