/* Calls in place of operations: to the target's routines, and to those that we generate. */
#ifndef LEGALIZE_RUNTIME_H
#define LEGALIZE_RUNTIME_H

#include "legalize/runtime/target_routines.h"

/* Calls the generated routine for this operation and these types, which `body` defines the first time. The body may
 * add blocks, and finds its parameters as the operands. */
value call_generated(builder *b, const char *stem, const operation *o, rule *body);
/* Starts a loop whose variables begin as `values` and are then stored there. Returns its head. */
block_id loop_begin(builder *b, value *values, uint32_t count);
/* Goes round again with `next` while the condition holds. */
void loop_end(builder *b, block_id head, value condition, const value *next, uint32_t count);

#endif
