# The log writer's library, what is made from the program's tables, installing, and the two archives.

PREFIX ?= /usr/local
# As with CONFIG, these reach the scripts through the environment, whatever is in them.
override PREFIX := $(value PREFIX)
override DESTDIR := $(value DESTDIR)
export PREFIX DESTDIR

INSTALL_SETTINGS = BUILD=$(BUILD) VERSION=$(VERSION) PYTHON=$(PYTHON)
WRITER_OBJECTS := $(patsubst %,$(BUILD)/objects/writer/%.o,fault writer $(patsubst sim/%.c,%,$(wildcard sim/fifo/*.c)))
PRODUCTS += $(BUILD)/lib/libflowgauge_writer.a $(BUILD)/include/flowgauge/writer.h \
	$(BUILD)/flowgauge.1 $(BUILD)/flowgauge.bash

$(BUILD)/objects/writer/%.o: sim/%.c $(wildcard sim/*.h sim/fifo/*.h) | needs-build
	@mkdir -p $(@D)
	@$(CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -fPIC -fno-lto \
		-fno-semantic-interposition -c $< -o $@

# One object, so that names without our prefix stay inside it and cannot clash with a user's.
$(BUILD)/lib/libflowgauge_writer.a: $(WRITER_OBJECTS)
	@mkdir -p $(@D)
	@$(LD) -r $^ -o $(<D)/whole.o
	@objcopy --wildcard --keep-global-symbol='flowgauge_*' $(<D)/whole.o
	@rm -f $@ && $(AR) rcs $@ $(<D)/whole.o

$(BUILD)/include/flowgauge/writer.h: sim/writer.h
	@install -D -m 644 $< $@

# The program's own tables of commands and options, with another main.
DESCRIBE_OBJECTS := $(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard analyzer/cli/describe/*.c))
-include $(DESCRIBE_OBJECTS:.o=.d)

$(BUILD)/describe: $(DESCRIBE_OBJECTS) $(filter-out %/cli/main.o,$(OBJECTS))
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(BUILD)/flowgauge.1 $(BUILD)/flowgauge.bash: $(BUILD)/%: analyzer/cli/describe/%.in $(BUILD)/describe
	@$(BUILD)/describe $< $(basename $(notdir $(wildcard config/*.ini))) >$@

.PHONY: reference install uninstall deb dist test-install test-fresh

reference: $(BUILD)/describe ## Rewrite the manual's pages of commands and keys from the program's tables
	@for page in commands.md keys.md; do \
		$< analyzer/cli/describe/$$page.in >$(BUILD)/$$page && cp $(BUILD)/$$page docs/reference/ || exit 1; \
	done

install: all ## Install under PREFIX (default: /usr/local), inside DESTDIR if that is set
	@$(INSTALL_SETTINGS) config/install/install.sh install

uninstall: ## Remove what `make install` put there
	@$(INSTALL_SETTINGS) config/install/install.sh uninstall

deb: all | needs-deb ## Build a Debian package in build/
	@$(INSTALL_SETTINGS) config/install/deb.sh

dist: ## Pack the sources into a tarball in build/
	@$(INSTALL_SETTINGS) config/install/dist.sh

test-install: all | needs-run needs-test needs-deb needs-install ## Install, package and link as users do
	$(PYTEST) -n auto --dist loadfile tests/install

test-fresh: dist | needs-fresh ## As root: the README's commands in a minimal Debian root
	@tests/install/fresh.sh $(BUILD)/flowgauge-$(VERSION).tar.gz
