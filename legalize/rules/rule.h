/* What a rule is.
 *
 * A rule takes an operation and returns a value of its result's type (`both`, for two). It only builds: it replaces
 * nothing, and what it builds need not be legal yet. A rule that does not apply returns 0. A definition is a rule that
 * uses words alone, no views, so it serves any type and can be the body of a generated routine.
 *
 * What a rule with two results returns stands for both: `first_of` and `second_of` take it apart. A rule at a boundary
 * may have any number, and stores them. table.c says which rule a node gets. */
#ifndef LEGALIZE_RULE_H
#define LEGALIZE_RULE_H

#include "legalize/rules/views.h"

typedef struct operation operation;
typedef value rule(builder *b, const operation *o);

static inline bool has(const builder *b, enum op op, type_id type)
{
    return b->target->has[op] & b->target->masks.items[type];
}

/* Whether the target has it for any type. */
static inline bool has_anywhere(const builder *b, enum op op)
{
    return b->target->has[op] & MASK_ALWAYS;
}

static inline bool is_short_float(type_id type)
{
    return type == TYPE_HALF || type == TYPE_BFLOAT;
}

/* dispatch.c */
_Noreturn void refuse(builder *b, const operation *o, const char *reason);
/* One lane of a lanewise operation, built or already lowered. */
rule lower_lane;
/* Whether the target has the operation for exactly these types. */
bool target_does(builder *b, enum op op, type_id first, type_id second);

#endif
