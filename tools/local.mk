libtools_la_SOURCES += tools/command.h
EXTRA_DIST += tools/lint
libtools_la_SOURCES += tools/eval/eval.h
libtools_la_SOURCES += tools/prove/prove.h
