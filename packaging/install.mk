# Installing, and the two packages. docs/install.md describes them.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
SUMMARY := Maxwell solver by the finite-difference time-domain method

# Calls $(1) with a mode, files and their folder, for all that is installed as it is.
define for_each_installed
$(call $(1),755,$(BUILD)/fdtd,$(PREFIX)/bin)
$(call $(1),644,src/fdtd.h,$(PREFIX)/include)
$(call $(1),644,$(BUILD)/libfdtd.a $(BUILD)/$(SONAME),$(LIBDIR))
$(call $(1),644,packaging/fdtd.1,$(PREFIX)/share/man/man1)
$(call $(1),644,packaging/completion/fdtd,$(PREFIX)/share/bash-completion/completions)
$(call $(1),644,$(EXAMPLE_FILES),$(PREFIX)/share/fdtd/examples)
$(call $(1),644,$(wildcard examples/*.c examples/*.py),$(PREFIX)/share/fdtd/embedding)
$(call $(1),644,$(wildcard docs/*.md),$(PREFIX)/share/doc/fdtd)
endef
put = @install -D -m $(1) -t '$(DESTDIR)$(3)' $(2)
take_away = @$(RM) $(foreach file,$(notdir $(2)),'$(DESTDIR)$(3)/$(file)')
update_loader = @if [ -z '$(DESTDIR)' ] && [ "$$(id -u)" = 0 ]; then /sbin/ldconfig; fi

.PHONY: install uninstall deb dist

install: all ## install under PREFIX (/usr/local), staged in DESTDIR if that is given
	$(call for_each_installed,put)
	@ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libfdtd.so'
	@printf '%s\n' 'prefix=$(PREFIX)' 'includedir=$${prefix}/include' \
		'libdir=$(patsubst $(PREFIX)/%,$${prefix}/%,$(LIBDIR))' '' | cat - $(BUILD)/fdtd.pc.in | \
		install -D -m 644 /dev/stdin '$(DESTDIR)$(LIBDIR)/pkgconfig/fdtd.pc'
	$(update_loader)
	@echo 'Installed in $(DESTDIR)$(PREFIX)'

uninstall: ## remove what `make install` put there
	$(call for_each_installed,take_away)
	$(call take_away,,libfdtd.so,$(LIBDIR))
	$(call take_away,,fdtd.pc,$(LIBDIR)/pkgconfig)
	@for folder in fdtd/examples fdtd/embedding fdtd doc/fdtd; do \
		rmdir '$(DESTDIR)$(PREFIX)/share/'$$folder 2>/dev/null || true; \
	done
	$(update_loader)

# dpkg-shlibdeps looks for debian/control, and for the package's own files in debian/fdtd.
DEB_ROOT = $(BUILD)/deb/debian/fdtd

deb: all ## build a Debian package in build/
	@$(RM) -r $(BUILD)/deb
	@$(MAKE) --no-print-directory --old-file=all install DESTDIR=$(DEB_ROOT) PREFIX=/usr \
		LIBDIR=/usr/lib/$$(dpkg-architecture --query DEB_HOST_MULTIARCH)
	@packaging/build-deb $(DEB_ROOT) $(VERSION) '$(SUMMARY)' $(BUILD)

DISTRIBUTED := $(wildcard Makefile *.md .ci .clang-format .clang-tidy .gitignore pyproject.toml \
	ruff.toml assets bench configs docs examples kernels output/.gitkeep packaging python src tests)

dist: ## pack the sources into a tarball in build/
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(BUILD)/fdtd-$(VERSION).tar.gz --transform 's,^,fdtd-$(VERSION)/,' \
		--sort=name --owner=root --group=root --exclude=__pycache__ --exclude=.pytest_cache \
		--exclude=$(PACKAGE_LIB) $(DISTRIBUTED)
