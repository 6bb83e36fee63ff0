# The benchmarks. docs/performance.md has their method and their figures.

BENCH_SOURCES := $(filter-out %_absent.c,$(wildcard bench/*.c)) \
	$(wildcard bench/$(if $(filter 1,$(CUDA)),*.cu,*_absent.c))

.PHONY: bench

bench: $(BUILD)/bench $(BUILD)/fdtd ## time each path, and whole jobs; BENCH_FLAGS=gpu, cpu or job picks rows
	$(BUILD)/bench $(BENCH_FLAGS)
	$(PYTHON) bench/jobs.py $(BUILD)/fdtd $(BENCH_FLAGS)
	$(if $(filter 1,$(MPI)),MPIRUN='$(MPIRUN)' $(PYTHON) bench/ranks.py $(BUILD)/fdtd $(BENCH_FLAGS), \
		@echo 'The rows for ranks need MPI=1.')
	$(if $(BENCH_FLAGS),,$(PYTHON) bench/against_meep.py $(BUILD)/bench)
	$(if $(filter-out openems,$(BENCH_FLAGS)),,$(PYTHON) bench/against_openems.py $(BUILD)/fdtd)

$(BUILD)/bench: $(call objects,$(BENCH_SOURCES)) $(BUILD)/internal.a
	$(LINK) $^ $(LIBRARIES) -o $@
