ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -I$(srcdir) -I$(srcdir)/include -I. $(LLVM_CFLAGS) $(JEMALLOC_CFLAGS) $(MPFR_CFLAGS) $(Z3_CFLAGS) \
	$(CHECK_CFLAGS) -D_POSIX_C_SOURCE=200809L
# WERROR=-Werror, in the environment, makes warnings fatal.
AM_CFLAGS = -std=c11 -fvisibility=hidden -Wall -Wextra -Wconversion $(WERROR)
# libtool compiles each file once for each kind of library, and only the installed one needs both.
if SHARED
AM_LIBTOOLFLAGS = --tag=disable-static
endif

include sources.mk

check_PROGRAMS =
TESTS = $(check_PROGRAMS)
CLEANFILES =
EXTRA_DIST = LICENSE README.md autogen.sh $(OTHER_FILES)
pkginclude_HEADERS = $(PUBLIC_FILES)

include targets/local.mk
include legalize/local.mk
include tools/local.mk
include tests/local.mk
include docs/local.mk
