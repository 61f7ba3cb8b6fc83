AC_INIT([legalize], [0.1.0])
AC_CONFIG_SRCDIR([dag/graph/graph.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects no-define -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_CHECK_TOOL([OBJCOPY], [objcopy])
LT_INIT([pic-only])
AC_SUBST([enable_static])
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([checking],
  [AS_HELP_STRING([--enable-checking], [check invariants by default, with assertions and fault injection])],
  [], [enable_checking=no])
AS_IF([test "$enable_checking" = yes], [AC_DEFINE([LGL_CHECKING], [1], [A checking build.])])
AM_CONDITIONAL([CHECKING], [test "$enable_checking" = yes])

AC_ARG_WITH([jemalloc], [AS_HELP_STRING([--without-jemalloc], [run the command and tests on malloc])],
  [], [with_jemalloc=yes])
AS_IF([test "$with_jemalloc" != no], [
  PKG_CHECK_MODULES([JEMALLOC], [jemalloc])
  AC_DEFINE([HAVE_JEMALLOC], [1], [The command runs on jemalloc.])])

AC_ARG_WITH([llvm], [AS_HELP_STRING([--without-llvm], [read and write no LLVM IR])], [], [with_llvm=yes])
AS_IF([test "$with_llvm" != no], [
  AC_PATH_PROG([LLVM_CONFIG], [llvm-config-22])
  AS_IF([test -z "$LLVM_CONFIG"], [AC_MSG_ERROR([LLVM 22 is missing: install llvm-22-dev, or use --without-llvm])])
  AC_SUBST([LLVM_CFLAGS], ["-isystem $($LLVM_CONFIG --includedir)"])
  AC_SUBST([LLVM_LIBS], ["$($LLVM_CONFIG --ldflags) $($LLVM_CONFIG --libs)"])
  AC_DEFINE([HAVE_LLVM], [1], [The command reads and writes LLVM IR.])])
AM_CONDITIONAL([HAVE_LLVM], [test "$with_llvm" != no])

PKG_CHECK_MODULES([MPFR], [mpfr gmp])
PKG_CHECK_MODULES([Z3], [z3])
PKG_CHECK_MODULES([CHECK], [check])

AC_CONFIG_FILES([Makefile legalize/legalize.pc])
AC_OUTPUT
