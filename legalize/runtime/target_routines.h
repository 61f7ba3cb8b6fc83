/* Calls to the routines of the target's own runtime. */
#ifndef LEGALIZE_TARGET_ROUTINES_H
#define LEGALIZE_TARGET_ROUTINES_H

#include "legalize/rules/rule.h"

/* libgcc's name for a type, such as "di"; NULL if it has none. */
const char *mode_name(type_id type);
/* The target's symbol for an operation on floats of this type, or NULL. */
const char *float_routine(builder *b, enum op op, type_id type);
/* Calls a routine of the target's. Narrow integer arguments are extended as told. TYPE_NONE: it returns nothing. */
value call_runtime(builder *b, const char *symbol, type_id result, const value *in, uint32_t count,
                   enum extension extension);
/* The same with the operands and the result types of `o`, of which there may be two. */
value call_runtime_for(builder *b, const char *symbol, const operation *o, enum extension extension);

#endif
