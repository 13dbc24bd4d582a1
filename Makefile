# flowgauge. `make help` lists the targets.

VERSION := 0.3.0
BUILD ?= build
CONFIG ?= enriched
PYTHON ?= /usr/bin/python3
CFLAGS ?= -O2 -g

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:
.SECONDARY:
MAKEFLAGS += --no-print-directory
# Two jobs or more, unless the caller chose.
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc 2>/dev/null || echo 2)
endif

# Users' values reach recipes through the environment, so that no shell reads them as code.
override CONFIG := $(value CONFIG)
export CONFIG

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes $(if $(CI),-Werror)
PROJECT_FLAGS = -std=c11 -D_GNU_SOURCE -DFLOWGAUGE_VERSION='"$(VERSION)"' -Ianalyzer -I$(BUILD)/generated
LIBRARIES := -lcsv -linih -ljansson -lsqlite3 -lutf8proc -lz -lm -pthread
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

# A part of the program adds its own rules, libraries and generated files in its part.mk.
SOURCES := $(sort $(shell find analyzer -name '*.c' -not -path 'analyzer/cli/describe/*'))
GENERATED :=
EXTRA_OBJECTS :=
PRODUCTS := $(BUILD)/flowgauge
include $(sort $(shell find analyzer -name part.mk))

OBJECTS := $(SOURCES:%.c=$(BUILD)/objects/%.o) $(EXTRA_OBJECTS)
LIBRARY_OBJECTS := $(filter-out $(BUILD)/objects/analyzer/cli/%,$(OBJECTS))
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/test_*.c))
include $(wildcard config/install.mk)

.PHONY: all help deps sim minimize plot test test-unit test-sanitized test-threads test-integration test-newest-verilator test-cocotb test-amaranth bench lint lint-rtl format clean

all: $(PRODUCTS) ## Build build/flowgauge

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' Makefile config/install.mk tests/fuzz/part.mk | awk -F'|' '{ printf "  make %-22s %s\n", $$1, $$2 }'

# Packages

GOALS := $(or $(MAKECMDGOALS),all)
ifeq ($(GOALS),deps)
PACKAGE_GROUPS := build run optional test lint
else
PACKAGE_GROUPS := build run optional $(if $(filter test% fuzz,$(GOALS)),test) $(if $(filter lint format,$(GOALS)),lint) \
	$(if $(filter test-integration,$(GOALS)),integration) $(if $(filter bench,$(GOALS)),bench) $(if $(filter %fuzz,$(GOALS)),fuzz) \
	$(if $(filter deb test-install,$(GOALS)),deb) $(patsubst test-%,%,$(filter test-install test-fresh,$(GOALS)))
endif

deps: ## Install the Debian packages that are missing for the other targets named with it
	@config/packages.sh install $(PACKAGE_GROUPS)

# Whatever needs a package waits for its check, and the check for `deps`: so -j is safe.
NEEDS := $(addprefix needs-,build run test lint integration bench deb install fresh)
.PHONY: $(NEEDS)
$(NEEDS): needs-%: $(filter deps,$(GOALS))
	@config/packages.sh check $*

# The program

