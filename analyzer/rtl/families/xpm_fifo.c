/* AMD's xpm_fifo_sync, xpm_fifo_async and xpm_fifo_axis. */
#include "rtl/families/family.h"

#include "rtl/families/memory_style.h"

#include <stdlib.h>
#include <string.h>

/* One probe serves every instance, and with a common clock m_aclk may be left open. */
static const char *out_clock_of_streams(const struct netlist *netlist)
{
    bool has_common = false, has_own = false;
    for (size_t i = 0; i < netlist->instance_count; i++)
        if (strcmp(netlist_module_name(netlist, i), "xpm_fifo_axis") == 0)
            *(family_parameter_is(netlist, i, "CLOCKING_MODE", "common_clock") ? &has_common
                                                                               : &has_own) = true;
    return !has_own     ? "none"
           : has_common ? "(CLOCKING_MODE == \"common_clock\" ? s_aclk : m_aclk)"
                        : "m_aclk";
}

/* With its usual parameters, full stays low while the FIFO is busy with its reset. */
static void name_ports(const struct netlist *netlist, size_t instance, struct fifo_ports *ports)
{
    if (family_width(netlist, instance, "s_aclk")) {
        family_name_pin(ports, PIN_CLOCK, "s_aclk", false);
        family_name_pin(ports, PIN_RESET, "s_aresetn", false);
        family_name_pin(ports, PIN_OUT_CLOCK, out_clock_of_streams(netlist), false);
        return;
    }
    family_name_pin(ports, PIN_CLOCK, "wr_clk", false);
    family_name_pin(ports, PIN_RESET, "rst || wr_rst_busy", false);
    if (family_width(netlist, instance, "rd_clk"))
        family_name_pin(ports, PIN_OUT_CLOCK, "rd_clk", false);
}

static const char *memory(const struct netlist *netlist, size_t instance)
{
    char *type = netlist_parameter_text(netlist, instance, "FIFO_MEMORY_TYPE");
    const char *style = memory_style_for(type);
    free(type);
    return style;
}

static const char *why_left(const struct netlist *netlist, size_t instance)
{
    return family_parameter_is(netlist, instance, "PACKET_FIFO", "true")
               ? "With PACKET_FIFO it holds a packet back until it is complete, but sends one that "
                 "does not fit with gaps in it, which no run would notice."
               : NULL;
}

const struct fifo_family XPM_FAMILY = {.modules = "^xpm_fifo_(sync|async|axis)$",
                                       .name_ports = name_ports,
                                       .widths = "^(wr|rd)_data_count_width$",
                                       .counts = "^(wr|rd)_data_count(_axis)?$",
                                       .least_depth = 16,
                                       .memory = memory,
                                       .why_left = why_left};
