libcore_la_SOURCES += legalize/options.h
libcore_la_SOURCES += legalize/toolkit.h
libcore_la_SOURCES += legalize/reproducer/reproducer.c
libcore_la_SOURCES += legalize/reproducer/reproducer.h
libcore_la_SOURCES += legalize/reproducer/slot_state.c
libcore_la_SOURCES += legalize/reproducer/slot_state.h
