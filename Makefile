# `make help` lists the targets and the options.

BUILD ?= build
SCENARIO ?= configs/wave.ini
CFLAGS ?= -O2 -g
NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc))
CUDA ?= $(if $(NVCC),1,0)
JOBS ?= $(shell nproc)
MAKEFLAGS += --no-builtin-rules -j$(JOBS)

PACKAGES := zlib cairo jansson lapacke libpng muparser sdl2
package_flags = $(shell pkg-config --silence-errors $(1) $(PACKAGES))
DEFINES := $(if $(filter double,$(PRECISION)),-DDOUBLE_PRECISION)
INCLUDES = $(DEFINES) -Isrc -Ikernels -I$(BUILD)/generated -isystem /usr/include/iniparser \
	$(patsubst -I%,-isystem %,$(call package_flags,--cflags hdf5))
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wundef -Wvla
C_WARNINGS := $(WARNINGS) -Wpedantic -Wstrict-prototypes -Wmissing-prototypes
STRICT := $(if $(filter 1,$(WERROR)),-Werror)
SANITIZERS := $(if $(filter 1,$(SANITIZE)),-fsanitize=address -fsanitize=undefined \
	-fno-sanitize-recover=all -fno-omit-frame-pointer)
# Contraction would round differently from one device to the next.
LANGUAGE := -std=c17 -D_GNU_SOURCE -fopenmp -ffp-contract=off -fno-math-errno
# One set of objects serves the program and the shared library.
RELOCATABLE := -fPIC -fno-semantic-interposition
COMPILE = $(CC) $(LANGUAGE) $(RELOCATABLE) $(C_WARNINGS) $(STRICT) $(SANITIZERS) $(INCLUDES) \
	$(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -fopenmp $(SANITIZERS) $(LDFLAGS) -Wl,--as-needed
# Debian's shared HDF5 would load some thirty network libraries at every start.
HDF5_LIBRARIES ?= $(shell pkg-config --silence-errors --libs-only-L hdf5) -l:libhdf5.a -lsz -lcurl -lcrypto
LIBRARIES = $(HDF5_LIBRARIES) $(call package_flags,--libs) -liniparser -lunistring $(CUDA_LIBRARIES) -lm -pthread

objects = $(patsubst %,$(BUILD)/objects/%.o,$(1))
PROGRAM_SOURCES := $(wildcard src/cli/*.c src/viewer/*.c)
LIBRARY_SOURCES := $(filter-out $(PROGRAM_SOURCES),$(wildcard src/*/*.c)) \
	$(wildcard kernels/common/*.c kernels/cpu/*.c)

.PHONY: all deps run help clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/fdtd ## build build/fdtd

include kernels/cuda/cuda.mk

deps: ## install the system packages (Debian, Ubuntu)
	@NVCC='$(NVCC)' .ci/deps

run: $(BUILD)/fdtd ## build, then run SCENARIO (configs/wave.ini)
	$(BUILD)/fdtd $(SCENARIO)

$(BUILD)/fdtd: $(call objects,$(PROGRAM_SOURCES)) $(BUILD)/libfdtd.a
	$(LINK) $^ $(LIBRARIES) -o $@

$(BUILD)/libfdtd.a: $(call objects,$(LIBRARY_SOURCES) $(CUDA_SOURCES))
	$(RM) $@
	$(AR) rcs $@ $^

$(BUILD)/objects/%.c.o: %.c $(BUILD)/options
	@mkdir -p $(@D)
	@echo "  cc    $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

# Rewritten when an option changes, so that everything is rebuilt then. All compiling waits
# for this file, and so, in `make deps run`, for the packages.
OPTIONS := $(CC) $(RELOCATABLE) $(CFLAGS) $(CPPFLAGS) $(STRICT) $(SANITIZERS) $(DEFINES) $(CUDA) \
	$(CUDA_ARCHS)
$(BUILD)/options: FORCE | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@echo '$(OPTIONS)' | cmp -s - $@ || echo '$(OPTIONS)' > $@

clean: ## remove what was built
	$(RM) -r $(BUILD)

help: ## show this list
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 12
	@echo 'Options: PRECISION=double, CUDA=0, CUDA_ARCHS="86 90", SANITIZE=1, WERROR=1, JOBS=4, BUILD=folder'

-include $(wildcard assets/*.mk tests/*.mk bench/*.mk)
-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)
