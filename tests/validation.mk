# The errors against exact answers that docs/validation.md lists.

.PHONY: validate validate-bars validate-meep

validate: $(BUILD)/fdtd ## check the errors of the validation CASES (all)
	@PYTHONPATH=tests $(PYTHON) -m validation $(BUILD)/fdtd $(CASES)

validate-bars: $(BUILD)/fdtd ## check the error bars of --extrapolate and --converge on random scenes
	@PYTHONPATH=tests $(PYTHON) -m validation.calibrate $(BUILD)/fdtd $(BARS_FLAGS)

validate-meep: ## print Meep's errors on four of them (needs python3-meep)
	@PYTHONPATH=tests $(PYTHON) -m validation.with_meep $(MEEP_FLAGS)
