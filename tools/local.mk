# The command's code but for main, so that tests can link it too.
noinst_LTLIBRARIES += libtools.la
libtools_la_SOURCES = $(COMMAND_FILES)
if HAVE_LLVM
libtools_la_SOURCES += $(BRIDGE_FILES)
endif
TOOL_LIBS = libtools.la libcore.la $(LLVM_LIBS) $(MPFR_LIBS) $(Z3_LIBS) $(JEMALLOC_LIBS)

bin_PROGRAMS = tools/legalize
tools_legalize_SOURCES = tools/command/main.c
tools_legalize_LDADD = $(TOOL_LIBS)
