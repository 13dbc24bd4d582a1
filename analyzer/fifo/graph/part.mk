LIBRARIES += -lprotobuf-c
GENERATED += $(BUILD)/generated/onnx.pb-c.h
EXTRA_OBJECTS += $(BUILD)/objects/onnx.pb-c.o

$(BUILD)/generated/%.pb-c.h $(BUILD)/generated/%.pb-c.c: analyzer/fifo/graph/%.proto | needs-build
	@mkdir -p $(@D)
	@protoc-c --proto_path=$(<D) --c_out=$(@D) $<

$(BUILD)/objects/onnx.pb-c.o: $(BUILD)/generated/onnx.pb-c.c
	@mkdir -p $(@D)
	@$(CC) $(CPPFLAGS) $(CFLAGS) -c $< -o $@
