# What is written from the key table, which tests compare with the tree, and fuzzing of the readers.

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 600
FUZZ_SOURCES := $(wildcard tests/fuzz/*.c) $(wildcard src/scenario/*.c) \
	$(addprefix src/core/,components.c format.c list.c pool.c report.c)

.PHONY: reference fuzz

WRITERS := $(addprefix $(BUILD)/tests/write-,reference sections)

test-programs: $(WRITERS)

reference: $(WRITERS) ## write docs/reference.md and Python's sections.py from the key table
	$(BUILD)/tests/write-reference > docs/reference.md
	$(BUILD)/tests/write-sections > python/libfdtd/sections.py

$(BUILD)/tests/write-%: $(call objects,tests/reference/write_%.c) $(BUILD)/internal.a
	@mkdir -p $(@D)
	@echo "  link  $@"
	@$(LINK) $^ $(LIBRARIES) -o $@

fuzz: $(BUILD)/fuzz/readers ## fuzz the readers of scenarios and their files for FUZZ_SECONDS (needs clang)
	@mkdir -p $(BUILD)/fuzz/corpus
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=2048 -timeout=10 -artifact_prefix=$(BUILD)/fuzz/ \
		$(BUILD)/fuzz/corpus tests/fuzz/seeds tests/data/layouts

$(BUILD)/fuzz/readers: $(FUZZ_SOURCES) $(wildcard src/scenario/*.h) $(GENERATED)
	@mkdir -p $(@D)
	@echo "  link  $@"
	@$(FUZZ_CC) -std=c17 -D_GNU_SOURCE -O1 -g -fsanitize=fuzzer,address,undefined \
		-fno-sanitize-recover=all $(INCLUDES) $(FUZZ_SOURCES) -Wl,--as-needed \
		$(call package_flags,--libs hdf5) -liniparser -lunistring -lm -o $@
