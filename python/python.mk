# The Python package, which finds the library, its header and the program in its folder lib/.

PACKAGE_LIB := python/libfdtd/lib

.PHONY: python-lib

all: python-lib

# Other builds are named by FDTD_LIBRARY, so only the default one is linked.
python-lib: $(BUILD)/fdtd $(BUILD)/libfdtd.so.0
ifeq ($(BUILD),build)
	@mkdir -p $(PACKAGE_LIB)
	@ln -sfr $^ src/fdtd.h configs $(PACKAGE_LIB)
endif
