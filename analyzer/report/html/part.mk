# The page's style and script, each joined in this order into one C array.
PAGE_STYLE := $(patsubst %,analyzer/report/html/page/%.css,theme page tables charts)
PAGE_SCRIPT := $(patsubst %,analyzer/report/html/page/%.js,dom scale selection filter tables \
	card readings line_plot lines bars heat_map graph timeline_view timeline figures dock main)
GENERATED += $(BUILD)/generated/page_assets.h

embed = echo 'static const unsigned char $(1)[] = {' && od -An -v -tu1 $($(1)) | \
	sed 's/[0-9][0-9]*/&,/g' && echo '0};'

$(BUILD)/generated/page_assets.h: $(PAGE_STYLE) $(PAGE_SCRIPT) analyzer/report/html/part.mk
	@mkdir -p $(@D)
	@{ $(call embed,PAGE_STYLE) && $(call embed,PAGE_SCRIPT); } >$@

# The tests' way to hand the writers any report. The objects are named once all parts are read.
.SECONDEXPANSION:
$(BUILD)/report_from_json: $(BUILD)/objects/tests/report/report_from_json.o $$(LIBRARY_OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

test test-integration: $(BUILD)/report_from_json
-include $(BUILD)/objects/tests/report/report_from_json.d
