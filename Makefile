# `make help` lists the targets and the options.

ifneq ($(filter deps,$(MAKECMDGOALS)),)
# The other goals get a make of their own, which finds the compilers and libraries installed.
GOALS := $(filter-out deps,$(MAKECMDGOALS))
NEEDS_TESTS := $(if $(GOALS),$(filter-out all run install deb clean,$(GOALS)),yes)
.PHONY: $(MAKECMDGOALS) other-goals

deps: ## install the system packages (Debian, Ubuntu); before all, run or install, not the tests'
	@TESTS=$(if $(NEEDS_TESTS),1) .ci/deps

other-goals: deps
	@$(MAKE) --no-print-directory $(GOALS)

$(GOALS): other-goals
	@:
else

BUILD ?= build
SCENARIO ?= configs/wave.ini
CFLAGS ?= -O2 -g
MPICC ?= mpicc
MPIRUN ?= mpirun
JOBS ?= $(shell nproc)
MAKEFLAGS += --no-builtin-rules -j$(JOBS)

PACKAGES := zlib cairo freetype2 jansson lapacke libpng muparser yaml-0.1 arpack superlu assimp \
	$(if $(filter 0,$(SDL)),,sdl2 x11)
package_flags = $(shell pkg-config --silence-errors $(1) $(PACKAGES))
# Open MPI, MPICH and those derived from them all answer to -show.
MPI_FLAGS = $(or $(shell $(MPICC) -show),$(error MPI needs $(MPICC); run `make deps MPI=1`))
MPI_LIBRARIES = $(filter -L% -l% -Wl%,$(MPI_FLAGS))
DEFINES := $(if $(filter double,$(PRECISION)),-DDOUBLE_PRECISION)
INCLUDES = $(DEFINES) -Isrc -Ikernels -I$(BUILD)/generated -isystem /usr/include/iniparser \
	$(patsubst -I%,-isystem %,$(call package_flags,--cflags hdf5))
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wundef -Wvla
C_WARNINGS := $(WARNINGS) -Wpedantic -Wstrict-prototypes -Wmissing-prototypes
STRICT := $(if $(filter 1,$(WERROR)),-Werror)
SANITIZERS := $(if $(filter 1,$(SANITIZE)),-fsanitize=address -fsanitize=undefined \
	-fno-sanitize-recover=all -fno-omit-frame-pointer)
# Contraction would round differently from one device to the next. At -O1, GCC 12 takes some of its
# own loops for reads through NULL, and drops the calls in them.
LANGUAGE := -std=c17 -D_GNU_SOURCE -fopenmp -ffp-contract=off -fno-math-errno \
	-fno-delete-null-pointer-checks
# One set of objects serves the program and the shared library.
RELOCATABLE := -fPIC -fno-semantic-interposition
COMPILE = $(CC) $(LANGUAGE) $(RELOCATABLE) $(C_WARNINGS) $(STRICT) $(SANITIZERS) $(INCLUDES) \
	$(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -fopenmp $(SANITIZERS) $(LDFLAGS) -Wl,--as-needed
# Debian's shared HDF5 would load some thirty network libraries at every start.
HDF5_LIBRARIES ?= $(shell pkg-config --silence-errors --libs-only-L hdf5) -l:libhdf5.a -lsz -lcurl -lcrypto
LIBRARIES = $(HDF5_LIBRARIES) $(call package_flags,--libs) -liniparser -lunistring $(CUDA_LIBRARIES) -lm -pthread

objects = $(patsubst %,$(BUILD)/objects/%.o,$(1))
# Linked before the library, it takes the place of cluster_alone.c.
CLUSTER_SOURCE := $(if $(filter 1,$(MPI)),src/parts/cluster_mpi.c)
# These likewise take the place of absent.c.
VIEWER_SOURCES := $(if $(filter 0,$(SDL)),,$(filter-out %/absent.c,$(wildcard src/viewer/*.c)))
PROGRAM_SOURCES := $(wildcard src/cli/*.c) $(VIEWER_SOURCES)
LIBRARY_SOURCES := $(filter-out src/cli/% src/viewer/% %_mpi.c,$(wildcard src/*/*.c)) \
	src/viewer/absent.c $(wildcard kernels/plan/*.c kernels/cpu/*.c)

.PHONY: all run help clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/fdtd ## build build/fdtd and the libraries

include kernels/cuda/cuda.mk

run: $(BUILD)/fdtd ## build, then run SCENARIO (configs/wave.ini)
	$(BUILD)/fdtd $(SCENARIO)

$(BUILD)/fdtd: $(call objects,$(PROGRAM_SOURCES) $(CLUSTER_SOURCE)) $(BUILD)/internal.a \
		$(BUILD)/parts
	@echo "  link  $@"
	@$(LINK) $(filter %.o %.a,$^) $(LIBRARIES) $(if $(filter 1,$(MPI)),$(MPI_LIBRARIES)) -o $@

# The MPI build under another name, so that tests can compare the two.
$(BUILD)/fdtd-mpi: $(call objects,$(PROGRAM_SOURCES) src/parts/cluster_mpi.c) $(BUILD)/internal.a
	@echo "  link  $@"
	@$(LINK) $^ $(LIBRARIES) $(MPI_LIBRARIES) -o $@

$(call objects,src/parts/cluster_mpi.c) tidy/src/parts/cluster_mpi.c: \
	INCLUDES += $(patsubst -I%,-isystem %,$(filter -I%,$(MPI_FLAGS)))
$(call objects,src/parts/cluster_mpi.c): $(BUILD)/mpi-flags

# GCC vectorises a choice between two floats only if their comparison cannot trap.
$(call objects,kernels/cpu/perspective.c): COMPILE += -fno-trapping-math

# Writes a file only if its text changes, so that what depends on it is rebuilt just then.
remember = @mkdir -p $(@D); echo '$(1)' | cmp -s - $@ || echo '$(1)' > $@

$(BUILD)/mpi-flags: FORCE
	$(call remember,$(MPI_FLAGS))

# A change of MPI or SDL needs only a new link.
$(BUILD)/parts: FORCE
	$(call remember,$(CLUSTER_SOURCE) $(VIEWER_SOURCES))

# The library with all its names, for the program and the tests.
$(BUILD)/internal.a: $(call objects,$(LIBRARY_SOURCES) $(CUDA_SOURCES))
	@$(RM) $@
	@$(AR) rcs $@ $^

$(BUILD)/objects/%.c.o: %.c $(BUILD)/options
	@mkdir -p $(@D)
	@echo "  cc    $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

OPTIONS := $(CC) $(LANGUAGE) $(RELOCATABLE) $(CFLAGS) $(CPPFLAGS) $(STRICT) $(SANITIZERS) \
	$(DEFINES) $(CUDA) $(CUDA_ARCHS) $(CUDA_FOLDERS)
$(BUILD)/options: FORCE
	$(call remember,$(OPTIONS))

clean: ## remove what was built
	$(RM) -r $(BUILD)

help: ## show this list
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 12
	@echo 'Options: PRECISION=double, MPI=1, SDL=0, CUDA=0, CUDA_ARCHS="86 90",'
	@echo '         SANITIZE=1, WERROR=1, JOBS=4, BUILD=folder'

-include $(wildcard assets/*.mk packaging/*.mk python/*.mk tests/*.mk bench/*.mk)
-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)
endif
