# The test programs, and the targets that run them. docs/testing.md describes the suites.

# Debian's own Python is the one that sees the packages of `make deps`.
PYTHON ?= /usr/bin/python3
PYTEST = FDTD=$(BUILD)/fdtd MPIRUN='$(MPIRUN)' $(PYTHON) -m pytest tests $(PYTEST_FLAGS)

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))
# Sanitizers keep loops from being vectorised, so the program gets the dense ones without them. The
# conformance suite has its own copies, which are checked.
DENSE_LOOPS := $(if $(SANITIZERS),$(addprefix kernels/cpu/,loops.c loops_avx2.c \
	loops_avx512.c energy.c))
CONFORMANCE_OBJECTS := $(call objects,$(wildcard tests/conformance/*.c) $(DENSE_LOOPS:%=checked/%) \
	$(filter-out $(DENSE_LOOPS),$(filter kernels/%,$(LIBRARY_SOURCES)))) $(BUILD)/internal.a
EMULATED_SOURCES := $(wildcard kernels/cuda/*.cu tests/simt/*.cpp)
EMULATED_OBJECTS := $(patsubst %,$(BUILD)/objects/emulated/%.o,$(EMULATED_SOURCES))
EMULATED_LANGUAGE := -x c++ -std=c++17 -ffp-contract=off -fno-math-errno -Itests/simt
# The unrolled kernels take minutes to compile with full debug information, or with sanitizers at -O2
# or inlined into one function.
EMULATED_EFFORT := -g1 $(if $(SANITIZERS),-O1 -fno-sanitize-address-use-after-scope \
	-fno-inline-functions-called-once)

BACK_ENDS ?= cpu emulated-cuda gpu

.PHONY: test test-mpi test-conformance test-gpu test-programs

test: test-programs ## run all tests that need no GPU
	$(PYTEST)

test-mpi: test-programs $(BUILD)/fdtd-mpi ## the same, with jobs under mpirun too
	$(PYTEST)

test-conformance: $(addprefix $(BUILD)/tests/conformance-,$(filter-out gpu,$(BACK_ENDS))) ## test the kernels alone
	FDTD=$(BUILD)/fdtd $(PYTHON) -m pytest tests/test_cmocka.py -k conformance $(PYTEST_FLAGS)

test-gpu: $(BUILD)/fdtd $(BUILD)/tests/conformance-gpu $(if $(filter 1,$(MPI)),$(BUILD)/fdtd-mpi) ## run the tests that need a GPU
	$(PYTEST) -m gpu

test-programs: all $(UNIT_TESTS) $(addprefix $(BUILD)/tests/conformance-,$(BACK_ENDS))

$(BUILD)/objects/tests/%: INCLUDES += -Itests

$(BUILD)/tests/test_%: $(call objects,tests/unit/test_%.c) $(BUILD)/internal.a
	@mkdir -p $(@D)
	@echo "  link  $@"
	@$(LINK) $^ $(LIBRARIES) -lcmocka -o $@

$(BUILD)/tests/conformance-cpu: $(call objects,kernels/cuda/absent.c)
$(BUILD)/tests/conformance-emulated-cuda: $(EMULATED_OBJECTS)
$(BUILD)/tests/conformance-gpu: $(call objects,$(CUDA_SOURCES))
$(BUILD)/tests/conformance-%: $(call objects,tests/conformance/subjects/%.c) $(CONFORMANCE_OBJECTS)
	@mkdir -p $(@D)
	@echo "  link  $@"
	@$(LINK) $(filter %.o,$^) $(filter %.a,$^) $(LIBRARIES) -lcmocka -lstdc++ -o $@

$(call objects,$(DENSE_LOOPS)): private COMPILE += -fno-sanitize=all -O2

$(BUILD)/objects/checked/%.o: % $(BUILD)/options
	@mkdir -p $(@D)
	@$(COMPILE) -MMD -MP -c $< -o $@

$(BUILD)/objects/emulated/%.o: % $(BUILD)/options
	@mkdir -p $(@D)
	@echo "  c++   $<"
	@$(CXX) $(EMULATED_LANGUAGE) $(WARNINGS) -Wno-unknown-pragmas $(STRICT) $(SANITIZERS) \
		$(DEFINES) -Isrc -Ikernels $(CPPFLAGS) $(CFLAGS) $(EMULATED_EFFORT) -MMD -MP -c $< -o $@
