.PHONY: samples

samples: $(BUILD)/fdtd ## write the stored results.h5 and checkpoint.h5 of the tests anew
	$(BUILD)/fdtd tests/samples/sample.ini --headless --device cpu --output $(BUILD)/samples
	cp $(BUILD)/samples/results.h5 $(BUILD)/samples/checkpoint.h5 tests/samples/
