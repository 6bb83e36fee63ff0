# The CUDA back end, or a stand-in that says why there is none.

ifneq ($(CUDA),0)
override NVCC := $(shell kernels/cuda/find-nvcc $(BUILD)/nvcc-tried '$(NVCC)')
CUDA ?= $(if $(NVCC),1,0)
endif

ifeq ($(CUDA),1)
$(if $(NVCC),,$(error CUDA=1 needs an nvcc that works; name one with NVCC=))
# Machine code for each of these, and PTX of the first for any other GPU. Each takes minutes to
# compile, so by default they are this machine's own, or else the oldest and the one tuned for.
KNOWN_ARCHS = $(filter-out 3% 5% 6% 70 72,$(subst sm_,,$(shell $(NVCC) --list-gpu-code)))
OWN_ARCHS = $(subst .,,$(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null))
CUDA_ARCHS ?= $(or $(filter $(OWN_ARCHS),$(KNOWN_ARCHS)),$(filter 75 90,$(KNOWN_ARCHS)))
CUDA_ARCHS := $(CUDA_ARCHS)
CUDA_SOURCES := $(wildcard kernels/cuda/*.cu)
# nvcc may be a wrapper, so it is asked where its libraries are. Some toolkits say lib64 for lib.
CUDA_PLAN := $(subst ",,$(shell $(NVCC) --dryrun -x cu /dev/null 2>&1 | grep ' LIBRARIES='))
CUDA_FOLDERS := $(patsubst -L%,%,$(filter-out %/stubs,$(filter -L%,$(CUDA_PLAN))))
CUDA_FOLDERS := $(sort $(realpath $(CUDA_FOLDERS) $(CUDA_FOLDERS:%64=%)))
# The static runtime lets the program start on a machine with no driver.
CUDA_LIBRARIES := $(CUDA_FOLDERS:%=-L%) -lcudart_static -lstdc++ -ldl -lrt
# No contraction, and denormals flushed, as on the CPU. libfdtd could not hide "unique" symbols.
COMPILE_CUDA = $(NVCC) -std=c++17 -O3 -fmad=false -ftz=true $(DEFINES) -Isrc -Ikernels \
	$(foreach arch,$(CUDA_ARCHS),-gencode arch=compute_$(arch),code=sm_$(arch)) \
	-gencode arch=compute_$(firstword $(CUDA_ARCHS)),code=compute_$(firstword $(CUDA_ARCHS)) \
	-Xcompiler -Wall,-Wextra,-ffp-contract=off,-fPIC,-fno-gnu-unique \
	$(if $(STRICT),-Werror all-warnings)

$(BUILD)/objects/%.cu.o: %.cu $(BUILD)/options
	@mkdir -p $(@D)
	@echo "  nvcc  $<"
	@$(COMPILE_CUDA) -MMD -MP -c $< -o $@
else
CUDA_SOURCES := kernels/cuda/absent.c
endif
