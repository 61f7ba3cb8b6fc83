# `make bench` takes every measure. BENCH_FLAGS goes to tests/bench/compare.py, and MUTANTS_FLAGS to mutants.py.
# CODE_FLAGS goes to the two measures of the output, executed.py and avr_size.py: --record, say.
CLEANFILES += tests/bench/probe$(EXEEXT) tests/bench/embedding$(EXEEXT) performance.svg

EXTRA_PROGRAMS += tests/bench/probe
tests_bench_probe_SOURCES = tests/bench/probe.c
tests_bench_probe_LDADD = $(TOOL_LIBS) -lpthread -ldl

EXTRA_PROGRAMS += tests/bench/embedding
tests_bench_embedding_SOURCES = tests/bench/embedding.c
tests_bench_embedding_LDADD = liblegalize.la
tests_bench_embedding_LDFLAGS = -static

.PHONY: bench
bench: tools/legalize$(EXEEXT) tests/bench/probe$(EXEEXT) tests/bench/embedding$(EXEEXT)
	python3 -B $(srcdir)/tests/bench/compare.py --tool=tools/legalize --probe=tests/bench/probe $(BENCH_FLAGS)
	python3 -B $(srcdir)/tests/bench/mutants.py --tool=tools/legalize $(MUTANTS_FLAGS)
	python3 -B $(srcdir)/tests/bench/executed.py --tool=tools/legalize $(CODE_FLAGS)
	python3 -B $(srcdir)/tests/bench/avr_size.py --tool=tools/legalize $(CODE_FLAGS)
	python3 -B $(srcdir)/tests/bench/soft_float.py --tool=tools/legalize
