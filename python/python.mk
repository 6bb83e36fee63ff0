# The Python package, its wheel and its tests. docs/install.md describes them.

# The package finds the library, its header, the program and the examples in its folder lib/.
PACKAGE_LIB := python/libfdtd/lib
WHEEL_LIB := $(BUILD)/wheel/lib
WHEEL_TOOLS := $(BUILD)/wheel-tools
TEST_VENV := $(BUILD)/venv
PIP_INSTALL := install --quiet --no-compile --disable-pip-version-check

.PHONY: python-lib check-packages wheel-lib wheel python-tools test-python

all: python-lib

# Other builds are named by FDTD_LIBRARY, so only the default one is linked.
python-lib: $(BUILD)/fdtd $(BUILD)/libfdtd.so.0
ifeq ($(BUILD),build)
	@mkdir -p $(PACKAGE_LIB)
	@ln -sfr $^ src/fdtd.h configs $(PACKAGE_LIB)
endif

check-packages: $(FONT_FILES)
	@pkg-config --print-errors --short-errors --exists $(PACKAGES) hdf5
	@$(CC) $(INCLUDES) -include iniparser.h -include unistr.h -fsyntax-only -x c /dev/null

# What packaging/wheel_hook.py puts into lib/. The program is linked anew, as SDL may differ.
wheel-lib: $(call objects,$(PROGRAM_SOURCES)) $(BUILD)/internal.a $(BUILD)/libfdtd.so.0
	@$(RM) -r $(WHEEL_LIB)
	@install -D -m 644 -t $(WHEEL_LIB)/configs $(EXAMPLE_FILES)
	@install -m 644 src/fdtd.h $(WHEEL_LIB)
	@install --strip $(BUILD)/libfdtd.so.0 $(WHEEL_LIB)
	@$(LINK) -s $(filter %.o %.a,$^) $(LIBRARIES) -o $(WHEEL_LIB)/fdtd
	@$(if $(WITH_LICENSES),packaging/copy-licenses $(WHEEL_LIB)/licenses $(WHEEL_LIB)/*fdtd $(WHEEL_LIB)/*.so.0)

# SDL would bring the system's sound and graphics libraries, so this program has no window.
wheel: $(BUILD)/libfdtd.so.0 $(WHEEL_TOOLS)/ready ## build a wheel that carries its libraries, in build/
	@$(RM) $(BUILD)/wheel/*.whl $(BUILD)/libfdtd-*.whl
	@MAKEFLAGS='-- $(subst ','\'',$(MAKEOVERRIDES)) SDL=0 WITH_LICENSES=1' \
		$(WHEEL_TOOLS)/bin/hatchling build --target wheel --directory $(BUILD)/wheel
	@PATH="$(abspath $(WHEEL_TOOLS))/bin:$$PATH" auditwheel repair --wheel-dir $(BUILD) \
		$(BUILD)/wheel/*.whl 2> $(BUILD)/wheel/log || { cat $(BUILD)/wheel/log; false; }
	@ls $(BUILD)/libfdtd-*.whl

# manylinux counts on X11 and expat, which cairo is linked to, but containers and compute nodes
# often lack them. Taking them off auditwheel's list makes the wheel carry them.
$(WHEEL_TOOLS)/ready:
	@$(PYTHON) -m venv $(@D)
	@$(@D)/bin/pip $(PIP_INSTALL) hatchling auditwheel==6.8.2 patchelf
	@sed -i -E '/"lib_whitelist"/s/"lib(X11|Xext|Xrender|expat)\.so\.[0-9]+", //g' \
		$(@D)/lib/*/site-packages/auditwheel/policy/manylinux-policy.json
	@touch $@

$(TEST_VENV)/ready: tests/python/requirements.txt
	@$(PYTHON) -m venv $(@D)
	@$(@D)/bin/pip $(PIP_INSTALL) --requirement $<
	@touch $@

python-tools: $(WHEEL_TOOLS)/ready $(TEST_VENV)/ready

test-python: wheel $(TEST_VENV)/ready ## test the Python package, installed from its wheel
	@$(TEST_VENV)/bin/pip $(PIP_INSTALL) --force-reinstall --no-deps $(BUILD)/libfdtd-*.whl
	FDTD=$(TEST_VENV)/bin/fdtd env -u PYTHONPATH -u FDTD_LIBRARY \
		$(TEST_VENV)/bin/pytest tests/python $(PYTEST_FLAGS)
