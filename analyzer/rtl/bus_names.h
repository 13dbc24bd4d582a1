/* The usual names of a bus's signals. */
#ifndef RTL_BUS_NAMES_H
#define RTL_BUS_NAMES_H

#include <stdbool.h>

/* sim/bus/bus.h has the same numbers. */
enum axi_channel { AXI_AW, AXI_W, AXI_B, AXI_AR, AXI_R, AXI_CHANNEL_COUNT };
enum axi_pin {
    AXI_VALID,
    AXI_READY,
    AXI_ADDRESS,
    AXI_LENGTH,
    AXI_SIZE,
    AXI_BURST,
    AXI_ID,
    AXI_DATA,
    AXI_STROBES,
    AXI_LAST,
    AXI_RESPONSE,
    AXI_PIN_COUNT,
    AXI_ATTRIBUTE = AXI_PIN_COUNT, /* such as prot or user, which change no transfer */
};

struct axi_name {
    char *bus; /* "m_axi"; "axi" where the signal has no prefix */
    enum axi_channel channel;
    enum axi_pin pin;
};

/* False if no signal of an AXI4 or AXI4-Lite port is called so. Otherwise the caller frees `bus`.
 */
bool axi_name_parse(struct axi_name *name, const char *signal);
/* "ar" and "valid". */
const char *axi_channel_word(enum axi_channel channel);
const char *axi_pin_word(enum axi_pin pin);
/* Whether the master drives it. */
bool axi_is_request(enum axi_channel channel, enum axi_pin pin);

/* "APB", "Wishbone" or the like, if an input of that name gives such a bus away; or NULL. */
const char *bus_kind_of_input(const char *signal);

#endif
