libcore_la_SOURCES += legalize/options.h
libcore_la_SOURCES += legalize/toolkit.h
