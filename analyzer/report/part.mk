# The tests' way to hand the writers any report. The objects are named once all parts are read.
.SECONDEXPANSION:
$(BUILD)/report_from_json: $(BUILD)/objects/tests/report/report_from_json.o $$(LIBRARY_OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

test test-integration: $(BUILD)/report_from_json
-include $(BUILD)/objects/tests/report/report_from_json.d
