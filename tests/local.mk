# Each unit test program is one Check suite, linked with the harness. Each executable *.sh is a test too.
check_LTLIBRARIES = tests/libharness.la
tests_libharness_la_SOURCES = tests/unit/harness.c
LDADD = tests/libharness.la libcore.la $(CHECK_LIBS) $(JEMALLOC_LIBS)
AM_TESTS_ENVIRONMENT = export srcdir='$(abs_srcdir)' LEGALIZE='$(abs_builddir)/tools/legalize';
check_PROGRAMS += $(UNIT_TESTS)
TESTS += $(SCRIPT_TESTS)

# Random targets and graphs, and the engine's test rig.
check_LTLIBRARIES += tests/libtrials.la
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
check_DATA = tests/prove/table$(EXEEXT)
CLEANFILES += tests/prove/table$(EXEEXT)
tests_prove_table_SOURCES = tests/prove/table.c tests/prove/kernels.c
tests_prove_table_LDADD = $(TOOL_LIBS)
TESTS += tests/prove/quick tests/prove/command
.PHONY: prove
prove: tests/prove/table$(EXEEXT)
	$(srcdir)/tests/prove/run
	tests/prove/table $(srcdir)/tests/prove/*.td

include tests/bench/local.mk
