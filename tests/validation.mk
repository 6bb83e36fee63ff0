# The errors against exact answers that docs/validation.md lists.

.PHONY: validate validate-meep

validate: $(BUILD)/fdtd ## check the errors of the validation CASES (all)
	@PYTHONPATH=tests $(PYTHON) -m validation $(BUILD)/fdtd $(CASES)

validate-meep: ## print Meep's errors on four of them (needs python3-meep)
	@PYTHONPATH=tests $(PYTHON) -m validation.with_meep $(MEEP_FLAGS)
