# Builds the scenarios of configs/, and the files that they read, into the program.

EXAMPLE_FILES := $(sort $(wildcard $(addprefix configs/*.,ini png csv gds stl npy)))
GENERATED += $(BUILD)/generated/examples.inc

# The folder itself changes when a file is removed.
$(BUILD)/generated/examples.inc: $(EXAMPLE_FILES) configs
	@mkdir -p $(@D)
	@for file in $(EXAMPLE_FILES); do \
		echo "{\"$${file#*/}\", $$(wc -c < $$file), (const char[]){"; \
		od -An -v -to1 $$file | sed "s/[0-7]\{3\}/'\\\\&',/g"; \
		echo "0}},"; \
	done > $@

$(call objects,src/cli/examples.c): $(BUILD)/generated/examples.inc
