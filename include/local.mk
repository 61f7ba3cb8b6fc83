pkginclude_HEADERS = include/legalize/legalize.h
pkginclude_HEADERS += include/legalize/context.h
pkginclude_HEADERS += include/legalize/ops.def
pkginclude_HEADERS += include/legalize/types.h
