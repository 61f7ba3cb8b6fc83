/* Calls in place of operations: to the target's routines, and to those that we generate. */
#ifndef LEGALIZE_RUNTIME_H
#define LEGALIZE_RUNTIME_H

#include "legalize/rules/rule.h"

/* libgcc's name for a type, such as "di"; NULL if it has none. */
const char *mode_name(type_id type);
/* The target's symbol for an operation on floats of this type, or NULL. */
const char *float_routine(builder *b, enum op op, type_id type);
/* Calls a routine of the target's. Narrow integer arguments are extended as told. TYPE_NONE: it returns nothing. */
value call_runtime(builder *b, const char *symbol, type_id result, const value *in, uint32_t count,
                   enum extension extension);
/* Calls the generated routine for this operation and these types, which `body` defines the first time. The body may
 * add blocks, and finds its parameters as the operands. */
value call_generated(builder *b, const char *stem, const operation *o, rule *body);
/* Starts a loop whose variables begin as `values` and are then stored there. Returns its head. */
block_id loop_begin(builder *b, value *values, uint32_t count);
/* Goes round again with `next` while the condition holds. */
void loop_end(builder *b, block_id head, value condition, const value *next, uint32_t count);

#endif
