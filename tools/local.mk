if TOOLS
# The command and the tests link this archive of the library's files, so they reach what it does not export. The
# command's own code is an archive too, but for main.
noinst_LTLIBRARIES = libcore.la libtools.la
bin_PROGRAMS = tools/legalize
endif

libcore_la_SOURCES = $(CORE_FILES)
libtools_la_SOURCES = $(COMMAND_FILES)
if HAVE_LLVM
libtools_la_SOURCES += $(BRIDGE_FILES)
endif
if HAVE_MPFR
libtools_la_SOURCES += $(EVALUATOR_FILES)
endif
if HAVE_Z3
libtools_la_SOURCES += $(PROVER_FILES)
endif
nodist_libtools_la_SOURCES = tools/view/page_files.c
CLEANFILES += tools/view/page_files.c

tools/view/page_files.c: targets/records/embed $(PAGE_FILES)
	$(AM_V_GEN)$(MKDIR_P) tools/view && (cd $(srcdir) && ARRAY=page_files targets/records/embed $(PAGE_FILES)) >$@.new && \
	  mv $@.new $@

TOOL_LIBS = libtools.la libcore.la $(LLVM_LIBS) $(MPFR_LIBS) $(Z3_LIBS) $(JEMALLOC_LIBS)

tools_legalize_SOURCES = tools/command/main.c
tools_legalize_LDADD = $(TOOL_LIBS)

# A module for clang and opt. Of the command it needs only the bridge and the driver.
if HAVE_PLUGIN
pkglib_LTLIBRARIES = tools/llvm/plugin.la
endif
tools_llvm_plugin_la_SOURCES = tools/llvm/plugin.cpp $(BRIDGE_FILES) $(DRIVER_FILES)
tools_llvm_plugin_la_CXXFLAGS = -std=c++17 -fno-exceptions -fvisibility=hidden -Wall -Wextra -Wconversion $(WERROR)
tools_llvm_plugin_la_LDFLAGS = -module -avoid-version -shared -export-symbols-regex '^llvmGetPassPluginInfo$$'
tools_llvm_plugin_la_LIBADD = libcore.la $(LLVM_LIBS)
