# Format, static analysis and the direction of includes.

CODE_PATTERNS := %.c %.h %.cu %.cuh %.cpp
FILES ?= $(sort $(filter $(CODE_PATTERNS),$(shell find $(wildcard src kernels tests bench examples) -type f)))
# Headers are analysed with the files that include them, and CUDA through the emulator's headers.
TIDY_C := $(addprefix tidy/,$(filter %.c,$(FILES)))
TIDY_CXX := $(addprefix tidy/,$(filter %.cu %.cpp,$(FILES)))
# How far the analyser follows the paths through a function. Its own 225000 takes ten times as long.
TIDY_NODES ?= 15000

.PHONY: lint format check-syntax check-format check-includes tidy $(TIDY_C) $(TIDY_CXX)

lint: check-format check-includes tidy ## check format, includes and static analysis

format: ## format FILES (all code)
	@clang-format -i $(FILES)

check-format:
	@clang-format --dry-run -Werror $(FILES)

# The compiler's warnings about the program, for options whose whole build would take too long.
check-syntax: | $(GENERATED)
	@echo $(LIBRARY_SOURCES) $(PROGRAM_SOURCES) | xargs -n 8 -P $(JOBS) $(COMPILE) -fsyntax-only

check-includes:
	@$(PYTHON) tests/check_includes.py

tidy: $(TIDY_C) $(TIDY_CXX) ## run clang-tidy on FILES (all code)

$(TIDY_C): TIDY_LANGUAGE = $(LANGUAGE)
$(TIDY_CXX): TIDY_LANGUAGE = $(EMULATED_LANGUAGE)
$(TIDY_C) $(TIDY_CXX): tidy/%: | $(GENERATED)
	@echo "  tidy  $*"
	@clang-tidy --quiet $* -- $(TIDY_LANGUAGE) $(INCLUDES) -Itests -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES)
