libcore_la_SOURCES += targets/abi.h
libcore_la_SOURCES += targets/target.h
libcore_la_SOURCES += targets/load.h
libcore_la_SOURCES += targets/layout.h
