# Each unit test program is one Check suite, linked with the harness.
check_LTLIBRARIES = tests/libharness.la
tests_libharness_la_SOURCES = tests/unit/harness.c tests/unit/harness.h
LDADD = tests/libharness.la libcore.la $(CHECK_LIBS) $(JEMALLOC_LIBS)
AM_TESTS_ENVIRONMENT = export srcdir='$(abs_srcdir)' LEGALIZE='$(abs_builddir)/tools/legalize';

EXTRA_DIST += tests/run-all
check_PROGRAMS += tests/unit/types_random
check_PROGRAMS += tests/unit/engine tests/unit/invariants tests/unit/admission
tests_unit_engine_SOURCES = tests/unit/engine.c tests/unit/rig.c tests/unit/rig.h
tests_unit_engine_LDADD = $(LDADD) $(TOOL_LIBS)
tests_unit_invariants_SOURCES = tests/unit/invariants.c tests/unit/rig.c tests/unit/rig.h
tests_unit_invariants_LDADD = $(LDADD) $(TOOL_LIBS)
tests_unit_admission_LDADD = $(LDADD) $(TOOL_LIBS)
check_PROGRAMS += tests/unit/api
check_PROGRAMS += tests/unit/api_lowering
check_PROGRAMS += tests/unit/api_misuse
check_PROGRAMS += tests/unit/out_of_memory
check_PROGRAMS += tests/unit/threads
EXTRA_DIST += tests/unit/embedder.h
check_PROGRAMS += tests/unit/reproducer
TESTS += tests/run/command.sh
TESTS += tests/run/output.sh
EXTRA_DIST += tests/run/command-harness.sh
EXTRA_DIST += tests/run/command.sh
EXTRA_DIST += tests/run/output.sh
EXTRA_DIST += tests/unit/graphs.h
EXTRA_DIST += tests/compat/handwritten-1.dag
EXTRA_DIST += tests/compat/printed-1.dag
check_PROGRAMS += tests/unit/glue
check_PROGRAMS += tests/unit/order
check_PROGRAMS += tests/unit/format
check_PROGRAMS += tests/unit/verifier
check_PROGRAMS += tests/unit/graph
check_PROGRAMS += tests/unit/fold
check_PROGRAMS += tests/unit/memory
check_PROGRAMS += tests/unit/types
include tests/compat/local.mk
TESTS += tests/run/s390x.sh
EXTRA_DIST += tests/run/s390x.sh tests/s390x/abi.c tests/s390x/corners.ll tests/s390x/glued-load.ll tests/s390x/large.awk

check_PROGRAMS += tests/unit/evaluator
tests_unit_evaluator_LDADD = tests/libharness.la $(TOOL_LIBS) $(CHECK_LIBS)

# Random targets and graphs, for the two tests below and for libFuzzer.
check_LTLIBRARIES += tests/libtrials.la
tests_libtrials_la_SOURCES = tests/fuzz/dice.h tests/fuzz/graph.c tests/fuzz/machines.c tests/fuzz/machines.h \
	tests/fuzz/maker.c tests/fuzz/recipe.c tests/fuzz/recipe.h tests/fuzz/trial.c tests/fuzz/trial.h
check_PROGRAMS += tests/unit/totality
tests_unit_totality_LDADD = tests/libharness.la tests/libtrials.la $(TOOL_LIBS) $(CHECK_LIBS)
check_PROGRAMS += tests/unit/random_graphs
tests_unit_random_graphs_LDADD = $(tests_unit_totality_LDADD)
EXTRA_PROGRAMS = tests/fuzz/graph_fuzzer
tests_fuzz_graph_fuzzer_LDADD = tests/libtrials.la $(TOOL_LIBS)
tests_fuzz_graph_fuzzer_LDFLAGS = -fsanitize=fuzzer
EXTRA_PROGRAMS += tests/fuzz/dag tests/fuzz/td
tests_fuzz_dag_LDADD = libcore.la
tests_fuzz_dag_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_td_LDADD = libcore.la
tests_fuzz_td_LDFLAGS = -fsanitize=fuzzer
check_PROGRAMS += tests/unit/descriptions
TESTS += tests/run/records.sh
TESTS += tests/run/targets.sh
EXTRA_DIST += tests/run/records.sh
EXTRA_DIST += tests/run/targets.sh
EXTRA_DIST += tests/records
EXTRA_DIST += tests/compat/every-field.td
EXTRA_DIST += tests/compat/inherited.td
EXTRA_DIST += tests/compat/standalone.td
TESTS += tests/run/llvm.sh
TESTS += tests/run/execute.sh
EXTRA_DIST += tests/run/llvm.sh tests/run/execute.sh tests/run/programs
check_PROGRAMS += tests/unit/debug_entries
check_PROGRAMS += tests/unit/debug_values
TESTS += tests/run/debug-info.sh
EXTRA_DIST += tests/run/debug-info.sh tests/run/debug-list.c tests/run/debug-mixed.cpp tests/run/debug-records.ll

check_PROGRAMS += tests/unit/proofs
tests_unit_proofs_LDADD = tests/libharness.la $(TOOL_LIBS) $(CHECK_LIBS)

# `make prove` is the whole table, and `make check` has a sample of it.
EXTRA_PROGRAMS += tests/prove/table
check_DATA = tests/prove/table$(EXEEXT)
CLEANFILES += tests/prove/table$(EXEEXT)
tests_prove_table_SOURCES = tests/prove/table.c tests/prove/kernels.c tests/prove/kernels.h
tests_prove_table_LDADD = $(TOOL_LIBS)
TESTS += tests/prove/quick tests/prove/command
EXTRA_DIST += tests/prove/quick tests/prove/base.td tests/prove/flags.td tests/prove/glue.td tests/prove/i16-big.td
EXTRA_DIST += tests/prove/command tests/prove/run tests/prove/i8.td tests/prove/vector.td
.PHONY: prove
prove: tests/prove/table$(EXEEXT)
	$(srcdir)/tests/prove/run
	tests/prove/table $(srcdir)/tests/prove/*.td
TESTS += tests/run/verify.sh
EXTRA_DIST += tests/run/verify.sh
check_PROGRAMS += tests/unit/fuzzed_dag
tests_unit_fuzzed_dag_SOURCES = tests/unit/fuzzed_dag.c tests/fuzz/dag.c
EXTRA_DIST += tests/fuzz/dag-inputs
TESTS += tests/run/cases.sh
EXTRA_DIST += tests/run/cases.sh
TESTS += tests/run/manual.sh
EXTRA_DIST += tests/run/manual.sh
TESTS += tests/run/contributing.sh
EXTRA_DIST += tests/run/contributing.sh tests/run/legalize-text.c
TESTS += tests/run/inputs.sh
EXTRA_DIST += tests/run/inputs.sh
TESTS += tests/run/reduce.sh
EXTRA_DIST += tests/run/reduce.sh
TESTS += tests/run/replay.sh
EXTRA_DIST += tests/run/replay.sh
EXTRA_DIST += tests/cases
include tests/bench/local.mk
TESTS += tests/run/quality.sh
EXTRA_DIST += tests/run/quality.sh
