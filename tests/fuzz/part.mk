# libFuzzer targets: tests/fuzz/fuzz_<name>.c, built with clang under ASan and UBSan.

FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_PROGRAMS := $(FUZZ_NAMES:%=$(BUILD)/fuzz_%)
# Clang's pointer-overflow check refuses NULL + 0, the end of an empty array. GCC's, in test-sanitized, stays.
FUZZ_FLAGS := -gline-tables-only $(SANITIZERS) -fsanitize=float-cast-overflow,fuzzer-no-link \
	-fno-sanitize=pointer-overflow -fno-sanitize-coverage=stack-depth \
	-fsanitize-coverage-ignorelist=tests/fuzz/uncounted.txt

.PHONY: fuzz fuzz-programs test-fuzz needs-fuzz

needs-fuzz: $(filter deps,$(GOALS))
	@config/packages.sh check fuzz

# An archive, so that each target holds, and counts the coverage of, only the code that it reaches.
$(BUILD)/program.a: $(filter-out %/cli/main.o,$(OBJECTS))
	@rm -f $@ && $(AR) rcs $@ $^

$(FUZZ_PROGRAMS): $(BUILD)/%: $(BUILD)/objects/tests/fuzz/%.o $(BUILD)/objects/tests/fuzz/fuzz.o $(BUILD)/program.a
	@$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer $^ $(LIBRARIES) -o $@

-include $(wildcard $(BUILD)/objects/tests/fuzz/*.d)

fuzz-programs: $(FUZZ_PROGRAMS)

fuzz: | needs-fuzz needs-test ## Fuzz the readers; ONLY='name...' picks from tests/fuzz/fuzz_<name>.c, for FUZZ_SECONDS=60 each
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 $(FUZZ_FLAGS)' fuzz-programs
	@$(PYTHON) tests/fuzz/run.py $(BUILD)/fuzz --seconds "$${FUZZ_SECONDS:-60}" --only "$$ONLY"

# Optimizing would take ten times as long as it saves in so short a run.
test-fuzz: | needs-fuzz needs-test ## A short run of each fuzz target, the same every time
	@$(MAKE) BUILD=$(BUILD)/fuzz-short CC=clang CFLAGS='-O0 $(FUZZ_FLAGS)' fuzz-programs
	@$(PYTHON) tests/fuzz/run.py $(BUILD)/fuzz-short
