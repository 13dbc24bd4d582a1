# Builds the simulator. `flowgauge sim` runs it in Verilator's output folder, beside a copy of sim/.

include Vdesign.mk

# conda-forge's Verilator names a compiler with libraries of its own, and zlib is not among them.
ifeq ($(findstring /,$(shell $(CXX) -print-file-name=libz.so 2>/dev/null)),)
CXX = c++
LINK = c++
AR = ar
endif

HARNESS_OBJECTS := $(patsubst harness/%.c,harness_%.o,$(wildcard harness/*.c))

CPPFLAGS += -I. -DVL_USER_FINISH -DVL_USER_STOP -DVL_USER_FATAL -DVL_USER_WARN \
	-DDESIGN_HAS_DELAYS=$(or $(VM_TIMING),0)
LDLIBS += -lz -pthread

# Verilator's default is -Os.
OPT_FAST = -O2
OPT_GLOBAL = -O2

simulator: $(HARNESS_OBJECTS)

harness_%.o: harness/%.c
	$(CC) -std=c11 -D_GNU_SOURCE -O2 $(filter -fsanitize% -g,$(VM_USER_CFLAGS)) -c $< -o $@
