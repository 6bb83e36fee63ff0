# The test programs, and the targets that run them. docs/testing.md describes the suites.

# Debian's own Python is the one that sees the packages of `make deps`.
PYTHON ?= /usr/bin/python3
PYTEST = FDTD=$(BUILD)/fdtd $(PYTHON) -m pytest tests $(PYTEST_FLAGS)

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))
CONFORMANCE_OBJECTS := $(call objects,$(wildcard tests/conformance/*.c))
EMULATED_SOURCES := $(wildcard kernels/cuda/*.cu tests/simt/*.cpp)
EMULATED_OBJECTS := $(patsubst %,$(BUILD)/objects/emulated/%.o,$(EMULATED_SOURCES))
EMULATED_LANGUAGE := -x c++ -std=c++17 -ffp-contract=off -fno-math-errno -Itests/simt
# With sanitizers, optimising the tile kernel in full would take minutes.
EMULATED_EFFORT := $(if $(SANITIZERS),-O1 -g1)

.PHONY: test test-gpu test-programs

test: test-programs ## run all tests that need no GPU
	$(PYTEST)

test-gpu: $(BUILD)/fdtd $(BUILD)/tests/conformance-gpu ## run the tests that need a GPU
	$(PYTEST) -m gpu

test-programs: all $(UNIT_TESTS) \
	$(addprefix $(BUILD)/tests/conformance-,cpu emulated-cuda gpu)

$(BUILD)/objects/tests/%: INCLUDES += -Itests

$(BUILD)/tests/test_%: $(call objects,tests/unit/test_%.c) $(BUILD)/internal.a
	@mkdir -p $(@D)
	@echo "  link  $@"
	@$(LINK) $^ $(LIBRARIES) -lcmocka -o $@

# The emulated objects come before the library, so their cuda_backend is the one that is linked.
$(BUILD)/tests/conformance-emulated-cuda: $(EMULATED_OBJECTS)
$(BUILD)/tests/conformance-%: $(call objects,tests/conformance/subjects/%.c) \
		$(CONFORMANCE_OBJECTS) $(BUILD)/internal.a
	@mkdir -p $(@D)
	@echo "  link  $@"
	@$(LINK) $(filter %.o,$^) $(BUILD)/internal.a $(LIBRARIES) -lcmocka -lstdc++ -o $@

$(BUILD)/objects/emulated/%.o: % $(BUILD)/options
	@mkdir -p $(@D)
	@echo "  c++   $<"
	@$(CXX) $(EMULATED_LANGUAGE) $(WARNINGS) -Wno-unknown-pragmas $(STRICT) $(SANITIZERS) \
		$(DEFINES) -Isrc -Ikernels $(CPPFLAGS) $(CFLAGS) $(EMULATED_EFFORT) -MMD -MP -c $< -o $@
