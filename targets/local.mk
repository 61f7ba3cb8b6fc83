# The built-in descriptions are compiled into the library, and installed as examples.
descriptionsdir = $(pkgdatadir)/targets
dist_descriptions_DATA = $(DESCRIPTIONS)
nodist_libcore_la_SOURCES = targets/builtin_files.c
CLEANFILES += targets/builtin_files.c

targets/builtin_files.c: targets/records/embed $(DESCRIPTIONS)
	$(AM_V_GEN)$(MKDIR_P) targets && (cd $(srcdir) && targets/records/embed $(DESCRIPTIONS)) >$@.new && mv $@.new $@
