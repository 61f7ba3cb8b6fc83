/* The routines that give a quotient and a remainder.
 *
 * The caller stores the limbs of both operands in one array, lowest first, and calls (array, v's size, u's size):
 *
 *     a spare limb | v, the divisor | u, the dividend | as many spare limbs as v has
 *
 * The routine leaves the remainder in place of v, and returns the address of the quotient, which has u's size. So a
 * later division of the same operands only has to read the other result. */
#ifndef LEGALIZE_DIVISION_H
#define LEGALIZE_DIVISION_H

#include "legalize/rules/rules.h"

/* Their bodies. u is no shorter than v, and for the last two, no longer. */
SELDOM rule unsigned_division, signed_division, bitwise_division;
/* `both` the quotient and the remainder of (high, low), where `high` is below the divisor. It adds blocks. */
SELDOM value divide_by_bits(builder *b, value high, value low, value divisor);

/* How the target itself divides a scalar: in `type`, by a routine for the one result, one for both, or else an
 * instruction. With no way, the type is TYPE_NONE. */
struct divider {
    type_id type;
    const char *single, *pair;
};

struct divider divider_for(builder *b, enum op op, type_id type);
/* The result, in the divider's type. With `pair` and no `single`, it is the quotient and then the remainder. */
value divide_with(builder *b, const operation *o, struct divider d);

/* Whether a scalar that the target cannot divide goes to the routines above. */
static inline bool leaves_both_results(const builder *b, type_id type)
{
    return action_for(b, type) == ACTION_EXPAND || (type == b->target->widest && !has(b, OP_UDIV, type));
}

static inline enum op quotient_op(enum op op)
{
    return op_table[op].extension == EXTEND_SIGN ? OP_SDIV : OP_UDIV;
}

#endif
