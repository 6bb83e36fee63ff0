# Format, static analysis and the direction of includes.

CODE_PATTERNS := %.c %.h %.cu %.cuh %.cpp %.py
FILES ?= $(sort $(filter $(CODE_PATTERNS),$(shell find $(wildcard src kernels tests bench examples python packaging) -type f)))
C_FILES := $(filter-out %.py,$(filter $(CODE_PATTERNS),$(FILES)))
PYTHON_FILES := $(filter %.py,$(FILES))
# Headers are analysed with the files that include them, and CUDA through the emulator's headers.
TIDY_C := $(addprefix tidy/,$(filter %.c,$(FILES)))
TIDY_CXX := $(addprefix tidy/,$(filter %.cu %.cpp,$(FILES)))
# How far the analyser follows the paths through a function. Its own 225000 takes ten times as long.
TIDY_NODES ?= 15000

# Debian has no ruff. Its layout differs between versions, so one is named.
RUFF := $(BUILD)/ruff-0.17.8/bin/ruff
export RUFF_NO_CACHE := true

.PHONY: lint format check-syntax check-format check-includes check-python tidy $(TIDY_C) $(TIDY_CXX)

lint: check-format check-includes check-python tidy ## check format, includes and static analysis

format: $(if $(PYTHON_FILES),$(RUFF)) ## format FILES (all code)
	@$(if $(C_FILES),clang-format -i $(C_FILES))
	@$(if $(PYTHON_FILES),$(RUFF) check --quiet --select I --fix $(PYTHON_FILES))
	@$(if $(PYTHON_FILES),$(RUFF) format --quiet $(PYTHON_FILES))

check-format:
	@$(if $(C_FILES),clang-format --dry-run -Werror $(C_FILES))

check-python: $(RUFF)
	@$(RUFF) check --quiet
	@$(RUFF) format --quiet --diff
	@$(PYTHON) -m mypy --strict --ignore-missing-imports --no-error-summary \
		--cache-dir $(BUILD)/mypy examples bench python/libfdtd python/*.py packaging/*.py

$(BUILD)/ruff-%/bin/ruff:
	@$(PYTHON) -m venv $(BUILD)/ruff-$*
	@$(BUILD)/ruff-$*/bin/pip install --quiet ruff==$*

# The compiler's warnings about the program's own sources, which the conformance suite leaves out.
check-syntax: | $(GENERATED)
	@echo $(PROGRAM_SOURCES) | xargs -n 8 -P $(JOBS) $(COMPILE) -fsyntax-only

check-includes:
	@$(PYTHON) tests/check_includes.py

tidy: $(TIDY_C) $(TIDY_CXX) ## run clang-tidy on FILES (all code)

$(TIDY_C): TIDY_LANGUAGE = $(LANGUAGE)
$(TIDY_CXX): TIDY_LANGUAGE = $(EMULATED_LANGUAGE)
$(TIDY_C) $(TIDY_CXX): tidy/%: | $(GENERATED)
	@echo "  tidy  $*"
	@clang-tidy --quiet $* -- $(TIDY_LANGUAGE) $(INCLUDES) -Itests -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES)
