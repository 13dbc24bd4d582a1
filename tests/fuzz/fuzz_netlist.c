/* Verilator's tree, as XML or JSON, its lint, and all that is worked out from them. */
#include "base/input/input.h"
#include "fuzz.h"
#include "rtl/legality/objections.h"
#include "rtl/signals/instance_ports.h"
#include "rtl/topology/topology.h"
#include "simulate/init/fifo_modules.h"

#include <stdlib.h>

enum { MOST_FIFOS = 8 };

static void find_graph(const struct netlist *netlist)
{
    struct topology_fifo fifos[MOST_FIFOS] = {0};
    struct fifo_ports ports[MOST_FIFOS];
    size_t count = MIN(netlist->instance_count - 1, MOST_FIFOS);
    for (size_t i = 0; i < count; i++) {
        instance_find_fifo_ports(netlist, i + 1, &(struct fifo_ports){0}, &ports[i]);
        fifos[i] =
            (struct topology_fifo){netlist->instances[i + 1].path, i + 1, .ports = &ports[i]};
        netlist_is_read(netlist, i + 1, "in_ready");
        netlist_find_instance(netlist, fifos[i].name);
    }
    topology_find(netlist, fifos, count, NULL, 0);
    for (size_t i = 0; i < count; i++) {
        REQUIRE((fifos[i].reader.kind == NEIGHBOUR_UNIT) == (fifos[i].reader.name != NULL));
        free(fifos[i].writer.name);
        free(fifos[i].reader.name);
        fifo_ports_free(&ports[i]);
    }
}

static void find_objections(const struct netlist *netlist)
{
    struct text lint = {0};
    struct objections objections = {0};
    input_read_text_file(fuzz_path("lint"), SIZE_MAX, &lint, &(struct error){0});
    objections_find(&objections, netlist, text_string(&lint));
    REQUIRE(objections.keys.count == objections.messages.count);
    REQUIRE(!objections_first_new(&objections, &objections));
    objections_free(&objections);
    text_free(&lint);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err = {0};
    struct netlist netlist;
    struct text sections = {0};
    fuzz_write_parts(data, size, LIST_OF("tree", "tree" NETLIST_FILES_SUFFIX, "lint"));
    if (fuzz_check(netlist_read(&netlist, fuzz_path("tree"), fuzz_folder(), &err), &err)) {
        netlist_digest(&netlist);
        fifo_modules_write(&sections, &netlist, true);
        find_graph(&netlist);
        find_objections(&netlist);
    }
    text_free(&sections);
    netlist_free(&netlist);
    return 0;
}
