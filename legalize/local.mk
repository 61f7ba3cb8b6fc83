# The installed library is the amalgamation, compiled. So what is vendored is what is tested, and internal names, which
# are short, are static and cannot clash with an embedder's.
amalgamationdir = $(pkgdatadir)/amalgamation
dist_amalgamation_DATA = amalgamation/legalize.c amalgamation/legalize.h
DISTCLEANFILES = $(dist_amalgamation_DATA)
AMALGAMATE = $(MKDIR_P) amalgamation && AWK='$(AWK)' $(srcdir)/tools/amalgamate
AMALGAMATOR = tools/amalgamate tools/amalgamate.awk LICENSE

amalgamation/legalize.h: $(AMALGAMATOR) $(PUBLIC_FILES)
	$(AM_V_GEN)$(AMALGAMATE) header >$@.new && mv $@.new $@

amalgamation/legalize.c: $(AMALGAMATOR) $(CORE_FILES) $(nodist_libcore_la_SOURCES) amalgamation/legalize.h
	$(AM_V_GEN)$(AMALGAMATE) source $(CORE_FILES) $(nodist_libcore_la_SOURCES) >$@.new && mv $@.new $@

lib_LTLIBRARIES = liblegalize.la
liblegalize_la_SOURCES = amalgamation/legalize.c
# Unwind tables would be a ninth of it. A debugger has those of -g, and CFLAGS=-fasynchronous-unwind-tables restores them.
liblegalize_la_CFLAGS = $(AM_CFLAGS) -fno-asynchronous-unwind-tables
liblegalize_la_LIBTOOLFLAGS =
# current:revision:age. A release that adds functions raises current and age; any other raises revision.
liblegalize_la_LDFLAGS = -version-info 1:0:1 -no-undefined

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = legalize/legalize.pc
cmakedir = $(libdir)/cmake/legalize
cmake_DATA = legalize/legalize-config.cmake legalize/legalize-config-version.cmake
