/* What other programs hand back: preprocessed Verilog, Verilator's header and tree, the
 * simulator's results, and the files that a remote shell sends. */
#include "fuzz.h"
#include "ipu/load/remote.h"
#include "simulate/build/module_scan.h"
#include "simulate/build/ports.h"
#include "simulate/run/run_result.h"

#include <stdlib.h>
#include <sys/stat.h>

static void scan_modules(const uint8_t *data, size_t size)
{
    struct scanned_modules modules = {0};
    char *text = mem_strndup((const char *)data, size);
    modules_scan(&modules, text, "*");
    modules_free(&modules);
    free(text);
}

static void read_ports(void)
{
    struct error err = {{0}};
    struct ports ports = {0};
    if (fuzz_check(ports_read_header(&ports, fuzz_path("header"), &err), &err) &&
        ports_lack_directions(&ports))
        fuzz_check(ports_read_directions(&ports, fuzz_path("tree"), &err), &err);
    ports_free(&ports);
}

static void read_remote_stream(void)
{
    struct error err = {{0}};
    struct remote_copy copy = {.folder = mem_strdup(fuzz_path("copies"))};
    REQUIRE(mkdir(copy.folder, 0700) == 0);
    fuzz_check(remote_unpack(fuzz_path("stream"), "report", &copy, &err), &err);
    remote_remove(&copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct run_result result = {0};
    fuzz_write_parts(data, size, LIST_OF("verilog", "header", "tree", "results", "stream"));
    scan_modules(data, size);
    read_ports();
    run_result_read(&result, fuzz_path("results"));
    run_result_free(&result);
    if (fuzz_has("stream"))
        read_remote_stream();
    return 0;
}
