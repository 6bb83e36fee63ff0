.PHONY: samples

# Those in tests/samples are never replaced. A new format version gets a folder of its own there.
samples: $(BUILD)/fdtd ## write a results.h5 and both kinds of checkpoint into build/samples
	$(BUILD)/fdtd tests/samples/sample.ini --headless --device cpu --output $(BUILD)/samples/run
	$(BUILD)/fdtd tests/samples/solid.ini --headless --device cpu --set run.release=1 \
		--set run.steps=360 --output $(BUILD)/samples/solid
	$(BUILD)/fdtd tests/samples/sweep.ini --converge --device cpu --set run.release=1 \
		--set run.checkpoint=1h --set 'sweep.values=10, 15 mm' --output $(BUILD)/samples/sweep
