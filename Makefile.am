ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -I$(srcdir) -I$(srcdir)/include -I. $(LLVM_CFLAGS) $(JEMALLOC_CFLAGS) $(MPFR_CFLAGS) $(Z3_CFLAGS) \
	$(CHECK_CFLAGS) -D_POSIX_C_SOURCE=200809L
# WERROR=-Werror, in the environment, makes warnings fatal.
AM_CFLAGS = -std=c11 -fvisibility=hidden -Wall -Wextra -Wconversion $(WERROR)

bin_PROGRAMS =
check_PROGRAMS =
TESTS = $(check_PROGRAMS)
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE autogen.sh

# The library's code. The command and the tests link this archive, so they reach what the library does not export.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES =

# The command's code but for main, so that tests can link it too.
noinst_LTLIBRARIES += libtools.la
libtools_la_SOURCES =
TOOL_LIBS = libtools.la libcore.la $(LLVM_LIBS) $(MPFR_LIBS) $(Z3_LIBS) $(JEMALLOC_LIBS)

include include/local.mk
include dag/local.mk
include targets/local.mk
include legalize/local.mk
include s390x/local.mk
include tools/local.mk
include tests/local.mk
include docs/local.mk
