# The built-in descriptions are compiled into the library, and installed as examples.
descriptionsdir = $(pkgdatadir)/targets
dist_descriptions_DATA = $(DESCRIPTIONS)
nodist_libcore_la_SOURCES = targets/builtin_files.c
EXTRA_DIST += targets/builtin_files.c
MAINTAINERCLEANFILES = targets/builtin_files.c

targets/builtin_files.c: $(DESCRIPTIONS) targets/records/tabulate tools/tabulate/main.c targets/records/describe.c \
		targets/model/fields.c include/legalize/ops.def
	$(AM_V_GEN)$(MKDIR_P) targets && \
	(cd $(srcdir) && CC_FOR_BUILD='$(CC_FOR_BUILD)' targets/records/tabulate $(DESCRIPTIONS)) >$@.new && mv $@.new $@
