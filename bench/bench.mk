# The benchmarks. docs/performance.md has their method and their figures.

BENCH_SOURCES := $(filter-out %_absent.c,$(wildcard bench/*.c)) \
	$(wildcard bench/$(if $(filter 1,$(CUDA)),*.cu,*_absent.c))

.PHONY: bench

bench: $(BUILD)/bench all ## time each path, and whole jobs; BENCH_FLAGS=gpu, cpu or job picks rows
	$(BUILD)/bench $(BENCH_FLAGS)
	$(PYTHON) bench/jobs.py $(BUILD)/fdtd $(BENCH_FLAGS)
	$(if $(filter 1,$(MPI)),MPIRUN='$(MPIRUN)' $(PYTHON) bench/ranks.py $(BUILD)/fdtd $(BENCH_FLAGS), \
		@echo 'The rows for ranks need MPI=1.')
	$(if $(BENCH_FLAGS),,$(PYTHON) bench/against_meep.py $(BUILD)/bench)
	$(if $(filter-out openems,$(BENCH_FLAGS)),,$(PYTHON) bench/against_openems.py $(BUILD)/fdtd)
	$(if $(filter-out gradient,$(BENCH_FLAGS)),,OMP_NUM_THREADS=1 PYTHONPATH=python:$$PYTHONPATH \
		FDTD_LIBRARY=$(BUILD)/libfdtd.so.0 $(PYTHON) bench/against_meep_adjoint.py)

$(BUILD)/bench: $(call objects,$(BENCH_SOURCES)) $(BUILD)/internal.a
	$(LINK) $^ $(LIBRARIES) -o $@
