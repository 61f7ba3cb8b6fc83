# Each unit test program is one Check suite, linked with the harness. Each executable *.sh is a test too.
# Z3 is there only with the tools and MPFR.
check_LTLIBRARIES =
if HAVE_CHECK
check_LTLIBRARIES += tests/libharness.la tests/libunguarded.la
check_PROGRAMS += $(UNIT_TESTS)
if HAVE_Z3
check_LTLIBRARIES += tests/libtrials.la
check_PROGRAMS += $(TOOL_UNIT_TESTS)
endif
endif
if HAVE_Z3
PROOF_TESTS = tests/prove/quick
TESTS += $(PROOF_TESTS) $(SCRIPT_TESTS) tests/prove/command
check_DATA = tests/prove/table$(EXEEXT)
endif

tests_libharness_la_SOURCES = tests/unit/harness.c tests/unit/guarded.c
tests_libunguarded_la_SOURCES = tests/unit/harness.c tests/compat/unguarded.c
LDADD = tests/libharness.la libcore.la $(CHECK_LIBS) $(JEMALLOC_LIBS)
AM_TESTS_ENVIRONMENT = export srcdir='$(abs_srcdir)' LEGALIZE='$(abs_builddir)/tools/legalize';

# Random targets and graphs, and the engine's test rig.
tests_libtrials_la_SOURCES = tests/fuzz/graph.c tests/fuzz/machines.c tests/fuzz/maker.c tests/fuzz/recipe.c \
	tests/fuzz/trial.c tests/unit/rig.c
tests_unit_fuzzed_dag_SOURCES = tests/unit/fuzzed_dag.c tests/fuzz/dag.c

# The frozen client links the library as it is installed.
check_PROGRAMS += tests/compat/client
tests_compat_client_LDADD = liblegalize.la

EXTRA_PROGRAMS = tests/fuzz/graph_fuzzer tests/fuzz/dag tests/fuzz/td
tests_fuzz_graph_fuzzer_LDADD = tests/libtrials.la $(TOOL_LIBS)
tests_fuzz_graph_fuzzer_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_dag_LDADD = libcore.la
tests_fuzz_dag_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_td_LDADD = libcore.la
tests_fuzz_td_LDFLAGS = -fsanitize=fuzzer

# `make prove` is the whole table, and `make check` has a sample of it.
EXTRA_PROGRAMS += tests/prove/table
CLEANFILES += tests/prove/table$(EXEEXT)
tests_prove_table_SOURCES = tests/prove/table.c tests/prove/kernels.c
tests_prove_table_LDADD = $(TOOL_LIBS)
.PHONY: prove
prove: tests/prove/table$(EXEEXT)
	$(srcdir)/tests/prove/run

include tests/bench/local.mk
