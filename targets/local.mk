libcore_la_SOURCES += targets/abi.c
libcore_la_SOURCES += targets/abi.h
libcore_la_SOURCES += targets/breakdown.c
libcore_la_SOURCES += targets/describe.c
libcore_la_SOURCES += targets/describe.h
libcore_la_SOURCES += targets/finish.c
libcore_la_SOURCES += targets/layout.c
libcore_la_SOURCES += targets/layout.h
libcore_la_SOURCES += targets/load.c
libcore_la_SOURCES += targets/load.h
libcore_la_SOURCES += targets/records/budget.c
libcore_la_SOURCES += targets/records/complete.c
libcore_la_SOURCES += targets/records/evaluate.h
libcore_la_SOURCES += targets/records/expand.c
libcore_la_SOURCES += targets/records/expand.h
libcore_la_SOURCES += targets/records/fold.c
libcore_la_SOURCES += targets/records/json.c
libcore_la_SOURCES += targets/records/lexer.c
libcore_la_SOURCES += targets/records/lexer.h
libcore_la_SOURCES += targets/records/parse_operator.c
libcore_la_SOURCES += targets/records/parse_record.c
libcore_la_SOURCES += targets/records/parse_statement.c
libcore_la_SOURCES += targets/records/parse_value.c
libcore_la_SOURCES += targets/records/parser.c
libcore_la_SOURCES += targets/records/parser.h
libcore_la_SOURCES += targets/records/print.c
libcore_la_SOURCES += targets/records/record.c
libcore_la_SOURCES += targets/records/record.h
libcore_la_SOURCES += targets/records/records.h
libcore_la_SOURCES += targets/records/resolve.c
libcore_la_SOURCES += targets/records/source.c
libcore_la_SOURCES += targets/records/source.h
libcore_la_SOURCES += targets/records/term.c
libcore_la_SOURCES += targets/records/term.h
libcore_la_SOURCES += targets/records/typing.c
libcore_la_SOURCES += targets/records/typing.h
libcore_la_SOURCES += targets/target.c
libcore_la_SOURCES += targets/target.h
libcore_la_SOURCES += targets/write.c

# The built-in descriptions are compiled into the library, and installed as examples.
descriptionsdir = $(pkgdatadir)/targets
dist_descriptions_DATA = targets/Target.td
dist_descriptions_DATA += targets/s390x.td
dist_descriptions_DATA += targets/s390x-z13.td
dist_descriptions_DATA += targets/x86-64.td
dist_descriptions_DATA += targets/i686.td
dist_descriptions_DATA += targets/riscv64.td
dist_descriptions_DATA += targets/riscv32.td
dist_descriptions_DATA += targets/wasm32.td
dist_descriptions_DATA += targets/avr.td
nodist_libcore_la_SOURCES = targets/builtin_files.c
CLEANFILES += targets/builtin_files.c
EXTRA_DIST += targets/embed

targets/builtin_files.c: targets/embed $(dist_descriptions_DATA)
	$(AM_V_GEN)$(MKDIR_P) targets && (cd $(srcdir) && targets/embed $(dist_descriptions_DATA)) >$@.new && mv $@.new $@

