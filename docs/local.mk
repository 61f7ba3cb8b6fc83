dist_man3_MANS = docs/legalize.3

check_PROGRAMS += docs/examples/toy
docs_examples_toy_LDADD = liblegalize.la

# Builds the example as an embedder would, against each of the installed libraries, and with CMake if it is there.
INSTALLED_PKG_CONFIG = PKG_CONFIG_SYSROOT_DIR='$(DESTDIR)' PKG_CONFIG_PATH='$(DESTDIR)$(pkgconfigdir)' $(PKG_CONFIG)
BUILD_TOY = $(CC) $(CFLAGS) $(srcdir)/docs/examples/toy.c -o installed-toy
CLEANFILES += installed-toy
installcheck-local:
	$(BUILD_TOY) $$($(INSTALLED_PKG_CONFIG) --cflags --libs legalize)
	LD_LIBRARY_PATH='$(DESTDIR)$(libdir)' ./installed-toy
	test $(enable_static) = no || { \
	  $(BUILD_TOY) -Wl,-Bstatic $$($(INSTALLED_PKG_CONFIG) --cflags --libs --static legalize) -Wl,-Bdynamic && \
	  ./installed-toy; }
	$(CC) $(CFLAGS) -I'$(DESTDIR)$(amalgamationdir)' -fsyntax-only '$(DESTDIR)$(amalgamationdir)/legalize.c'
	! command -v cmake >/dev/null || { \
	  cmake -S $(srcdir)/docs/examples -B installed-cmake -Dlegalize_DIR='$(DESTDIR)$(cmakedir)' >/dev/null && \
	  cmake --build installed-cmake && installed-cmake/toy && rm -r installed-cmake; }
