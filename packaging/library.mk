# libfdtd, static and shared, which show only the names of src/fdtd.h.

VERSION := $(shell sed -n 's/.*FDTD_VERSION "\(.*\)"/\1/p' src/core/version.h)
# The interface only grows, so this number stays.
SONAME := libfdtd.so.0
# What the library reaches of LIBRARIES: it opens no window.
PRIVATE_LIBRARIES = $(shell pkg-config --silence-errors --libs zlib jansson cairo freetype2 lapacke libpng \
	yaml-0.1 arpack superlu assimp hdf5 muparser) -liniparser -lunistring $(CUDA_LIBRARIES) \
	-fopenmp -lm -pthread

all: $(addprefix $(BUILD)/,libfdtd.a $(SONAME) fdtd.pc.in)

# One object with all that the interface needs, in which every other name is local.
$(BUILD)/libfdtd.o: $(call objects,$(wildcard src/api/*.c)) $(BUILD)/internal.a
	@echo "  link  $@"
	@$(CC) -r -nostdlib -Wl,-d,--force-group-allocation $^ -o $@
	@objcopy --wildcard --keep-global-symbol='fdtd_*' $@

$(BUILD)/libfdtd.a: $(BUILD)/libfdtd.o
	@$(RM) $@
	@$(AR) rcs $@ $<

$(BUILD)/$(SONAME): $(BUILD)/libfdtd.o
	@echo "  link  $@"
	@$(LINK) -shared -Wl,-soname,$(SONAME),--exclude-libs,ALL $(if $(SANITIZERS),,-z defs) \
		$< $(PRIVATE_LIBRARIES) -o $@

# `make install` puts the folders in front.
$(BUILD)/fdtd.pc.in: packaging/library.mk src/core/version.h $(BUILD)/options
	@printf '%s\n' 'Name: fdtd' 'Description: $(SUMMARY)' 'Version: $(VERSION)' \
		'Cflags: -I$${includedir}' 'Libs: -L$${libdir} -lfdtd' \
		'Libs.private: $(PRIVATE_LIBRARIES)' > $@
