libcore_la_SOURCES += targets/abi.h
libcore_la_SOURCES += targets/target.h
libcore_la_SOURCES += targets/load.h
libcore_la_SOURCES += targets/layout.h
libcore_la_SOURCES += targets/abi.c
libcore_la_SOURCES += targets/breakdown.c
libcore_la_SOURCES += targets/target.c
libcore_la_SOURCES += targets/layout.c
