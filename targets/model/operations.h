/* Which operations a target has, on which types. */
#ifndef TARGETS_OPERATIONS_H
#define TARGETS_OPERATIONS_H

#include "targets/model/target.h"

/* Whether a target has it only by listing it among its extras. */
bool op_is_extra(enum op op);
/* Whether a description's list of all that it has decides it. */
bool op_is_optional(enum op op);

/* Fills `has` and `legal_masks`. */
void derive_operations(lgl_target *target);

#endif
