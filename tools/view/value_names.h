/* What the input calls its values. The graph itself knows them only by serial. */
#ifndef TOOLS_VIEW_VALUE_NAMES_H
#define TOOLS_VIEW_VALUE_NAMES_H

#include "tools/command/command.h"

/* In the scratch arena. Names that are only numbers are left out, since they would be taken for serials. */
struct value_names {
    VECTOR(struct function_names {
        const char **by_serial;
        uint32_t count;
    }) by_symbol;
};

/* Of a module that is as it was read. */
struct value_names value_names_of(const struct source *source, const struct input *input);
/* Without its `%`; or "". */
const char *value_name(const struct value_names *names, const lgl_function *f, value v);

#endif