$(BUILD)/objects/%.o: %.c | needs-build $(GENERATED)
	@mkdir -p $(@D)
	@$(CC) $(PROJECT_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/flowgauge: $(OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@
	@echo "Built $@" >&2

-include $(OBJECTS:.o=.d) $(wildcard $(BUILD)/objects/tests/unit/*.d)

sim: $(BUILD)/flowgauge | needs-run ## Simulate, size and verify CONFIG=name or path (default: enriched)
	@$(BUILD)/flowgauge sim -- "$$CONFIG"

minimize: $(BUILD)/flowgauge | needs-run ## Find the smallest depths that keep CONFIG at full speed
	@$(BUILD)/flowgauge minimize -- "$$CONFIG"

plot: | needs-run ## Redraw the plots of CONFIG's last run from their .gp and .dat files
	@name=$$(basename -- "$$CONFIG"); folder="build/$${name%.*}/plots"; \
	cd "$$folder" 2>/dev/null || { echo "There is no $$folder; run 'make sim' first." >&2; exit 1; }; \
	for script in *.gp; do gnuplot "$$script" && echo "$$folder/$${script%.gp}.svg" || exit 1; done; \
	for graph in *.dot; do [ ! -e "$$graph" ] || { dot -Tsvg "$$graph" -o "$${graph%.dot}.svg" && echo "$$folder/$${graph%.dot}.svg"; } || exit 1; done

# Tests

pytest_of = FLOWGAUGE="$(abspath $(1))/flowgauge" $(PYTHON) -m pytest -c tests/pytest.ini
PYTEST = $(call pytest_of,$(BUILD))
COCOTB_TESTS := tests/simulate/command/test_cocotb.py
AMARANTH_TESTS := tests/simulate/families/test_amaranth.py
USUAL_TESTS := tests --ignore tests/integration --ignore tests/install --ignore $(COCOTB_TESTS) --ignore $(AMARANTH_TESTS)

$(BUILD)/unit/%: $(BUILD)/objects/tests/unit/%.o $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -lcmocka -o $@

$(UNIT_TESTS:$(BUILD)/unit/%=$(BUILD)/objects/tests/unit/%.o): | needs-test

test-unit: $(UNIT_TESTS)
	@for test in $^; do $$test || exit 1; done

# Verilator's Perl wrapper takes longer to start than a test's design takes to verilate.
test: all test-unit | needs-run needs-test ## Run the unit and end-to-end tests
	@mkdir -p $(BUILD)/tools && ln -sf "$$(command -v verilator_bin || command -v verilator)" $(BUILD)/tools/verilator
	PATH="$(abspath $(BUILD))/tools:$$PATH" $(PYTEST) $(PYTEST_OPTIONS) -n auto $(USUAL_TESTS)

# The data for UBSan's messages doubles the cost of each start, so it traps, and ASan says where.
UBSAN_TRAP ?= -fsanitize-undefined-trap-on-error

test-sanitized: | needs-run needs-test ## The same tests under ASan and UBSan
	@$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g1 $(SANITIZERS) $(UBSAN_TRAP)' PYTEST_OPTIONS="-m 'not once'" test

test-threads: | needs-run needs-test ## The tests of work on several threads, under ThreadSanitizer
	@$(MAKE) BUILD=$(BUILD)/threads CFLAGS='-O0 -g1 -fsanitize=thread' $(BUILD)/threads/flowgauge
	$(call pytest_of,$(BUILD)/threads) -n auto -m threads $(USUAL_TESTS)

test-integration: all | needs-run needs-test needs-integration ## Tests that need a browser or a server
	$(PYTEST) tests/integration

# Debian's Verilator is the oldest that we support, and conda-forge has the newest, and cocotb.
NEWEST := $(abspath $(BUILD))/newest-verilator

$(NEWEST)/bin/cocotb-config:
	@command -v micromamba >/dev/null || { echo "Missing: micromamba, which fetches the newest Verilator and cocotb." >&2; exit 1; }
	@rm -rf $(NEWEST)
	micromamba create -y -q -p $(NEWEST) -c conda-forge --override-channels verilator 'cocotb>=2'

# For cocotb only these go on PATH, so that python3, make and g++ stay the system's.
$(NEWEST)/tools: | $(NEWEST)/bin/cocotb-config
	@mkdir $@ && ln -s $(NEWEST)/bin/verilator* $(NEWEST)/bin/cocotb-config $@

# That one has both XML and an early JSON, which lacks the types of a struct's members.
MIDDLE := $(abspath $(BUILD))/verilator-5.032
AMARANTH := $(abspath $(BUILD))/amaranth

$(MIDDLE)/bin/verilator: | $(NEWEST)/bin/cocotb-config
	@rm -rf $(MIDDLE)
	micromamba create -y -q -p $(MIDDLE) -c conda-forge --override-channels verilator=5.032

# Amaranth needs a newer Yosys than Debian's.
$(AMARANTH)/tools:
	@command -v micromamba >/dev/null || { echo "Missing: micromamba, which fetches Amaranth." >&2; exit 1; }
	@rm -rf $(AMARANTH)
	micromamba create -y -q -p $(AMARANTH) -c conda-forge --override-channels amaranth yosys
	@mkdir $@ && ln -s $(AMARANTH)/bin/yosys $@ && ln -s $(AMARANTH)/bin/python $@/amaranth-python

test-amaranth: all $(AMARANTH)/tools | needs-run needs-test ## Sizing what Amaranth generates
	PATH="$(AMARANTH)/tools:$$PATH" $(PYTEST) $(AMARANTH_TESTS)

test-newest-verilator: all $(NEWEST)/bin/cocotb-config $(MIDDLE)/bin/verilator | needs-run needs-test ## The gauge and harness under the newest Verilator, and the graph under 5.032
	PATH="$(MIDDLE)/bin:$$PATH" $(PYTEST) tests/simulate/run/test_graph_from_rtl.py -k every_style
	PATH="$(NEWEST)/bin:$$PATH" $(PYTEST) -n auto tests/rtl/test_gauge.py tests/simulate/stimulus/test_ports.py tests/simulate/build/test_build.py \
		tests/simulate/run/test_graph_from_rtl.py tests/simulate/run/test_probes.py \
		tests/simulate/generated/test_hls.py tests/simulate/generated/test_finn.py \
		-k 'not yosys and not linkers_complaint and not cannot_be_opened and not same_bytes and (next_ or not generated)'

test-cocotb: all $(NEWEST)/tools | needs-run needs-test ## Sizing with a cocotb bench, under Icarus and the newest Verilator
	PATH="$(NEWEST)/tools:$$PATH" $(PYTEST) -n auto $(COCOTB_TESTS)

bench: all | needs-run needs-bench ## Measure speed and memory; ONLY='name...' picks from bench/bench_<name>.py
	@MAKEFLAGS= FLOWGAUGE="$(abspath $(BUILD))/flowgauge" $(PYTHON) bench/run.py "$$ONLY"

include $(wildcard tests/fuzz/part.mk)

# Linters

FOLDERS := $(wildcard analyzer sim rtl config docs/examples/generators tests bench .ci)
find_files = $(shell find $(FOLDERS) -type f \( $(1) \))
C_FILES := $(call find_files,-name '*.[ch]' -o -name '*.[ch]pp')
PYTHON_FILES := $(call find_files,-name '*.py')
PYTHON_SOURCE := $(filter-out tests/%,$(PYTHON_FILES))
TIDY_STAMPS := $(patsubst %,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

# The path analyser's budget for a function. Its own, 225000, takes several minutes longer.
TIDY_NODES ?= 30000
TIDY_FLAGS += -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES)

$(BUILD)/tidy/%.c.ok: %.c .clang-tidy $(filter %.h,$(C_FILES)) | needs-lint $(GENERATED)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(PROJECT_FLAGS) $(TIDY_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

# Each design with the gauge on its own, and as the harness builds it.
RTL_LINT := verilator --lint-only -Wall --timing -y rtl -y rtl/models rtl/fifo_gauge.sv
PACKETS := docs/examples/packets
COCOTB_EXAMPLE := docs/examples/cocotb
RTL_TOPS := $(filter-out rtl/fifo_gauge.sv,$(wildcard rtl/*.sv rtl/models/*.sv tests/designs/*.sv docs/examples/generators/*.sv tests/compatibility/*/*.sv bench/*.sv))

lint-rtl: | needs-run
	@for define in "" -DFLOWGAUGE; do \
		for top in looped residual; do \
			$(RTL_LINT) $$define -F rtl/examples/examples.f --top-module $$top || exit 1; \
		done; \
		for top in packets receiver sampler; do \
			$(RTL_LINT) $$define $(PACKETS)/rtl/packet_pkg.sv -y $(PACKETS)/rtl -y $(PACKETS)/crossing -y $(PACKETS)/sampler $$top.sv --top-module $$top || exit 1; \
		done; \
		for file in $(RTL_TOPS); do \
			$(RTL_LINT) $$define $$file -y tests/designs -y bench --top-module $$(basename $$file .sv) || exit 1; \
		done; \
	done
	@verilator --lint-only -Wall $(COCOTB_EXAMPLE)/rtl/*.sv
	@verilator --lint-only -Wall docs/examples/dma/rtl/*.sv $(PACKETS)/rtl/sync_fifo.sv
	@for file in bench/own_fifos/*.sv; do verilator --lint-only -Wall $$file $(PACKETS)/rtl/sync_fifo.sv || exit 1; done

lint: $(TIDY_STAMPS) lint-rtl | needs-lint ## Run every linter
	@clang-format --dry-run --Werror $(C_FILES)
	shellcheck $(call find_files,-name '*.sh' -o -path .ci/run)
	$(PYTHON) -m flake8 $(FOLDERS) $(COCOTB_EXAMPLE)
	$(if $(PYTHON_SOURCE),$(PYTHON) -m mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/mypy $(PYTHON_SOURCE))

format: | needs-lint ## Lay out the C sources as lint wants them
	@clang-format -i $(C_FILES)

clean: ## Remove build/, with every result in it
	rm -rf build
