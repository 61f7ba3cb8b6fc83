AC_INIT([legalize], m4_esyscmd_s([sed -n 's/^#define LGL_VERSION "\(.*\)"$/\1/p' include/legalize/context.h]))
AC_CONFIG_SRCDIR([dag/graph/graph.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects no-define -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AC_PROG_AWK
AM_PROG_AR
LT_INIT([pic-only])
AC_SUBST([enable_static])
AM_CONDITIONAL([SHARED], [test "$enable_shared" = yes])

AC_ARG_VAR([CC_FOR_BUILD], [the C compiler for generators, which run on the build machine])
AS_IF([test "$cross_compiling" = yes], [: "${CC_FOR_BUILD:=cc}"], [: "${CC_FOR_BUILD:=$CC}"])

AC_ARG_ENABLE([checking],
  [AS_HELP_STRING([--enable-checking], [check invariants by default, with assertions and fault injection])],
  [], [enable_checking=no])
AS_IF([test "$enable_checking" = yes], [AC_DEFINE([LGL_CHECKING], [1], [A checking build.])])
AM_CONDITIONAL([CHECKING], [test "$enable_checking" = yes])

AC_ARG_ENABLE([tools], [AS_HELP_STRING([--disable-tools], [build the library alone, which needs only libc])],
  [], [enable_tools=yes])
AM_CONDITIONAL([TOOLS], [test "$enable_tools" = yes])
PKG_PROG_PKG_CONFIG([], [:])

# LGL_OPTIONAL(OPTION, NAME, SEARCH, LOSS): SEARCH sets `found` to yes or no. A dependency that is missing is an error
# only if it was asked for. Defines the conditional HAVE_<OPTION>, and the macro HAVE_<OPTION> or WITHOUT_<OPTION>.
AC_DEFUN([LGL_OPTIONAL], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [$4])], [], [with_$1=auto])
  found=no
  AS_IF([test "$enable_tools" = yes && test "$with_$1" != no], [
    $3
    AS_CASE([$found-$with_$1],
      [no-yes], [AC_MSG_ERROR([--with-$1 was given, but $2 is missing])],
      [no-*], [AC_MSG_WARN([$2 is missing: $4])])])
  with_$1=$found
  AM_CONDITIONAL(m4_toupper([HAVE_$1]), [test $found = yes])
  AS_IF([test $found = yes], [AC_DEFINE(m4_toupper([HAVE_$1]), [1], [$2 is there.])],
    [AC_DEFINE(m4_toupper([WITHOUT_$1]), [1], [$2 is not there.])])])
AC_DEFUN([LGL_FIND_PACKAGE], [PKG_CHECK_MODULES([$1], [$2], [found=yes], [found=no])])

LGL_OPTIONAL([jemalloc], [jemalloc], [LGL_FIND_PACKAGE([JEMALLOC], [jemalloc])], [the command runs on malloc])
LGL_OPTIONAL([llvm], [LLVM 22], [
  AC_PATH_PROG([LLVM_CONFIG], [llvm-config-22])
  AS_IF([test -n "$LLVM_CONFIG" && test -f "$($LLVM_CONFIG --includedir)/llvm-c/Core.h"], [
    found=yes
    AC_SUBST([LLVM_CFLAGS], ["-isystem $($LLVM_CONFIG --includedir)"])
    AC_SUBST([LLVM_LIBS], ["$($LLVM_CONFIG --ldflags) $($LLVM_CONFIG --libs)"])])],
  [the command reads and writes no LLVM IR])
LGL_OPTIONAL([plugin], [a C++ compiler, the C++ headers of LLVM 22 or shared linking], [
  AS_IF([test "$with_llvm$enable_shared" = yesyes && test -f "$($LLVM_CONFIG --includedir)/llvm/Plugins/PassPlugin.h" &&
    echo '#include <string>' | $CXX -std=c++17 -fsyntax-only -x c++ - 2>/dev/null], [found=yes])],
  [there is no plugin for clang and opt])
LGL_OPTIONAL([mpfr], [MPFR or GMP], [LGL_FIND_PACKAGE([MPFR], [mpfr gmp])],
  [verify, replay and reduce cannot run code, and only the library is tested])
LGL_OPTIONAL([z3], [Z3, or the MPFR that checks its answers,],
  [AS_IF([test "$with_mpfr" = yes], [LGL_FIND_PACKAGE([Z3], [z3])])],
  [verify cannot prove, and only the library is tested])
LGL_OPTIONAL([check], [Check], [LGL_FIND_PACKAGE([CHECK], [check])], [the unit tests are left out])

AC_CONFIG_FILES([Makefile legalize/legalize.pc legalize/legalize-config.cmake legalize/legalize-config-version.cmake])
AC_OUTPUT
