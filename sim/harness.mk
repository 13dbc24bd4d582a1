# Builds the simulator. flowgauge runs it in Verilator's output folder, beside a copy of sim/ in
# harness/, the translation units in units/, and what all designs share in runtime/.

include Vdesign.mk

# conda-forge's Verilator names a compiler with libraries of its own, and zlib is not among them.
ifeq ($(findstring /,$(shell $(CXX) -print-file-name=libz.so 2>/dev/null)),)
CXX = c++
LINK = c++
endif

# ccache fails where it cannot write.
CCACHE := $(shell folder=$$(ccache -k cache_dir 2>/dev/null) && mkdir -p "$$folder" 2>/dev/null && \
	test -w "$$folder" && echo ccache)
export CCACHE_SLOPPINESS = pch_defines,time_macros,include_file_mtime,include_file_ctime
# Its direct mode does not notice a new header that hides an old one.
export CCACHE_NODIRECT = 1

# The runtime includes nothing from the user's folders, unless a flag makes it.
USER_FOLDERS := $(if $(filter -include -imacros,$(VM_USER_CFLAGS)),,$(filter -I/%,$(VM_USER_CFLAGS)))
# Coroutines are always on, so that designs with and without delays share a runtime.
SHARED_FLAGS := $(CXXFLAGS) $(filter-out -MMD -DVM_TIMING=% $(CFG_CXXFLAGS_COROUTINES) $(USER_FOLDERS),$(CPPFLAGS)) \
	$(CFG_CXXFLAGS_COROUTINES) -DVL_USER_FINISH -DVL_USER_STOP -DVL_USER_FATAL -DVL_USER_WARN
DESIGN_FLAGS := $(SHARED_FLAGS) $(USER_FOLDERS) -DVM_TIMING=$(or $(VM_TIMING),0)
LDLIBS += -lz -pthread

# Verilator's default is -Os. A level in the user's -CFLAGS holds for all that is optimized.
USER_LEVEL := $(lastword $(filter -O%,$(VM_USER_CFLAGS)))
LEVEL := $(or $(USER_LEVEL),-O2)
OPTIMIZE = -O2

HARNESS := $(wildcard harness/*.c harness/*/*.c)
RUNTIME := $(patsubst %.c,runtime/harness_%.o,$(notdir $(HARNESS))) \
	$(addprefix runtime/,$(VK_GLOBAL_OBJS))
PRECOMPILED := runtime/precompiled.hpp.gch
UNITS := $(patsubst %.cpp,%.o,$(wildcard units/*.cpp))

.PHONY: toolchain shared

# What the runtime's key and the build's manifest need to know.
toolchain:
	$(file >toolchain.txt,flags $(SHARED_FLAGS))
	$(foreach name,$(CC) $(CXX) $(shell $(CXX) -print-prog-name=cc1plus),$(file >>toolchain.txt,program $(name)))
	$(foreach name,$(PRECOMPILED) $(RUNTIME),$(file >>toolchain.txt,shared $(notdir $(name))))

# These have no prerequisites: the key of the folder that they come from vouches for them.
shared: $(RUNTIME) $(PRECOMPILED)

runtime/verilated%o:
	$(CCACHE) $(CXX) $(SHARED_FLAGS) $(LEVEL) -c $(VERILATOR_ROOT)/include/verilated$*cpp -o $@

runtime/harness_%.o:
	$(CCACHE) $(CC) -std=c11 -D_GNU_SOURCE $(LEVEL) $(filter -fsanitize% -g,$(VM_USER_CFLAGS)) -c $(filter %/$*.c,$(HARNESS)) -o $@

$(PRECOMPILED):
	$(CXX) $(SHARED_FLAGS) $(LEVEL) -x c++-header harness/precompiled.hpp -o $@

COMPILE_DESIGN = $(CXX) $(DESIGN_FLAGS) $(or $(USER_LEVEL),$(OPTIMIZE)) -include runtime/precompiled.hpp -MMD -c $< -o $@

# ccache would spend longer on hashing the precompiled header than it saves on a small design.
units/design_%.o: units/design_%.cpp
	$(COMPILE_DESIGN)

units/large_%.o: units/large_%.cpp
	$(CCACHE) $(COMPILE_DESIGN)

units/user_%.o: units/user_%.cpp
	$(CCACHE) $(CXX) $(DESIGN_FLAGS) $(LEVEL) -MD -c $< -o $@

# gold links faster than the default linker.
GOLD := $(if $(shell command -v ld.gold),-fuse-ld=gold)

program: $(UNITS) $(RUNTIME)
	$(LINK) $(GOLD) $(LDFLAGS) $^ $(LDLIBS) -Wl,--dependency-file=units/program.d -o $@
