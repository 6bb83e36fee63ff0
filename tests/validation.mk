# The errors against exact answers that docs/validation.md lists.

.PHONY: validate validate-bars validate-stability validate-meep validate-periodic validate-photonics
.PHONY: validate-radio

validate: $(BUILD)/fdtd $(if $(CASES),,validate-radio) ## check the errors of the validation CASES (all, and validate-radio)
	@PYTHONPATH=tests $(PYTHON) -m validation $(BUILD)/fdtd $(CASES)

validate-bars: $(BUILD)/fdtd ## check the error bars of --extrapolate and --converge on random scenes
	@PYTHONPATH=tests $(PYTHON) -m validation.calibrate $(BUILD)/fdtd $(BARS_FLAGS)

# The first seed, the number of scenes in 2-D and again in 3-D, and the steps of each.
STABILITY_FLAGS ?= 1 12 1000000
validate-stability: $(BUILD)/tests/test_stability ## check that random closed scenes hold their energy
	@$< $(STABILITY_FLAGS)

validate-meep: $(BUILD)/fdtd ## compare errors and times with Meep's (needs python3-meep, python3-matplotlib)
	@OMP_NUM_THREADS=1 PYTHONPATH=tests $(PYTHON) -m validation.with_meep $(BUILD)/fdtd \
		--plot assets/convergence.png $(MEEP_FLAGS)

validate-periodic: $(BUILD)/fdtd ## check the periodic examples against MPB, RCWA and Meep (needs python3-meep)
	@OMP_NUM_THREADS=1 PYTHONPATH=tests $(PYTHON) -m validation.periodic $(BUILD)/fdtd

validate-photonics: $(BUILD)/fdtd ## check modes and ports against MPB, Meep and scikit-rf (needs python3-meep, -gdspy, -scikit-rf)
	@PYTHONPATH=tests $(PYTHON) -m validation.photonics $(BUILD)/fdtd $(CASES)

validate-radio: $(BUILD)/fdtd ## check wires against NEC-2, and a patch against openEMS (needs nec2c, python3-openems)
	@PYTHONPATH=tests $(PYTHON) -m validation.antennas $(BUILD)/fdtd $(CASES)
	@$(if $(CASES),,$(PYTHON) tests/validation/with_openems.py $(BUILD)/fdtd)
