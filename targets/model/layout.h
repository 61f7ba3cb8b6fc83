/* Where a target puts things in memory, and aggregates and function types as flat lists of value types. */
#ifndef TARGETS_LAYOUT_H
#define TARGETS_LAYOUT_H

#include "targets/model/target.h"

struct field {
    type_id type;    /* a value type, perhaps an illegal one: target_registers gives its parts */
    uint64_t offset; /* in bytes */
};

struct fields {
    const struct field *items; /* in the scratch arena */
    uint32_t count;
};

/* The values that make up a type, in memory order. A value is its own one field, and void has none. Fails for any other
 * type with no size, or an incomplete one. */
struct fields target_flatten(lgl_target *target, type_id type);

/* The C signature of a function type, its aggregates flattened. Fails for any other type, or an incomplete one. */
signature_id target_flatten_function(lgl_target *target, type_id function);

#endif
