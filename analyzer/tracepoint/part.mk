# The tracepoint library for users' programs: build/lib, build/include and build/python.
# flowgauge itself links the same sources, less the hooks of -finstrument-functions.

TRACEPOINT_SOURCES := $(wildcard analyzer/tracepoint/*.c)
TRACEPOINT_OBJECTS := $(TRACEPOINT_SOURCES:%.c=$(BUILD)/objects/pic/%.o)
SOURCES := $(filter-out analyzer/tracepoint/functions.c analyzer/tracepoint/symbol.c,$(SOURCES))
PRODUCTS += $(BUILD)/lib/libflowgauge_tracepoint.a $(BUILD)/lib/libflowgauge_tracepoint.so \
	$(BUILD)/include/flowgauge/tracepoint.h $(BUILD)/include/flowgauge/tracepoint.hpp \
	$(BUILD)/python/flowgauge_tracepoint/__init__.py

$(BUILD)/objects/pic/%.o: %.c $(wildcard analyzer/tracepoint/*.h) | needs-build
	@mkdir -p $(@D)
	@$(CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -c $< -o $@

$(BUILD)/lib/libflowgauge_tracepoint.a: $(TRACEPOINT_OBJECTS)
	@mkdir -p $(@D)
	@rm -f $@ && $(AR) rcs $@ $^

# nodelete: threads still call into it when they exit, even after dlclose.
$(BUILD)/lib/libflowgauge_tracepoint.so: $(TRACEPOINT_OBJECTS)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F) -Wl,-z,nodelete $^ -ljansson -pthread -o $@

$(BUILD)/include/flowgauge/%: analyzer/tracepoint/%
	@install -D -m 644 $< $@

# A package, because type checkers trust an installed module only if py.typed is beside it.
$(BUILD)/python/flowgauge_tracepoint/__init__.py: analyzer/tracepoint/flowgauge_tracepoint.py
	@install -D -m 644 $< $@ && touch $(@D)/py.typed
